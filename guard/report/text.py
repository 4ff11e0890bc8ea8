"""Plain text. A check runs on every commit, so what only the other reports need is imported late."""

from __future__ import annotations

from typing import TYPE_CHECKING

from guard.words import joined

if TYPE_CHECKING:
    from guard.commands.auditing import Audit
    from guard.commands.checking import Check
    from guard.commands.codes import ContractChange, Reference
    from guard.report.document import Document, Section


def check(result: Check) -> str:
    return str(result)


def audit(result: Audit) -> str:
    from guard.report.inventory.outline import document_of
    from guard.report.inventory.summary import summarise

    return _document(document_of(summarise(result)))


def codes(result: Reference) -> str:
    from guard.report.reference import of_reference

    return _document(of_reference(result))


def codes_change(result: ContractChange) -> str:
    from guard.report.reference import of_change

    return _document(of_change(result))


def _document(document: Document) -> str:
    lines = [document.title, document.headline, *document.notes]
    for section in document.sections:
        lines += ["", section.title]
        lines += [f"  {line}" for line in (*_rows(section), *section.notes)]
    return joined(lines)


def _rows(section: Section) -> list[str]:
    if not section.rows:
        return []
    if section.is_list:
        return [f"{place}: {'  '.join(others)}" for place, *others in section.text_rows]
    widths, numeric = section.widths, section.numeric
    return ["  ".join(map(_padded, row, widths, numeric)).rstrip() for row in (section.columns, *section.text_rows)]


def _padded(cell: str, width: int, is_numeric: bool) -> str:
    if is_numeric:
        return cell.rjust(width)
    return cell.ljust(width)
