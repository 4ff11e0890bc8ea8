"""The text of a ledger cut at its table headers, so that a rewrite touches only the tables that change."""

import re
from dataclasses import dataclass

import tomli

from guard.ledger.scopes import normal

_STRING = r'''"""(?:[^"\\]|\\.|"(?!""))*+"{3,5}|\'\'\'(?:[^']|'(?!''))*+'{3,5}|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+\''''
# No value of a valid ledger nests arrays, so outside a string only a header starts a line with a bracket.
_TOKEN = re.compile(rf"^[ \t]*(\[(?:{_STRING}|[^\]\n])*+\])|{_STRING}|\#[^\n]*+", re.MULTILINE | re.DOTALL)
_PLAIN = re.compile(r'\[sites\."([^"\\]*)"\]')


@dataclass
class Section:
    """A table with the comments just above it. `scope` is set if it is the table of one scope."""

    text: str
    scope: str | None = None
    line: int = 1


def sections(text: str) -> list[Section]:
    """The first is what stands before any header. Joined, they give the text again."""
    starts: list[tuple[int, str | None, int]] = [(0, None, 1)]
    line, counted, comments_from, comments_to = 1, 0, 0, -1
    for token in _TOKEN.finditer(text):
        at = token.start()
        if token[1]:
            scope = _scope(token[1])
            line, counted = line + text.count("\n", counted, at), at
            if scope is None or scope != starts[-1][1]:  # a scope's `exempt` may be a table of its own
                attached = comments_to == at and comments_from > 0  # those that open the file are the file's
                starts.append((comments_from if attached else at, scope, line))
        elif text[at] == "#" and not text[(begin := text.rfind("\n", 0, at) + 1) : at].strip():
            comments_from = comments_from if begin == comments_to else begin
            comments_to = token.end() + 1
    ends = [start for start, _, _ in starts[1:]] + [len(text)]
    return [Section(text[start:end], scope, line) for (start, scope, line), end in zip(starts, ends, strict=True)]


def _scope(header: str) -> str | None:
    if plain := _PLAIN.fullmatch(header):
        return normal(plain[1])
    return next(map(normal, tomli.loads(header).get("sites", ())), None)
