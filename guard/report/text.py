"""Plain text."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from guard.report.words import INLINE_COMMAND, of_finding, of_problem, safe, totals

if TYPE_CHECKING:
    from guard.commands.auditing import Audit
    from guard.commands.checking import Check
    from guard.report.inventory.sections import Section
    from guard.scan.model import Problem


def check(result: Check) -> str:
    lines = [
        f"{f.path}:{f.line}:{f.column}: {f.rule}: {'(notice) ' if f.severity == 'notice' else ''}{of_finding(f)}"
        for f in sorted(result.findings, key=lambda finding: finding.severity == "error")  # errors last, in sight
    ]
    return joined([*lines, *problems(result.problems), totals(result)])


def audit(result: Audit) -> str:
    from guard.report.inventory import outline  # a check, which runs on every commit, does without these
    from guard.report.inventory.summary import summarise

    summary = summarise(result)
    lines = [outline.title(summary), outline.headline(summary), *outline.overview(summary)]
    for section in outline.sections(summary):
        rows = _list(section) if section.is_list else _columns(section)
        lines += ["", section.title, *(f"  {line}" for line in (*rows, *section.notes))]
        lines += ["", *section.code] if section.code else []
    return joined(lines)


def _list(section: Section) -> list[str]:
    return [f"{place}: {'  '.join(others)}" for place, *others in section.spelt]


def _columns(section: Section) -> list[str]:
    rows = [section.columns, *section.spelt] if section.rows else []
    widths = section.widths
    pads = [str.rjust if numeric else str.ljust for numeric in section.numeric]
    padded = ((pad(cell, width) for pad, cell, width in zip(pads, row, widths, strict=True)) for row in rows)
    return ["  ".join(row).rstrip() for row in padded]


def problems(found: Iterable[Problem]) -> list[str]:
    return [f"{problem.path}: cannot be checked: {of_problem(problem)}" for problem in found]


def joined(lines: Iterable[str]) -> str:
    # CI runners take a line that starts with `::` for a command, and a path can.
    tame = (safe(line).replace(*INLINE_COMMAND) for line in lines)
    return "".join(f"./{line}\n" if line.lstrip().startswith("::") else f"{line}\n" for line in tame)
