"""Follow whole functions, classes and files that were renamed or moved.

The ledger holds no source, so a function is known by its name and by its mark: its Reasons and its items.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from operator import eq

from guard.ledger.model import Entry, Ledger
from guard.ledger.scopes import enclosing, is_glob, last_name, owner_of, split
from guard.ratchet import wording
from guard.ratchet.code import Code, is_debt
from guard.ratchet.matching import Rule, match
from guard.scan.model import MODULE, Site


@dataclass(frozen=True)
class Rename:
    targets: tuple[str, ...]
    """The scope's new names. Only a file can have several, when it is split."""
    why: str


@dataclass(frozen=True)
class Function:
    key: str
    path: str
    name: str
    reasons: frozenset[str]
    items: tuple[str, ...]
    reasoned_texts: frozenset[str] = frozenset()
    only_latent: bool = False
    """Nothing would hold its sites if it were not listed, so it may have been there all along."""

    @classmethod
    def recorded(cls, key: str, entry: Entry) -> Function:
        return cls(key, *split(key), frozenset(entry.reasons), tuple(sorted(item for item, _ in entry.excuses)))

    @classmethod
    def found(cls, key: str, sites: Sequence[Site]) -> Function:
        reasoned = [site for site in sites if not is_debt(site)]
        return cls(
            key,
            *split(key),
            frozenset(reason for site in reasoned for reason in site.reasons),
            tuple(sorted(site.item for site in sites if is_debt(site))),
            frozenset(site.text for site in reasoned if site.text),
            all(site.latent or site.optional for site in sites),
        )

    @property
    def mark(self) -> Hashable:
        return self.reasons, self.items

    @property
    def file_name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def is_distinct(self) -> bool:
        """Whether its mark holds a code or a text."""
        return bool(self.reasons) or any(map(_text_of, self.items))


def _text_of(item: str) -> str:
    return item.partition(": ")[2]


def _nearness(old: Function, new: Function) -> float:
    """From 1 to 2, by how much the two keys share at their two ends. It decides between equal candidates."""
    shared = _shared_start(old.key, new.key) + _shared_start(old.key[::-1], new.key[::-1])
    return 2 - 1 / (1 + shared)


def _shared_start(one: str, other: str) -> int:
    return sum(takewhile(bool, map(eq, one, other)))


def _overlap(old: Function, new: Function) -> float:
    """How much of an old function's mark is in one that changed as it moved. 0 if too little to go by."""
    same_name = last_name(old.name) == last_name(new.name)
    same_full_name = old.name == new.name != MODULE
    missing = Counter(old.items) - Counter(new.items)
    if not old.reasons and not old.items:
        return _nearness(old, new) * (same_full_name and not new.only_latent)

    kept = [
        item for item in old.items if _text_of(item) and (item not in missing or _text_of(item) in new.reasoned_texts)
    ]
    unexplained = [item for item in missing.elements() if item not in kept]
    added = list((Counter(new.items) - Counter(old.items)).elements())
    reworded = match(unexplained, added, [_REWORDED], lambda item: wording.plain(_text_of(item))).pairs
    if new.only_latent and not kept and not (same_name and reworded):
        return 0

    shared = len(old.reasons & new.reasons) + len(kept) + len(reworded)
    if same_full_name and old.items and not missing:
        shared += 1
    whole = len(old.reasons) + len(old.items)
    is_enough = 2 * shared > whole or (2 * shared == whole and bool(kept) and old.path == new.path)
    if shared and (same_name or is_enough):
        return shared + _nearness(old, new)
    return 0


def _likeness(old: str, new: str) -> float:
    if _text_of(old) == _text_of(new):
        return 1
    return wording.likeness(_text_of(old), _text_of(new))


def _mark_and_file(function: Function) -> Hashable:
    return None if function.name == MODULE else (function.mark, function.path)


def _mark_and_own_name(function: Function) -> Hashable:
    if function.name == MODULE and not function.reasons and not function.items:
        return None
    return function.mark, last_name(function.name)


def _mark_alone(function: Function) -> Hashable:
    if function.is_distinct or (function.items and not function.only_latent):
        return function.mark
    return None


_REWORDED: Rule[str, str] = Rule("alike words", lambda item: True, _likeness)

_SAME_NAME = "same name, Reasons and errors"
_NEARLY = "most of the same Reasons and errors"
_RULES: tuple[Rule[Function, Function], ...] = (
    # From the surest to the least sure.
    Rule(_SAME_NAME, lambda function: (function.mark, function.name, *function.path.split("/")[-2:]), _nearness),
    Rule(_SAME_NAME, lambda function: (function.mark, function.name, function.file_name), _nearness),
    Rule(_SAME_NAME, lambda function: (function.mark, function.name), _nearness),
    Rule(_SAME_NAME, lambda function: (function.mark, function.path, last_name(function.name)), _nearness),
    Rule("same file, Reasons and errors", _mark_and_file, _nearness),
    Rule(_SAME_NAME, _mark_and_own_name, _nearness),
    Rule("same Reasons and errors", _mark_alone, _nearness),
    Rule(f"same name, and {_NEARLY}", lambda function: (function.name, function.file_name), _overlap),
    Rule(f"same name, and {_NEARLY}", lambda function: function.name, _overlap),
    Rule(f"same name, and {_NEARLY}", lambda function: (function.path, last_name(function.name)), _overlap),
    Rule(f"same file, and {_NEARLY}", lambda function: function.path, _overlap),
    Rule(f"same name, and {_NEARLY}", lambda function: last_name(function.name), _overlap),
)
_FILES_AND_CLASSES: Rule[Function, Function] = Rule(
    "same Reasons and errors", lambda whole: (whole.mark, bool(whole.name)), _nearness
)


def of_functions(old: Sequence[Function], new: Sequence[Function]) -> dict[str, Rename]:
    """Given the functions that went and those that came, where each of the old ones is now."""
    return _matched(old, new, _RULES)


def _matched(
    old: Sequence[Function], new: Sequence[Function], rules: Sequence[Rule[Function, Function]]
) -> dict[str, Rename]:
    old, new = sorted(old, key=_key_of), sorted(new, key=_key_of)
    return {pair.old.key: Rename((pair.new.key,), pair.why) for pair in match(old, new, rules, _key_of).pairs}


def _key_of(function: Function) -> str:
    return function.key


def of_scopes(
    ledger: Ledger, code: Code, gone: Sequence[str], known: dict[str, Rename], deleted: Collection[str]
) -> dict[str, Rename]:
    """Where the listed scopes that match no code went.

    A base commit may have shown some renames, which are `known`, and that some functions were `deleted`.
    """
    renames = {}
    for key in known.keys() & gone:
        (target,) = known[key].targets
        if target not in ledger.entries and code.has(target):
            renames[key] = known[key]
    old = [Function.recorded(key, ledger.entries[key]) for key in gone if not is_glob(key)]
    taken = {*ledger.entries, *_targets(renames)}
    new = [Function.found(key, sites) for key, sites in code.functions.items() if key not in taken]
    renames |= of_functions(
        [each for each in old if each.name and each.key not in known and each.key not in deleted], new
    )
    renames |= _with_their_functions(ledger, code, [key for key in gone if key not in renames], known | renames)

    # A file or class that is listed by hand has a mark of its own, and perhaps no listed function.
    wholes = [each for each in old if each.key not in renames and each.is_distinct and _is_file_or_class(each.name)]
    if wholes:
        taken.update(_targets(renames))
        free = [whole for whole in _unlisted_wholes(ledger, code) if whole.key not in taken]
        renames |= _matched(wholes, free, [_FILES_AND_CLASSES])
    return renames


def _targets(renames: dict[str, Rename]) -> set[str]:
    return {target for rename in renames.values() for target in rename.targets}


def _is_file_or_class(name: str) -> bool:
    return not name or last_name(name)[:1].isupper()


def _unlisted_wholes(ledger: Ledger, code: Code) -> Iterator[Function]:
    """The files and classes in which no function is listed, each as if it were one function."""
    inside = defaultdict(list)
    for site in code.sites:
        for key in (site.path, *enclosing(site.path, site.scope)[1:]):
            inside[key].append(site)
    for key, sites in inside.items():
        if not any(site.key in ledger.entries for site in sites):
            yield Function.found(key, sites)


def _with_their_functions(
    ledger: Ledger, code: Code, gone: Sequence[str], renames: dict[str, Rename]
) -> dict[str, Rename]:
    """A folder, a file, a class or a function without sites goes where the functions in or beside it went."""
    went: dict[str, list[str]] = defaultdict(list)
    for key, rename in renames.items():
        for old, new in _containers(key, rename.targets[0]):
            if new not in went[old]:
                went[old].append(new)

    taken = {*ledger.entries, *_targets(renames)}
    found = {}
    for key in gone:
        free = [target for target in _renamings(key, went) if target not in taken and code.has(target)]
        if "::" in key:
            free = free[:1]
        else:
            free = [target for target in dict.fromkeys(free) if target not in ledger.scopes.paths]
        if free:
            found[key] = Rename(tuple(free), "the functions in or beside it went there")
            taken.update(free)
    return found


def _containers(old_key: str, new_key: str) -> Iterator[tuple[str, str]]:
    """For `a/x.py::A.f` and `b/x.py::B.f`: the two classes, the two files, and the folders `a` and `b`."""
    old_path, old_name = split(old_key)
    new_path, new_name = split(new_key)
    while (old_name := owner_of(old_name)) and (new_name := owner_of(new_name)):
        yield f"{old_path}::{old_name}", f"{new_path}::{new_name}"
    yield old_path, new_path
    while "/" in old_path and "/" in new_path:
        old_path, _, old_last = old_path.rpartition("/")
        new_path, _, new_last = new_path.rpartition("/")
        if old_last != new_last:
            break
        yield old_path, new_path


def _renamings(key: str, went: dict[str, list[str]]) -> Iterator[str]:
    """A key with each of its beginnings put where that went, the longest beginning first."""
    for cut in range(len(key), 0, -1):
        rest = key[cut:]
        if not rest or rest.startswith((".", "/", "::")):
            for target in went.get(key[:cut], ()):
                yield target + rest
