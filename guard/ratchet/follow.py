"""Set a ledger beside the code: which sites it excuses, what has moved, and what it lists in vain.

Whole scopes are followed first, then Reasons, then pending items and exemptions. Where a base commit is at hand, it
shows what became of each site. Without one, each step goes by what the ledger holds.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace

from guard.ledger.model import Entry, Ledger
from guard.ledger.scopes import split
from guard.ratchet import excuses, renames
from guard.ratchet.change import Change
from guard.ratchet.code import Code, is_debt
from guard.ratchet.edit import Draft, Excuse
from guard.ratchet.matching import Matching, Pair
from guard.ratchet.reasons import Fate, Missing, Neighbourhood, missing_reasons
from guard.ratchet.renames import Rename
from guard.scan.model import Site


@dataclass(frozen=True)
class Move:
    origin: str
    target: str
    why: str
    what: str = ""
    """The item or Reason that moved or was reworded. Empty for a whole scope."""


@dataclass(frozen=True)
class Followed:
    ledger: Ledger
    """The ledger with every move made, and nothing else changed."""
    renames: dict[str, Rename] = field(default_factory=dict)
    moves: list[Move] = field(default_factory=list)
    excused: dict[Site, Excuse] = field(default_factory=dict)
    carried: list[Site] = field(default_factory=list)
    """The excused sites whose item is not in the ledger. They were debt in the base too, and no finding there."""
    unused: list[Excuse] = field(default_factory=list)
    contested: list[Excuse] = field(default_factory=list)
    """Further unused items, each beside a site without an excuse. It may be theirs, so they stay until it is mended."""
    missing: list[Missing] = field(default_factory=list)
    """The recorded Reasons that are not given, and have not moved."""
    gone: set[str] = field(default_factory=set)
    """The scopes that match no code and were not followed."""
    deleted: set[str] = field(default_factory=set)
    """The scopes that are gone, and matched code in the base."""

    def where(self, key: str) -> str:
        """The name that a listed scope has today."""
        return self.renames[key].targets[0] if key in self.renames else key


def follow(ledger: Ledger, code: Code, change: Change | None = None) -> Followed:
    gone = [key for key in ledger.entries if not code.has(key)]
    renamed = _renamed_scopes(ledger, code, gone, change)
    ledger = _with_renames(ledger, renamed)
    old_names = {target: key for key, rename in renamed.items() for target in rename.targets}
    around = Neighbourhood(ledger, code, set(gone).difference(renamed), old_names)

    checked = _checked_scopes(ledger, code)
    found = excuses.in_place(ledger, code, change)
    migrated = excuses.migrations([excuse for excuse in found.unused if excuse.key in checked], ledger, code)
    missing = missing_reasons(around, checked, {pair.new for pair in migrated.pairs}, change)
    moved_reasons = [each for each in missing if each.fate is Fate.MOVED]
    missing = [each for each in missing if each.fate is not Fate.MOVED]
    gaining = {site.key for site in migrated.new_left if not ledger.records(site)}
    losing = {each.key for each in missing if each.fate is not Fate.WITHDRAWN}
    taken = _moved_items(migrated.old_left, found.unexcused, excuses.Guesser(around, gaining, losing), change)

    ledger = _with_moves(ledger, around, moved_reasons, taken.pairs)
    reported = [site for site in taken.new_left if ledger.holds(site)]
    carried = _carried(reported, ledger, change)
    troubled = {site.key for site in reported if site not in carried} - gaining
    still_gone = ledger.entries.keys() & around.gone
    return Followed(
        ledger,
        renamed,
        list(_moves(renamed, moved_reasons, taken.pairs)),
        excused=found.excused | {pair.new: pair.old for pair in taken.pairs} | carried,
        carried=list(carried),
        unused=[pair.old for pair in migrated.pairs] + [each for each in taken.old_left if each.key not in troubled],
        contested=[excuse for excuse in taken.old_left if excuse.key in troubled],
        missing=missing,
        gone=still_gone,
        deleted={key for key in still_gone if change and _was_deleted(key, change)},
    )


def present_names(keys: Collection[str], ledgers: Sequence[Ledger], code: Code) -> dict[str, str | None]:
    """For each of these scopes that matches no code, the name that one of the ledgers follows it to, if any does."""
    names: dict[str, str | None] = {key: None for key in keys if not code.has(key)}
    if not names:
        return names
    for ledger in ledgers:
        followed = follow(ledger, code)
        for key in names.keys() & followed.renames:
            names[key] = followed.where(key)
    return names


def _renamed_scopes(ledger: Ledger, code: Code, gone: list[str], change: Change | None) -> dict[str, Rename]:
    if not gone:
        return {}
    if change is None:
        return renames.of_scopes(ledger, code, gone, known={}, deleted=())
    return renames.of_scopes(ledger, code, gone, known=change.renames, deleted=change.before.functions)


def _was_deleted(key: str, change: Change) -> bool:
    """A scope that only a new exclusion hides was not deleted."""
    return change.before.has(key) and not change.after.has(key)


def _with_renames(ledger: Ledger, renamed: dict[str, Rename]) -> Ledger:
    if not renamed:
        return ledger
    entries = {key: entry for key, entry in ledger.entries.items() if key not in renamed}
    for key, rename in renamed.items():
        entry = ledger.entries[key]
        entries |= dict.fromkeys(rename.targets, Entry(entry.story))
        entries[rename.targets[0]] = entry
    return replace(ledger, entries=entries)


def _checked_scopes(ledger: Ledger, code: Code) -> dict[str, Entry]:
    """The scopes that cover no unreadable file. Of the others, nothing can be said to be missing or unused."""
    unsure = {key for path in code.unreadable for key in ledger.scopes.covering(path)}
    return {
        key: entry
        for key, entry in ledger.entries.items()
        if key not in unsure and split(key)[0] not in code.unreadable
    }


def _moved_items(
    spare: list[Excuse], unexcused: list[Site], guesser: excuses.Guesser, change: Change | None
) -> excuses.Taken:
    if not spare or not unexcused:
        return Matching([], spare, unexcused)
    pairs: list[Pair[Excuse, Site]] = []
    settled: list[Excuse] = []
    if change:
        known = excuses.by_the_base(spare, unexcused, change)
        pairs, unexcused = known.pairs, known.new_left
        # The base has shown what became of these items' sites, so nothing is guessed about them.
        old_items = {site.item for site in change.old_sites if is_debt(site)}
        settled = [excuse for excuse in known.old_left if excuse.item in old_items]
        spare = [excuse for excuse in known.old_left if excuse.item not in old_items]

    guessed = guesser.follow(spare, unexcused)
    return Matching(pairs + guessed.pairs, settled + guessed.old_left, guessed.new_left)


def _with_moves(
    ledger: Ledger, around: Neighbourhood, reasons: list[Missing], items: list[Pair[Excuse, Site]]
) -> Ledger:
    if not reasons and not items:
        return ledger
    draft = Draft(ledger.entries)
    for moved in reasons:
        draft.remove_reason(moved.key, moved.reason)
        draft.list_scope(moved.target, ledger.entries[moved.key].story)
        draft.add_reason(moved.target, moved.reason)
    for pair in items:
        draft.remove_excuse(pair.old)
        draft.list_scope(pair.new.key, ledger.entries[pair.old.key].story)
        draft.add_excuse(Excuse(pair.new.key, pair.new.item, pair.old.why))

    entries = draft.entries()
    for key in around.gone:
        if entries[key] != ledger.entries[key] and not entries[key].reasons and not entries[key].excuses:
            del entries[key]  # all that it held has moved
    return replace(ledger, entries=entries)


def _moves(renamed: dict[str, Rename], reasons: list[Missing], items: list[Pair[Excuse, Site]]) -> Iterator[Move]:
    for key, rename in renamed.items():
        for target in rename.targets:
            yield Move(key, target, rename.why)
    for moved in reasons:
        yield Move(moved.key, moved.target, moved.why, f'Reason "{moved.reason}"')
    for pair in items:
        yield Move(pair.old.key, pair.new.key, pair.why, f'"{pair.old.item}"')


def _carried(sites: list[Site], ledger: Ledger, change: Change | None) -> dict[Site, Excuse]:
    """The excuses that sites bring from the base, though today's ledger lacks them.

    A site was excused there, and `update` has dropped its item for a migration that is not in this commit. Or nothing
    held it there, as with a plain `ValueError` whose function has since gained a validation error.
    """
    if change is None or not change.may_undo:
        return {}
    old_debt = list(filter(change.was_debt, sites))
    if not old_debt:
        return {}
    then = follow(replace(ledger, entries=change.base_ledger.entries), change.before)

    def was_allowed(origin: Site, site: Site) -> bool:
        if origin in then.excused:
            return True
        is_held = then.ledger.holds(origin) or ledger.holds(origin)
        return origin.error == site.error and not is_held and not change.base_ledger.excludes(origin.path, origin.scope)

    carried = {}
    for site in old_debt:
        origins = change.origins(site)
        if all(was_allowed(origin, site) for origin in origins):
            excuse = then.excused.get(origins[0])
            carried[site] = Excuse(site.key, site.item, excuse.why if excuse else None)
    return carried
