"""Change the text of a ledger in place. Tables that stay keep their bytes, and tomlkit keeps the others' comments."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any

import tomlkit
from tomlkit.items import Array

from guard.failure import Fault, refuse
from guard.ledger import read
from guard.ledger.model import FORMAT, NAME, Entry, Ledger
from guard.ledger.scopes import normal, split
from guard.ledger.sections import Section, sections

_NEEDS_ESCAPE = re.compile(r'["\\\0-\x1f\x7f]')
_WIDEST = 100


def blank(*, value_errors: bool) -> str:
    """What `guard init` starts from."""
    return (
        "# Validation errors and their Reasons. `guard check` holds the code to it; `guard update` tightens it.\n"
        f'format = {FORMAT}\n\n[settings]\nunlisted = "error"\n' + "value-errors = true\n" * value_errors
    )


def rewrite(text: str, old: Ledger, new: Ledger, renamed: Mapping[str, str]) -> str:
    """The text of `old`, made to say `new`. A table keeps its comments when its scope is `renamed`."""
    parts = sections(text if text.endswith("\n") or not text else text + "\n")
    kept: list[Section] = []
    moved: list[Section] = []
    written = set()
    for section in parts:
        if section.scope is None:
            written |= _edit_in_place(section, old, new)
            kept.append(section)
        elif section.scope in new.entries:
            written.add(section.scope)
            kept.append(_edited(section, section.scope, old, new))
        elif (scope := renamed.get(section.scope)) in new.entries and scope not in old.entries and scope not in written:
            written.add(scope)
            moved.append(_edited(section, scope, old, new))
        else:
            kept[-1].text += _loose_comments(section)
    moved += [Section(table(scope, entry), scope) for scope, entry in new.entries.items() if scope not in written]
    result = joined(kept, moved)
    if read.parse(result) != new:
        raise refuse(
            NAME, Fault.UNWRITABLE, path=NAME, cause="give each scope one table, with all of its keys together"
        )
    return result


def joined(kept: Sequence[Section], added: Sequence[Section]) -> str:
    """Put each added table in its sorted place, without moving any that a person has put elsewhere."""
    places = [n for n, section in enumerate(kept) if section.scope]
    highest = list(accumulate((split(kept[n].scope or "") for n in places), max))
    before = defaultdict(list)
    for section in sorted(added, key=lambda section: split(section.scope or "")):
        rank = bisect_right(highest, split(section.scope or ""))
        before[places[rank] if rank < len(places) else len(kept)].append(section.text.rstrip("\n") + "\n\n")
    texts: list[str] = []
    for n, section in enumerate([*kept, Section("")]):
        if before[n] and texts and texts[-1]:
            texts[-1] = texts[-1].rstrip("\n") + "\n\n"
        texts += [*before[n], section.text]
    return "".join(texts).rstrip("\n") + "\n"


def table(scope: str, entry: Entry) -> str:
    lines = [f"[sites.{_quoted(scope)}]", *(f"{key} = {value}" for key, value in _values(entry).items())]
    return "\n".join(lines) + "\n"


def _values(entry: Entry) -> dict[str, str]:
    """An entry's keys that have something to say, each with its value as TOML."""
    values = {}
    if entry.story is not None:
        values["story"] = _quoted(entry.story)
    if entry.reasons:
        line = f"[{', '.join(map(_quoted, entry.reasons))}]"
        values["reasons"] = line if len(line) <= _WIDEST else _one_per_line(entry.reasons)
    if entry.pending:
        values["pending"] = _one_per_line(entry.pending)
    if entry.exempt:
        pairs = (f"{_quoted(item)} = {_quoted(why)}" for item, why in read.exempt_table(entry).items())
        values["exempt"] = f"{{ {', '.join(pairs)} }}"
    return values


def _one_per_line(items: Sequence[str]) -> str:
    return "[\n" + "".join(f"  {_quoted(item)},\n" for item in items) + "]"


def _quoted(text: str) -> str:
    """A TOML 1.0 string. tomlkit would write the escape character as `\\e`, which only TOML 1.1 knows."""
    return '"' + _NEEDS_ESCAPE.sub(lambda c: "\\" + c[0] if c[0] in '"\\' else f"\\u{ord(c[0]):04x}", text) + '"'


def _edited(section: Section, scope: str, old: Ledger, new: Ledger) -> Section:
    assert section.scope
    was, now = old.entries[section.scope], new.entries[scope]
    if was == now and scope == section.scope:
        return section
    body = section.text.rstrip("\n") + "\n"
    gap = section.text[len(body) :]
    if body == table(section.scope, was):
        return Section(table(scope, now) + gap, scope)
    document: Any = tomlkit.parse(body)
    for key in list(document["sites"]):
        _update(document["sites"][key], was, now)
    text = document.as_string().rstrip("\n") + "\n"
    if scope != section.scope:
        header = r"""^([ \t]*\[\s*sites\s*\.\s*)(?:"(?:[^"\\]|\\.)*"|'[^']*')"""
        text = re.sub(header, lambda found: found[1] + _quoted(scope), text, flags=re.MULTILINE)
    return Section(text + gap, scope)


def _edit_in_place(section: Section, old: Ledger, new: Ledger) -> set[str]:
    """Bring up to date the scopes that are written as keys of `[sites]`, and return those that stay."""
    keys = {key: normal(key) for key in read.load(section.text).get("sites", ())}
    if any(old.entries[scope] != new.entries.get(scope) for scope in keys.values()):
        document: Any = tomlkit.parse(section.text)
        for key, scope in keys.items():
            del document["sites"][key]
            if old.entries[scope] == new.entries.get(scope):
                document["sites"][key] = tomlkit.value(_inline(old.entries[scope]))
        edited = document.as_string()
        lost = (comment for comment in comments(section.text) if comment not in edited)
        section.text = edited + "".join(f"{comment}\n" for comment in lost)
        return {scope for scope in keys.values() if old.entries[scope] == new.entries.get(scope)}
    return set(keys.values())


def _inline(entry: Entry) -> str:
    return "{" + ", ".join(f"{key} = {value}" for key, value in _values(entry).items()) + "}"


def _update(table: Any, was: Entry, now: Entry) -> None:
    before, after = _values(was), _values(now)
    for key in ("story", "reasons", "pending", "exempt"):
        if before.get(key) == after.get(key):
            continue
        if key not in after:
            comment = table[key].trivia.comment
            del table[key]
            if comment:
                table.add(tomlkit.comment(comment.removeprefix("#").strip()))
        elif key in table and isinstance(table[key], Array) and "#" in table[key].as_string():
            _update_array(table[key], getattr(now, key))
        elif key == "exempt" and key in table and "#" in table[key].as_string():
            wanted = read.exempt_table(now)
            for item in [item for item in table[key] if item not in wanted]:
                del table[key][item]
            table[key].update({item: why for item, why in wanted.items() if table[key].get(item) != why})
        else:
            table[key] = tomlkit.value(after[key])


def _update_array(array: Array, items: Sequence[str]) -> None:
    """Item by item, so that the comments between them stay."""
    missing = Counter(items)
    surplus = []
    for n, item in enumerate(array):
        missing[item] -= 1
        if missing[item] < 0:
            surplus.append(n)
    for n in reversed(surplus):
        del array[n]
    for item in sorted(missing.elements()):
        array.insert(bisect_right([str(other) for other in array], item), tomlkit.value(_quoted(item)))


def comments(text: str) -> list[str]:
    return re.findall(r"#[^\n]*", re.sub(r""""(?:[^"\\\n]|\\.)*"|'[^'\n]*'|(#[^\n]*)""", lambda m: m[1] or "", text))


def _loose_comments(section: Section) -> str:
    """The comments at the end of a table that goes, where a blank line sets them apart from it."""
    found = re.search(r"\n\n((?:[ \t]*#[^\n]*\n+)+)\Z", section.text)
    return found[1] if found else ""
