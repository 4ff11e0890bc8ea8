"""Resolve git's conflict markers in a ledger: three ways, item by item."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import tomlkit

from guard.errors import Invalid
from guard.failure import FAILURES, Fault, refuse
from guard.ledger import read, write
from guard.ledger.model import NAME, Entry, Ledger
from guard.ledger.scopes import last_name, split
from guard.ledger.sections import Section, as_lines, comments, joined, sections

T = TypeVar("T")

_MARKER = re.compile(r"(<{7,}|\|{7,}|={7,}|>{7,})(?: .*)?\n?")
_SIDE_AFTER = {("", "<"): "ours", ("ours", "|"): "base", ("ours", "="): "theirs", ("base", "="): "theirs"}
_PREAMBLE = ("settings", "errors", "exclude")


@dataclass(frozen=True)
class Version:
    text: str
    table: read.Table
    ledger: Ledger

    @classmethod
    def of(cls, text: str) -> Version:
        table = read.load(text)
        return cls(text, table, read.from_table(table))


@dataclass(frozen=True)
class Conflict:
    base: Version
    """An empty ledger when neither git nor the markers give it."""
    ours: Version
    theirs: Version

    @classmethod
    def of(cls, text: str, stages: Sequence[str | None] = (None, None, None)) -> Conflict:
        """`stages` are the base, ours and theirs as git has them, if it does."""
        marked = _sides(text)
        base = _version(stages[0]) or _version(marked.get("base"))
        ours, theirs = _version(marked["ours"]), _version(marked["theirs"])
        # git lines up tables that merely look alike, so its own copies are the better, unless a person has typed since.
        typed = set((marked["ours"] + marked["theirs"]).split("\n"))
        for stage in filter(None, stages):
            typed.difference_update(stage.split("\n"))
        if not (ours and theirs and typed):
            ours, theirs = _version(stages[1]) or ours, _version(stages[2]) or theirs
        if not (ours and theirs):
            raise _unmergeable("one side of the conflict is no valid ledger")
        return cls(base or Version.of(""), ours, theirs)

    @property
    def disputed(self) -> set[str]:
        """The scopes that one side added or changed and the other lacks, perhaps because it moved their code."""
        base, ours, theirs = self.base.ledger.entries, self.ours.ledger.entries, self.theirs.ledger.entries
        either = ours | theirs
        return {key for key in ours.keys() ^ theirs.keys() if either[key] != base.get(key)}

    def merged(self, moved: Mapping[str, str | None]) -> str:
        """`moved` says where the code of a disputed scope is now, or that it was not found. The others stay."""
        base = self.base
        for side in (self.ours, self.theirs):
            renamed = _renamed(base.ledger.entries, side.ledger.entries)
            moved = {key: target or renamed.get(key) for key, target in moved.items()}
        entries = _entries(*(_relocated(version.ledger.entries, moved) for version in (base, self.ours, self.theirs)))
        tables = base.table, self.ours.table, self.theirs.table
        preamble = {key: _merge(key, *(table.get(key) for table in tables)) for key in _PREAMBLE}
        text = _with_theirs(_with_preamble(self.ours, preamble), self.theirs.text, base.text)
        old = read.parse(text)
        return write.rewrite(text, old, replace(old, entries=entries), {})


def _unmergeable(cause: str) -> Invalid:
    return refuse(NAME, Fault.UNMERGEABLE, path=NAME, cause=cause)


def _sides(text: str) -> dict[str, str]:
    """The file as each side has it. There is a base only in git's diff3 styles."""
    lines: dict[str, list[str]] = {"ours": [], "base": [], "theirs": []}
    side, hunks, bases = "", 0, 0
    for line in re.findall(r"[^\n]*\n|[^\n]+", text):
        if marker := _MARKER.fullmatch(line):
            step = (side, marker[1][0])
            if step not in _SIDE_AFTER and step != ("theirs", ">"):
                raise _unmergeable("its conflict markers are out of order")
            side = _SIDE_AFTER.get(step, "")
            hunks, bases = hunks + (side == "ours"), bases + (side == "base")
        elif side:
            lines[side].append(line)
        else:
            for shared in lines.values():
                shared.append(line)
    if side:
        raise _unmergeable("a conflict has no closing marker")
    if bases != hunks:
        del lines["base"]
    return {name: "".join(found) for name, found in lines.items()}


def _version(text: str | None) -> Version | None:
    if text is None:
        return None
    try:
        return Version.of(text)
    except FAILURES:
        return None


def _renamed(old: dict[str, Entry], new: dict[str, Entry]) -> dict[str, str]:
    """The entries that stand unchanged under another scope, of the same name or else in the same file."""
    added = sorted(new.keys() - old.keys())
    by_name = {(new[key], last_name(key)): key for key in added}
    by_path = {(new[key], split(key)[0]): key for key in added}
    renamed = {}
    for key in old.keys() - new.keys():
        if target := by_name.get((old[key], last_name(key))) or by_path.get((old[key], split(key)[0])):
            renamed[key] = target
    return renamed


def _relocated(entries: dict[str, Entry], moved: Mapping[str, str | None]) -> dict[str, Entry]:
    relocated = {}
    for key, entry in entries.items():
        if target := moved.get(key, key):
            relocated[target] = entry
    return relocated


def _entries(base: dict[str, Entry], ours: dict[str, Entry], theirs: dict[str, Entry]) -> dict[str, Entry]:
    entries = {}
    for scope, entry in (theirs | ours).items():
        was = base.get(scope)
        if scope in ours and scope in theirs:
            entries[scope] = _entry(was or Entry(), ours[scope], theirs[scope])
        elif entry != was:
            entries[scope] = entry
    return entries


def _entry(base: Entry, ours: Entry, theirs: Entry) -> Entry:
    return Entry(
        theirs.story if ours.story == base.story else ours.story,
        _items(base.reasons, ours.reasons, theirs.reasons),
        _items(base.pending, ours.pending, theirs.pending),
        _items(base.exempt, ours.exempt, theirs.exempt),
        _items(base.recoded, ours.recoded, theirs.recoded),
    )


def _items(base: Sequence[T], ours: Sequence[T], theirs: Sequence[T]) -> tuple[T, ...]:
    """What either side took out stays out, and what either put in stays in. The code then settles repeats."""
    was, mine, other = Counter(base), Counter(ours), Counter(theirs)
    merged = was - ((was - mine) | (was - other)) + ((mine - was) | (other - was))
    return tuple(sorted(merged.elements(), key=lambda item: item if isinstance(item, tuple) else (item,)))


def _merge(key: str, base: Any, ours: Any, theirs: Any) -> Any:
    """Merge one value of the tables that are not scopes. None stands for a value that is absent."""
    if ours == theirs or theirs == base:
        return ours
    if ours == base:
        return theirs
    if isinstance(ours, list) and isinstance(theirs, list):
        return list(_items(base or [], ours, theirs))
    if isinstance(ours, dict | None) and isinstance(theirs, dict | None):
        base, ours, theirs = base or {}, ours or {}, theirs or {}
        merged = {name: _merge(name, base.get(name), ours.get(name), theirs.get(name)) for name in {**ours, **theirs}}
        return {name: value for name, value in merged.items() if value is not None} or None
    raise _unmergeable(f"the two sides give different values for {key}")


def _with_preamble(version: Version, wanted: read.Table) -> str:
    """Set the tables that are not scopes."""
    changed = [key for key in _PREAMBLE if (version.table.get(key) or None) != (wanted[key] or None)]
    if not changed:
        return version.text
    parts = sections(version.text)
    document: Any = tomlkit.parse("".join(section.text for section in parts if section.scope is None))
    for key in changed:
        _assign(document, key, wanted[key])
    return tomlkit.dumps(document).rstrip("\n") + "\n\n" + "".join(section.text for section in parts if section.scope)


def _assign(table: Any, key: str, value: Any) -> None:
    if value is None:
        table.pop(key, None)
    elif isinstance(value, dict) and key in table:
        for name in {**table[key], **value}:
            _assign(table[key], name, value.get(name))
    elif table.get(key) != value:
        table[key] = value


def _with_theirs(ours: str, theirs: str, base: str) -> str:
    """Add the tables that only they have, and the comments that they wrote in the others."""
    kept = sections(ours)
    listed = read.parse(ours).entries
    known = {*comments(ours), *comments(base)}
    homes = {section.scope: n for n, section in enumerate(kept) if section.scope}
    added = []
    for section in sections(theirs):
        new = [comment for comment in comments(section.text) if comment not in known]
        if new and section.scope and section.scope not in listed:
            added.append(section)
        elif new:
            n = homes.get(section.scope or "", 0)
            kept[n] = Section(as_lines(new) + kept[n].text, kept[n].scope)
    return joined(kept, added)
