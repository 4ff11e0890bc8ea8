"""What a change loosens, and which of today's findings it inherits."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from guard.commands import relearning
from guard.commands.base.comparing import Comparison, Parent, compare_with
from guard.commands.workspace import Workspace
from guard.conventions import Convention
from guard.conventions.learning import Learnt
from guard.failure import FAILURES
from guard.files import git, listing
from guard.ratchet import inheriting
from guard.ratchet.change import Change
from guard.ratchet.code import is_debt, site_place
from guard.ratchet.findings import DEBT_RULES, findings_of
from guard.ratchet.loosening import Review, weakened
from guard.ratchet.model import Finding, in_ledger
from guard.scan.model import Site


def with_inherited(findings: list[Finding], comparison: Comparison, *, locked: bool) -> list[Finding]:
    """The findings, with a notice in place of each error that the base already had."""
    if all(finding.severity != "error" for finding in findings):
        return findings
    findings = list(findings)
    inherited = set()
    for parent in comparison.parents:
        inherited |= inheriting.inherited(findings, _own_findings(parent, locked=locked), parent.change)
    for index in inherited:
        if findings[index].rule in DEBT_RULES:  # such as the sites that a newer version finds
            findings[index] = findings[index].advising("give it a Reason, or run `guard update --adopt`")
        findings[index] = as_notice(findings[index], "inherited from the base")
    return findings


def loosenings(workspace: Workspace, comparison: Comparison) -> list[Finding]:
    """The findings that only a comparison shows."""
    each = [_against(workspace, parent) for parent in comparison.parents]
    found = []
    if len(each) == 1 and comparison.parents[0].commit == comparison.commits[0]:
        found = each[0]
    elif len(each) == 2 and any(each):
        found = inheriting.by_merge(each[0], each[1], _against_merge_base(workspace, comparison))
    for fault in comparison.faults:
        message = f"the change is judged as a first adoption, since the base's ledger cannot be used: {fault}"
        found.append(in_ledger("waiver", message, "base", "notice"))
    return found


def as_notice(finding: Finding, why: str) -> Finding:
    if finding.severity == "notice":
        return finding
    return replace(finding, severity="notice", message=f"{why}: {finding.message}")


def _against(workspace: Workspace, parent: Parent) -> list[Finding]:
    if workspace.change is not parent.change:
        workspace = workspace.since(parent.change)
    review = Review(parent.change, workspace.followed, workspace.code)
    return [
        *review.findings(),
        *_unread(workspace, parent),
        *_unrecognised(workspace, parent),
        *_unsent(workspace, parent),
    ]


def _against_merge_base(workspace: Workspace, comparison: Comparison) -> list[Finding] | None:
    commit = git.merge_base(workspace.root, *comparison.commits)
    parents = compare_with(workspace, [commit], comparison.ref).parents if commit else []
    return _against(workspace, parents[0]) if parents else None


def _own_findings(parent: Parent, *, locked: bool) -> list[Finding]:
    """The findings of a plain check of the base, under its own ledger."""
    own = parent.before.under(parent.base.ledger)
    try:
        registry = own.registry
    except FAILURES:
        registry = None
    return [*findings_of(own.followed, own.code, registry, locked=locked), *own.undefined_errors()]


def _unread(workspace: Workspace, parent: Parent) -> Iterator[Finding]:
    """The files that the base's ledger made the guard read, and today's does not."""
    for path in parent.base.abandoned:
        yield weakened(f"the ledger was moved away from {path}, which it listed")
    for path in sorted(
        parent.base.ledger.scopes.paths.difference(workspace.tree.stamps, workspace.ledger.scopes.paths)
    ):
        if (listing.is_test(path) or not path.endswith(".py")) and (workspace.root / path).is_file():
            yield weakened(f"{path} is no longer listed, so it is no longer read")


def _unrecognised(workspace: Workspace, parent: Parent) -> Iterator[Finding]:
    """The changes to `[errors]` that hide a site of today's code."""
    old = {error.name: error for error in parent.base.ledger.errors}
    new = {error.name: error for error in workspace.ledger.errors}
    if old == new:
        return
    now = {site_place(site): site for site in workspace.code.sites}
    for name, error in old.items():
        if error != new.get(name):
            unchanged = _with_errors(workspace, new | {name: error})
            hidden = [
                site for site in unchanged.code.sites if _is_hidden(site, now.get(site_place(site)), parent.change)
            ]
            if hidden and not (name in new and _would_relearn(unchanged, new[name])):
                yield weakened(f'[errors."{name}"] was removed or changed, and hides a site in {hidden[0].path}')

    # A new table takes precedence over a built-in convention, and so can hide the sites of its own class.
    added = {new[name].short_name: new[name] for name in new.keys() - old.keys()}
    if not added:
        return
    without = _with_errors(workspace, {name: new[name] for name in new.keys() & old.keys()})
    for site in without.code.sites:
        if site.error in added and _is_hidden(site, now.get(site_place(site)), parent.change):
            error = added.pop(site.error)
            if not _would_learn(without, error):
                yield weakened(f'[errors."{error.name}"] was added, and hides a site in {site.path}')


def _with_errors(workspace: Workspace, errors: dict[str, Convention]) -> Workspace:
    return workspace.under(replace(workspace.ledger, errors=tuple(errors[name] for name in sorted(errors))))


def _would_learn(workspace: Workspace, error: Convention) -> bool:
    """Whether a table says what the source shows, as one that `update --adopt` wrote does."""
    from guard.conventions.tables import to_table

    workspace = replace(workspace, lessons=workspace.scanner.learn(workspace.ledger.excludes))
    lessons = relearning.with_subclasses(workspace).lessons.conventions
    return any(each.name == error.name and to_table(each.convention) == to_table(error) for each in lessons)


def _would_relearn(workspace: Workspace, error: Convention) -> bool:
    """Whether a table is what `update` makes of the workspace's."""
    from guard.conventions.tables import changed_keys

    return any(each.name == error.name and not changed_keys(each.new, error) for each in relearning.outdated(workspace))


def _unsent(workspace: Workspace, parent: Parent) -> Iterator[Finding]:
    """The declared classes whose Reason reached clients in the base, and no longer does, whatever their sites give."""
    held = [error for error in relearning.own_tables(workspace) if error.reason]
    if not held or workspace.problems or not relearning.may_be_affected(workspace, parent.change):
        return
    now = relearning.taught(workspace)
    silent = [error.name for error in held if error.name not in now or not now[error.name].convention.reason]
    if not silent:
        return
    then = relearning.taught(parent.before)
    for name in silent:
        if name in then and then[name].convention.reason and workspace.scan.names.get(name) is not None:
            was = then[name]
            heir = next((now[each] for each in (name, *was.ancestors) if each in now), None)
            if heir is None or not heir.convention.reason:
                yield _of_unsent(was, heir)


def _of_unsent(was: Learnt, now: Learnt | None) -> Finding:
    """With no handler in sight it is a notice, as the handler may have taken a shape that the guard cannot read."""
    had = f"clients got the Reason of {was.name} in the base, by the evidence of {was.path}::{was.scope}"
    if now is None:
        return in_ledger("lost-reason", f"{had}, which is gone; make sure that they still do", was.name, "notice")
    message = f"{had}, and it is no longer sent"
    place = now if now.name == was.name else was
    finding = Finding(place.path, place.line, 1, place.scope, "lost-reason", "error", message, detail=was.name)
    return finding.advising("send it again, or pass --allow-loosened if that is meant")


def _is_hidden(site: Site, now: Site | None, change: Change) -> bool:
    """Whether a site that an old table finds is none today, or is reasoned through the new table and no edit."""
    if now is None:
        return True
    is_unedited = any(not is_debt(origin) for origin in change.origins(now))
    return is_debt(site) and not is_debt(now) and is_unedited
