"""How many items were pending at each commit that changed the ledger."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from guard.atomic import write_atomically
from guard.failure import FAILURES
from guard.files import git
from guard.ledger import read
from guard.ledger.model import NAME, Ledger
from guard.ledger.scopes import split
from guard.ledger.store import Stored
from guard.scan.cache import file_for

if TYPE_CHECKING:
    from guard.commands.workspace import Workspace

_Thing = TypeVar("_Thing")
_Counts = dict[str, int | None]
"""For each commit, its pending items. None where its ledger is deleted, conflicted or otherwise unreadable."""

_FEWEST_COMMITS, _MOST_COMMITS = 8, 100
_MOST_BYTES = 12_000_000
"""How much of old ledgers is parsed, so a large ledger has fewer of its versions read."""


@dataclass(frozen=True, slots=True)
class Version:
    pending: int
    commit: str | None = None
    """None for the file on disk."""
    time: int = 0
    subject: str = ""


def history_of(workspace: Workspace) -> list[Version]:
    """The oldest first, and last the file on disk if its count is not committed yet. Empty without a history."""
    if workspace.stored is None:
        return []
    affordable = _MOST_BYTES // (len(workspace.stored.data) + 1)
    commits = sampled(git.versions(workspace.root, NAME), min(max(affordable, _FEWEST_COMMITS), _MOST_COMMITS))
    try:
        counts = _counts(workspace, [commit for commit, _, _ in commits])
    except FAILURES:  # a partial clone that cannot fetch
        return []
    history = []
    for commit, time, subject in commits:
        if (pending := counts[commit]) is not None:
            history.append(Version(pending, commit, time, subject))
    today = _pending(workspace, workspace.ledger)
    if history and history[-1].pending != today:
        history.append(Version(today))
    return history


def sampled(things: Sequence[_Thing], most: int) -> list[_Thing]:
    """The first, the last, and others evenly between them."""
    if len(things) <= most:
        return list(things)
    return [things[n * (len(things) - 1) // (most - 1)] for n in range(most)]


def _counts(workspace: Workspace, commits: list[str]) -> _Counts:
    """A commit never changes, so its count is cached."""
    counts: _Counts = {}
    if workspace.options.use_cache:
        with contextlib.suppress(OSError, ValueError, TypeError):
            counts = dict(json.loads(_cache_file(workspace).read_bytes()))
    unread = [commit for commit in commits if not isinstance(counts.get(commit), int)]
    blobs = git.read(workspace.root, [f"{commit}:./{NAME}" for commit in unread])
    for commit, blob in zip(unread, blobs, strict=True):
        counts[commit] = _pending_in(workspace, blob)
    if unread and workspace.options.use_cache:
        with contextlib.suppress(OSError):
            write_atomically(_cache_file(workspace), json.dumps(counts).encode(), durable=False)
    return counts


def _cache_file(workspace: Workspace) -> Path:
    return file_for(str(workspace.root), ("history", sorted(workspace.named)))


def _pending_in(workspace: Workspace, blob: bytes | None) -> int | None:
    if blob is None:
        return None
    try:
        return _pending(workspace, read.parse(Stored(blob).text))
    except FAILURES:
        return None


def _pending(workspace: Workspace, ledger: Ledger) -> int:
    return sum(len(entry.pending) for key, entry in ledger.entries.items() if workspace.selects(split(key)[0]))
