"""A check as CI systems want it: findings and unreadable files alike, placed in the repository and fingerprinted."""

from __future__ import annotations

import hashlib
import os
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from guard.files import git
from guard.ratchet.model import Finding, Severity
from guard.words import of_finding, of_problem, safe

if TYPE_CHECKING:
    from guard.commands.checking import Check
    from guard.scan.model import Problem

UNREADABLE = "unreadable-file"
"""Stands where a rule's name would, for a file that could not be checked."""

_CHECKOUTS = ("GITHUB_WORKSPACE", "CI_PROJECT_DIR")


@dataclass(frozen=True, slots=True)
class Annotation:
    path: str
    """From the top of the repository."""
    line: int
    column: int
    end_line: int
    end_column: int
    """Just past the last character."""
    rule: str
    severity: Severity
    message: str
    fingerprint: str
    """Unique in the repository, and the same when lines move."""


def annotations_of(result: Check) -> list[Annotation]:
    """Unreadable files, then errors, then notices: a system that shows only the first few shows those that fail."""
    prefix = _prefix(result.root)
    seen: Counter[tuple[str, ...]] = Counter()
    found = []
    for finding in (*map(_as_finding, result.problems), *result.findings):
        name = (prefix, finding.rule, finding.key or finding.path, finding.detail)
        seen[name] += 1
        fingerprint = hashlib.sha256(ascii((name, seen[name])).encode()).hexdigest()[:32]
        found.append(_annotation(finding, prefix, fingerprint))
    return sorted(found, key=lambda annotation: annotation.severity != "error")


def _annotation(finding: Finding, prefix: str, fingerprint: str) -> Annotation:
    end_line, end_column = finding.line, finding.column + 1
    if finding.site:
        end_line, end_column = finding.site.end_line, finding.site.end_column
    return Annotation(
        path=prefix + finding.path,
        line=finding.line,
        column=finding.column,
        end_line=end_line,
        end_column=end_column,
        rule=finding.rule,
        severity=finding.severity,
        message=safe(of_finding(finding)),
        fingerprint=fingerprint,
    )


def _as_finding(problem: Problem) -> Finding:
    line = 1
    if named := re.search(r"\bon line ([1-9]\d*)", problem.message):
        line = int(named[1])
    return Finding(problem.path, line, 1, "", UNREADABLE, "error", f"cannot be checked: {of_problem(problem)}")


def _prefix(root: Path) -> str:
    """The root's path in its repository. A runner without git unpacks an archive, and says where."""
    if (prefix := git.prefix(root)) is not None:
        return prefix
    for folder in (*map(os.environ.get, _CHECKOUTS), os.curdir):
        if folder and root.is_relative_to(top := Path(folder).resolve()):
            return "".join(f"{part}/" for part in root.relative_to(top).parts)
    return ""
