"""Skip files by their bytes: only one that holds a word of the vocabulary can hold a site."""

import hashlib
import keyword
import re
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from guard.scan.candidates import CLASS_PATTERN, class_word
from guard.scan.ecosystems import REASON_ATTRIBUTES, VALIDATORS, kinds_in_use
from guard.scan.limits import Unreadable
from guard.scan.model import Config
from guard.scan.statuses import spellings
from guard.scan.tree import Tree

LATENT = "ValueError"
UNREADABLE = "?"
"""Stands for every word in a file whose bytes cannot be searched."""

Surveyed = tuple[str, tuple[str, ...]]
"""A file's digest, which is empty if it cannot be read, and the words that it holds."""

# In code, a name has no quote right before it, and no word beside it but a keyword.
_PROSE_AFTER = re.compile(rb" +(?!(?:as|and|or|if|else|from|for|async|in|is|not|import)\b)\w")
_PROSE_BEFORE = re.compile(rb"""['"]$|^[^'"]*#[^'"]*$|(?:^|\s)([A-Za-z]+) $""")
_KEYWORDS = frozenset(word.encode() for word in (*keyword.kwlist, "match", "case", "type", "lazy"))
# Some words are common, and lead to a site only in certain places.
_ONLY_CATCHES = re.compile(
    rb"[ \t]*(?:except[ (][\w., ]*\)?(?: as \w+)?:|with (?:\w+\.)?suppress\([\w., ]*\):)\s*(?:#[^\r]*\r?)?"
)
_DECORATES = re.compile(rb"[ \t]*@|.*\bas\b|.*= *(?:\w+\.)*\w*validator\s*(?:#|$)")
_VALIDATORS = frozenset(name.encode() for name in VALIDATORS)
_SETS_REASON = re.compile(rf"\.\s*(?:{'|'.join(REASON_ATTRIBUTES)})\s*(?::|=(?!=))".encode())
_LONGEST_LINE = 400


def seeds(config: Config) -> frozenset[str]:
    """The words that can lead to a site in any project."""
    names = {name for kind in kinds_in_use(config) for name in kind.names}
    return frozenset(names.union(VALIDATORS, *map(spellings, config.statuses)))


def raised_value_errors(data: bytes) -> int:
    """About how many plain `ValueError`s a file raises."""
    return data.count(b" raise ValueError") + data.count(b"\traise ValueError")


def digest_of(data: bytes) -> str:
    return hashlib.sha1(data, usedforsecurity=False).hexdigest()[:20]


class Survey:
    """Finds words in files. The `first` survey of a file also takes its digest and notes its error classes."""

    def __init__(self, tree: Tree, words: Iterable[str], *, first: bool) -> None:
        self._tree = tree
        self._first = first
        self._plain = sorted(word for word in words if word.isascii() and word.replace("_", "a").isalnum())
        self._foreign = [word for word in words if not word.isascii()]

    @cached_property
    def _pattern(self) -> Any:
        import re2  # one pass for any number of words, where `re` tries each in turn

        options = re2.Options()
        options.encoding = re2.Options.Encoding.LATIN1
        options.max_mem = 64 << 20
        choices = [*self._plain, *[CLASS_PATTERN] * self._first]
        return re2.compile(rf"\b(?:{'|'.join(choices) or '$.'})\b".encode(), options)

    def __call__(self, path: str) -> Surveyed:
        try:
            data = self._tree.read(path)
        except Unreadable:
            return "", (UNREADABLE,)
        words: set[str] = set()
        at = 0
        while match := self._pattern.search(data, at):
            start, at = match.span()
            word = data[start:at].decode()
            if word.startswith("class "):
                words.update(class_word(data, start))
                at = start + len("class")
            elif word not in words and _may_be_code(data, start, at):
                words.add(word)
        if self._foreign and not data.isascii():  # how they are spelt in bytes depends on the file's encoding
            words.update(self._foreign)
        if data.find(b"\0", 0, 64) >= 0:
            words.add(UNREADABLE)
        return digest_of(data) if self._first else "", tuple(words)


def _may_be_code(data: bytes, start: int, end: int) -> bool:
    """Rule out most strings and comments without reading the file as Python."""
    if _PROSE_AFTER.match(data, end):
        return False
    near = data[max(start - _LONGEST_LINE, 0) : start]
    before = near[max(near.rfind(b"\n"), near.rfind(b"\r")) + 1 :]
    if len(before) == _LONGEST_LINE:
        return True
    if (prose := _PROSE_BEFORE.search(before)) and prose[1] not in _KEYWORDS:
        return False
    word = data[start:end]
    line = before + data[start : end + _LONGEST_LINE].partition(b"\n")[0]
    if word in _VALIDATORS:
        return bool(_DECORATES.match(line))
    if not _ONLY_CATCHES.fullmatch(line):
        return True
    return word != b"ValueError" and _SETS_REASON.search(data) is not None
