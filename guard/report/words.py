"""Wording that several formats share."""

from __future__ import annotations

from typing import TYPE_CHECKING

from guard.scan.model import SEPARATOR

if TYPE_CHECKING:
    from pathlib import Path

    from guard.commands.checking import Check
    from guard.ratchet.model import Finding
    from guard.scan.model import Problem, Site

INLINE_COMMAND = "##[", r"##\x5b"
"""What a CI runner obeys anywhere in a line, and how it is shown instead."""


def count(number: int, noun: str) -> str:
    if number == 1:
        return f"1 {noun}"
    return f"{number:,} {noun}s"


def safe(text: str) -> str:
    """Text that stays on its line and cannot steer a terminal."""
    if text.isprintable():
        return text
    return "".join(map(_printable, text))


def _printable(character: str) -> str:
    if character.isprintable():
        return character
    return ascii(character)[1:-1]


def shortened(text: str, longest: int) -> str:
    if len(text) <= longest:
        return text
    return text[: longest - 3] + "..."


def project_name(root: Path) -> str:
    return safe(root.name or str(root))


def place_of(site: Site) -> str:
    return safe(f"{site.path}:{site.line}")


def messages_of(site: Site) -> list[str]:
    """A site's texts, those that stand in a constant too."""
    if site.messages:
        return list(site.messages)
    if site.text:
        return site.text.split(SEPARATOR)
    return []


def of_finding(finding: Finding) -> str:
    if finding.key:
        return f"in {finding.scope}, {finding.message}"
    return finding.message


def of_problem(problem: Problem) -> str:
    return f"{problem.message}; mend the file, or list it under [exclude] in sites.toml"


def totals(result: Check) -> str:
    errors = len(result.errors)
    found = [count(errors, "error"), count(len(result.findings) - errors, "notice")]
    if result.problems:
        found.append(count(len(result.problems), "unreadable file"))
    read = f"{count(result.files, 'file')}, {count(result.sites, 'site')}, {result.pending:,} pending"
    return f"Checked {read}: {', '.join(found)}."
