"""The next ledger: progress is recorded, and new debt only on request."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from guard.ledger.model import Entry, Ledger
from guard.ledger.scopes import Scopes
from guard.ratchet.code import Code
from guard.ratchet.edit import Excuse, changed
from guard.ratchet.follow import Followed
from guard.scan.ecosystems import KINDS
from guard.scan.model import Site

_CLOSED = frozenset(kind.name for kind in KINDS if kind.closed)


@dataclass(frozen=True)
class Leave:
    """What the user has allowed beyond recording progress."""

    prune: bool = False
    retire: Collection[str] = ()
    adopt: bool = False


def outside(registry: Collection[str] | None, site: Site) -> list[str]:
    """A site's Reasons that the registry does not allow."""
    if registry is None or site.kind in _CLOSED:
        return []
    return [reason for reason in site.reasons if reason not in registry]


def held_only_debt(entry: Entry) -> bool:
    """Such a scope protects no Reason, so it goes when its code does."""
    return bool(entry.pending or entry.exempt) and not entry.reasons


def unrecorded(followed: Followed, code: Code, registry: Collection[str] | None) -> dict[str, list[str]]:
    """The functions that are not listed yet and should be, or that have new Reasons, with those Reasons."""
    ledger = followed.ledger
    # Listing a function would make findings of the bare sites in it that are allowed today.
    allowed = (s for s in code.sites if s.verdict == "bare" and not (s.latent or s.optional) and not ledger.holds(s))
    blocked = {key for site in allowed for key in _enclosing(site)} if ledger.settings.unlisted == "allow" else set()
    found = {}
    for key, sites in code.functions.items():
        entry = ledger.entries.get(key)
        known = entry.reasons if entry else ()
        new = {r for s in sites for r in s.reasons if r not in known and r not in outside(registry, s)}
        if entry is None and key in blocked:
            continue
        if new or (entry is None and any(_is_worth_listing(ledger, site) for site in sites)):
            found[key] = sorted(new)
    return found


def tighten(followed: Followed, code: Code, registry: Collection[str] | None, leave: Leave = Leave()) -> Ledger:
    ledger = followed.ledger
    remove: dict[str, list[Excuse | str]] = defaultdict(list)
    for excuse in followed.unused:
        remove[excuse.key].append(excuse)
    retired = Scopes(leave.retire)
    for key, lost in followed.lost.items():
        if key in leave.retire or retired.covering(*key.partition("::")[::2]):
            remove[key] += lost
    entries = {
        key: changed(entry, remove=remove[key]) if key in remove else entry
        for key, entry in ledger.entries.items()
        if key not in followed.gone or not (leave.prune or held_only_debt(entry) or key in leave.retire)
    }
    add: dict[str, list[Excuse | str]] = {key: [*new] for key, new in unrecorded(followed, code, registry).items()}
    for site in code.sites if leave.adopt else ():
        if site.verdict == "bare" and site not in followed.excused and ledger.holds(site):
            add.setdefault(site.key, []).append(Excuse(site.key, site.item))
    return with_additions(followed, code, entries, add)


def exempted(followed: Followed, code: Code, sites: Iterable[Site], why: str) -> Ledger:
    entries = dict(followed.ledger.entries)
    add: dict[str, list[Excuse | str]] = defaultdict(list)
    for site in sites:
        if excuse := followed.excused.get(site):
            moved = excuse.key != site.key and excuse.key not in followed.ledger.scopes.covering(site.path, site.scope)
            key = site.key if moved else excuse.key
            entries[key] = changed(entries[key], remove=[Excuse(key, site.item, excuse.why)])
        add[site.key].append(Excuse(site.key, site.item, why))
    return with_additions(followed, code, entries, add)


def with_additions(
    followed: Followed, code: Code, entries: dict[str, Entry], add: dict[str, list[Excuse | str]]
) -> Ledger:
    """List what is added. Bare sites that nothing held until their function was listed become pending."""
    ledger = followed.ledger
    if new := [key for key in add if key not in entries]:
        listed = Scopes(new)
        exempt = {(e.key, e.item) for things in add.values() for e in things if isinstance(e, Excuse) and e.why}
        for site in code.sites:
            if site.verdict == "bare" and not ledger.holds(site) and listed.covering(site.path, site.scope):
                if (site.key, site.item) in exempt:
                    exempt.remove((site.key, site.item))
                else:
                    add.setdefault(site.key, []).append(Excuse(site.key, site.item))
    entries |= {key: changed(entries.get(key, Entry()), add=things) for key, things in add.items()}
    return replace(ledger, entries=entries)


def _is_worth_listing(ledger: Ledger, site: Site) -> bool:
    return site.verdict == "reasoned" or (site.verdict == "unknown" and not site.optional and ledger.holds(site))


def _enclosing(site: Site) -> list[str]:
    names = site.scope.split(".")
    return [f"{site.path}::{'.'.join(names[: n + 1])}" for n in range(len(names))]
