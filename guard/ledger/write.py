"""Change the text of a ledger in place. Tables that stay keep their bytes, and no comment is ever dropped."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import tomli
import tomlkit

from guard.failure import Fault, refuse
from guard.ledger import read
from guard.ledger.model import FORMAT, NAME, Entry, Ledger
from guard.ledger.scopes import normal
from guard.ledger.sections import STRING, Section, as_lines, comments, joined, sections, tokens

_NEEDS_ESCAPE = re.compile(r'["\\\0-\x1f\x7f]')
_SCOPE_IN_HEADER = re.compile(rf"([^.]*\.[ \t]*)(?:{STRING}|[\w-]+)")
_UNFIT = re.compile(r"[\\\ud800-\udfff]")
_WIDEST = 100


def blank(*, value_errors: bool = False, codeless_errors: bool = False) -> str:
    """What `guard init` starts from."""
    lines = [
        "# Validation errors and their Reasons. `guard check` holds the code to it; `guard update` tightens it.",
        f"format = {FORMAT}",
        "",
        "[settings]",
        'unlisted = "error"',
    ]
    if value_errors:
        lines.append("value-errors = true")
    if codeless_errors:
        lines.append("codeless-errors = true  # most sites here are usage errors, exits or their like")
    return as_lines(lines)


def without_opaque(text: str) -> str:
    """The text of a ledger, less the `opaque` keys that version 0.2 wrote. Their comments stay."""
    if read.OPAQUE not in text:
        return text
    return "".join(_section_without_opaque(section.text) for section in sections(text))


def _section_without_opaque(text: str) -> str:
    if read.OPAQUE not in text:
        return text
    body = text.rstrip("\n") + "\n"
    document: Any = tomlkit.parse(body)
    tables = [table for table in document.get("sites", {}).values() if read.OPAQUE in table]
    if not tables:
        return text
    for table in tables:
        del table[read.OPAQUE]
    return keeping_comments(body, document.as_string().rstrip("\n") + "\n") + text[len(body) :]


def rewrite(text: str, old: Ledger, new: Ledger, renamed: Mapping[str, str]) -> str:
    """The text of `old`, made to say `new`. A table keeps its comments when its scope is `renamed`."""
    _refuse_unfit(new.entries.keys() - old.entries.keys())
    parts = sections(without_opaque(text))
    pieces = Counter(section.scope for section in parts)
    kept: list[Section] = []
    added: list[Section] = []
    written: set[str] = set()
    for section in parts:
        scope = section.scope
        if scope is None:
            edited, staying = _without_changed_keys(section.text, old, new)
            kept.append(Section(edited))
            written |= staying
            continue
        target = renamed.get(scope)
        is_whole = pieces[scope] == 1
        if old.entries[scope] == new.entries.get(scope):
            kept.append(section)
            written.add(scope)
        elif is_whole and scope in new.entries:
            kept.append(_edited(section, scope, old.entries[scope], new.entries[scope]))
            written.add(scope)
        elif is_whole and target in new.entries and target not in old.entries and target not in written:
            added.append(_edited(section, target, old.entries[scope], new.entries[target]))
            written.add(target)
        elif left := comments(section.text):  # its table goes, or was in pieces and is written again as one
            kept.append(Section(as_lines(left) + "\n"))
    added += [Section(_table(scope, entry), scope) for scope, entry in new.entries.items() if scope not in written]

    result = joined(kept, added)
    if read.parse(result) != new:
        raise refuse(NAME, Fault.UNWRITABLE, path=NAME, cause="it would not read back; give each scope a plain table")
    return result


def _refuse_unfit(scopes: Iterable[str]) -> None:
    for scope in filter(_UNFIT.search, scopes):
        cause = f"{scope!a} has a backslash or bytes that are not UTF-8 in its path (rename or exclude the file)"
        raise refuse(NAME, Fault.UNWRITABLE, path=NAME, cause=cause)


def _table(scope: str, entry: Entry) -> str:
    return as_lines([f"[sites.{_quoted(scope)}]", *(f"{key} = {value}" for key, value in _values(entry).items())])


def _values(entry: Entry) -> dict[str, str]:
    """An entry's keys that have something to say, each with its value as TOML."""
    values = {}
    if entry.story is not None:
        values["story"] = _quoted(entry.story)
    if entry.reasons:
        line = f"[{', '.join(map(_quoted, entry.reasons))}]"
        values["reasons"] = line if len(line) <= _WIDEST else _one_per_line(entry.reasons)
    if entry.recoded:
        values["recoded"] = _one_per_line(entry.recoded)
    if entry.pending:
        values["pending"] = _one_per_line(entry.pending)
    if entry.exempt:
        pairs = (f"{_quoted(item)} = {_quoted(why)}" for item, why in read.exempt_table(entry).items())
        values["exempt"] = f"{{ {', '.join(pairs)} }}"
    return values


def _one_per_line(items: Sequence[str], old: str = "") -> str:
    """An array. An item keeps the comments above and beside it in `old`, which is what stood in the brackets."""
    notes, closing = _notes_in(old)
    lines = []
    for item in items:
        note = notes[item].popleft() if notes[item] else _Note()
        lines.append(f"{note.above}  {_quoted(item)},{note.beside}\n")
    return f"[\n{''.join(lines)}{closing}]"


@dataclass(frozen=True)
class _Note:
    """The comments of one item of an array."""

    above: str = ""
    beside: str = ""


def _notes_in(array: str) -> tuple[dict[str, deque[_Note]], str]:
    """The comments of each item of an array, and those on the lines after the last item."""
    notes: dict[str, deque[_Note]] = defaultdict(deque)
    above, item, item_end = "", None, 0
    for token in tokens(array):
        if not token[0].startswith("#"):
            item, item_end = tomli.loads(f"item = {token[0]}")["item"], token.end()
            notes[item].append(_Note(above))
            above = ""
        elif item is not None and "\n" not in array[item_end : token.start()]:
            notes[item][-1] = _Note(notes[item][-1].above, f"  {token[0]}")
        else:
            above += f"  {token[0]}\n"
    return notes, above


def _quoted(text: str) -> str:
    """A TOML 1.0 string. tomlkit would write the escape character as `\\e`, which only TOML 1.1 knows."""
    return f'"{_NEEDS_ESCAPE.sub(_escaped, text)}"'


def _escaped(character: re.Match[str]) -> str:
    if character[0] in '"\\':
        return f"\\{character[0]}"
    return f"\\u{ord(character[0]):04x}"


def _edited(section: Section, scope: str, was: Entry, now: Entry) -> Section:
    """A scope's table, made to say `now`. A table that a person has touched is edited in place."""
    assert section.scope
    body = section.text.rstrip("\n") + "\n"
    gap = section.text[len(body) :]
    if body == _table(section.scope, was):
        return Section(_table(scope, now) + gap, scope)
    document: Any = tomlkit.parse(body)
    (table,) = document["sites"].values()
    _update(table, was, now)
    text = keeping_comments(body, document.as_string().rstrip("\n") + "\n")
    if scope != section.scope:
        text = _with_headers_for(scope, text)
    return Section(text + gap, scope)


def _with_headers_for(scope: str, text: str) -> str:
    """A scope's table under another name. It has a second header if its `exempt` is a table of its own."""
    for header in reversed([token for token in tokens(text) if token[1]]):
        renamed = _SCOPE_IN_HEADER.sub(lambda found: found[1] + _quoted(scope), header[0], count=1)
        text = text[: header.start()] + renamed + text[header.end() :]
    return text


def _update(table: Any, was: Entry, now: Entry) -> None:
    before, after = _values(was), _values(now)
    for key in read.ENTRY_KEYS:
        if before.get(key) == after.get(key):
            continue
        if key not in after:
            del table[key]
        elif key in table and isinstance(table[key], tomlkit.items.Array) and comments(table[key].as_string()):
            table[key] = tomlkit.value(_one_per_line(getattr(now, key), table[key].as_string()[1:]))
        elif key == "exempt" and isinstance(table.get(key), tomlkit.items.Table):
            _update_exemptions(table[key], read.exempt_table(now))
        else:
            table[key] = tomlkit.value(after[key])


def _update_exemptions(table: Any, wanted: dict[str, str]) -> None:
    for item in list(table):
        if table[item] != wanted.get(item):
            del table[item]
    for item, why in wanted.items():
        if item not in table:
            table[item] = tomlkit.value(_quoted(why))


def _without_changed_keys(text: str, old: Ledger, new: Ledger) -> tuple[str, set[str]]:
    """Of the scopes that are written as keys of `[sites]`, take out those that change, and name those that stay."""
    table = read.load(text)
    if "sites" not in table:
        return text, set()
    scopes = {key: normal(key) for key in table["sites"]}
    staying = {key: scope for key, scope in scopes.items() if old.entries[scope] == new.entries.get(scope)}
    document: Any = tomlkit.parse(text)
    if isinstance(document["sites"], tomlkit.items.InlineTable):  # no table can be added to it
        del document["sites"]
        staying = {}
    else:
        for key in scopes.keys() - staying.keys():
            del document["sites"][key]
    return keeping_comments(text, document.as_string()), set(staying.values())


def keeping_comments(old: str, new: str) -> str:
    """The new text, followed by the comments that went with what was taken out of it."""
    lost = Counter(comments(old)) - Counter(comments(new))
    if not lost:
        return new
    return new.rstrip("\n") + "\n" + as_lines(list(lost.elements()))
