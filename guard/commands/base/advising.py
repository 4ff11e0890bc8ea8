"""Find the `guard update` that clears a finding, so that the advice of a plain check is never a dead end."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from guard.commands import relearning
from guard.commands.base.comparing import compare
from guard.commands.workspace import Workspace
from guard.failure import FAILURES
from guard.files import git
from guard.ledger.model import NAME
from guard.ratchet.findings import DEBT_RULES, findings_of, update_command
from guard.ratchet.follow import follow
from guard.ratchet.model import Finding
from guard.ratchet.tighten import tighten

_CURABLE = ("missing-site", "lost-reason", *DEBT_RULES)


def with_cures(workspace: Workspace, findings: list[Finding]) -> list[Finding]:
    """The findings, each advising `guard update` if a base shows that its code was only deleted or reworded."""
    findings = list(findings)
    uncured = {index for index, finding in enumerate(findings) if finding.rule in _CURABLE and finding.key}
    for ref in _refs(workspace):
        with suppress(*FAILURES):  # such as a ref that shares no history with HEAD
            left = _left_after_update(workspace, ref)
            for index in sorted(uncured):
                if left is not None and _name(findings[index]) not in left:
                    findings[index] = findings[index].advising(_advice(findings[index], ref))
                    uncured.remove(index)
        if not uncured:
            break
    return findings


def with_outdated_tables(workspace: Workspace, findings: list[Finding], ref: str) -> list[Finding]:
    """The findings, each advising `guard update` if it comes only of a table that its class has outgrown."""
    curable = [each for each in findings if each.rule in _CURABLE and each.key and each.severity == "error"]
    tables = relearning.outdated(workspace) if curable else []
    if not tables:
        return findings
    after = relearning.under(workspace, tables)
    left = {
        _name(each) for each in findings_of(after.followed, after.code, None, locked=False) if each.severity == "error"
    }
    names = ", ".join(f'[errors."{table.name}"]' for table in tables)
    advice = f"{names} no longer fits its class, so run {update_command(ref)}"
    cured = {finding for finding in curable if _name(finding) not in left}
    return [finding.advising(advice) if finding in cured else finding for finding in findings]


def is_worth_asking(workspace: Workspace, findings: list[Finding]) -> bool:
    return not workspace.problems and any(finding.rule in _CURABLE and finding.key for finding in findings)


def _refs(workspace: Workspace) -> Iterator[str]:
    """The change may be uncommitted, on this branch, or made since the ledger was last written."""
    root, followed = workspace.root, workspace.followed
    head = git.commit(root, "HEAD")
    if head is None:
        return
    yield "HEAD"
    branch = git.main_branch(root)
    if branch and git.merge_base(root, branch, head) != head:
        yield branch
    if followed.gone or followed.missing or followed.unused or followed.contested or _has_new_ledger(workspace):
        written = git.last_change(root, NAME)
        if written and not head.startswith(written):
            yield written


def _has_new_ledger(workspace: Workspace) -> bool:
    """Whether the ledger is not `HEAD`'s, as after an `update` that cleared the item of a check which only moved."""
    (data,) = git.read(workspace.root, [f"HEAD:./{NAME}"])
    if data is None or workspace.stored is None:
        return False
    return data.splitlines() != workspace.stored.data.splitlines()


def _left_after_update(workspace: Workspace, ref: str) -> set[tuple[str, str]] | None:
    """The errors that `guard update --base REF` would leave. None if that base has no ledger."""
    change = compare(workspace, ref).change
    if change is None:
        return None
    code, followed = workspace.code, workspace.since(change).followed
    findings = findings_of(follow(tighten(followed, code, workspace.registry), code), code, None, locked=False)
    left = {_name(finding) for finding in findings if finding.severity == "error"}
    # A scope that is gone may be followed to a function that has lost its Reason, which is no cure.
    troubled = {key for key, _ in left}
    return left.union((key, "") for key in followed.renames if followed.where(key) in troubled)


def _name(finding: Finding) -> tuple[str, str]:
    return finding.key, finding.detail


def _advice(finding: Finding, ref: str) -> str:
    if finding.rule in DEBT_RULES:
        return f"it is no new debt, so run {update_command(ref)}"
    return f"its code was deleted or moved, so run {update_command(ref)}"
