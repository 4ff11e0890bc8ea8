"""The text of a ledger cut at its table headers, so that a rewrite touches only the tables that change."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

import tomli

from guard.ledger.scopes import normal, split

STRING = r'''"""(?:[^"\\]|\\.|"(?!""))*+"{3,5}|\'\'\'(?:[^']|'(?!''))*+'{3,5}|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+\''''
# No value of a valid ledger nests arrays, so outside a string only a header starts a line with a bracket.
_TOKEN = re.compile(rf"^[ \t]*(\[(?:{STRING}|[^\]\n])*+\])|{STRING}|\#[^\n]*+", re.MULTILINE | re.DOTALL)
_PLAIN = re.compile(r'\[sites\."([^"\\]*)"\]')


@dataclass(frozen=True)
class Section:
    """A table with the comments just above it. `scope` is set if it is the table of one scope."""

    text: str
    scope: str | None = None
    line: int = 1


def sections(text: str) -> list[Section]:
    """Cut a ledger's text at its headers, losing nothing. The first section is what stands before any header."""
    if text and not text.endswith("\n"):
        text += "\n"
    found = []
    start, scope, line = 0, None, 1
    for header in _headers(text):
        if header.scope is None or header.scope != scope:  # a scope's `exempt` may be a table of its own
            found.append(Section(text[start : header.start], scope, line))
            start, scope, line = header.start, header.scope, header.line
    return [*found, Section(text[start:], scope, line)]


@dataclass(frozen=True)
class _Header:
    start: int
    """The offset of the comments just above it, or its own if there are none."""
    scope: str | None
    line: int


def _headers(text: str) -> Iterator[_Header]:
    line, counted = 1, 0
    comments_start, comments_end = 0, -1  # the latest run of lines that hold only a comment
    for token in _TOKEN.finditer(text):
        offset = token.start()
        if token[1]:
            line, counted = line + text.count("\n", counted, offset), offset
            has_comments = comments_end == offset and comments_start > 0  # those that open the file are the file's
            yield _Header(comments_start if has_comments else offset, _scope(token[1]), line)
        elif text[offset] == "#":
            line_start = text.rfind("\n", 0, offset) + 1
            if not text[line_start:offset].strip():
                if line_start != comments_end:
                    comments_start = line_start
                comments_end = token.end() + 1


def joined(kept: Sequence[Section], added: Sequence[Section]) -> str:
    """Put each added table in its sorted place, without moving any that a person has put elsewhere."""
    places = [index for index, section in enumerate(kept) if section.scope]
    highest_so_far = list(accumulate((_order(kept[index]) for index in places), max))
    places.append(len(kept))
    added_before = defaultdict(list)
    for section in sorted(added, key=_order):
        place = places[bisect_right(highest_so_far, _order(section))]
        added_before[place].append(section.text.rstrip("\n") + "\n\n")

    texts: list[str] = []
    for index, section in enumerate([*kept, Section("")]):
        if added_before[index] and texts:
            texts[-1] = texts[-1].rstrip("\n") + "\n\n"
        texts += filter(None, [*added_before[index], section.text])
    return "".join(texts).rstrip("\n") + "\n"


def _order(section: Section) -> tuple[str, str]:
    return split(section.scope or "")


def tokens(text: str) -> list[re.Match[str]]:
    """The headers, strings and comments."""
    return list(_TOKEN.finditer(text))


def comments(text: str) -> list[str]:
    if "#" not in text:
        return []
    return [token[0].rstrip() for token in tokens(text) if token[0].startswith("#")]


def as_lines(found: Sequence[str]) -> str:
    return "".join(f"{comment}\n" for comment in found)


def _scope(header: str) -> str | None:
    if plain := _PLAIN.fullmatch(header):
        return normal(plain[1])
    return next(map(normal, tomli.loads(header).get("sites", ())), None)
