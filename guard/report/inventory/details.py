"""Each site with its source and its suggested Reason. These cost far more than the audit itself."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from textwrap import dedent
from typing import TYPE_CHECKING

from guard.fix import Suggestion, suggestions
from guard.ratchet.findings import cut
from guard.report.words import safe
from guard.scan.limits import Unreadable
from guard.scan.syntax.mask import decode

if TYPE_CHECKING:
    from collections.abc import Sequence

    from guard.commands.workspace import Workspace
    from guard.report.inventory.summary import Filed
    from guard.scan.model import Site

_LINES_BEFORE = 5
_MOST_LINES = 10
_LONGEST_LINE = 240


@dataclass(frozen=True, slots=True)
class Detail:
    filed: Filed
    suggestion: Suggestion | None
    before: list[str]
    """From the start of its block, if that is near: mostly its condition."""
    source: list[str]


def details_of(workspace: Workspace, sites: Sequence[Filed]) -> list[Detail]:
    suggested = suggestions(workspace, [filed.site for filed in sites if filed.is_debt])

    @lru_cache(maxsize=1)  # sites come file by file
    def lines_of(path: str) -> list[str]:
        try:
            return decode(workspace.tree.read(path)).split("\n")
        except Unreadable:  # it changed after the scan
            return []

    return [Detail(f, suggested.get(f.site), *_excerpt(lines_of(f.site.path), f.site)) for f in sites]


def _excerpt(lines: list[str], site: Site) -> tuple[list[str], list[str]]:
    start = site.line - 1
    if start >= len(lines):
        return [], []
    end = min(site.end_line, start + _MOST_LINES)
    before = _shown(lines[max(start - _LINES_BEFORE, 0) : start])
    source = _shown(lines[start:end])
    before = before[next((n for n in reversed(range(len(before))) if _opens(before[n], source[0])), len(before)) :]
    shown = dedent("\n".join(before + source)).split("\n")
    return shown[: len(before)], shown[len(before) :] + ["..."] * (end < site.end_line)


def _shown(lines: list[str]) -> list[str]:
    return [safe(cut(line, _LONGEST_LINE).expandtabs(4)) for line in lines]


def _opens(line: str, inner: str) -> bool:
    """Whether a line starts the block or the call that a later one is in."""
    code = line.lstrip()
    return code[:1] not in ("", ")", "]", "#") and len(line) - len(code) < len(inner) - len(inner.lstrip())
