"""The text of a ledger cut at its table headers, so that a rewrite touches only the tables that change."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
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
    """The first is what stands before any header. Joined, they give the text again, with its last line ended."""
    text = text if text.endswith("\n") or not text else text + "\n"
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
        if before[n] and texts:
            texts[-1] = texts[-1].rstrip("\n") + "\n\n"
        texts += filter(None, [*before[n], section.text])
    return "".join(texts).rstrip("\n") + "\n"


def tokens(text: str) -> list[re.Match[str]]:
    """The headers, strings and comments."""
    return list(_TOKEN.finditer(text))


def comments(text: str) -> list[str]:
    return [token[0].rstrip() for token in tokens(text) if token[0][0] == "#"] if "#" in text else []


def as_lines(found: Sequence[str]) -> str:
    return "".join(f"{comment}\n" for comment in found)


def _scope(header: str) -> str | None:
    if plain := _PLAIN.fullmatch(header):
        return normal(plain[1])
    return next(map(normal, tomli.loads(header).get("sites", ())), None)
