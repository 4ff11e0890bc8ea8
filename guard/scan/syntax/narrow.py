"""Choose, by their text alone, the statements that could matter.

Each answer may hold too much and never too little, so narrowing changes the time that a scan takes and nothing else.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from guard.scan.statuses import PLAIN_STATUS
from guard.scan.syntax.blocks import top_level
from guard.scan.syntax.source import Source, Statement

_CALLED = re.compile(r"[\s)]*\(")
_PLAIN_STATUS = re.compile(PLAIN_STATUS)
_READ = re.compile(r"\s*[.(\[]")
_RENAMED = re.compile(r"\s+as\s+(\w+)")
_TARGET = re.compile(r"\b(\w+)[\s)]*+(?::[^=;]*+)?=(?!=)")
_NAME = re.compile(r"(\w+)\s*[,:=)\]]")
_PARAMETER = re.compile(r"[(,]\s*(\w+)\s*[:=]")
_BINDS = re.compile(r"(?<![=!<>])=(?!=)")
_ASSIGNED = re.compile(r"\s*(?::[^=;]*)?=(?!=)")
_METHOD = r"\.\s*(?:append|add|insert|setdefault|extend|update)"
_FILLED = re.compile(rf"[\s)]*(?:\[|{_METHOD})")
_FILLS = re.compile(rf"\][\s)]*(?:[-+|*/%&^@]|//|\*\*|<<|>>)?=(?!=)|{_METHOD}")
_STAR = re.compile(r"import\s*\*")
_LEAVES = re.compile(r"\b(?:raise|return)\b")
_IMPORTS = re.compile(r"\b(?:import|global|nonlocal)\b")
_HEADERS_THAT_BIND = ("for", "with", "except", "case")


class Narrowing:
    """Narrows one file, given the words in it that may name a validation error or a status."""

    def __init__(self, source: Source, words: Iterable[str]) -> None:
        self.source = source
        self._given = frozenset(words)
        self._fillers: dict[tuple[str, Statement | None], list[Statement]] = {}
        self._top_levels: dict[Statement, str] = {}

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
        """The statements that could build one."""
        masked = self.source.masked
        found: set[Statement] = set()
        for word in self._words:
            for offset in self.source.offsets(word, within):
                statement = self.source.at(offset)
                if statement in found or (statement.keyword in ("def", "class") and self._defines(statement, offset)):
                    continue
                if (status := _PLAIN_STATUS.match(masked, offset)) and status[1] not in self._words:
                    continue
                if _CALLED.match(masked, offset + len(word)) or self._is_raised_or_returned(statement, offset):
                    found.add(statement)
        return in_order(found)

    def binders(self, name: str, scope: Statement | None) -> list[Statement]:
        """The statements of a scope that could bind a name. A function's own header may be the first."""
        found = set()
        masked = self.source.masked
        for offset in self.source.offsets(name, scope):
            statement = self.source.at(offset)
            if statement is scope:
                if scope.keyword == "def" and masked[offset - 1] != "." and not self._defines(scope, offset):
                    found.add(statement)
            elif statement.owner is scope and statement not in found and self._may_bind(statement, offset, name):
                found.add(statement)
        return in_order(found)

    @cached_property
    def star_imports(self) -> list[Statement]:
        return in_order({self.source.at(found.start()) for found in _STAR.finditer(self.source.masked)})

    def setters(self, attribute: str, within: Statement | None = None) -> list[Statement]:
        """The statements that could assign `something.attribute`."""
        masked = self.source.masked
        assigned = (at for at in self.source.offsets(attribute, within) if _ASSIGNED.match(masked, at + len(attribute)))
        return in_order({self.source.at(at) for at in assigned if masked[max(at - 80, 0) : at].rstrip()[-1:] == "."})

    def setters_of_any(self, attributes: Iterable[str]) -> list[Statement]:
        return in_order({statement for attribute in attributes for statement in self.setters(attribute)})

    def fillers(self, name: str, within: Statement | None) -> list[Statement]:
        """The statements that could put something into the collection of that name."""
        if (name, within) not in self._fillers:
            offsets = self.source.offsets(name, within)
            filled = (offset for offset in offsets if _FILLED.match(self.source.masked, offset + len(name)))
            statements = dict.fromkeys(map(self.source.at, filled))
            self._fillers[name, within] = [statement for statement in statements if _FILLS.search(statement.code)]
        return self._fillers[name, within]

    def has_inner_scope(self, statement: Statement) -> bool:
        """Whether a statement could hold a comprehension or a lambda."""
        return any(self.source.offsets(word, statement) for word in ("for", "lambda"))

    def mentions(self, word: str, within: Statement | None = None) -> list[Statement]:
        return list(dict.fromkeys(map(self.source.at, self.source.offsets(word, within))))

    def decorated(self) -> Iterator[Statement]:
        """The functions whose decorators could make them validators."""
        for word in self._words:
            for statement in self.mentions(word):
                if statement.keyword == "@":
                    yield from [after for after in _first_after_decorators(statement) if after.keyword == "def"]

    def _top_level(self, statement: Statement) -> str:
        if statement not in self._top_levels:
            self._top_levels[statement] = top_level(statement.code, groups=True)
        return self._top_levels[statement]

    def _defines(self, statement: Statement, offset: int) -> bool:
        return (
            self.source.masked.find("(", statement.start, offset) < 0
            and "[" not in statement.code[: offset - statement.start]
        )

    def _is_raised_or_returned(self, statement: Statement, offset: int) -> bool:
        if statement.is_header or not _LEAVES.search(self.source.masked, statement.start, offset):
            return False
        top = self._top_level(statement)
        return top[offset - statement.start] != " " and ("," in top or "raise" in top)

    def _may_bind(self, statement: Statement, offset: int, name: str) -> bool:
        masked, end = self.source.masked, offset + len(name)
        if statement.keyword in ("import", "from") or (statement.defines and statement.name == name):
            return True
        if masked[offset - 1 : offset] == "." or _READ.match(masked, end, statement.end):
            return ";" in statement.code and bool(_IMPORTS.search(statement.code))
        if statement.is_header:
            return statement.keyword in _HEADERS_THAT_BIND or ":=" in statement.code
        if masked.find(":=", end, statement.end) >= 0 or _IMPORTS.search(masked, statement.start, offset):
            return True
        top, at = self._top_level(statement), offset - statement.start
        return top[at] != " " and (bool(_BINDS.search(top, at)) or top[at + len(name) :].lstrip()[:1] == ":")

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
        top, at = self._top_level(statement), start - statement.start
        return _NAME.findall(top, 0, top.rfind("=", 0, at) + 1) if top[at] != " " else []


def _first_after_decorators(decorator: Statement) -> Iterator[Statement]:
    for statement in decorator.following():
        if statement.keyword != "@":
            yield statement
            return


def in_order(statements: set[Statement]) -> list[Statement]:
    return sorted(statements, key=lambda statement: statement.index)
