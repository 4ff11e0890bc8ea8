"""Cut masked source into statements, and nest them by indentation.

The header of a compound statement counts as a statement, whose children are its block. Whatever would misplace a
site (brackets that do not match, a missing colon, wrong indentation) is a syntax error here.
"""

import keyword
import re
from dataclasses import dataclass, field

from guard.scan.syntax.mask import syntax_error

_NOT_BRACKETS = bytes(set(range(256)) - set(b"()[]{}\n"))
_ROUND = bytes.maketrans(b"[]{}", b"()()")
BRACKET = re.compile(r"[()\[\]{}]")
_KEYWORDS = "if elif else for while try except finally with def class async".split()
_COMPOUND = re.compile(rf"(?:{'|'.join(_KEYWORDS)})\b")
_HEADS = (*_KEYWORDS, "case")
_COLON = re.compile(r"\blambda\b|:(?!=)")
_LAST_WORD = re.compile(r"\w*$")
_TRANSPARENT = frozenset([*keyword.kwlist, "int", "HTTPStatus"])


@dataclass(frozen=True)
class Blocks:
    """Parallel lists with an entry for each statement, in source order. Positions are offsets in the text."""

    starts: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    parents: list[int] = field(default_factory=list)
    """The index of the header above, or -1."""
    stops: dict[int, int] = field(default_factory=dict)
    """For each header, the index of the first statement after its block."""


def cut(text: str, masked: str) -> Blocks:
    blocks = Blocks()
    starts, ends, parents, stops = blocks.starts, blocks.ends, blocks.parents, blocks.stops
    levels = [(0, -1)]  # the indentation of each open block, and its header
    level, parent = levels[0]
    opened = False
    depth = start = offset = 0
    for line, brackets in zip(masked.split("\n"), _unmatched_by_line(text, masked), strict=True):
        here = offset
        offset += len(line) + 1
        if not depth:
            code = line.lstrip(" \t\f")
            if not code:
                continue
            indent = len(line) - len(code)
            start = here + indent
            if indent != level or opened or "\f" in line:
                indent -= line.rfind("\f", 0, indent) + 1
                if opened != (indent > level):
                    raise syntax_error(text, start, "expected an indented block" if opened else "unexpected indent")
                if opened:
                    levels.append((indent, len(starts) - 1))
                while indent < levels[-1][0]:
                    stops[levels.pop()[1]] = len(starts)
                level, parent = levels[-1]
                if indent != level:
                    raise syntax_error(text, start, "the indentation matches no outer block")
        if brackets:
            depth += 2 * brackets.count(b"(") - len(brackets)
        if depth:
            continue
        line = line.rstrip()
        end = here + len(line)
        opened = line[-1:] == ":"
        starts.append(start)
        parents.append(parent)
        if (
            not opened
            and code.startswith(_HEADS)
            and (_COMPOUND.match(masked, start) or _in_match(blocks, masked, parent))
        ):
            colon = _header_end(text, masked, start, end)  # the block is on the header's own line
            stops[len(ends)] = len(ends) + 2
            starts.append(end - len(masked[colon:end].lstrip()))
            parents.append(len(ends))
            ends.append(colon)
        ends.append(end)
    if opened:
        raise syntax_error(text, start, "expected an indented block")
    stops.update((header, len(starts)) for _, header in levels)
    return blocks


def top_level(code: str, *, groups: bool) -> str:
    """Blank what stands inside brackets. With `groups`, keep what is only grouped, as against called or indexed."""
    parts, hidden, done = [], 0, 0
    for found in BRACKET.finditer(code):
        at = found.start()
        if found[0] not in "([{":
            if hidden == 1:
                parts.append(" " * (at - done))
                done = at
            hidden = max(hidden - 1, 0)
        elif hidden:
            hidden += 1
        elif not (groups and _groups(code, at)):
            parts.append(code[done : at + 1])
            hidden, done = 1, at + 1
    return "".join(parts) + code[done:]


def _groups(code: str, at: int) -> bool:
    before = code[max(at - 12, 0) : at]
    word = _LAST_WORD.search(before)
    return code[at] != "{" and not before.endswith((")", "]")) and (not word or word[0] in _TRANSPARENT or not word[0])


def _in_match(blocks: Blocks, masked: str, parent: int) -> bool:
    return parent >= 0 and masked.startswith("match", blocks.starts[parent])


def _header_end(text: str, masked: str, start: int, end: int) -> int:
    lambdas = 0
    for found in _COLON.finditer(top_level(masked[start:end], groups=False)):
        lambdas += -1 if found[0] == ":" else 1
        if lambdas < 0:
            return start + found.end()
    raise syntax_error(text, start, "expected ':'")


def _unmatched_by_line(text: str, masked: str) -> list[bytes]:
    """Each line's brackets as `(` and `)`, less most of those that close on the same line."""
    brackets = masked.encode().translate(None, _NOT_BRACKETS)
    left = brackets.replace(b"\n", b"")
    for _ in range(12):  # enough for nearly every file; the slow check has the last word on the others
        left = left.replace(b"()", b"").replace(b"[]", b"").replace(b"{}", b"")
    if left:
        _check_brackets(text, masked)
    return brackets.translate(_ROUND).replace(b"()", b"").replace(b"()", b"").split(b"\n")


def _check_brackets(text: str, masked: str) -> None:
    stack: list[int] = []
    for found in BRACKET.finditer(masked):
        if found[0] in "([{":
            stack.append(found.start())
        elif not stack or masked[stack.pop()] + found[0] not in ("()", "[]", "{}"):
            raise syntax_error(text, found.start(), f"'{found[0]}' matches no opening bracket")
    if stack:
        raise syntax_error(text, stack[-1], f"'{masked[stack[-1]]}' is never closed")
