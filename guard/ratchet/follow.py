"""Set a ledger beside the code: which bare sites it excuses, what has moved, and what it lists in vain."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple

from guard.ledger.model import Entry, Ledger
from guard.ledger.scopes import is_glob, split
from guard.ratchet import renames, wording
from guard.ratchet.code import Code, last_name
from guard.ratchet.edit import Excuse, changed
from guard.scan.ecosystems import KINDS
from guard.scan.model import Site

_HOOKS = ("clean", "validate")
"""Frameworks call `clean_name` beside `clean`, so a check can move between them though neither names the other."""
_CANDIDATES = 20
"""How many equally likely places are tried for one thing that moved."""


class Move(NamedTuple):
    origin: str
    target: str
    what: str = ""
    """The item or Reason that moved or was reworded. Empty for a whole scope."""


@dataclass
class Followed:
    ledger: Ledger
    """With every move made, and nothing else changed."""
    renamed: dict[str, list[str]] = field(default_factory=dict)
    moves: list[Move] = field(default_factory=list)
    excused: dict[Site, Excuse] = field(default_factory=dict)
    """Each as it was listed, but for the renaming of its scope."""
    unused: list[Excuse] = field(default_factory=list)
    lost: dict[str, list[str]] = field(default_factory=dict)
    """For each scope, the recorded Reasons that it no longer produces."""
    gone: set[str] = field(default_factory=set)
    """The scopes that match no code and were not followed."""

    def where(self, key: str) -> str:
        return self.renamed[key][0] if key in self.renamed else key


def follow(ledger: Ledger, code: Code) -> Followed:
    gone = [key for key in ledger.entries if not code.has(key)]
    renamed = renames.renamed(ledger, code, gone) if gone else {}
    if renamed:
        entries = {key: entry for key, entry in ledger.entries.items() if key not in renamed}
        for key, (first, *others) in renamed.items():
            entries[first] = ledger.entries[key]
            entries |= dict.fromkeys(others, Entry(ledger.entries[key].story))
        ledger = replace(ledger, entries=entries)
    moves = [Move(key, target) for key, targets in renamed.items() for target in targets]
    return _Follower(code, Followed(ledger, renamed, moves, gone=set(gone).difference(renamed))).run()


class _Follower:
    """Follows single checks, once whole functions are in their places."""

    def __init__(self, code: Code, result: Followed) -> None:
        self.code = code
        self.result = result
        self.ledger = result.ledger
        self.unused: dict[str, dict[str, list[Excuse]]] = {}
        self.unexcused: list[Site] = []
        self.reasoned: dict[str, list[Site]] = defaultdict(list)
        self.taken: dict[str, list[Excuse | str]] = defaultdict(list)
        self.given: dict[str, list[Excuse | str]] = defaultdict(list)
        self.stories: dict[str, str | None] = {}

    def run(self) -> Followed:
        self._match()
        if self.result.lost:
            self._move_reasons()
        spare = {key: self._spare(key) for key, items in self.unused.items() if any(items.values())}
        if spare and self.unexcused:
            self._move_items(spare)
            self._reword(spare)
        self._finish()
        return self.result

    def _match(self) -> None:
        ledger, unused = self.ledger, self.unused
        for key, entry in ledger.entries.items():
            if (entry.pending or entry.exempt) and split(key)[0] not in self.code.unreadable:
                unused[key] = defaultdict(list)
                for item, why in (*((item, None) for item in entry.pending), *entry.exempt):
                    unused[key][item].append(Excuse(key, item, why))
        for site in self.code.sites:
            covering = ledger.scopes.covering(site.path, site.scope)
            if site.verdict == "reasoned":
                for key in covering:
                    self.reasoned[key].append(site)
            elif site.verdict == "bare":
                excuses = next((found for key in covering if (found := unused.get(key, {}).get(site.item))), None)
                if excuses:
                    self.result.excused[site] = excuses.pop()
                else:
                    self.unexcused.append(site)
        for key, entry in ledger.entries.items():
            if entry.reasons and split(key)[0] not in self.code.unreadable:
                produced = {reason for site in self.reasoned[key] for reason in site.reasons}
                if lost := [reason for reason in entry.reasons if reason not in produced]:
                    self.result.lost[key] = lost

    def _move_reasons(self) -> None:
        """A Reason moves to a function that does not record it yet, and that its own function leads to."""
        # Indexed by all that could relate it to an origin: its file, each part of its name, and nothing.
        unrecorded: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
        for site in self.code.sites:
            for reason in set(site.reasons).difference(self.ledger.entries.get(site.key, Entry()).reasons):
                for clue in (site.path, *site.scope.split("."), ""):
                    unrecorded[reason, clue][site.key] = None
        for key, lost in list(self.result.lost.items()):
            clues = [*sorted(self.code.words_of(key)), last_name(key), split(key)[0], ""]
            for reason in list(lost):
                near = (t for clue in clues for t in islice(unrecorded.get((reason, clue), ()), _CANDIDATES))
                if target := next((target for target in near if self._is_related(key, target)), None):
                    lost.remove(reason)
                    self._record(key, target, reason, reason, f'Reason "{reason}"')
            if not lost:
                del self.result.lost[key]

    def _is_related(self, origin: str, target: str) -> bool:
        """Whether code could have been taken from one function to the other."""
        (path, name), (target_path, target_name) = split(origin), split(target)
        if is_glob(origin) or not name:
            return False
        if origin in self.result.gone:
            return path == target_path or last_name(name) == last_name(target_name) or path not in self.code.paths
        siblings = path == target_path and name.rpartition(".")[0] == target_name.rpartition(".")[0]
        if siblings and "." in name and last_name(name).startswith(_HOOKS) and last_name(target).startswith(_HOOKS):
            return True
        return self.code.leads_to(origin, target)

    def _spare(self, key: str) -> tuple[list[Excuse], int]:
        """A scope's unused items less those that were plainly migrated, and how many more may have been."""
        recorded = set(self.ledger.entries[key].reasons)
        left = [excuse for excuses in self.unused[key].values() for excuse in excuses]
        texts = Counter(wording.parts(excuse.item)[1] for excuse in left)
        migrated: Counter[str] = Counter()
        gained = 0
        for site in self.reasoned[key]:
            if site.text and migrated[site.text] < texts[site.text]:
                migrated[site.text] += 1
            elif not recorded.issuperset(site.reasons) and site.key == key:
                gained += 1
        spare = []
        for excuse in left:
            text = wording.parts(excuse.item)[1]
            migrated[text] -= 1
            spare += [excuse] * (migrated[text] < 0)
        return spare, gained

    def _move_items(self, spare: dict[str, tuple[list[Excuse], int]]) -> None:
        offered: dict[tuple[str, str], list[Excuse]] = defaultdict(list)
        for key, (excuses, _) in spare.items():
            for excuse in excuses:
                if wording.parts(excuse.item)[1]:
                    offered[excuse.item, split(key)[0]].append(excuse)
                    offered[excuse.item, ""].append(excuse)
        left = {key: Counter(excuses) for key, (excuses, _) in spare.items()}
        room = {key: len(excuses) - gained for key, (excuses, gained) in spare.items()}
        for anywhere in (False, True):
            for site in sorted(self.unexcused, key=lambda site: not self.ledger.holds(site)):
                offers = offered[site.item, "" if anywhere else site.path]
                while offers and not (left[offers[-1].key][offers[-1]] and room[offers[-1].key] > 0):
                    offers.pop()
                usable = (e for e in reversed(offers[-_CANDIDATES:]) if left[e.key][e] and room[e.key] > 0)
                for excuse in islice((excuse for excuse in usable if self._may_take(site, excuse)), 1):
                    left[excuse.key][excuse] -= 1
                    room[excuse.key] -= 1
                    self._excuse(site, excuse, site.key, f'"{excuse.item}"')
            self.unexcused = [site for site in self.unexcused if site not in self.result.excused]
        for key, (_, gained) in spare.items():
            spare[key] = list(left[key].elements()), gained

    def _may_take(self, site: Site, excuse: Excuse) -> bool:
        own = self.ledger.entries.get(site.key)
        if site.key in self.result.lost or (own and not own.pending and not (excuse.why and own.exempt)):
            return False
        # A site that nothing holds may have been there all along.
        return self.ledger.holds(site) or self._is_related(excuse.key, site.key)

    def _reword(self, spare: dict[str, tuple[list[Excuse], int]]) -> None:
        in_use = {site.error for site in self.code.sites}.union(*(kind.names for kind in KINDS))
        by_function = defaultdict(list)
        for site in self.unexcused:
            by_function[site.key].append(site)
        for key, sites in by_function.items():
            excuses, gained = spare.get(key, ([], 0))
            if excuses and not gained and key not in self.result.lost:
                old, new = [excuse.item for excuse in excuses], [site.item for site in sites]
                for n, m in wording.pairs(old, new, lambda was, now: was == now or was not in in_use):
                    self._excuse(sites[m], excuses[n], key, f'"{old[n]}"')

    def _excuse(self, site: Site, excuse: Excuse, target: str, what: str) -> None:
        self.result.excused[site] = excuse
        self.unused[excuse.key][excuse.item].remove(excuse)
        self._record(excuse.key, target, excuse, Excuse(target, site.item, excuse.why), what)

    def _record(self, origin: str, target: str, old: Excuse | str, new: Excuse | str, what: str) -> None:
        self.taken[origin].append(old)
        self.given[target].append(new)
        self.stories.setdefault(target, self.ledger.entries[origin].story)
        self.result.moves.append(Move(origin, target, what))

    def _finish(self) -> None:
        result = self.result
        result.unused = [e for items in self.unused.values() for excuses in items.values() for e in excuses]
        if not self.taken:
            return
        entries = dict(self.ledger.entries)
        for key, taken in self.taken.items():
            entries[key] = changed(entries[key], remove=taken)
            if key in result.gone and entries[key] == Entry(entries[key].story):
                result.gone.remove(key)
                del entries[key]
        for key, given in self.given.items():
            entries[key] = changed(entries.get(key) or Entry(self.stories[key]), add=given)
        result.ledger = replace(self.ledger, entries=entries)
