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
    return (
        _from_elsewhere(workspace, commit) if data is None else _in_place(workspace, commit, _ledger(workspace, data))
    )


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
    if workspace.stored and workspace.stored.data == data:
        return workspace.ledger
    try:
        text = Stored(data).text
        if read.has_conflict(text):
            from guard.ledger.merge import Conflict

            text = Conflict.of(text).merged({})
        return read.parse(text)
    except FAILURES as error:
        raise BadLedger(error) from error


def _from_elsewhere(workspace: Workspace, commit: str) -> Base | None:
    """The base under a ledger that the change took from another folder: of several, the most like today's."""
    top, here = git.top(workspace.root), git.prefix(workspace.root) or ""
    gone = [path for path in git.files_of(top, commit, "") if Path(path).name == NAME and not (top / path).exists()]
    contents = git.read(top, [f"{commit}:{path}" for path in gone])
    ledgers = {p.removesuffix(NAME): _ledger(workspace, data or b"") for p, data in zip(gone, contents, strict=True)}
    today = _traits(workspace.ledger)
    scores = {
        folder: len(_traits(ledger) & today) + (ledger == workspace.ledger or _are_nested(folder, here))
        for folder, ledger in ledgers.items()
    }
    folder = max(scores, key=scores.__getitem__, default=None)
    if folder is None or not scores[folder]:
        return None
    ledger, files = ledgers[folder], git.files_of(top, commit, folder)
    guarded = [path for path in files if ledger.scopes.covering(path) or path in ledger.scopes.paths] or list(files)
    stayed = [folder + path for path in guarded if (top / folder / path).exists()]
    if 2 * len(stayed) <= len(guarded):  # the code went with it
        return Base(ledger, source_of(workspace, files, ledger))
    abandoned = [
        path for path in stayed if ledger.entries and path.endswith(".py") and not nearest((top / path).parent)
    ]
    return replace(_in_place(workspace, commit, ledger.rerooted(folder, here)), abandoned=tuple(abandoned))


def _are_nested(one: str, other: str) -> bool:
    return one.startswith(other) or other.startswith(one)


def _traits(ledger: Ledger) -> set[str]:
    """What stays the same when a project's folders change."""
    names = {f"{path.rpartition('/')[2]}::{name}" for path, name in map(split, ledger.entries)}
    return names.union(*(entry.pending for entry in ledger.entries.values()))
