"""Choose, by their text alone, the statements that could matter.

Each answer may hold too much and never too little, so narrowing changes the time that a scan takes and nothing else.
"""

import re
from collections.abc import Iterable
from functools import cached_property

from guard.scan.limits import MOST_ADDITIONS
from guard.scan.syntax.blocks import top_level
from guard.scan.syntax.source import Source, Statement

_READ = re.compile(r"\s*[.(\[]")
_BINDS = re.compile(r"(?<![=!<>])=(?!=)")
_ASSIGNED = re.compile(r"\s*(?::[^=;]*)?=(?!=)")
_METHOD = r"\.\s*(?:append|add|insert|setdefault|extend|update)"
_FILLED = re.compile(rf"[\s)]*(?:\[|{_METHOD})")
_FILLS = re.compile(rf"\][\s)]*(?:[-+|*/%&^@]|//|\*\*|<<|>>)?=(?!=)|{_METHOD}")
_ADDED = re.compile(r"\s*[-+|*/%&^@]=")
_STAR = re.compile(r"import\s*\*")
_IMPORTS = re.compile(r"\b(?:import|global|nonlocal)\b")
_HEADERS_THAT_BIND = ("for", "with", "except", "case")


class Narrowing:
    """Finds the statements of one file that bind, set or fill a name."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._fillers: dict[tuple[str, Statement | None], list[Statement]] = {}
        self._additions: dict[tuple[str, Statement | None], int] = {}
        self._top_levels: dict[Statement, str] = {}

    def binders(self, name: str, scope: Statement | None) -> list[Statement]:
        """The statements of a scope that could bind a name. A function's own header may be the first."""
        found = set()
        masked = self.source.masked
        for offset in self.source.offsets(name, scope):
            statement = self.source.at(offset)
            if statement is scope:
                if scope.keyword == "def" and masked[offset - 1] != "." and not is_own_name(scope, offset):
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
        return self._filling(name, within)

    def is_crowded(self, name: str, within: Statement | None) -> bool:
        """Whether so much is added to a name that following each addition to each use would take too long."""
        offsets, masked = self.source.offsets(name, within), self.source.masked
        if len(offsets) <= MOST_ADDITIONS:
            return False
        if (name, within) not in self._additions:
            added = sum(bool(_ADDED.match(masked, offset + len(name))) for offset in offsets)
            self._additions[name, within] = added + len(self._filling(name, within))
        return self._additions[name, within] > MOST_ADDITIONS

    def _filling(self, name: str, within: Statement | None) -> list[Statement]:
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

    def top_level(self, statement: Statement) -> str:
        """Its code, less what stands in the brackets of a call, an index or a dict."""
        if statement not in self._top_levels:
            self._top_levels[statement] = top_level(statement.code, groups=True)
        return self._top_levels[statement]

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
        top, at = self.top_level(statement), offset - statement.start
        return top[at] != " " and (bool(_BINDS.search(top, at)) or top[at + len(name) :].lstrip()[:1] == ":")


def is_own_name(header: Statement, offset: int) -> bool:
    """Whether an offset in the header of a function or class stands before its brackets."""
    before = header.source.masked[header.start : offset]
    return "(" not in before and "[" not in before


def in_order(statements: set[Statement]) -> list[Statement]:
    return sorted(statements, key=lambda statement: statement.index)
