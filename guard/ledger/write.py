"""Change the text of a ledger in place. Tables that stay keep their bytes, and no comment is ever dropped."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Mapping, Sequence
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
    return _keeping_comments(body, document.as_string().rstrip("\n") + "\n") + text[len(body) :]


def rewrite(text: str, old: Ledger, new: Ledger, renamed: Mapping[str, str]) -> str:
    """The text of `old`, made to say `new`. A table keeps its comments when its scope is `renamed`."""
    if unfit := next((key for key in new.entries.keys() - old.entries.keys() if _UNFIT.search(key)), None):
        cause = f"{unfit!a} has a backslash or bytes that are not UTF-8 in its path (rename or exclude the file)"
        raise refuse(NAME, Fault.UNWRITABLE, path=NAME, cause=cause)
    parts = sections(without_opaque(text))
    pieces = Counter(section.scope for section in parts)
    kept: list[Section] = []
    added: list[Section] = []
    written: set[str] = set()
    for section in parts:
        was = section.scope
        scope = was if was is None or was in new.entries else renamed.get(was)
        if was is None:
            edited, staying = _without_changed_keys(section.text, old, new)
            kept.append(Section(edited))
            written |= staying
        elif old.entries[was] == new.entries.get(was):
            kept.append(section)
            written.add(was)
        elif (
            pieces[was] == 1
            and scope in new.entries
            and (scope == was or not (scope in old.entries or scope in written))
        ):
            (kept if scope == was else added).append(_edited(section, scope, old.entries[was], new.entries[scope]))
            written.add(scope)
        elif left := comments(section.text):  # its table goes, or was in pieces and is written again as one
            kept.append(Section(as_lines(left) + "\n"))
    added += [Section(_table(scope, entry), scope) for scope, entry in new.entries.items() if scope not in written]
    result = joined(kept, added)
    if read.parse(result) != new:
        raise refuse(NAME, Fault.UNWRITABLE, path=NAME, cause="it would not read back; give each scope a plain table")
    return result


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
    notes: dict[str, deque[list[str]]] = defaultdict(deque)
    above, last, end = "", None, 0
    for token in tokens(old):
        if token[0][0] != "#":
            above, last, end = "", [above, ""], token.end()
            notes[tomli.loads(f"item = {token[0]}")["item"]].append(last)
        elif last and "\n" not in old[end : token.start()]:
            last[1] = f"  {token[0]}"
        else:
            above += f"  {token[0]}\n"
    lines = []
    for item in items:
        before, beside = notes[item].popleft() if notes.get(item) else ("", "")
        lines.append(f"{before}  {_quoted(item)},{beside}\n")
    return f"[\n{''.join(lines)}{above}]"


def _quoted(text: str) -> str:
    """A TOML 1.0 string. tomlkit would write the escape character as `\\e`, which only TOML 1.1 knows."""
    return '"' + _NEEDS_ESCAPE.sub(lambda c: "\\" + c[0] if c[0] in '"\\' else f"\\u{ord(c[0]):04x}", text) + '"'


def _edited(section: Section, scope: str, was: Entry, now: Entry) -> Section:
    assert section.scope
    body = section.text.rstrip("\n") + "\n"
    gap = section.text[len(body) :]
    if body == _table(section.scope, was):
        return Section(_table(scope, now) + gap, scope)
    document: Any = tomlkit.parse(body)
    (table,) = document["sites"].values()
    _update(table, was, now)
    text = _keeping_comments(body, document.as_string().rstrip("\n") + "\n")
    for header in reversed([token for token in tokens(text) if token[1] and scope != section.scope]):
        renamed = _SCOPE_IN_HEADER.sub(lambda found: found[1] + _quoted(scope), header[0], count=1)
        text = text[: header.start()] + renamed + text[header.end() :]
    return Section(text + gap, scope)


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
            wanted = read.exempt_table(now)
            for item in [item for item in table[key] if table[key][item] != wanted.get(item)]:
                del table[key][item]
            for item in [item for item in wanted if item not in table[key]]:
                table[key][item] = tomlkit.value(_quoted(wanted[item]))
        else:
            table[key] = tomlkit.value(after[key])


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
    return _keeping_comments(text, document.as_string()), set(staying.values())


def _keeping_comments(old: str, new: str) -> str:
    """The new text, followed by the comments that went with what was taken out of it."""
    lost = Counter(comments(old)) - Counter(comments(new))
    return new.rstrip("\n") + "\n" + as_lines(list(lost.elements())) if lost else new
