"""What a change loosens, and which of today's findings it inherits."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from guard.commands.base.reading import BadLedger, Base, read_base
from guard.commands.workspace import Workspace
from guard.failure import FAILURES, Fault, refuse
from guard.files import git, listing
from guard.ratchet import loosening
from guard.ratchet.change import Change
from guard.ratchet.findings import findings_of
from guard.ratchet.model import Finding, in_ledger
from guard.scan.model import Site


def judge(workspace: Workspace, findings: list[Finding], ref: str, *, locked: bool, allow: bool) -> list[Finding]:
    """Add what the change loosens to `findings`, and make notices of those that the base already had."""
    inherited: set[int] = set()

    def against(commit: str, *, inherits: bool = True) -> list[Finding] | None:
        try:
            base = read_base(workspace, commit)
        except BadLedger as error:
            message = f"the change is judged as a first adoption, since the base's ledger cannot be used: {error}"
            return [in_ledger("waiver", message, "base", "notice")]
        if base is None:
            return None
        change = _change(workspace, base)
        if inherits and any(finding.severity == "error" for finding in findings):
            inherited.update(loosening.inherited(findings, _own_findings(workspace, base, locked=locked), change))
        return [*loosening.loosenings(change, workspace.followed, workspace.code), *_unwatched(workspace, base)]

    commits = git.bases(workspace.root, ref)
    if not commits and git.prefix(workspace.root) is None:
        raise refuse(str(workspace.root), Fault.NOT_A_REPOSITORY, option="--base")
    loosened = (against(commits[0]) if commits else None) or []
    if len(commits) > 1 and (theirs := against(commits[1])) is not None:
        common = git.merge_base(workspace.root, *commits) if loosened or theirs else None
        loosened = loosening.by_merge(loosened, theirs, against(common, inherits=False) if common else None)
    workspace.caches.save()
    return [
        *(_as_notice(f, "inherited from the base") if n in inherited else f for n, f in enumerate(findings)),
        *(_as_notice(f, "allowed") if allow and f.severity == "error" else f for f in loosened),
    ]


def _as_notice(finding: Finding, why: str) -> Finding:
    return replace(finding, severity="notice", message=f"{why}: {finding.message}")


def _change(workspace: Workspace, base: Base) -> Change:
    """The base's source is read under today's settings, and still knows the error classes that it declared."""
    today = workspace.ledger
    declared = {error.name: error for error in (*base.ledger.errors, *today.errors)}
    errors = tuple(declared[name] for name in sorted(declared))
    before = workspace.reading(base.tree, replace(today, errors=errors, exclude={}, entries=base.ledger.entries))

    def other_errors(touched: set[str]) -> tuple[Sequence[Site], Sequence[Site]]:
        paths = touched.union(base.tree.overlay, workspace.tree.stamps.keys() - base.tree.stamps.keys())
        return before.scanner.other_errors(paths), workspace.scanner.other_errors(paths)

    return Change(before.whole, workspace.whole, base.ledger, other_errors)


def _own_findings(workspace: Workspace, base: Base, *, locked: bool) -> list[Finding]:
    own = workspace.reading(base.tree, base.ledger)
    try:
        registry = own.registry
    except FAILURES:
        registry = None
    return [*findings_of(own.followed, own.code, registry, locked=locked), *own.undefined_errors()]


def _unwatched(workspace: Workspace, base: Base) -> Iterator[Finding]:
    """What the base's ledger made the guard read or recognise, and today's does not."""
    for path in base.abandoned:
        yield loosening.weakened(f"the ledger was moved away from {path}, which it listed")
    for path in sorted(base.ledger.scopes.paths.difference(workspace.tree.stamps, workspace.ledger.scopes.paths)):
        if (listing.is_test(path) or not path.endswith(".py")) and (workspace.root / path).is_file():
            yield loosening.weakened(f"{path} is no longer listed, so it is no longer read")
    dropped = set(base.ledger.errors).difference(workspace.ledger.errors)
    now = {(site.path, site.line, site.column): site.verdict for site in workspace.code.sites} if dropped else {}
    for error in dropped:
        others = [other for other in workspace.ledger.errors if other.name != error.name]
        ledger = replace(workspace.ledger, errors=tuple(sorted([*others, error], key=lambda error: error.name)))
        sites = workspace.reading(workspace.tree, ledger).code.sites
        hidden = (s.path for s in sites if now.get((s.path, s.line, s.column)) not in (s.verdict, "bare"))
        if path := next(hidden, ""):
            yield loosening.weakened(f'[errors."{error.name}"] was removed or changed, and hides a site in {path}')
