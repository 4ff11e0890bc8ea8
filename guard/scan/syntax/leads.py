"""Choose, by their text alone, the statements that could build a validation error.

Like those of `narrow.py`, each answer may hold too much and never too little.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cached_property

from guard.scan.statuses import PLAIN_STATUS
from guard.scan.syntax.narrow import Narrowing, in_order, is_own_name
from guard.scan.syntax.source import Statement

_CALLED = re.compile(r"[\s)]*\(")
_PLAIN_STATUS = re.compile(PLAIN_STATUS)
_RENAMED = re.compile(r"\s+as\s+(\w+)")
_TARGET = re.compile(r"\b(\w+)[\s)]*+(?::[^=;]*+)?=(?!=)")
_NAME = re.compile(r"(\w+)\s*[,:=)\]]")
_PARAMETER = re.compile(r"[(,]\s*(\w+)\s*[:=]")
_LEAVES = re.compile(r"\b(?:raise|return)\b")


class Leads:
    """Those of one file, given the words in it that may name a validation error or a status."""

    def __init__(self, narrowing: Narrowing, words: Iterable[str]) -> None:
        self.source = narrowing.source
        self._narrowing = narrowing
        self._given = frozenset(words)

    @cached_property
    def aliases(self) -> dict[str, list[Statement]]:
        """The names that the file may give to those words, or to subclasses, with the statements that do."""
        aliases: dict[str, list[Statement]] = {}
        todo = sorted(self._given)
        for word in todo:
            for offset in self.source.offsets(word):
                statement = self.source.at(offset)
                for name in self._names_given(statement, offset, offset + len(word)):
                    if name not in aliases and name not in self._given:
                        todo.append(name)
                    aliases.setdefault(name, []).append(statement)
        return aliases

    @cached_property
    def _words(self) -> frozenset[str]:
        return self._given.union(self.aliases)

    def matters(self, name: str) -> bool:
        """Whether calling this name could build a validation error."""
        return name in self._words

    def builders(self, within: Statement | None = None) -> list[Statement]:
        """The statements that could build one: in the file, or in a statement and its block."""
        if within is None:
            return self._builders
        first, stop = (bisect_left(self._builders, n, key=lambda s: s.index) for n in (within.index, within.stop))
        return self._builders[first:stop]

    @cached_property
    def _builders(self) -> list[Statement]:
        masked = self.source.masked
        found: set[Statement] = set()
        for word in self._words:
            for offset in self.source.offsets(word):
                statement = self.source.at(offset)
                if statement in found or (statement.defines and is_own_name(statement, offset)):
                    continue
                if (status := _PLAIN_STATUS.match(masked, offset)) and status[1] not in self._words:
                    continue
                if _CALLED.match(masked, offset + len(word)) or self._is_raised_or_returned(statement, offset):
                    found.add(statement)
        return in_order(found)

    def decorated(self) -> Iterator[Statement]:
        """The functions whose decorators could make them validators."""
        for word in self._words:
            for statement in self._narrowing.mentions(word):
                if statement.keyword == "@":
                    yield from [after for after in _first_after_decorators(statement) if after.keyword == "def"]

    def _is_raised_or_returned(self, statement: Statement, offset: int) -> bool:
        if statement.is_header or not _LEAVES.search(self.source.masked, statement.start, offset):
            return False
        top = self._narrowing.top_level(statement)
        return top[offset - statement.start] != " " and ("," in top or "raise" in top)

    def _names_given(self, statement: Statement, start: int, end: int) -> list[str]:
        masked = self.source.masked
        if renamed := _RENAMED.match(masked, end, statement.end):
            return [renamed[1]] if "import" in statement.code else []
        if statement.keyword == "class":
            return [statement.name, "cls"]
        if _CALLED.match(masked, end, statement.end) or masked.find("=", statement.start, start) < 0:
            return []
        if statement.keyword == "def":
            before = masked[statement.start : start].rpartition(",")[2]
            return _PARAMETER.findall(statement.code) if "=" in before and "->" not in before else []
        if ":=" in statement.code:
            return _TARGET.findall(statement.code)
        top, at = self._narrowing.top_level(statement), start - statement.start
        return _NAME.findall(top, 0, top.rfind("=", 0, at) + 1) if top[at] != " " else []


def _first_after_decorators(decorator: Statement) -> Iterator[Statement]:
    for statement in decorator.following():
        if statement.keyword != "@":
            yield statement
            return
