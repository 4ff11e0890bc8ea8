"""Choose, by their text alone, the statements that could bind, set or fill a name."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from guard.scan.limits import MOST_ADDITIONS, MOST_BINDINGS
from guard.scan.syntax.blocks import top_level
from guard.scan.syntax.source import STAR_IMPORT, Source, Statement

if TYPE_CHECKING:
    import libcst as cst

_READ = re.compile(r"\s*[.(\[]")
_BINDS = re.compile(r"(?<![=!<>])=(?!=)")
_ASSIGNED = re.compile(r"\s*(?::[^=;]*)?=(?!=)")
_METHOD = r"\.\s*(?:append|add|insert|setdefault|extend|update|pop)"
_FILLED = re.compile(rf"[\s)]*(?:\[|{_METHOD})")
_FILLS = re.compile(rf"\][\s)]*(?:[-+|*/%&^@]|//|\*\*|<<|>>)?=(?!=)|{_METHOD}|\bdel\b")
_ADDED = re.compile(r"\s*[-+|*/%&^@]=")
_TARGET = re.compile(r"(\w+)\s*[,=)\]]")
_ANNOTATION = re.compile(":[^=;]*")
_EQUALS = re.compile("=")
_SECOND_EQUALS = re.compile("^[^=]*+=[^=]*+=")
_ATTRIBUTE = re.compile(r"(\w+)\.(\w*)")
_IMPORTS = re.compile(r"\b(?:import|global|nonlocal)\b")
_ANNOTATED = re.compile(r"\s*:")
_PLAIN_IMPORT = re.compile(r"from [\w.]+ import ")
_PARAMETER_NAME = re.compile(r"\w+")
_SHORT_HEADER = 120
_HEADERS_THAT_BIND = ("for", "with", "except", "case")


class Narrowing:
    """Finds the statements of one file that bind, set or fill a name."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._has_semicolons = ";" in source.masked
        self._fillers: dict[tuple[str, Statement | None], list[Statement]] = {}
        self._additions: dict[tuple[str, Statement | None], int] = {}
        self._top_levels: dict[Statement, str] = {}
        self._searches: dict[tuple[Statement, re.Pattern[str]], re.Match[str] | None] = {}
        self._walruses: dict[Statement, bool] = {}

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

    def import_of(self, statement: Statement, name: str) -> cst.CSTNode:
        """An import, less the other names in it: `from shop import Refused` recurs, and a list of fifty does not."""
        masked = self.source.masked
        head = _PLAIN_IMPORT.match(masked, statement.start, statement.end)
        offsets = [offset for offset in self.source.offsets(name, statement) if head and offset >= head.end()]
        if head is None or len(offsets) != 1 or (self._has_semicolons and ";" in statement.code):
            return statement.node
        start = max(
            masked.rfind(",", head.end(), offsets[0]), masked.rfind("(", head.end(), offsets[0]), head.end() - 1
        )
        ends = [masked.find(mark, offsets[0], statement.end) for mark in ",)"]
        end = min((end for end in ends if end >= 0), default=statement.end)
        return self.source.parse(statement, [head.span(), (start + 1, end)])

    def header_with(self, function: Statement, name: str) -> cst.CSTNode:
        """A function's header, less its parameters of other names. Those of a view can run to pages."""
        masked = self.source.masked
        opening = masked.find("(", function.start, function.end)
        if function.end - function.start < _SHORT_HEADER or opening < 0 or "[" in masked[function.start : opening]:
            return function.node
        closing = self.source.closing(opening) - 1
        inside = top_level(masked[opening + 1 : closing], groups=False)
        if "lambda" in inside:
            return function.node
        spans, start = [(function.start, opening + 1)], opening + 1
        for parameter in inside.split(","):
            if _PARAMETER_NAME.findall(parameter)[:1] == [name]:
                spans.append((start, start + len(parameter)))
            start += len(parameter) + 1
        return self.source.parse(function, [*spans, (closing, closing + 1), (function.end - 1, function.end)])

    @cached_property
    def star_imports(self) -> list[Statement]:
        return in_order({self.source.at(found.start()) for found in STAR_IMPORT.finditer(self.source.masked)})

    def setters(self, attribute: str, within: Statement | None = None) -> list[Statement]:
        """The statements that could assign `something.attribute`."""
        masked = self.source.masked
        assigned = (at for at in self.source.offsets(attribute, within) if _ASSIGNED.match(masked, at + len(attribute)))
        return in_order({self.source.at(at) for at in assigned if masked[max(at - 80, 0) : at].rstrip()[-1:] == "."})

    def fillers(self, name: str, within: Statement | None) -> list[Statement]:
        """The statements that could put something into the collection of that name, or take something out."""
        return self._filling(name, within)

    def is_crowded(self, name: str, within: Statement | None) -> bool:
        """Whether so much is added to a name that following each addition to each use would take too long."""
        offsets, masked = self.source.offsets(name, within), self.source.masked
        if len(offsets) <= MOST_ADDITIONS:
            return False
        if (name, within) not in self._additions:
            added = [self.source.at(offset) for offset in offsets if _ADDED.match(masked, offset + len(name))]
            self._additions[name, within] = len(_in_reach(added, within)) + len(self._filling(name, within))
        return self._additions[name, within] > MOST_ADDITIONS

    def _filling(self, name: str, within: Statement | None) -> list[Statement]:
        if (name, within) not in self._fillers:
            offsets = self.source.offsets(name, within)
            filled = (offset for offset in offsets if _FILLED.match(self.source.masked, offset + len(name)))
            statements = [s for s in dict.fromkeys(map(self.source.at, filled)) if _FILLS.search(s.code)]
            self._fillers[name, within] = _in_reach(statements, within)
        return self._fillers[name, within]

    def next_uses(self, name: str, after: Statement) -> Iterator[Statement]:
        """The next statements to mention a name, while each is in the same block and starts with `name.`."""
        offsets = self.source.offsets(name, after.owner)
        for position in range(bisect_left(offsets, after.end), len(offsets)):
            statement = self.source.at(offsets[position])
            if statement.parent is not after.parent or self._leading_attribute(statement, name) is None:
                return
            yield statement

    def adjacent_uses(self, name: str, middle: Statement) -> Iterator[tuple[Statement, str]]:
        """The statements right before and after one that each start with `name.attribute`, with that attribute."""
        for step in (-1, 1):
            for index in range(middle.index + step, middle.index + step * MOST_BINDINGS, step):
                if index not in range(len(self.source)):
                    break
                attribute = self._leading_attribute(self.source[index], name)
                if attribute is None:
                    break
                yield self.source[index], attribute

    def _leading_attribute(self, statement: Statement, name: str) -> str | None:
        found = _ATTRIBUTE.match(self.source.masked, statement.start, statement.end)
        return found[2] if found and found[1] == name else None

    def has_inner_scope(self, statement: Statement) -> bool:
        """Whether a statement could hold a comprehension or a lambda."""
        return statement.has_word("for") or statement.has_word("lambda")

    def has_walrus(self, statement: Statement) -> bool:
        if statement not in self._walruses:
            self._walruses[statement] = self.source.masked.find(":=", statement.start, statement.end) >= 0
        return self._walruses[statement]

    def mentions(self, word: str, within: Statement | None = None) -> list[Statement]:
        return list(dict.fromkeys(map(self.source.at, self.source.offsets(word, within))))

    def top_level(self, statement: Statement) -> str:
        """Its code, less what stands in the brackets of a call, an index or a dict."""
        if statement not in self._top_levels:
            self._top_levels[statement] = top_level(statement.code, groups=True)
        return self._top_levels[statement]

    def is_at_top_level(self, statement: Statement, offset: int) -> bool:
        return self.top_level(statement)[offset - statement.start] != " "

    def first_at_top_level(self, statement: Statement, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """It is kept, since a table of thousands of rows is asked once for each."""
        if (statement, pattern) not in self._searches:
            self._searches[statement, pattern] = pattern.search(self.top_level(statement))
        return self._searches[statement, pattern]

    def assigned_before(self, statement: Statement, offset: int) -> list[str]:
        """The names that could be assigned what stands at an offset: the `a` and `b` of `a = b = 400`."""
        top = self.top_level(statement)
        first = self.first_at_top_level(statement, _EQUALS)
        if first is None:
            return []
        end = first.end()
        if self.first_at_top_level(statement, _SECOND_EQUALS):
            end = top.rfind("=", 0, offset - statement.start) + 1
        return _TARGET.findall(_ANNOTATION.sub("", top[:end]))

    def _may_bind(self, statement: Statement, offset: int, name: str) -> bool:
        masked, end = self.source.masked, offset + len(name)
        if statement.keyword in ("import", "from") or (statement.defines and statement.name == name):
            return True
        is_compound = self._has_semicolons and ";" in statement.code and bool(_IMPORTS.search(statement.code))
        if masked[offset - 1 : offset] == "." or _READ.match(masked, end, statement.end):
            return is_compound
        if statement.is_header:
            return statement.keyword in _HEADERS_THAT_BIND or self.has_walrus(statement)
        if is_compound or statement.keyword in ("global", "nonlocal") or self.has_walrus(statement):
            return True
        top, at = self.top_level(statement), offset - statement.start
        return top[at] != " " and bool(_BINDS.search(top, at) or _ANNOTATED.match(top, at + len(name)))


def _in_reach(statements: list[Statement], within: Statement | None) -> list[Statement]:
    """What a function adds to a global is not followed, since nothing says when the function runs."""
    return [statement for statement in statements if within is not None or statement.owner is None]


def is_own_name(header: Statement, offset: int) -> bool:
    """Whether an offset in the header of a function or class stands before its brackets."""
    before = header.source.masked[header.start : offset]
    return "(" not in before and "[" not in before


def in_order(statements: set[Statement]) -> list[Statement]:
    return sorted(statements, key=lambda statement: statement.index)
