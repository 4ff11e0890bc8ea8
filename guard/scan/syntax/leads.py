"""Choose, by their text alone, the statements that could build a validation error.

Like those of `narrow.py`, each answer may hold too much and never too little.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cached_property

from guard.scan.ecosystems import STATUS_ATTRIBUTES
from guard.scan.statuses import PLAIN_STATUS, STATUS_PARAMETER
from guard.scan.syntax.narrow import Narrowing, in_order, is_own_name
from guard.scan.syntax.source import Statement

_CALLED = re.compile(r"[\s)]*\(")
_PLAIN_STATUS = re.compile(PLAIN_STATUS)
_RENAMED = re.compile(r"\s+as\s+(\w+)")
_TARGET = re.compile(r"\b(\w+)[\s)]*+(?::[^=;]*+)?=(?!=)")
_NAME = re.compile(r"(\w+)\s*[,:=)\]]")
_PARAMETER = re.compile(r"[(,]\s*(\w+)\s*[:=]")
_CLASS_ENDINGS = ("Error", "Exception", "Response", "Invalid")
_WORD = re.compile(r"\w+")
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
                    owner = statement.owner
                    if name == "status_code" and owner and owner.keyword == "class":  # whatever its base's status
                        todo += [] if owner.name in aliases else [owner.name]
                        aliases.setdefault(owner.name, []).append(owner)
        return aliases

    @cached_property
    def _words(self) -> frozenset[str]:
        return self._given.union(self.aliases)

    def matters(self, name: str) -> bool:
        """Whether calling this name could build a validation error."""
        return name in self._words

    def templates(self, function: Statement) -> list[Statement]:
        """A function's builders, and its statements that could pass on a status that it is given."""
        first, stop = (bisect_left(self.builders, n, key=lambda s: s.index) for n in (function.index, function.stop))
        given = _status_parameters(function)
        passing = (s for name in given for s in self._narrowing.mentions(name, function) if s is not function)
        return in_order({*self.builders[first:stop], *(s for s in passing if "(" in s.code or ".status" in s.code)})

    def statuses_in(self, statement: Statement) -> set[str]:
        """The words of a statement that could be a status that counts."""
        words = self._statuses.union(_status_parameters(statement.owner) if statement.owner else ())
        return words.intersection(_WORD.findall(statement.code)) if words else words

    @cached_property
    def _statuses(self) -> set[str]:
        source = self.source
        named = (word for word in self._words if not word.endswith(_CLASS_ENDINGS))
        return {w for w in named if not all(_CALLED.match(source.masked, at + len(w)) for at in source.offsets(w))}

    @cached_property
    def builders(self) -> list[Statement]:
        """The statements that could build one."""
        masked = self.source.masked
        setters = self._narrowing.setters_of_any(STATUS_ATTRIBUTES) if self._statuses else ()
        found = set(filter(self.statuses_in, setters))
        for word in self._words:
            for offset in self.source.offsets(word):
                statement = self.source.at(offset)
                if statement in found or (statement.defines and is_own_name(statement, offset)):
                    continue
                if (status := _PLAIN_STATUS.match(masked, offset)) and status[1] not in self._words:
                    continue
                if (
                    _CALLED.match(masked, offset + len(word))
                    or self._is_raised_or_returned(statement, offset)
                    or (word in self._statuses and self._is_argument(statement, offset))
                ):
                    found.add(statement)
        return in_order(found)

    def decorated(self) -> Iterator[Statement]:
        """The functions whose decorators could make them validators."""
        for word in self._words:
            for statement in self._narrowing.mentions(word):
                if statement.keyword == "@":
                    yield from [after for after in _first_after_decorators(statement) if after.keyword == "def"]

    def _is_argument(self, statement: Statement, offset: int) -> bool:
        return not statement.defines and self._narrowing.top_level(statement)[offset - statement.start] == " "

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


def _status_parameters(function: Statement) -> list[str]:
    header = function.code
    return STATUS_PARAMETER.findall(header) if "status" in header or "code" in header else []


def _first_after_decorators(decorator: Statement) -> Iterator[Statement]:
    for statement in decorator.following():
        if statement.keyword != "@":
            yield statement
            return
