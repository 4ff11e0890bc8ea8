"""The next ledger: progress is recorded, and new debt only on request."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from guard.ledger.model import Ledger
from guard.ledger.scopes import Scopes, enclosing, split
from guard.ratchet import excuses
from guard.ratchet.change import Loss
from guard.ratchet.code import Code, is_debt
from guard.ratchet.edit import Draft, Excuse
from guard.ratchet.follow import Followed
from guard.ratchet.reasons import Fate, Missing
from guard.scan.model import Site

RECODED = " -> "
"""Between the old code and the new, in a line of `recoded`."""


@dataclass(frozen=True)
class Allowed:
    """What the user has allowed beyond recording progress."""

    prune: bool = False
    retire: Collection[str] = ()
    adopt: bool = False

    def retires(self, key: str) -> bool:
        return bool(self.retire) and (key in self.retire or bool(Scopes(self.retire).covering(*split(key))))


def outside(registry: Collection[str] | None, site: Site) -> list[str]:
    """A site's Reasons that the registry does not allow."""
    if registry is None or site.closed:
        return []
    return [reason for reason in site.reasons if reason not in registry]


def protecting_nothing(followed: Followed) -> set[str]:
    """The scopes that are gone and held only debt, or Reasons that no client can miss."""
    protecting = {missing.key for missing in followed.missing if missing.fate is not Fate.WITHDRAWN}
    entries = followed.ledger.entries
    # An empty table may be a misspelt one, which must be reported.
    return {key for key in followed.gone - protecting if entries[key].reasons or entries[key].excuses}


def droppable(followed: Followed, allowed: Allowed = Allowed()) -> set[str]:
    """The scopes that `update` drops."""
    if allowed.prune:
        return followed.gone
    unsettled = {missing.key for missing in followed.missing if not _may_retire(missing, allowed)}
    settled = {missing.key for missing in followed.missing}.union(followed.deleted) - unsettled
    return protecting_nothing(followed) | {key for key in followed.gone if key in settled or allowed.retires(key)}


def _may_retire(missing: Missing, allowed: Allowed) -> bool:
    if missing.fate in (Fate.DELETED, Fate.WITHDRAWN) or allowed.retires(missing.key):
        return True
    return allowed.adopt and missing.fate is Fate.ALREADY_LOST


def unrecorded(followed: Followed, code: Code, registry: Collection[str] | None) -> dict[str, list[str]]:
    """The functions that are not listed yet and should be, or that have new Reasons, with those Reasons."""
    ledger = followed.ledger
    # To list a function would make findings of the debt in it that is allowed today.
    left_alone = set()
    for site in filter(is_debt, code.sites):
        if not (site.latent or site.optional or ledger.holds(site)):
            left_alone.update(enclosing(site.path, site.scope))

    found = {}
    for key, sites in code.functions.items():
        reasoned = [site for site in sites if not is_debt(site)]
        reasons = {reason for site in reasoned for reason in site.reasons if reason not in outside(registry, site)}
        if key not in ledger.entries:
            if reasoned and key not in left_alone:
                found[key] = sorted(reasons)
        elif new := reasons.difference(ledger.entries[key].reasons):
            found[key] = sorted(new)
    return found


def tighten(
    followed: Followed,
    code: Code,
    registry: Collection[str] | None,
    allowed: Allowed = Allowed(),
    losses: Sequence[Loss] = (),
) -> Ledger:
    """`losses` are those that a scope's `reasons` cannot show. A retired scope has each written under `recoded`."""
    draft = Draft(followed.ledger.entries)
    for excuse in followed.unused:
        draft.remove_excuse(excuse)
    for missing in followed.missing:
        if _may_retire(missing, allowed):
            draft.remove_reason(missing.key, missing.reason)
    for key in droppable(followed, allowed):
        draft.drop_scope(key)

    for key, reasons in unrecorded(followed, code, registry).items():
        draft.list_scope(key)
        for reason in reasons:
            draft.add_reason(key, reason)
    for site in followed.carried:
        draft.add_excuse(followed.excused[site])
    for loss in losses:
        if allowed.retires(loss.key):
            draft.add_recoding(loss.key, loss.code + RECODED + (" or ".join(loss.new_codes) or "(none)"))
    if allowed.adopt:
        _adopt(draft, followed, code)
    return _finished(draft, followed.ledger, code)


def _adopt(draft: Draft, followed: Followed, code: Code) -> None:
    """Make pending each site that is a finding. A site that an exemption was written for keeps its why."""
    ledger = followed.ledger
    sites = [site for site in code.sites if is_debt(site) and site not in followed.excused and ledger.holds(site)]
    exempt = excuses.reread([excuse for excuse in (*followed.contested, *followed.unused) if excuse.why], sites)
    for excuse in followed.contested:
        draft.remove_excuse(excuse)
    for pair in exempt.pairs:
        draft.add_excuse(Excuse(pair.new.key, pair.new.item, pair.old.why))
    for site in exempt.new_left:
        draft.add_excuse(Excuse(site.key, site.item))


def exempted(followed: Followed, code: Code, site: Site, why: str) -> Ledger:
    """The exemption takes the place of the site's excuse, unless an equal site beside it has none."""
    ledger = followed.ledger
    draft = Draft(ledger.entries)
    twins = [other for other in code.functions[site.key] if is_debt(other) and other.item == site.item]
    if all(twin in followed.excused for twin in twins):
        old_why = followed.excused[site].why
        for key in ledger.scopes.covering(site.path, site.scope):
            if (site.item, old_why) in ledger.entries[key].excuses:
                draft.remove_excuse(Excuse(key, site.item, old_why))
                break
    draft.add_excuse(Excuse(site.key, site.item, why))
    return _finished(draft, ledger, code, exempt=site)


def _finished(draft: Draft, old: Ledger, code: Code, exempt: Site | None = None) -> Ledger:
    """The draft as a ledger. Debt that nothing held until its function was listed becomes pending."""
    newly_listed = Scopes(draft.entries().keys() - old.entries.keys())
    for site in code.sites:
        if newly_listed.covering(site.path, site.scope) and not old.holds(site) and site != exempt:
            if is_debt(site):
                draft.add_excuse(Excuse(site.key, site.item))
            elif not site.optional:
                draft.list_scope(site.key)
    return replace(old, entries=draft.entries())
