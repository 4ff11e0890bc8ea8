"""Wording that the Python API and several formats share."""

from __future__ import annotations

from typing import TYPE_CHECKING

from guard.scan.model import SEPARATOR

if TYPE_CHECKING:
    from collections.abc import Iterable
    from pathlib import Path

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


def problem_lines(found: Iterable[Problem]) -> list[str]:
    return [f"{problem.path}: cannot be checked: {of_problem(problem)}" for problem in found]


def joined(lines: Iterable[str]) -> str:
    """Lines as one text, in which none can steer a terminal or a CI runner."""
    return "".join(f"{_harmless(line)}\n" for line in lines)


def _harmless(line: str) -> str:
    line = safe(line).replace(*INLINE_COMMAND)
    if line.lstrip().startswith("::"):  # a runner takes this for a command, and a path can start so
        return f"./{line}"
    return line


def finding_line(finding: Finding) -> str:
    message = of_finding(finding)
    if finding.severity == "notice":
        message = f"(notice) {message}"
    return f"{finding.path}:{finding.line}:{finding.column}: {finding.rule}: {message}"
