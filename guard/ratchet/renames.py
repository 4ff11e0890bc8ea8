"""Follow whole functions, classes and files that were renamed or moved.

The ledger holds no source, so a function is known by its name and by its mark: its Reasons and its bare errors.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from operator import eq

from guard.ledger.model import Entry, Ledger
from guard.ledger.scopes import enclosing, is_glob, last_name, split
from guard.ratchet import wording
from guard.ratchet.code import Code
from guard.scan.model import MODULE, Site

_COMPARED = 2500
"""Among more pairs of equal candidates than this, they are paired in order."""


@dataclass(frozen=True)
class _Function:
    key: str
    path: str
    name: str
    reasons: frozenset[str]
    items: tuple[str, ...]
    migrated: frozenset[str] = frozenset()
    """The texts of its reasoned sites."""
    only_latent: bool = False

    @property
    def mark(self) -> Hashable:
        return self.reasons, self.items

    @property
    def is_distinct(self) -> bool:
        """Whether its mark says anything."""
        return bool(self.reasons) or any(map(wording.text_of, self.items))


_Same = Callable[[_Function], Hashable]

# What must be equal, from the surest to the least sure. None means that the function cannot be told by it.
_UNCHANGED: tuple[_Same, ...] = (
    lambda f: (f.mark, f.name, *f.path.split("/")[-2:]),
    lambda f: (f.mark, f.name, f.path.rpartition("/")[2]),
    lambda f: (f.mark, f.name),
    lambda f: (f.mark, f.path, last_name(f.name)),
    lambda f: (f.mark, f.path) if f.name != MODULE else None,
    lambda f: (f.mark, last_name(f.name)) if f.name != MODULE or f.reasons or f.items else None,
    lambda f: f.mark if f.is_distinct or (f.items and not f.only_latent) else None,
)
_CHANGED: tuple[_Same, ...] = (
    lambda f: (f.name, f.path.rpartition("/")[2]),
    lambda f: f.name,
    lambda f: (f.path, last_name(f.name)),
    lambda f: f.path,
    lambda f: last_name(f.name),
)


def renamed(ledger: Ledger, code: Code, gone: Sequence[str]) -> dict[str, list[str]]:
    """For each scope that is gone and can be followed, where it went. Only a file can go to several places."""
    old = [_recorded(key, ledger.entries[key]) for key in gone if not is_glob(key)]
    new = [_found(key, sites) for key, sites in code.functions.items() if key not in ledger.entries]
    moves = _matched([f for f in old if f.name], new, (*_UNCHANGED, *_CHANGED))
    found = {key: [target] for key, target in moves.items()} | _with_their_neighbours(ledger, code, gone, moves)
    if left := [f for f in old if f.key not in found and f.is_distinct and _is_file_or_class(f.name)]:
        # A file or class that is listed by hand has a mark of its own, and perhaps no listed function.
        taken = {target for targets in found.values() for target in targets}
        wholes = [f for f in _wholes(ledger, code) if f.key not in ledger.entries and f.key not in taken]
        found |= {key: [target] for key, target in _matched(left, wholes, (lambda f: (f.mark, not f.name),)).items()}
    return found


def _is_file_or_class(name: str) -> bool:
    return not name or last_name(name)[:1].isupper()


def _matched(old: list[_Function], new: list[_Function], tests: Sequence[_Same]) -> dict[str, str]:
    moves: dict[str, str] = {}
    for same in tests:
        taken = set(moves.values())
        old, new = [f for f in old if f.key not in moves], [f for f in new if f.key not in taken]
        buckets: dict[Hashable, tuple[list[_Function], list[_Function]]] = defaultdict(lambda: ([], []))
        for side, functions in enumerate((old, new) if old else ()):
            for function in functions:
                buckets[same(function)][side].append(function)
        buckets.pop(None, None)
        for before, after in buckets.values():
            moves.update(_paired(before, after, changed=same in _CHANGED))
    return moves


def _wholes(ledger: Ledger, code: Code) -> list[_Function]:
    """The files and classes in which no function is listed, each as if it were one function."""
    inside = defaultdict(list)
    for site in code.sites:
        for key in (site.path, *enclosing(site.path, site.scope)[1:]):
            inside[key].append(site)
    return [_found(key, sites) for key, sites in inside.items() if not any(s.key in ledger.entries for s in sites)]


def _recorded(key: str, entry: Entry) -> _Function:
    items = tuple(sorted(item for item, _ in entry.excuses))
    return _Function(key, *split(key), frozenset(entry.reasons), items)


def _found(key: str, sites: list[Site]) -> _Function:
    return _Function(
        key,
        *split(key),
        frozenset(reason for site in sites for reason in site.reasons),
        tuple(sorted(site.item for site in sites if site.verdict == "bare")),
        frozenset(site.text for site in sites if site.verdict == "reasoned" and site.text),
        all(site.latent or site.optional for site in sites),
    )


def _paired(old: list[_Function], new: list[_Function], *, changed: bool) -> Iterator[tuple[str, str]]:
    old, new = sorted(old, key=lambda f: f.key), sorted(new, key=lambda f: f.key)
    many = len(old) * len(new) > _COMPARED
    candidates = zip(old, new, strict=False) if many else ((was, now) for was in old for now in new)
    alone = len(old) == len(new) == 1
    scored = [(_evidence(was, now, alone) if changed else 1, was, now) for was, now in candidates]
    used = set()
    for evidence, was, now in sorted(scored, key=lambda s: (-s[0], -_nearness(s[1].key, s[2].key))):
        if evidence and was.key not in used and now.key not in used:
            used |= {was.key, now.key}
            yield was.key, now.key


def _nearness(old: str, new: str) -> int:
    """How many characters they share at their two ends."""
    return sum(takewhile(bool, map(eq, old, new))) + sum(takewhile(bool, map(eq, old[::-1], new[::-1])))


def _evidence(was: _Function, now: _Function, alone: bool) -> int:
    """How much of a function's mark is found in one that changed as it moved. 0 if too little to go by."""
    named = last_name(was.name) == last_name(now.name)
    if not was.reasons and not was.items:
        return int(alone and was.name == now.name != MODULE and not now.only_latent)
    left = Counter(was.items) - Counter(now.items)
    texts = [item for item in was.items if wording.text_of(item)]
    kept = [item for item in texts if item not in left or wording.text_of(item) in now.migrated]
    others = list((Counter(now.items) - Counter(was.items)).elements())
    reworded = list(wording.pairs([item for item in left.elements() if item not in kept], others, lambda *_: True))
    shared = len(was.reasons & now.reasons) + len(kept) + len(reworded)
    whole = len(was.reasons) + len(was.items)
    if now.only_latent and not kept and not (named and reworded):
        return 0
    if was.name == now.name != MODULE and was.items and not left:
        return shared + 1
    return shared if named or 2 * shared > whole else 0


def _with_their_neighbours(
    ledger: Ledger, code: Code, gone: Sequence[str], moves: dict[str, str]
) -> dict[str, list[str]]:
    """A file, a class, or a function without sites goes where the functions in or beside it went."""
    went: dict[str, dict[str, None]] = defaultdict(dict)
    for old, new in moves.items():
        while "." in split(old)[1] and "." in split(new)[1]:
            old, new = old.rpartition(".")[0], new.rpartition(".")[0]
            went[old][new] = None
        old, new = split(old)[0], split(new)[0]
        went[old][new] = None
        while "/" in old and "/" in new and old.rpartition("/")[2] == new.rpartition("/")[2]:
            old, new = old.rpartition("/")[0], new.rpartition("/")[0]
            went[old][new] = None
    listed = ledger.scopes.paths
    taken = set(moves.values())
    found = {}
    for key in gone:
        cuts = [len(key), *(n for n in range(len(key) - 1, 0, -1) if key[n] in "./" or key.startswith("::", n))]
        targets = (new + key[cut:] for cut in cuts for new in went.get(key[:cut], ()) if key not in moves)
        free = [t for t in dict.fromkeys(targets) if t not in ledger.entries and t not in taken and code.has(t)]
        if free := free[:1] if "::" in key else [target for target in free if target not in listed]:
            found[key] = free
            taken.update(free)
    return found
