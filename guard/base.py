"""`--base`: read a commit's ledger and changed files from git, and judge the working tree against them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from guard import git, listing
from guard.failure import FAILURES, Fault, refuse
from guard.ledger import read
from guard.ledger.model import NAME, Ledger
from guard.ledger.store import Stored
from guard.ratchet import loosening
from guard.ratchet.change import Change
from guard.ratchet.finding import Finding, in_ledger
from guard.ratchet.findings import findings_of
from guard.scan.model import Site
from guard.scan.tree import Tree
from guard.workspace import Workspace


@dataclass(frozen=True)
class _Base:
    ledger: Ledger
    tree: Tree


def judge(workspace: Workspace, findings: list[Finding], ref: str, *, locked: bool, allow: bool) -> list[Finding]:
    """Add what the change loosens to `findings`, and make notices of those that the base already had."""
    prefix = git.prefix(workspace.root)
    if prefix is None:
        raise refuse(str(workspace.root), Fault.NOT_A_REPOSITORY, option="--base")
    inherited: set[Finding] = set()
    verdicts: list[list[Finding]] = []
    for commit in git.bases(workspace.root, ref):
        try:
            base = _read(workspace, commit, prefix)
        except _BadLedger as error:
            message = f"the change is judged as a first adoption, since the base's ledger cannot be used: {error}"
            verdicts.append([in_ledger("waiver", message, "base", "notice")])
            continue
        if base:
            change = _change(workspace, base)
            verdicts.append(
                [*loosening.loosenings(change, workspace.followed, workspace.code), *_unwatched(workspace, base)]
            )
            if any(finding.severity == "error" for finding in findings):
                inherited |= loosening.inherited(findings, _own_findings(workspace, base, locked=locked), change)
    workspace.caches.save()
    # A merge brings in what its other parent has already been judged for.
    loosened = [f for f in verdicts[0] if all(f in others for others in map(set, verdicts[1:]))] if verdicts else []
    return [
        *(_as_notice(finding, "inherited from the base") if finding in inherited else finding for finding in findings),
        *(_as_notice(f, "allowed") if allow and f.severity == "error" else f for f in loosened),
    ]


class _BadLedger(Exception):
    """The base's ledger cannot be read, which must not block the change that mends it."""


def _as_notice(finding: Finding, why: str) -> Finding:
    return replace(finding, severity="notice", message=f"{why}: {finding.message}")


def _read(workspace: Workspace, commit: str, prefix: str) -> _Base | None:
    """None for a first adoption."""
    root, tree = workspace.root, workspace.tree
    (data,) = git.read(root, [f"{commit}:{prefix}{NAME}"])
    blobs: dict[str, str | None]
    if data is not None:
        ledger, blobs = _ledger(workspace, data), git.changes(root, commit)
    elif moved := _moved_ledger(workspace, commit):
        ledger, blobs = moved[1], {**dict.fromkeys(tree.stamps), **git.files_of(root, commit, moved[0])}
    else:
        return None
    listed = ledger.scopes.paths
    wanted = {
        path: blob
        for path, blob in blobs.items()
        if blob and (path in tree.stamps or path in listed or (path.endswith(".py") and not listing.is_test(path)))
    }
    overlay = {path: data or b"" for path, data in zip(wanted, git.read(root, list(wanted.values())), strict=True)}
    stamps = {path: stamp for path, stamp in tree.stamps.items() if path not in blobs} | dict.fromkeys(overlay, 0)
    return _Base(ledger, replace(tree, stamps=stamps, overlay=overlay, is_disk=False))


def _ledger(workspace: Workspace, data: bytes) -> Ledger:
    if workspace.stored and workspace.stored.data == data:
        return workspace.ledger
    try:
        text = Stored(data).text
        if read.has_conflict(text):
            from guard.ledger import merge

            text = merge.resolve(text).text
        return read.parse(text)
    except FAILURES as error:
        raise _BadLedger(error) from error


def _moved_ledger(workspace: Workspace, commit: str) -> tuple[str, Ledger] | None:
    """The folder and content of a ledger that the change took from elsewhere: of several, the most like today's."""
    top = git.top(workspace.root)
    paths = [p for p in git.files_of(top, commit, "") if Path(p).name == NAME and not (top / p).exists()]
    contents = git.read(top, [f"{commit}:{path}" for path in paths])
    found = [
        (path.removesuffix(NAME), _ledger(workspace, data or b"")) for path, data in zip(paths, contents, strict=True)
    ]

    def names(ledger: Ledger) -> set[str]:
        return {key.rpartition("/")[2] for key in ledger.entries}

    return max(found, key=lambda pair: len(names(pair[1]) & names(workspace.ledger)), default=None)


def _change(workspace: Workspace, base: _Base) -> Change:
    """The base's source is read under today's settings, and still knows the error classes that it declared."""
    today = workspace.ledger
    declared = {error.name: error for error in (*base.ledger.errors, *today.errors)}
    errors = tuple(declared[name] for name in sorted(declared))
    before = workspace.reading(base.tree, replace(today, errors=errors, exclude={}, entries=base.ledger.entries))

    def other_errors(touched: set[str]) -> tuple[Sequence[Site], Sequence[Site]]:
        paths = touched.union(base.tree.overlay, workspace.tree.stamps.keys() - base.tree.stamps.keys())
        return before.scanner.other_errors(paths), workspace.scanner.other_errors(paths)

    return Change(before.whole, workspace.whole, base.ledger, other_errors)


def _own_findings(workspace: Workspace, base: _Base, *, locked: bool) -> list[Finding]:
    own = workspace.reading(base.tree, base.ledger)
    try:
        registry = own.registry
    except FAILURES:
        registry = None
    return [*findings_of(own.followed, own.code, registry, locked=locked), *own.undefined_errors()]


def _unwatched(workspace: Workspace, base: _Base) -> Iterator[Finding]:
    """What the base's ledger made the guard read or recognise, and today's does not."""
    for path in sorted(base.ledger.scopes.paths.difference(workspace.tree.stamps)):
        if path in base.tree.overlay or not listing.is_test(path) or not (workspace.root / path).is_file():
            continue
        yield loosening.weakened(f"{path} is no longer listed, so it is no longer read")
    for error in set(base.ledger.errors).difference(workspace.ledger.errors):
        others = [other for other in workspace.ledger.errors if other.name != error.name]
        ledger = replace(workspace.ledger, errors=tuple(sorted([*others, error], key=lambda error: error.name)))
        now = {(site.path, site.line, site.column): site.verdict for site in workspace.code.sites}
        for site in workspace.reading(workspace.tree, ledger).code.sites:
            if now.get((site.path, site.line, site.column)) not in (site.verdict, "bare"):
                yield loosening.weakened(
                    f'[errors."{error.name}"] was removed or changed, and hides a site in {site.path}'
                )
                break
