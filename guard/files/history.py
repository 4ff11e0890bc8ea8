"""How many items were pending at each commit that changed the ledger."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from guard.failure import FAILURES
from guard.files import git
from guard.ledger import read
from guard.ledger.model import NAME, Ledger
from guard.ledger.scopes import split
from guard.ledger.store import Stored

_T = TypeVar("_T")

_FEWEST, _MOST = 8, 100
_BYTES = 12_000_000
"""How much of old ledgers is parsed, so a large ledger has fewer of its versions read."""


@dataclass(frozen=True, slots=True)
class Version:
    pending: int
    commit: str | None = None
    """None for the file on disk."""
    time: int = 0
    subject: str = ""


def history_of(root: Path, stored: Stored | None, current: Ledger, selects: Callable[[str], bool]) -> list[Version]:
    """The oldest first, and last the file on disk if its count is not committed yet. Empty without a history."""
    if stored is None:
        return []
    most = min(max(_BYTES // (len(stored.data) + 1), _FEWEST), _MOST)
    commits = sampled(git.versions(root, NAME), most)
    try:
        blobs = git.read(root, [f"{commit}:./{NAME}" for commit, _, _ in commits])
    except FAILURES:  # a partial clone that cannot fetch
        return []
    ledgers = zip(commits, map(_parsed, blobs), strict=True)
    found = [Version(_pending(ledger, selects), *commit) for commit, ledger in ledgers if ledger]
    today = _pending(current, selects)
    return [*found, Version(today)] if found and found[-1].pending != today else found


def sampled(things: Sequence[_T], most: int) -> list[_T]:
    """The first, the last, and others evenly between them."""
    if len(things) <= most:
        return list(things)
    return [things[n * (len(things) - 1) // (most - 1)] for n in range(most)]


def _parsed(blob: bytes | None) -> Ledger | None:
    """None for a commit that deleted the ledger, or left it conflicted or otherwise unreadable."""
    try:
        return None if blob is None else read.parse(Stored(blob).text)
    except FAILURES:
        return None


def _pending(ledger: Ledger, selects: Callable[[str], bool]) -> int:
    return sum(len(entry.pending) for key, entry in ledger.entries.items() if selects(split(key)[0]))
