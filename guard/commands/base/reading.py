"""A commit's ledger, and its source: today's files, with those that differ read from git and laid over them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from guard.commands.workspace import Workspace
from guard.failure import FAILURES
from guard.files import git, listing
from guard.ledger import read
from guard.ledger.model import NAME, Ledger
from guard.ledger.scopes import split
from guard.ledger.store import Stored, nearest
from guard.scan.tree import Tree


@dataclass(frozen=True)
class Base:
    ledger: Ledger
    tree: Tree
    abandoned: tuple[str, ...] = ()
    """The files that its ledger listed, and that no ledger stands above since it was moved."""


class BadLedger(Exception):
    """The base's ledger cannot be read, which must not block the change that mends it."""


def read_base(workspace: Workspace, commit: str) -> Base | None:
    """None for a first adoption."""
    (data,) = git.read(workspace.root, [f"{commit}:./{NAME}"])
    if data is None:
        return _from_elsewhere(workspace, commit)
    return _in_place(workspace, commit, _ledger(workspace, data))


def _in_place(workspace: Workspace, commit: str, ledger: Ledger) -> Base:
    return Base(ledger, source_of(workspace, git.files_of(workspace.root, commit), ledger))


def source_of(workspace: Workspace, blobs: Mapping[str, str], ledger: Ledger) -> Tree:
    """The tree that holds these blobs. Only those that differ from today's files are read from git.

    Contents are compared, and git is not asked what has changed: that answer depends on the user's settings.
    """
    tree, listed, digests = workspace.tree, ledger.scopes.paths, workspace.scanner.index.digests
    differing = {}
    for path, blob in blobs.items():
        if path in tree.stamps:
            digest = digests.get(path)  # the start of the file's blob id, where the scan has hashed it
            if not (digest and blob.startswith(digest)) and not listing.has_content(tree, path, blob):
                differing[path] = blob
        elif path in listed or (path.endswith(".py") and not listing.is_test(path)):
            differing[path] = blob
    return tree.with_overlay(git.contents(workspace.root, differing), without=tree.stamps.keys() - blobs.keys())


def _ledger(workspace: Workspace, data: bytes) -> Ledger:
    stored = Stored(data)
    if workspace.stored and workspace.stored == stored:
        stored = workspace.stored  # which is parsed already
    try:
        if read.has_conflict(stored.text):
            from guard.ledger.merge import Conflict

            return read.parse(Conflict.of(stored.text).merged({}))
        return stored.ledger
    except FAILURES as error:
        raise BadLedger(error) from error


def _from_elsewhere(workspace: Workspace, commit: str) -> Base | None:
    """The base, if the change took its ledger from another folder, with its code or without."""
    top, here = git.top(workspace.root), git.prefix(workspace.root) or ""
    ledgers = _removed_ledgers(workspace, top, commit)
    likeness = {folder: _likeness(ledger, workspace.ledger, folder, here) for folder, ledger in ledgers.items()}
    if not any(likeness.values()):
        return None
    folder = max(likeness, key=likeness.__getitem__)
    ledger, files = ledgers[folder], git.files_of(top, commit, folder)

    guarded = [path for path in files if ledger.scopes.covering(path) or path in ledger.scopes.paths] or list(files)
    stayed = [folder + path for path in guarded if (top / folder / path).exists()]
    if 2 * len(stayed) <= len(guarded):  # the code went with it
        return Base(ledger, source_of(workspace, files, ledger))
    base = _in_place(workspace, commit, ledger.rerooted(folder, here))
    if not ledger.entries:
        return base
    abandoned = [path for path in stayed if path.endswith(".py") and not nearest((top / path).parent)]
    return replace(base, abandoned=tuple(abandoned))


def _removed_ledgers(workspace: Workspace, top: Path, commit: str) -> dict[str, Ledger]:
    """The commit's ledgers that are no longer there, by their folder from the top of the repository."""
    removed = {}
    for path, blob in git.files_of(top, commit, "").items():
        if path.rpartition("/")[2] == NAME and not (top / path).exists() and not git.is_left_out(top / path):
            removed[path] = blob
    return {path.removesuffix(NAME): _ledger(workspace, data) for path, data in git.contents(top, removed).items()}


def _likeness(old: Ledger, new: Ledger, old_folder: str, new_folder: str) -> int:
    """0 for the ledger of another project."""
    are_nested = old_folder.startswith(new_folder) or new_folder.startswith(old_folder)
    return len(_traits(old) & _traits(new)) + (old == new or are_nested)


def _traits(ledger: Ledger) -> set[str]:
    """What stays the same when a project's folders change."""
    traits = set()
    for key, entry in ledger.entries.items():
        path, name = split(key)
        traits.add(f"{path.rpartition('/')[2]}::{name}")
        traits.update(entry.pending)
    return traits
