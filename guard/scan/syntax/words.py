"""Where whole words stand in masked source."""

import re
from bisect import bisect_left
from collections import defaultdict
from functools import cached_property

STATUS_LINE = r"""["'](\d{3})(?: [A-Z][A-Za-z ]*)["']"""
"""A string such as "400 Bad Request". It counts as the word `"400`."""

_WORDS_ONLY = {code: " " for code in range(128) if not (chr(code).isalnum() or chr(code) in '_"')}
_WORD = re.compile(r"[^ ]+")
_SEARCHES_PER_INDEX = 100
"""Indexing every word of a file takes about as long as searching it so many times."""


class Words:
    def __init__(self, masked: str) -> None:
        self._spaced = f" {masked.translate(_WORDS_ONLY)} "
        self._found: dict[tuple[str, int, int], list[int]] = {}
        self._searched = 0

    def offsets(self, word: str, start: int, end: int) -> list[int]:
        found = self._found.get((word, start, end)) if word else []
        if found is None:
            if self._searched < _SEARCHES_PER_INDEX * len(self._spaced):
                found = self._search(word, start, end)
            else:
                every = self._index.get(word, [])
                found = every[bisect_left(every, start) : bisect_left(every, end)]
            self._found[word, start, end] = found
        return found

    def _search(self, word: str, at: int, end: int) -> list[int]:
        self._searched += end - at
        # A space in the needle keeps the search from skipping, among so many. It pays only before a letter or two.
        found, spaced, needle = [], self._spaced, word if len(word) > 2 else f" {word}"
        while (at := spaced.find(needle, at, end + 1)) >= 0:
            at += len(needle)
            if spaced[at] == " " == spaced[at - len(word) - 1]:
                found.append(at - len(word) - 1)
        return found

    @cached_property
    def _index(self) -> dict[str, list[int]]:
        index = defaultdict(list)
        for word in _WORD.finditer(self._spaced):
            index[word[0]].append(word.start() - 1)
        return index
