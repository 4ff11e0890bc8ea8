"""Skip files by their bytes: only one that holds a word of the vocabulary can hold a site."""

import hashlib
from collections.abc import Collection
from functools import cached_property
from typing import Any

from guard.scan.candidates import CLASS_PATTERN, class_word
from guard.scan.ecosystems import VALIDATORS, kinds_in_use
from guard.scan.limits import Unreadable
from guard.scan.mentions import may_matter
from guard.scan.model import Config
from guard.scan.statuses import spellings
from guard.scan.tree import Tree

LATENT = "ValueError"
UNREADABLE = "?"
"""Stands for every word in a file whose bytes cannot be searched."""

Surveyed = tuple[str, tuple[str, ...]]
"""A file's digest, which is empty if it cannot be read, and the words that it holds."""
UNSEARCHED: Surveyed = "", (UNREADABLE,)


def seeds(config: Config) -> frozenset[str]:
    """The words that can lead to a site in any project."""
    names = {name for kind in kinds_in_use(config) for name in kind.names}
    return frozenset(names.union(VALIDATORS, *map(spellings, config.statuses)))


def raised_value_errors(data: bytes) -> int:
    """About how many plain `ValueError`s a file raises."""
    return data.count(b" raise ValueError") + data.count(b"\traise ValueError")


def digest_of(data: bytes) -> str:
    """The start of the id that git gives this content, so that the two can be compared."""
    digest = hashlib.sha1(b"blob %d\0" % len(data), usedforsecurity=False)
    digest.update(data)
    return digest.hexdigest()[:20]


class Search:
    """Some words to find. The `first` search of a file also notes its error classes."""

    def __init__(self, words: Collection[str], *, first: bool) -> None:
        self._first = first
        self._words = frozenset(word.encode() for word in words)
        self._plain = sorted(word for word in words if word.isascii() and word.replace("_", "a").isalnum())
        self._foreign = [word for word in words if not word.isascii()]

    @cached_property
    def _pattern(self) -> Any:
        import re2  # one pass for any number of words, where `re` tries each in turn

        options = re2.Options()
        options.encoding = re2.Options.Encoding.LATIN1
        options.max_mem = 64 << 20
        choices = [*self._plain, CLASS_PATTERN] if self._first else self._plain
        return re2.compile(rf"\b(?:{'|'.join(choices) or '$.'})\b".encode(), options)

    def of(self, data: bytes) -> tuple[str, ...]:
        words: set[str] = set()
        at = 0
        while match := self._pattern.search(data, at):
            start, at = match.span()
            word = data[start:at].decode()
            if word.startswith("class "):
                words.update(class_word(data, start))
                at = start + len("class")
            elif word not in words and may_matter(data, start, at, self._words):
                words.add(word)
        if self._foreign and not data.isascii():  # how they are spelt in bytes depends on the file's encoding
            words.update(self._foreign)
        if data.find(b"\0", 0, 64) >= 0:
            words.add(UNREADABLE)
        return tuple(words)


def survey(tree: Tree, path: str, search: Search, hashed: bool) -> Surveyed:
    """Unless it is `hashed`, a file on disk has its path for a digest, which does for one run."""
    try:
        data = tree.read(path)
    except Unreadable:
        return UNSEARCHED
    return digest_of(data) if hashed or path in tree.overlay else f"/{path}", search.of(data)
