"""Set a ledger beside the code: which bare sites it excuses, what has moved, and what it lists in vain."""

from __future__ import annotations

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import NamedTuple

from guard.grouping import grouped
from guard.ledger.model import Entry, Ledger
from guard.ledger.scopes import is_glob, last_name, split
from guard.ratchet import opaque, renames, wording
from guard.ratchet.code import Code
from guard.ratchet.edit import Excuse, changed
from guard.scan.ecosystems import KINDS
from guard.scan.model import MODULE, Site

_HOOKS = ("clean", "validate")
"""Frameworks call `clean_name` beside `clean`, so a check can move between them though neither names the other."""
_CANDIDATES = 20
"""How many equally likely places are tried for one thing that moved."""


class Move(NamedTuple):
    origin: str
    target: str
    what: str = ""
    """The item or Reason that moved or was reworded. Empty for a whole scope."""


@dataclass(frozen=True)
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
    stripped: set[str] = field(default_factory=set)
    """The functions in which a reasoned site has turned `unknown`."""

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
    return _Follower(ledger, code, renamed, set(gone).difference(renamed)).run()


def whereabouts(keys: Iterable[str], ledgers: Iterable[Ledger], code: Code) -> dict[str, str | None]:
    """For each of these scopes that matches no code, the name that a ledger follows it to, if one does."""
    found: dict[str, str | None] = {key: None for key in keys if not code.has(key)}
    for ledger in ledgers if found else ():
        found |= {key: targets[0] for key, targets in follow(ledger, code).renamed.items() if key in found}
    return found


class _Follower:
    """Follows single checks, once whole functions are in their places."""

    def __init__(self, ledger: Ledger, code: Code, renamed: dict[str, list[str]], gone: set[str]) -> None:
        self.ledger = ledger
        self.code = code
        self.renamed = renamed
        self.gone = gone
        self.moves = [Move(key, target) for key, targets in renamed.items() for target in targets]
        self.old_names = {move.target: move.origin for move in self.moves}
        self.excused: dict[Site, Excuse] = {}
        self.unexcused: list[Site] = []
        self.reasoned: dict[str, list[Site]] = defaultdict(list)
        self.lost: dict[str, list[str]] = {}
        self.unused: dict[str, dict[str, list[Excuse]]] = {}
        self.spare: dict[str, Counter[Excuse]] = {}
        """The unused excuses that may have moved: all but those of errors that were plainly given a Reason."""
        self.migrated: set[Site] = set()
        self.gained: Counter[str] = Counter()
        """For each function, how many other sites have a Reason that is new to it."""
        self.taken: dict[str, list[Excuse | str]] = defaultdict(list)
        self.given: dict[str, list[Excuse | str]] = defaultdict(list)
        self.stories: dict[str, str | None] = {}

    def run(self) -> Followed:
        self._match()
        for key, items in self.unused.items():
            if any(items.values()):
                self._set_migrations_aside(key)
        if self.lost:
            self._move_reasons()
        if self.spare and self.unexcused:
            self._move_items()
            self._reword()
        functions = self.code.functions
        counted = ((key, entry.opaque) for key, entry in self.ledger.entries.items() if entry.opaque)
        stripped = {key for key, counts in counted if opaque.is_stripped(counts, functions.get(key, ()))}
        unused = [excuse for items in self.unused.values() for excuses in items.values() for excuse in excuses]
        ledger = self._with_moves_made()
        gone = self.gone.intersection(ledger.entries)
        return Followed(ledger, self.renamed, self.moves, self.excused, unused, self.lost, gone, stripped)

    def _match(self) -> None:
        ledger, unreadable = self.ledger, self.code.unreadable
        wider = {key for path in unreadable for key in ledger.scopes.covering(path)}
        entries = {k: e for k, e in ledger.entries.items() if k not in wider and split(k)[0] not in unreadable}
        unused: dict[str, dict[str, list[Excuse]]] = {}
        for key, entry in ledger.entries.items():
            for item, why in entry.excuses:
                unused.setdefault(key, {}).setdefault(item, []).append(Excuse(key, item, why))
        for site in self.code.sites:
            covering = ledger.scopes.covering(site.path, site.scope)
            if site.verdict == "reasoned":
                for key in covering:
                    self.reasoned[key].append(site)
            elif site.verdict == "bare":
                excuses = next((found for key in covering if (found := unused.get(key, {}).get(site.item))), None)
                if excuses:
                    self.excused[site] = excuses.pop()
                else:
                    self.unexcused.append(site)
        self.unused = {key: items for key, items in unused.items() if key in entries}
        for key, entry in entries.items():
            produced = {reason for site in self.reasoned[key] for reason in site.reasons}
            if lost := [reason for reason in entry.reasons if reason not in produced]:
                self.lost[key] = lost

    def _set_migrations_aside(self, key: str) -> None:
        recorded = set(self.ledger.entries[key].reasons)
        givers = Counter(reason for site in self.reasoned[key] for reason in site.reasons)
        by_text = grouped(chain(*self.unused[key].values()), lambda excuse: wording.text_of(excuse.item))
        for site in self.reasoned[key]:
            if any(reason in recorded and givers[reason] == 1 for reason in site.reasons):
                continue  # it alone gives a recorded Reason, so it was there before
            if site.text and by_text.get(site.text):
                by_text[site.text].pop()
                self.migrated.add(site)
            elif site.key == key and not recorded.issuperset(site.reasons):
                self.gained[key] += 1
        self.spare[key] = Counter(excuse for excuses in by_text.values() for excuse in excuses)

    def _move_reasons(self) -> None:
        """A Reason moves to a related function that does not record it yet."""
        arrivals: dict[str, dict[str, dict[str, None]]] = defaultdict(lambda: defaultdict(dict))
        for site in self.code.sites:
            own = self.ledger.entries.get(site.key, Entry()).reasons
            for reason in site.reasons if site not in self.migrated else ():
                for clue in (site.path, *site.scope.split("."), "") if reason not in own else ():
                    arrivals[reason][clue][site.key] = None
        for key, lost in list(self.lost.items()):
            stays = []
            for reason in lost:
                likely = self._likely(key, arrivals[reason]) if reason in arrivals else ()
                if target := next((target for target in likely if self._is_related(key, target)), None):
                    self._record(key, target, reason, reason, f'Reason "{reason}"')
                else:
                    stays.append(reason)
            self.lost[key] = stays
        self.lost = {key: lost for key, lost in self.lost.items() if lost}

    def _likely(self, origin: str, by_clue: dict[str, dict[str, None]]) -> Iterator[str]:
        """Of some functions, those that the origin names, then its namesakes, its neighbours and the rest."""
        named = sorted(by_clue.keys() & self.code.calls.names_in(origin))
        for clue in (*named, last_name(origin), split(origin)[0], ""):
            yield from islice(by_clue.get(clue, ()), _CANDIDATES)

    def _is_related(self, origin: str, target: str) -> bool:
        """Whether code could have been taken from one function to the other."""
        (path, name), (target_path, target_name) = split(origin), split(target)
        if is_glob(origin) or not name:
            return False
        listed = target in self.ledger.entries  # so what it does not record is new to it
        if origin in self.gone:
            return listed or path == target_path or path not in self.code.paths or last_name(name) == last_name(target)
        if name == target_name == MODULE:
            return True
        if path == target_path and name.rpartition(".")[0] == target_name.rpartition(".")[0]:
            general, special = sorted(map(last_name, (origin, target)))
            if "." in name and general in _HOOKS and special.startswith(f"{general}_"):
                return True
        if path == target_path and not listed and last_name(self.old_names.get(origin, name)) != last_name(name):
            return True  # a function was cut in two, and its old name went
        return self.code.calls.leads_to(origin, target) or (listed and self.code.calls.leads_to(target, origin))

    def _move_items(self) -> None:
        """An item moves to a site with the same class and text, first within its file."""
        offered: dict[tuple[str, str], deque[Excuse]] = defaultdict(deque)
        for key, excuses in self.spare.items():
            for excuse in filter(lambda excuse: wording.text_of(excuse.item), excuses):
                offered[excuse.item, split(key)[0]].append(excuse)
                offered[excuse.item, ""].append(excuse)
        # An item may be unused because its error was given a Reason and other words at once.
        room = {key: excuses.total() - self.gained[key] for key, excuses in self.spare.items()}
        for anywhere in (False, True):
            for site in sorted(self.unexcused, key=lambda site: not self.ledger.holds(site)):
                offers = offered[site.item, "" if anywhere else site.path]
                while offers and not self.spare[offers[0].key][offers[0]]:
                    offers.popleft()
                for excuse in islice(offers, _CANDIDATES):
                    # A site that nothing holds may have been there all along.
                    sure = room[excuse.key] > 0 and self.ledger.holds(site)
                    if self._may_take(site, excuse) and (sure or self._is_related(excuse.key, site.key)):
                        room[excuse.key] -= 1
                        self._excuse(site, excuse)
                        break
            self.unexcused = [site for site in self.unexcused if site not in self.excused]

    def _may_take(self, site: Site, excuse: Excuse) -> bool:
        own = self.ledger.entries.get(site.key)
        takes_debt = not own or bool(own.pending or (excuse.why and own.exempt))
        return takes_debt and site.key not in self.lost and self.spare[excuse.key][excuse] > 0

    def _reword(self) -> None:
        # A class that nothing builds any more, and no ecosystem knows, was renamed.
        in_use = {site.error for site in self.code.sites}.union(*(kind.names for kind in KINDS))
        for key, sites in grouped(self.unexcused, lambda site: site.key).items():
            if key in self.spare and not self.gained[key] and key not in self.lost:
                excuses = list(self.spare[key].elements())
                old, new = [excuse.item for excuse in excuses], [site.item for site in sites]
                for n, m in wording.pairs(old, new, lambda was, now: was == now or was not in in_use):
                    self._excuse(sites[m], excuses[n])

    def _excuse(self, site: Site, excuse: Excuse) -> None:
        self.excused[site] = excuse
        self.spare[excuse.key][excuse] -= 1
        self.unused[excuse.key][excuse.item].remove(excuse)
        self._record(excuse.key, site.key, excuse, Excuse(site.key, site.item, excuse.why), f'"{excuse.item}"')

    def _record(self, origin: str, target: str, old: Excuse | str, new: Excuse | str, what: str) -> None:
        self.taken[origin].append(old)
        self.given[target].append(new)
        self.stories.setdefault(target, self.ledger.entries[origin].story)
        self.moves.append(Move(origin, target, what))

    def _with_moves_made(self) -> Ledger:
        if not self.taken:
            return self.ledger
        entries = dict(self.ledger.entries)
        for key, taken in self.taken.items():
            entry = entries[key] = changed(entries[key], remove=taken)
            if key in self.gone and not (entry.reasons or entry.excuses):
                del entries[key]
        for key, given in self.given.items():
            entries[key] = changed(entries.get(key) or Entry(self.stories[key]), add=given)
        return replace(self.ledger, entries=entries)
