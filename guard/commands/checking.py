"""Hold a project's sites to its ledger."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from guard.commands.base import advising, judging
from guard.commands.base.comparing import Comparison, compare
from guard.commands.workspace import Options, Workspace
from guard.files.paths import StrPath
from guard.ledger.model import NAME
from guard.ledger.scopes import Scopes, split
from guard.ratchet.findings import findings_of
from guard.ratchet.model import Finding
from guard.scan.model import Problem, Site
from guard.words import count, finding_line, joined, problem_lines


@dataclass(frozen=True)
class Check:
    """The result of a check. It is true when the check passes."""

    root: Path
    files: int
    findings: tuple[Finding, ...]
    """Errors and notices."""
    problems: tuple[Problem, ...]
    sites: int = 0
    pending: int = 0
    scanned: Sequence[Site] = field(default=(), repr=False, compare=False)
    """Every site of the scan, from which the id of a finding's site is worked out."""

    @property
    def errors(self) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.findings if finding.severity == "error")

    @property
    def exit_code(self) -> int:
        if self.problems:
            return 2
        return 1 if self.errors else 0

    @property
    def ok(self) -> bool:
        return self.exit_code == 0

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        errors_last = sorted(self.findings, key=lambda finding: finding.severity == "error")  # to stay in sight
        return joined([*map(finding_line, errors_last), *problem_lines(self.problems), self.totals])

    @property
    def totals(self) -> str:
        """The last line of the output."""
        found = [count(len(self.errors), "error"), count(len(self.findings) - len(self.errors), "notice")]
        if self.problems:
            found.append(count(len(self.problems), "unreadable file"))
        read = f"{count(self.files, 'file')}, {count(self.sites, 'site')}, {self.pending:,} pending"
        return f"Checked {read}: {', '.join(found)}."


def check(
    root: StrPath | None = None,
    paths: Sequence[StrPath] = (),
    *,
    base: str | None = None,
    locked: bool = False,
    allow_loosened: bool = False,
    options: Options = Options(),
) -> Check:
    """What `guard check` does. It raises one of `guard.FAILURES` where the command would have nothing to report."""
    workspace = Workspace.open(root, paths, options, needs_ledger=True)
    if base is None:
        return judged(workspace, locked=locked)
    return judged_against(workspace, compare(workspace, base), locked=locked, allow_loosened=allow_loosened)


def judged(workspace: Workspace, *, locked: bool = False, comparison: Comparison | None = None) -> Check:
    """A plain check, which trusts the ledger. With a comparison, it also names the checks that changed their code."""
    workspace = workspace.since(comparison.change if comparison else None)
    findings = _findings(workspace, "HEAD", locked=locked)
    if advising.is_worth_asking(workspace, findings):
        findings = advising.with_cures(workspace, findings)
    if comparison:
        findings += [each for each in judging.loosenings(workspace, comparison) if each.rule == "lost-reason"]
    return _result(workspace, advising.with_outdated_tables(workspace, findings, "HEAD"))


def judged_against(
    workspace: Workspace, comparison: Comparison, *, locked: bool = False, allow_loosened: bool = False
) -> Check:
    """A check under `--base`, which fails only for what the change makes worse."""
    workspace = workspace.since(comparison.change)
    findings = judging.with_inherited(_findings(workspace, comparison.ref, locked=locked), comparison, locked=locked)
    for finding in judging.loosenings(workspace, comparison):
        findings.append(judging.as_notice(finding, "allowed") if allow_loosened else finding)
    findings = advising.with_outdated_tables(workspace, findings, comparison.ref)
    workspace.cache.save()
    return _result(workspace, findings)


def _findings(workspace: Workspace, ref: str, *, locked: bool) -> list[Finding]:
    findings = findings_of(workspace.followed, workspace.code, workspace.registry, locked=locked, ref=ref)
    return findings + workspace.undefined_errors()


def _result(workspace: Workspace, findings: list[Finding]) -> Check:
    findings = _with_ledger_lines(workspace, [finding for finding in findings if _is_asked(workspace, finding)])
    findings.sort(key=lambda each: (each.path, each.line, each.column, each.rule, each.key, each.message))
    excused = workspace.followed.excused
    pending = sum(site in excused and excused[site].why is None for site in workspace.sites)
    return Check(
        workspace.root,
        workspace.files,
        tuple(findings),
        workspace.asked_problems,
        len(workspace.sites),
        pending,
        workspace.scan.sites,
    )


def _is_asked(workspace: Workspace, finding: Finding) -> bool:
    path = split(finding.key)[0]
    if workspace.selects(finding.path) or workspace.selects(path):
        return True
    if finding.path != NAME:
        return False
    # A finding about the settings bears on every file, and one about a wide scope on each file in it.
    return not finding.key or any(map(Scopes([path]).covering, workspace.named))


def _with_ledger_lines(workspace: Workspace, findings: list[Finding]) -> list[Finding]:
    """Give each finding that stands in the ledger the line of its table."""
    if not workspace.stored or all(finding.path != NAME for finding in findings):
        return findings
    from guard.ledger.sections import sections

    lines = {section.scope: section.line for section in sections(workspace.stored.text)}
    return [replace(each, line=lines.get(each.key, 1)) if each.path == NAME else each for each in findings]
