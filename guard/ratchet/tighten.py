"""The next ledger: progress is recorded, and new debt only on request."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace

from guard.ledger.model import Entry, Ledger, Opaque
from guard.ledger.scopes import Scopes, enclosing, split
from guard.ratchet import opaque
from guard.ratchet.code import Code
from guard.ratchet.edit import Excuse, changed
from guard.ratchet.follow import Followed
from guard.scan.ecosystems import KINDS
from guard.scan.model import Site

_CLOSED = frozenset(kind.name for kind in KINDS if kind.closed)


@dataclass(frozen=True)
class Allowed:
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
    return bool(entry.excuses) and not entry.reasons


def unrecorded(followed: Followed, code: Code, registry: Collection[str] | None) -> dict[str, list[str]]:
    """The functions that are not listed yet and should be, or that have new Reasons, with those Reasons."""
    ledger = followed.ledger
    # Listing a function would make findings of the bare sites in it that are allowed today.
    allowed = (s for s in code.sites if s.verdict == "bare" and not (s.latent or s.optional) and not ledger.holds(s))
    blocked = {key for site in allowed for key in enclosing(site.path, site.scope)}
    found = {}
    for key, sites in code.functions.items():
        entry = ledger.entries.get(key)
        new = {reason for s in sites for reason in s.reasons if reason not in outside(registry, s)}
        new.difference_update(entry.reasons if entry else ())
        if entry is None and key in blocked:
            continue
        if new or (entry is None and any(_is_worth_listing(ledger, site) for site in sites)):
            found[key] = sorted(new)
    return found


def recounted(followed: Followed, code: Code) -> dict[str, Opaque | None]:
    """The listed functions whose `opaque` is out of date, each with its present value."""
    counts = opaque.counts_to_record(code)
    entries = followed.ledger.entries
    settled = (key for key in entries if key not in followed.gone and split(key)[0] not in code.unreadable)
    return {key: counts.get(key) for key in settled if counts.get(key) != entries[key].opaque}


def tighten(followed: Followed, code: Code, registry: Collection[str] | None, allowed: Allowed = Allowed()) -> Ledger:
    ledger = followed.ledger
    retiring = Scopes(allowed.retire)
    retired = {
        key for key in ledger.entries if allowed.retire and (key in allowed.retire or retiring.covering(*split(key)))
    }
    remove: dict[str, list[Excuse | str]] = defaultdict(list)
    for excuse in followed.unused:
        remove[excuse.key].append(excuse)
    for key in retired.intersection(followed.lost):
        remove[key] += followed.lost[key]
    entries = {
        key: changed(entry, remove=remove[key]) if key in remove else entry
        for key, entry in ledger.entries.items()
        if key not in followed.gone or not (allowed.prune or held_only_debt(entry) or key in retired)
    }
    add: dict[str, list[Excuse | str]] = {key: [*new] for key, new in unrecorded(followed, code, registry).items()}
    for site in code.sites if allowed.adopt else ():
        if site.verdict == "bare" and site not in followed.excused and ledger.holds(site):
            add.setdefault(site.key, []).append(Excuse(site.key, site.item))
    ledger = _with_additions(ledger, code, entries, add)
    counts = recounted(replace(followed, ledger=ledger), code)
    recorded = counts.keys() - (followed.stripped - retired)
    return replace(ledger, entries=ledger.entries | {k: replace(ledger.entries[k], opaque=counts[k]) for k in recorded})


def exempted(followed: Followed, code: Code, site: Site, why: str) -> Ledger:
    """The exemption takes the place of the site's excuse, unless an equal site beside it has none."""
    ledger = followed.ledger
    entries = dict(ledger.entries)
    twins = (s for s in code.functions[site.key] if s.verdict == "bare" and s.item == site.item)
    if all(twin in followed.excused for twin in twins):
        old_why = followed.excused[site].why
        key = next(
            k for k in ledger.scopes.covering(site.path, site.scope) if (site.item, old_why) in entries[k].excuses
        )
        entries[key] = changed(entries[key], remove=[Excuse(key, site.item, old_why)])
    return _with_additions(ledger, code, entries, {site.key: [Excuse(site.key, site.item, why)]}, but=site)


def _with_additions(
    ledger: Ledger, code: Code, entries: dict[str, Entry], add: dict[str, list[Excuse | str]], but: Site | None = None
) -> Ledger:
    """List what is added. Bare sites that nothing held until their function was listed become pending."""
    listed = Scopes([key for key in add if key not in entries])
    for site in code.sites:
        if listed.covering(site.path, site.scope) and not ledger.holds(site) and site != but:
            if site.verdict == "bare":
                add.setdefault(site.key, []).append(Excuse(site.key, site.item))
            elif not site.optional:
                add.setdefault(site.key, [])
    entries |= {key: changed(entries.get(key, Entry()), add=things) for key, things in add.items()}
    return replace(ledger, entries=entries)


def _is_worth_listing(ledger: Ledger, site: Site) -> bool:
    return site.verdict == "reasoned" or (site.verdict == "unknown" and not site.optional and ledger.holds(site))
