"""Wording that several formats share."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from guard.checking import Check
    from guard.ratchet.finding import Finding
    from guard.scan.model import Problem


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + "s" * (number != 1)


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
    found += [count(len(result.problems), "unreadable file")] * bool(result.problems)
    read = f"{count(result.files, 'file')}, {count(result.sites, 'site')}, {result.pending:,} pending"
    return f"Checked {read}: {', '.join(found)}."
