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
from guard.report.words import of_finding, of_problem, safe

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
        site = finding.site
        found.append(
            Annotation(
                prefix + finding.path,
                finding.line,
                finding.column,
                site.end_line if site else finding.line,
                site.end_column if site else finding.column + 1,
                finding.rule,
                finding.severity,
                safe(of_finding(finding)),
                hashlib.sha256(ascii((name, seen[name])).encode()).hexdigest()[:32],
            )
        )
    return sorted(found, key=lambda annotation: annotation.severity != "error")


def _as_finding(problem: Problem) -> Finding:
    line = re.search(r"\bon line ([1-9]\d*)", problem.message)
    message = f"cannot be checked: {of_problem(problem)}"
    return Finding(problem.path, int(line[1]) if line else 1, 1, "", UNREADABLE, "error", message)


def _prefix(root: Path) -> str:
    """The root's path in its repository. A runner without git unpacks an archive, and says where."""
    if (prefix := git.prefix(root)) is not None:
        return prefix
    tops = (Path(top).resolve() for top in (*map(os.environ.get, _CHECKOUTS), os.curdir) if top)
    top = next(filter(root.is_relative_to, tops), root)
    return "".join(f"{part}/" for part in root.relative_to(top).parts)
