"""Skip files by their bytes: only one that holds a term of the vocabulary can hold a site."""

import hashlib
from collections.abc import Collection
from functools import cached_property
from typing import Any

from guard.grouping import grouped
from guard.scan.filters import mentions, terms
from guard.scan.limits import Unreadable
from guard.scan.tree import Tree

Surveyed = tuple[str, tuple[str, ...]]
"""A file's digest, which is empty if it cannot be read, and the terms that it holds."""
UNSEARCHED: Surveyed = "", (terms.UNREADABLE,)

_BYTES_KEPT = 100_000_000


def digest_of(data: bytes) -> str:
    """The start of the id that git gives this content, so that the two can be compared."""
    digest = hashlib.sha1(b"blob %d\0" % len(data), usedforsecurity=False)
    digest.update(data)
    return digest.hexdigest()[:20]


class Search:
    """Some terms to find."""

    def __init__(self, wanted: Collection[str]) -> None:
        by_text = grouped(sorted(wanted), terms.text_of)
        self._words = [(text.encode(), found) for text, found in by_text.items() if text and text.isascii()]
        self._beyond_ascii = [term for text, found in by_text.items() if not text.isascii() for term in found]

    @cached_property
    def _database(self) -> Any:
        import hyperscan  # one pass for any number of words, where `re` tries each in turn

        database = hyperscan.Database()
        database.compile(expressions=[word for word, _ in self._words], ids=list(range(len(self._words))), literal=True)
        return database

    def terms_in(self, data: bytes) -> tuple[str, ...]:
        found: set[str] = set()

        def look_at(number: int, _start: int, end: int, _flags: int, _context: object) -> None:
            word, wanted = self._words[number]
            start = end - len(word)
            if not found.issuperset(wanted):
                found.update(mentions.terms_at(data, start, end, wanted))

        if self._words:
            self._database.scan(data, match_event_handler=look_at)
        if self._beyond_ascii and not data.isascii():  # how they are spelt in bytes depends on the file's encoding
            found.update(self._beyond_ascii)
        if data.find(b"\0", 0, 64) >= 0:
            found.add(terms.UNREADABLE)
        return tuple(found)


class Surveyor:
    """Searches the files of a tree. It keeps what it has read, since new terms bring it back to every file."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._kept: dict[str, bytes] = {}
        self._room = _BYTES_KEPT

    def survey(self, path: str, search: Search, hashed: bool) -> Surveyed:
        """Unless it is `hashed`, a file on disk has its path for a digest, which does for one run."""
        data = self._kept.get(path)
        if data is None:
            try:
                data = self._tree.read(path)
            except Unreadable:
                return UNSEARCHED
            if len(data) <= self._room:
                self._kept[path] = data
                self._room -= len(data)
        digest = digest_of(data) if hashed or path in self._tree.overlay else f"/{path}"
        return digest, search.terms_in(data)
