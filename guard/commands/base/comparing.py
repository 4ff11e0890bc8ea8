"""Set today's source beside that of a base: the commit that a ref names, or both parents of a merge."""

from __future__ import annotations

from dataclasses import dataclass, replace

from guard.commands.base.reading import BadLedger, Base, read_base, source_of
from guard.commands.workspace import Workspace
from guard.conventions import Convention
from guard.failure import Fault, refuse
from guard.files import git
from guard.ratchet.change import Change


@dataclass(frozen=True)
class Parent:
    """One commit that a change is judged against."""

    commit: str
    base: Base
    before: Workspace
    """The commit's source, read under today's settings."""
    change: Change


@dataclass(frozen=True)
class Comparison:
    ref: str
    commits: list[str]
    parents: list[Parent]
    """The commits that have a usable ledger. Against any other, the change is a first adoption."""
    faults: list[str]
    """Why a commit's ledger cannot be used."""

    @property
    def change(self) -> Change | None:
        return self.parents[0].change if self.parents else None


def compare(workspace: Workspace, ref: str | None) -> Comparison:
    """Without a ref the base is `HEAD`, and there is none outside git."""
    commits = git.bases(workspace.root, ref or "HEAD")
    if ref and not commits and git.prefix(workspace.root) is None:
        raise refuse(str(workspace.root), Fault.NOT_A_REPOSITORY, option="--base")
    return compare_with(workspace, commits, ref or "HEAD")


def compare_with(workspace: Workspace, commits: list[str], ref: str) -> Comparison:
    parents, faults = [], []
    for commit in commits:
        try:
            if base := read_base(workspace, commit):
                parents.append(_parent(workspace, commit, base, ref, may_undo=len(commits) == 1))
        except BadLedger as error:
            faults.append(str(error))
    workspace.cache.save()
    return Comparison(ref, commits, parents, faults)


def of_source(workspace: Workspace, comparison: Comparison) -> Parent | None:
    """The comparison with the first commit, whether or not it has a ledger. None before the first commit."""
    if comparison.parents:
        return comparison.parents[0]
    if not comparison.commits:
        return None
    commit = comparison.commits[0]
    base = Base(
        replace(workspace.ledger, entries={}),
        source_of(workspace, git.files_of(workspace.root, commit), workspace.ledger),
    )
    return _parent(workspace, commit, base, comparison.ref, may_undo=False)


def _parent(workspace: Workspace, commit: str, base: Base, ref: str, *, may_undo: bool) -> Parent:
    """The base's source is read under today's settings, and still knows the error classes that it declared."""
    today = workspace.ledger
    declared = {error.name: error for error in (*base.ledger.errors, *today.errors)}
    errors = tuple(declared[name] for name in sorted(declared))
    entries = today.entries | base.ledger.entries  # so that each file which either lists is parsed
    before = workspace.reading(base.tree, replace(today, errors=errors, exclude={}, entries=entries))

    if earlier := _earlier_tables(before, base):
        before = before.under(replace(before.ledger, errors=tuple(earlier.get(each.name, each) for each in errors)))

    old, new = base.tree, workspace.tree
    edited = {path for path, data in old.overlay.items() if new.overlay.get(path) != data}
    edited.update(new.stamps.keys() - old.stamps.keys())
    change = Change(before.whole, workspace.whole, base.ledger, frozenset(edited), ref, may_undo)
    return Parent(commit, base, before, change)


def _earlier_tables(before: Workspace, base: Base) -> dict[str, Convention]:
    """The base's own tables, where today's describe a class as it has since become."""
    old = {error.name: error for error in base.ledger.errors}
    rewritten = [error for error in before.ledger.errors if old.get(error.name, error) != error]
    return {name: old[name] for name, parts in before.scanner.misfits(rewritten).items() if parts}
