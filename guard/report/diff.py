"""A unified diff, drawn from the edits themselves: comparing two files of like lines takes quadratic time."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from guard.fix.model import Edit
from guard.fix.splice import LINE_END, Splice, applied
from guard.words import INLINE_COMMAND, safe

_CONTEXT = 3
_CI_COMMAND = re.compile(r"^(\s*):(?=:\w)")
"""CI runners obey a line that starts with `::`, even indented."""
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


class _Run(NamedTuple):
    """Lines in a row that change, from 0."""

    first: int
    stop: int
    new: list[str]


def unified(path: str, splice: Splice) -> str:
    lines = _LINE.findall(splice.stored_text)
    hunks: list[list[_Run]] = []
    for run in _runs(splice, lines):
        if hunks and run.first - hunks[-1][-1].stop <= 2 * _CONTEXT:
            hunks[-1].append(run)
        else:
            hunks.append([run])
    out, growth = [f"--- a/{safe(path)}\n", f"+++ b/{safe(path)}\n"], 0
    for hunk in hunks:
        first, stop = max(hunk[0].first - _CONTEXT, 0), min(hunk[-1].stop + _CONTEXT, len(lines))
        added = sum(len(run.new) - (run.stop - run.first) for run in hunk)
        out.append(f"@@ -{first + 1},{stop - first} +{first + 1 + growth},{stop - first + added} @@\n")
        growth += added
        for run in hunk:
            out += [
                *_marked(" ", lines[first : run.first]),
                *_marked("-", lines[run.first : run.stop]),
                *_marked("+", run.new),
            ]
            first = run.stop
        out += _marked(" ", lines[first:stop])
    return "".join(out)


def _runs(splice: Splice, lines: list[str]) -> Iterator[_Run]:
    starts = [0, *(found.end() for found in LINE_END.finditer(splice.stored_text)), len(splice.stored_text) + 1]
    groups: list[tuple[int, int, list[Edit]]] = []
    for edit in splice.stored_edits:
        first, stop = bisect_right(starts, edit.start) - 1, bisect_right(starts, edit.end)
        if groups and first <= groups[-1][1]:
            first, _, edits = groups.pop()
        else:
            edits = []
        edits.append(edit)
        groups.append((first, stop, edits))
    for first, stop, edits in groups:
        new = _LINE.findall(applied(splice.stored_text, edits, starts[first], starts[stop]))
        while first < stop and lines[first] == new[0]:
            first, new = first + 1, new[1:]
        while first < stop and lines[stop - 1] == new[-1]:
            stop, new = stop - 1, new[:-1]
        yield _Run(first, stop, new)


def _marked(mark: str, lines: list[str]) -> Iterator[str]:
    for line in lines:
        code = line.rstrip("\r\n")
        ending = {"": "\n\\ No newline at end of file\n", "\r\n": "\r\n"}.get(line[len(code) :], "\n")
        yield _CI_COMMAND.sub(r"\1\\x3a", mark + shown(code)) + ending


def shown(line: str) -> str:
    """A line of source that keeps its tabs, and cannot steer a terminal or a CI runner."""
    return "\t".join(map(safe, line.split("\t"))).replace(*INLINE_COMMAND)
