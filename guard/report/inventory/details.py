"""Each site with its source and its suggested Reason, for the page and the CSV file."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import decode_source
from textwrap import dedent
from typing import TYPE_CHECKING, NamedTuple

from guard.fix import Suggestion, suggestions
from guard.grouping import grouped
from guard.scan.limits import Unreadable
from guard.words import safe, shortened

if TYPE_CHECKING:
    from guard.commands.workspace import Workspace
    from guard.report.inventory.sites import AuditedSite
    from guard.scan.model import Site

_LINES_BEFORE = 5
_MOST_LINES = 10
_LONGEST_LINE = 240


class Line(NamedTuple):
    number: int
    text: str
    is_own: bool
    """Whether the line is a part of the site or gives it a message, and is not only shown for its condition."""


@dataclass(frozen=True, slots=True)
class Detail:
    audited: AuditedSite
    suggestion: Suggestion | None
    excerpt: list[Line]


def details_of(workspace: Workspace, sites: Sequence[AuditedSite]) -> list[Detail]:
    suggested = suggestions(workspace, [audited.site for audited in sites if audited.is_debt])
    details = []
    for path, in_file in grouped(sites, lambda audited: audited.site.path).items():
        lines = _lines_of(workspace, path)
        details += [Detail(audited, suggested.get(audited.site), _excerpt(lines, audited.site)) for audited in in_file]
    return details


def _lines_of(workspace: Workspace, path: str) -> list[str]:
    try:
        return decode_source(workspace.tree.read(path)).split("\n")
    except (Unreadable, SyntaxError, UnicodeError):  # the file changed after the scan
        return []


def _excerpt(lines: list[str], site: Site) -> list[Line]:
    """A site's own lines, after those that gather its messages and the start of its block."""
    own = {*sorted(site.message_lines)[:_MOST_LINES], *range(site.line, site.end_line + 1)[:_MOST_LINES]}
    if max(own) > len(lines):
        return []
    numbers = sorted(own.union(range(_start_of_block(lines, site.line), site.line)))
    texts = [safe(shortened(lines[number - 1], _LONGEST_LINE).expandtabs(4)) for number in numbers]
    texts = dedent("\n".join(texts)).split("\n")
    if site.end_line not in own:
        texts[-1] += " ..."
    return [Line(number, text, number in own) for number, text in zip(numbers, texts, strict=True)]


def _start_of_block(lines: list[str], line: int) -> int:
    """The line that opens the block or call around a line, which is mostly its condition. Itself, if none is near."""
    depth = _indent(lines[line - 1])
    for earlier in range(line - 1, max(line - 1 - _LINES_BEFORE, 0), -1):
        text = lines[earlier - 1]
        if text.lstrip()[:1] not in ("", ")", "]", "#") and _indent(text) < depth:
            return earlier
    return line


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
