"""GitHub-flavoured Markdown, for a job's summary or a project's docs."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from guard.report.document import Document, Section
from guard.report.inventory.outline import document_of
from guard.report.inventory.summary import summarise
from guard.report.reference import of_change, of_reference

if TYPE_CHECKING:
    from guard.commands.auditing import Audit
    from guard.commands.codes import ContractChange, Reference

_MOST_SITES = 500
"""GitHub drops a summary of more than 1 MiB."""
_ALIGNMENTS = {False: "---", True: "--:"}
"""By whether a column is numeric."""
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
_MARKUP = re.compile(r"[<>&\\`*\[\]|~$@#]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.", re.IGNORECASE)
"""An underscore inside a word is no markup, and Reasons are easier to read without a backslash in them."""


def audit(result: Audit) -> str:
    return _document(document_of(summarise(result), _MOST_SITES))


def codes(result: Reference) -> str:
    return _document(of_reference(result))


def codes_change(result: ContractChange) -> str:
    return _document(of_change(result))


def _document(document: Document) -> str:
    blocks = [f"## {_escaped(document.title)}", f"**{document.headline}**"]
    blocks.append("\n".join(f"- {note}" for note in document.notes))
    for section in document.sections:
        blocks += [f"### {_escaped(section.title)}", _table(section), *section.notes]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _table(section: Section) -> str:
    if not section.rows:
        return ""
    lines = [_row(section.columns), _row(_ALIGNMENTS[is_numeric] for is_numeric in section.numeric)]
    lines += [_row(map(_escaped, row)) for row in section.text_rows]
    return "\n".join(lines)


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _escaped(text: str) -> str:
    return _MARKUP.sub(lambda found: _ENTITIES.get(found[0], f"\\{found[0]}"), text)
