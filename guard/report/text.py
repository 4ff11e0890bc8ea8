"""Plain text. A check runs on every commit, so what only the other reports need is imported late."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from guard.report.words import INLINE_COMMAND, of_finding, of_problem, safe, totals

if TYPE_CHECKING:
    from guard.commands.auditing import Audit
    from guard.commands.checking import Check
    from guard.commands.codes import ContractChange, Reference
    from guard.ratchet.model import Finding
    from guard.report.document import Document, Section
    from guard.scan.model import Problem


def check(result: Check) -> str:
    errors_last = sorted(result.findings, key=lambda finding: finding.severity == "error")  # where they stay in sight
    return joined([*map(_finding_line, errors_last), *problems(result.problems), totals(result)])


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


def problems(found: Iterable[Problem]) -> list[str]:
    return [f"{problem.path}: cannot be checked: {of_problem(problem)}" for problem in found]


def joined(lines: Iterable[str]) -> str:
    """Lines as one text, in which none can steer a terminal or a CI runner."""
    return "".join(f"{_harmless(line)}\n" for line in lines)


def _harmless(line: str) -> str:
    line = safe(line).replace(*INLINE_COMMAND)
    if line.lstrip().startswith("::"):  # a runner takes this for a command, and a path can start so
        return f"./{line}"
    return line


def _finding_line(finding: Finding) -> str:
    message = of_finding(finding)
    if finding.severity == "notice":
        message = f"(notice) {message}"
    return f"{finding.path}:{finding.line}:{finding.column}: {finding.rule}: {message}"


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
