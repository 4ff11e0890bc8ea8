"""Wording that several formats share."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from guard.commands.checking import Check
    from guard.ratchet.model import Finding
    from guard.scan.model import Problem

INLINE_COMMAND = "##[", r"##\x5b"
"""What a CI runner obeys anywhere in a line, and how it is shown instead."""


def count(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def safe(text: str) -> str:
    """Text that stays on its line and cannot steer a terminal."""
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def of_finding(finding: Finding) -> str:
    return f"in {finding.scope}, {finding.message}" if finding.key else finding.message


def of_problem(problem: Problem) -> str:
    return f"{problem.message}; mend the file, or list it under [exclude] in sites.toml"


def totals(result: Check) -> str:
    errors = len(result.errors)
    found = [count(errors, "error"), count(len(result.findings) - errors, "notice")]
    if result.problems:
        found.append(count(len(result.problems), "unreadable file"))
    read = f"{count(result.files, 'file')}, {count(result.sites, 'site')}, {result.pending:,} pending"
    return f"Checked {read}: {', '.join(found)}."
