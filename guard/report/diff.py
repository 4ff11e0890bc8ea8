"""A unified diff, drawn from the edits themselves: comparing two files of like lines takes quadratic time."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

from guard.fix.model import Edit
from guard.fix.splice import Splice, applied, line_starts
from guard.words import INLINE_COMMAND, safe

_CONTEXT = 3
_CI_COMMAND = re.compile(r"^(\s*):(?=:\w)")
"""CI runners obey a line that starts with `::`, even indented."""
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


@dataclass(frozen=True)
class _Change:
    """Lines in a row, counted from 0, and the lines that take their place."""

    first: int
    stop: int
    new: list[str]

    @property
    def growth(self) -> int:
        return len(self.new) - (self.stop - self.first)


def unified(path: str, splice: Splice) -> str:
    lines = _LINE.findall(splice.stored_text)
    hunks: list[list[_Change]] = []
    for change in _changes(splice, lines):
        if hunks and change.first - hunks[-1][-1].stop <= 2 * _CONTEXT:
            hunks[-1].append(change)
        else:
            hunks.append([change])
    output = [f"--- a/{safe(path)}\n", f"+++ b/{safe(path)}\n"]
    growth = 0
    for hunk in hunks:
        output += _hunk_lines(hunk, lines, growth)
        growth += sum(change.growth for change in hunk)
    return "".join(output)


def _hunk_lines(hunk: list[_Change], lines: list[str], growth_above: int) -> Iterator[str]:
    first, stop = max(hunk[0].first - _CONTEXT, 0), min(hunk[-1].stop + _CONTEXT, len(lines))
    new_length = stop - first + sum(change.growth for change in hunk)
    yield f"@@ -{first + 1},{stop - first} +{first + 1 + growth_above},{new_length} @@\n"
    for change in hunk:
        yield from _marked(" ", lines[first : change.first])
        yield from _marked("-", lines[change.first : change.stop])
        yield from _marked("+", change.new)
        first = change.stop
    yield from _marked(" ", lines[first:stop])


def _changes(splice: Splice, lines: list[str]) -> Iterator[_Change]:
    """One for each group of edits on neighbouring lines, less the lines at its ends that stay the same."""
    starts = [*line_starts(splice.stored_text), len(splice.stored_text) + 1]
    groups: list[tuple[int, int, list[Edit]]] = []
    for edit in splice.stored_edits:
        first, stop = bisect_right(starts, edit.start) - 1, bisect_right(starts, edit.end)
        edits: list[Edit] = []
        if groups and first <= groups[-1][1]:
            first, _, edits = groups.pop()
        edits.append(edit)
        groups.append((first, stop, edits))
    for first, stop, edits in groups:
        new = _LINE.findall(applied(splice.stored_text, edits, starts[first], starts[stop]))
        stop = min(stop, len(lines))
        while first < stop and new and lines[first] == new[0]:
            first, new = first + 1, new[1:]
        while first < stop and new and lines[stop - 1] == new[-1]:
            stop, new = stop - 1, new[:-1]
        yield _Change(first, stop, new)


def _marked(mark: str, lines: list[str]) -> Iterator[str]:
    for line in lines:
        code = line.rstrip("\r\n")
        ending = {"": "\n\\ No newline at end of file\n", "\r\n": "\r\n"}.get(line[len(code) :], "\n")
        yield _CI_COMMAND.sub(r"\1\\x3a", mark + shown(code)) + ending


def shown(line: str) -> str:
    """A line of source that keeps its tabs, and cannot steer a terminal or a CI runner."""
    return "\t".join(map(safe, line.split("\t"))).replace(*INLINE_COMMAND)
