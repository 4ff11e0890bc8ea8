"""Notice a lost Reason where the site would turn `unknown`, not bare, and the recorded Reasons would not change.

That takes a message that the source does not show, and a Reason that is computed or that a second site gives too.
"""

from collections import Counter
from collections.abc import Sequence

from guard.ledger.model import Opaque
from guard.ledger.scopes import enclosing
from guard.ratchet.code import Code
from guard.scan.model import Site


def counts_to_record(code: Code) -> dict[str, Opaque]:
    """For each function that has such a site."""
    fragile = [site for site in code.sites if site.fragile]
    paths = {site.path for site in fragile}
    near = (site for site in code.sites if site.path in paths)
    givers = Counter((key, reason) for s in near for key in enclosing(s.path, s.scope) for reason in s.reasons)
    exposed = {site.key for site in fragile if all(givers[site.key, reason] > 1 for reason in site.reasons)}
    return {key: _counted(code.functions[key]) for key in exposed}


def is_stripped(recorded: Opaque, sites: Sequence[Site]) -> bool:
    """Whether a function has fewer such sites with a Reason than it had, and more without."""
    now = _counted(sites)
    return now.reasoned < recorded.reasoned and now.unknown > recorded.unknown


def _counted(sites: Sequence[Site]) -> Opaque:
    return Opaque(sum(site.fragile for site in sites), sum(site.verdict == "unknown" for site in sites))
