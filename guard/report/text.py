"""Plain text."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING

from guard.report.words import count, of_finding, of_problem, safe, totals

if TYPE_CHECKING:
    from guard.auditing import Audit
    from guard.checking import Check
    from guard.scan.model import Problem


def check(result: Check) -> str:
    lines = [
        f"{f.path}:{f.line}:{f.column}: {f.rule}: {'(notice) ' * (f.severity == 'notice')}{of_finding(f)}"
        for f in sorted(result.findings, key=lambda finding: finding.severity == "error")  # errors last, in sight
    ]
    return joined([*lines, *problems(result.problems), totals(result)])


def audit(result: Audit) -> str:
    verdicts = Counter(site.verdict for site in result.sites)
    summary = f"{count(result.files, 'file')}, {count(len(result.sites), 'site')}: {dict(verdicts)}"
    return joined([*problems(result.problems), summary])


def problems(found: Iterable[Problem]) -> list[str]:
    return [f"{problem.path}: cannot be checked: {of_problem(problem)}" for problem in found]


def joined(lines: Iterable[str]) -> str:
    # CI runners take a line that starts with `::`, or holds `##[`, for a command. A path or a message can do either.
    tame = (safe(line).replace("##[", r"##\x5b") for line in lines)
    return "".join(f"./{line}\n" if line.lstrip().startswith("::") else f"{line}\n" for line in tame)
