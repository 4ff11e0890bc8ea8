"""Skip files by their bytes: only one that holds a word of the vocabulary can hold a site."""

import hashlib
import re
from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

from guard.scan.ecosystems import VALIDATORS, kinds_in_use
from guard.scan.limits import Unreadable
from guard.scan.model import Config
from guard.scan.statuses import spellings
from guard.scan.tree import Tree

LATENT = "ValueError"
UNREADABLE = "?"
"""Stands for every word in a file whose bytes cannot be searched."""

# No name in code is followed by a word other than these, nor preceded by a quote.
_PROSE = re.compile(rb" +(?!(?:as|and|or|if|else|from|for|async|in|is|not|import)\b)[A-Za-z0-9_]")
_ONLY_CATCHES = re.compile(rb"[ \t]*except[ (][\w., ]*\)?(?: as \w+)?:\s*")
_DECORATES = re.compile(rb"[ \t]*@|.*\bas\b|.*= *(?:\w+\.)*\w*validator\s*$")
_VALIDATORS = frozenset(name.encode() for name in VALIDATORS)
_LONGEST_LINE = 400


class Surveyed(NamedTuple):
    digest: str
    words: frozenset[str]


def seeds(config: Config) -> frozenset[str]:
    """The words that can lead to a site in any project."""
    names = {name for kind in kinds_in_use(config) for name in kind.names}
    return frozenset(names.union(VALIDATORS, *map(spellings, config.statuses)))


def digest_of(data: bytes) -> str:
    return hashlib.sha1(data, usedforsecurity=False).hexdigest()[:20]


class Survey:
    """Finds words in files."""

    def __init__(self, tree: Tree, words: Iterable[str]) -> None:
        self._tree = tree
        self._words = sorted(words)

    @cached_property
    def _pattern(self) -> Any:
        import re2  # one pass for any number of words, where `re` tries each in turn

        options = re2.Options()
        options.encoding = re2.Options.Encoding.LATIN1
        options.max_mem = 64 << 20
        plain = "|".join(word for word in self._words if word.isascii())
        return re2.compile(rf"\b(?:{plain or '$.'})\b".encode(), options)

    @cached_property
    def _foreign(self) -> list[str]:
        return [word for word in self._words if not word.isascii()]

    def __call__(self, path: str) -> Surveyed:
        try:
            data = self._tree.read(path)
        except Unreadable:
            return Surveyed("", frozenset([UNREADABLE]))
        found: set[bytes] = set()
        for match in self._pattern.finditer(data):
            start, end = match.span()
            if data[start:end] not in found and _may_be_code(data, start, end):
                found.add(data[start:end])
        words = {word.decode() for word in found}
        if self._foreign and not data.isascii():  # how they are spelt in bytes depends on the file's encoding
            words.update(self._foreign)
        if b"\0" in data[:64]:
            words.add(UNREADABLE)
        return Surveyed(digest_of(data), frozenset(words))


def _may_be_code(data: bytes, start: int, end: int) -> bool:
    if (start and data[start - 1] in b"'\"") or _PROSE.match(data, end):
        return False
    word = data[start:end]
    if word != b"ValueError" and word not in _VALIDATORS:
        return True
    line = data[max(start - _LONGEST_LINE, 0) : start].rpartition(b"\n")[2] + data[start : end + _LONGEST_LINE]
    line = line.partition(b"\n")[0]
    return bool(_DECORATES.match(line)) if word in _VALIDATORS else not _ONLY_CATCHES.fullmatch(line)
