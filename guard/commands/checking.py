"""Hold a project's sites to its ledger."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from guard.commands.workspace import Options, Workspace
from guard.files.paths import StrPath
from guard.ledger.model import NAME
from guard.ledger.scopes import Scopes, split
from guard.ratchet.findings import findings_of
from guard.ratchet.model import Finding
from guard.scan.model import Problem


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

    @property
    def errors(self) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.findings if finding.severity == "error")

    @property
    def exit_code(self) -> int:
        return 2 if self.problems else 1 if self.errors else 0

    @property
    def ok(self) -> bool:
        return self.exit_code == 0

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        from guard.report import text

        return text.check(self)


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
    return judged(workspace, base=base, locked=locked, allow_loosened=allow_loosened)


def judged(
    workspace: Workspace, *, base: str | None = None, locked: bool = False, allow_loosened: bool = False
) -> Check:
    findings = findings_of(workspace.followed, workspace.code, workspace.registry, locked=locked)
    findings += workspace.undefined_errors()
    if base is not None:
        from guard.commands.base.judging import judge

        findings = judge(workspace, findings, base, locked=locked, allow=allow_loosened)
    findings = _placed(workspace, [finding for finding in findings if _is_asked(workspace, finding)])
    excused = workspace.followed.excused
    return Check(
        workspace.root,
        workspace.files,
        tuple(sorted(findings, key=lambda f: (f.path, f.line, f.column, f.rule, f.key, f.message))),
        workspace.asked_problems,
        len(workspace.sites),
        sum(site in excused and excused[site].why is None for site in workspace.sites),
    )


def _is_asked(workspace: Workspace, finding: Finding) -> bool:
    if workspace.selects(finding.path) or workspace.selects(split(finding.key)[0]):
        return True
    if finding.path != NAME:
        return False
    # The settings bear on every file.
    return not finding.key or any(map(Scopes([split(finding.key)[0]]).covering, workspace.named))


def _placed(workspace: Workspace, findings: list[Finding]) -> list[Finding]:
    """Give each finding that stands in the ledger the line of its table."""
    if not workspace.stored or all(finding.path != NAME for finding in findings):
        return findings
    from guard.ledger.sections import sections

    lines = {section.scope: section.line for section in sections(workspace.stored.text)}
    return [replace(f, line=lines.get(f.key, 1)) if f.path == NAME else f for f in findings]
