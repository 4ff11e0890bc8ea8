"""GitHub-flavoured Markdown, for a job's summary."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from guard.report.inventory import outline
from guard.report.inventory.sections import Section
from guard.report.inventory.summary import summarise

if TYPE_CHECKING:
    from guard.commands.auditing import Audit

_MOST_SITES = 500
"""GitHub drops a summary of more than 1 MiB."""
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
_MARKUP = re.compile(r"[<>&\\`*\[\]|~$@#]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.", re.IGNORECASE)
"""An underscore inside a word is no markup, and Reasons are easier to read without a backslash in them."""


def audit(result: Audit) -> str:
    summary = summarise(result)
    blocks = [f"## {_escaped(outline.title(summary))}", f"**{outline.headline(summary)}**"]
    blocks.append("\n".join(f"- {note}" for note in outline.overview(summary)))
    for section in outline.sections(summary, _MOST_SITES):
        blocks += [f"### {section.title}", _table(section), *section.notes]
        if section.code:
            blocks.append("\n".join(["```toml", *section.code, "```"]))
    return "\n\n".join(filter(None, blocks)) + "\n"


def _table(section: Section) -> str:
    if not section.rows:
        return ""
    rule = ("--:" if numeric else "---" for numeric in section.numeric)
    return "\n".join([_row(section.columns), _row(rule), *(_row(map(_escaped, row)) for row in section.spelt)])


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _escaped(text: str) -> str:
    return _MARKUP.sub(lambda found: _ENTITIES.get(found[0], f"\\{found[0]}"), text)
