"""Resolve git's conflict markers in a ledger: three ways, item by item."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import tomlkit

from guard.failure import FAILURES, Fault, refuse
from guard.ledger import read, write
from guard.ledger.model import NAME, Entry, Ledger
from guard.ledger.sections import sections

T = TypeVar("T")

_MARKER = re.compile(r"(<{7,}|\|{7,}|={7,}|>{7,})(?: .*)?\n?")
_SIDE_AFTER = {("", "<"): "ours", ("ours", "|"): "base", ("ours", "="): "theirs", ("base", "="): "theirs"}
_PREAMBLE = ("settings", "errors", "exclude")


@dataclass(frozen=True)
class Merged:
    text: str
    dropped: frozenset[str]
    """The scopes that one side dropped and the other changed. They stay only if their code does."""


def resolve(text: str, stages: Sequence[str | None] = (None, None, None)) -> Merged:
    """`stages` are the base, ours and theirs as git's index has them, while it does."""
    marked = _sides(text)
    base_text = stages[0] if stages[0] is not None else marked.get("base")
    base = _table(base_text)
    ours_text, theirs_text = marked["ours"], marked["theirs"]
    ours, theirs = _table(ours_text), _table(theirs_text)
    if (ours is None or theirs is None) and stages[1] is not None and stages[2] is not None:
        ours_text, theirs_text = stages[1], stages[2]  # git's hunks need not fall on the edges of tables
    ours, theirs = read.load(ours_text), read.load(theirs_text)
    mine, other = read.from_table(ours), read.from_table(theirs)
    common = read.from_table(base) if base is not None else None
    entries, dropped = _entries(common, mine, other)
    preamble = {key: _merge(key, (base or {}).get(key), ours.get(key), theirs.get(key)) for key in _PREAMBLE}
    text = _with_theirs(_with_preamble(ours_text, ours, preamble), theirs_text, base_text or "", set(entries))
    old = read.parse(text)
    return Merged(write.rewrite(text, old, replace(old, entries=entries), {}), frozenset(dropped))


def _sides(text: str) -> dict[str, str]:
    """The file as each side has it. There is a base only in git's diff3 styles."""
    lines: dict[str, list[str]] = {"ours": [], "base": [], "theirs": []}
    side, hunks, bases = "", 0, 0
    for line in re.findall(r"[^\n]*\n|[^\n]+", text):
        if marker := _MARKER.fullmatch(line):
            step = (side, marker[1][0])
            if step not in _SIDE_AFTER and step != ("theirs", ">"):
                raise refuse(NAME, Fault.UNMERGEABLE, path=NAME, cause="its conflict markers are out of order")
            side = _SIDE_AFTER.get(step, "")
            hunks, bases = hunks + (side == "ours"), bases + (side == "base")
        else:
            for name in [side] if side else lines:
                lines[name].append(line)
    if side:
        raise refuse(NAME, Fault.UNMERGEABLE, path=NAME, cause="a conflict has no closing marker")
    return {name: "".join(found) for name, found in lines.items() if name != "base" or bases == hunks}


def _table(text: str | None) -> read.Table | None:
    try:
        table = None if text is None else read.load(text)
        return table if table is not None and read.from_table(table) else None
    except FAILURES:
        return None


def _entries(base: Ledger | None, ours: Ledger, theirs: Ledger) -> tuple[dict[str, Entry], set[str]]:
    entries, dropped = {}, set()
    for scope in {**ours.entries, **theirs.entries}:
        was = base.entries.get(scope) if base else None
        mine, other = ours.entries.get(scope), theirs.entries.get(scope)
        if was is not None and None in (mine, other):
            if was in (mine, other):
                continue
            dropped.add(scope)
            entries[scope] = mine or other or was
            continue
        was, mine, other = was or Entry(), mine or Entry(), other or Entry()
        entries[scope] = Entry(
            other.story if mine.story in (was.story, None) else mine.story,
            _items(was.reasons, mine.reasons, other.reasons),
            _items(was.pending, mine.pending, other.pending),
            _items(was.exempt, mine.exempt, other.exempt),
        )
    return entries, dropped


def _items(base: Sequence[T], ours: Sequence[T], theirs: Sequence[T]) -> tuple[T, ...]:
    """What either side took out stays out, and what either put in stays in. The code then settles repeats."""
    was, mine, other = Counter(base), Counter(ours), Counter(theirs)
    merged = was - ((was - mine) | (was - other)) + ((mine - was) | (other - was))
    return tuple(sorted(merged.elements(), key=lambda item: item if isinstance(item, tuple) else (item,)))


def _merge(key: str, base: Any, ours: Any, theirs: Any) -> Any:
    if ours == theirs or theirs == base:
        return ours
    if ours == base:
        return theirs
    if isinstance(ours or {}, dict) and isinstance(theirs or {}, dict) and False not in (ours, theirs):
        base, ours, theirs = base or {}, ours or {}, theirs or {}
        merged = {name: _merge(name, base.get(name), ours.get(name), theirs.get(name)) for name in {**ours, **theirs}}
        return {name: value for name, value in merged.items() if value is not None}
    if isinstance(ours, list) and isinstance(theirs, list):
        return list(_items(base or [], ours, theirs))
    raise refuse(NAME, Fault.UNMERGEABLE, path=NAME, cause=f"the two sides give different values for {key}")


def _with_preamble(text: str, table: read.Table, wanted: read.Table) -> str:
    """Set the tables that are not scopes."""
    if all((table.get(key) or {}) == (wanted[key] or {}) for key in _PREAMBLE):
        return text
    parts = sections(text)
    document: Any = tomlkit.parse("".join(section.text for section in parts if section.scope is None))
    for key in _PREAMBLE:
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


def _with_theirs(ours: str, theirs: str, base: str, scopes: set[str]) -> str:
    """Add the tables that only they have, and the comments that they wrote in shared ones."""
    kept = sections(ours if ours.endswith("\n") else ours + "\n")
    mine = {section.scope: section for section in kept if section.scope}
    added = []
    for section in sections(theirs):
        if section.scope in scopes and section.scope not in mine:
            added.append(section)
        elif "#" in section.text:
            home = mine.get(section.scope or "", kept[0])
            known = home.text if section.scope else ours
            new = (text for text in write.comments(section.text) if text not in known and text not in base)
            home.text = "".join(f"{comment}\n" for comment in new) + home.text
    return write.joined(kept, added)
