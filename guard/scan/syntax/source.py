"""A file as a tree of statements, each of which is parsed by libcst when it is first looked at."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import Any

import libcst as cst

from guard.scan import limits
from guard.scan.limits import Unreadable
from guard.scan.model import MODULE
from guard.scan.syntax.blocks import BRACKET, Blocks, cut
from guard.scan.syntax.mask import decode, mask, syntax_error
from guard.scan.syntax.nodes import walk
from guard.scan.syntax.typos import suspects
from guard.scan.syntax.words import Words

_HEAD = re.compile(r"(?:async\s+|lazy\s+(?=import\b|from\b))?(@|\w*)\s*(\w*)")
_GAP = re.compile(r"[ \t\f\n]{2,}|\n")
_SHORT = 300
_NOTHING = cst.Pass()


class Statement:
    """A line of simple statements, a decorator, or the header of a block."""

    def __init__(self, source: Source, index: int) -> None:
        blocks = source.blocks
        self.source = source
        self.index = index
        self.start, self.end = blocks.starts[index], blocks.ends[index]
        self.stop = blocks.stops.get(index, index + 1)
        """The index of the first statement after this one and its block."""
        head = _HEAD.match(source.masked, self.start, self.end)
        assert head
        self.keyword: str = head[1]
        self.name: str = head[2]
        """For `def` and `class`, what is defined."""
        above = blocks.parents[index]
        self.parent: Statement | None = source[above] if above >= 0 else None
        self.owner: Statement | None = self.parent and (self.parent if self.parent.defines else self.parent.owner)
        """The function or class that it stands in."""

    @property
    def defines(self) -> bool:
        return self.keyword in ("def", "class")

    @property
    def is_header(self) -> bool:
        return self.stop > self.index + 1

    @property
    def code(self) -> str:
        return self.source.masked[self.start : self.end]

    @property
    def qualified_name(self) -> str:
        return f"{self.owner.qualified_name}.{self.name}" if self.owner else self.name

    @property
    def scope(self) -> str:
        return self.owner.qualified_name if self.owner else MODULE

    def holds(self, other: Statement) -> bool:
        return self.index < other.index < self.stop

    def ancestors(self) -> Iterator[Statement]:
        """The headers above it, from the nearest up to its owner, which is left out."""
        above = self.parent
        while above is not None and above is not self.owner:
            yield above
            above = above.parent

    def following(self) -> Iterator[Statement]:
        """The later statements of the same block."""
        source, index = self.source, self.stop
        while index < (self.parent.stop if self.parent else len(source)):
            yield source[index]
            index = source[index].stop

    def block(self) -> Iterator[Statement]:
        """The statements right under a header."""
        first = self.source[self.index + 1]
        yield first
        yield from first.following()

    def decorators(self) -> Iterator[Statement]:
        index = self.index - 1
        while index >= 0 and self.source[index].keyword == "@":
            yield self.source[index]
            index -= 1

    @cached_property
    def node(self) -> cst.CSTNode:
        return self.source.parse(self)

    @cached_property
    def parents(self) -> dict[cst.CSTNode, cst.CSTNode | None]:
        """Each of its nodes, in source order, and the node above."""
        return dict(walk(self.node))

    @cached_property
    def ordinals(self) -> dict[cst.Name, int]:
        """For each name, how many of the same spelling stand before it."""
        seen: dict[str, int] = {}
        ordinals = {}
        for node in self.parents:
            if type(node) is cst.Name:
                ordinals[node] = seen[node.value] = seen.get(node.value, -1) + 1
        return ordinals


class Source:
    def __init__(self, path: str, data: bytes) -> None:
        self.path = path
        self.text = decode(data)
        self.masked = mask(self.text)
        self.blocks: Blocks = cut(self.text, self.masked)
        self._words = Words(self.masked)
        self._statements: dict[int, Statement] = {}
        self._counted = 0, 1
        """The offset whose line was last asked for, and that line."""

    def __len__(self) -> int:
        return len(self.blocks.starts)

    def __getitem__(self, index: int) -> Statement:
        if index not in self._statements:
            self._statements[index] = Statement(self, index)
        return self._statements[index]

    def at(self, offset: int) -> Statement:
        return self[max(bisect_right(self.blocks.starts, offset) - 1, 0)]

    def offsets(self, word: str, within: Statement | None = None) -> list[int]:
        """Where a whole word stands in code: in the file, or in a statement and its block."""
        start, end = (within.start, self.blocks.ends[within.stop - 1]) if within else (0, len(self.masked))
        return self._words.offsets(word, start, end)

    def scopes(self) -> dict[str, int]:
        """The line of each function and class."""
        starts, stops = self.blocks.starts, self.blocks.stops
        found = {}
        enclosing = [(len(starts), "")]
        for offset in sorted(self.offsets("class") + self.offsets("def")):
            index = bisect_right(starts, offset) - 1
            while enclosing[-1][0] <= index:
                enclosing.pop()
            head = _HEAD.match(self.masked, offset)
            name = enclosing[-1][1] + (head[2] if head else "")
            found[name] = self._line(offset)
            enclosing.append((stops.get(index, index + 1), f"{name}."))
        return found

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column, from 1."""
        return self._line(offset), offset - self.text.rfind("\n", 0, offset)

    def _line(self, offset: int) -> int:
        last, line = self._counted
        line += self.text.count("\n", last, offset) - self.text.count("\n", offset, last)
        self._counted = offset, line
        return line

    def locate(self, statement: Statement, name: cst.Name) -> int:
        """The offset of a name: the nth such node of a statement is the nth such word of its text."""
        return self.offsets(name.value, statement)[statement.ordinals[name]]

    def closing(self, offset: int) -> int:
        """The offset after the first pair of brackets that opens at or after `offset`."""
        depth = 0
        for found in BRACKET.finditer(self.masked, offset):
            if depth == 1 and found[0] in ")]}":
                return found.end()
            depth = depth + 1 if found[0] in "([{" else max(depth - 1, 0)
        return offset

    def check_syntax(self) -> None:
        """Parse whatever looks malformed."""
        for statement in dict.fromkeys(map(self.at, suspects(self.masked))):
            code = statement.code  # an operator may end a line inside brackets, so such a statement is asked again
            if "\n" not in code or next(suspects(code.replace("\n", " ")), None) is not None:
                self.parse(statement)

    def parse(self, statement: Statement) -> cst.CSTNode:
        try:
            if statement.end - statement.start > limits.NESTING:
                self._check_limits(statement)
            text = self._on_one_line(statement)
            parse = _parse_short if len(text) < _SHORT else _parse
            return parse(text, statement.keyword if statement.is_header or text[0] == "@" else "")
        except Unreadable as error:
            failure = error
        except cst.ParserSyntaxError as error:
            cause = error.message.rpartition(": ")[2]
            failure = syntax_error(self.text, statement.start, cause if len(cause) < 40 else "invalid syntax")
        except Exception as error:  # libcst fails in many ways, and each means the same
            failure = syntax_error(self.text, statement.start, f"libcst cannot parse it ({type(error).__name__})")
        failure.path = self.path
        raise failure

    def _on_one_line(self, statement: Statement) -> str:
        """Without its comments and line breaks, each of which would cost libcst five nodes."""
        parts, at = [], statement.start
        for gap in _GAP.finditer(self.masked, at, statement.end):
            parts.append(self.text[at : gap.start()])
            at = gap.end()
        return " ".join([*parts, self.text[at : statement.end]])

    def _check_limits(self, statement: Statement) -> None:
        code = statement.code
        if len(code) - code.count(" ") - code.count('"') > limits.STATEMENT_CHARACTERS:
            excess = f"is longer than the limit of {limits.STATEMENT_CHARACTERS:,} characters"
        elif code.count("(") + code.count("[") + code.count("{") > limits.NESTING and (
            max(accumulate(1 if bracket in "([{" else -1 for bracket in BRACKET.findall(code))) > limits.NESTING
        ):
            excess = f"nests brackets deeper than the limit of {limits.NESTING}"
        else:
            return
        raise Unreadable(f"the statement on line {self.position(statement.start)[0]} {excess}")


def _parse(text: str, keyword: str) -> cst.CSTNode:
    """Parse a statement alone. A header is given the least that makes it whole."""
    if keyword in ("else", "try", "finally") and text[len(keyword) :].strip() == ":":
        return _NOTHING
    node: Any
    match keyword:
        case "":
            node = cst.parse_statement(text)
        case "elif":
            node = cst.parse_statement(f"{text[2:]} pass")
        case "except":
            node = cst.parse_statement(f"try: pass\n{text} pass")
            node = node.handlers[0]
        case "match":
            node = cst.parse_statement(f"{text}\n case _: pass")
        case "case":
            node = cst.ensure_type(cst.parse_statement(f"match 0:\n {text} pass"), cst.Match).cases[0]
        case "@":
            node = cst.ensure_type(cst.parse_statement(f"{text}\ndef _(): pass"), cst.FunctionDef).decorators[0]
        case _:
            node = cst.parse_statement(f"{text} pass")
    assert isinstance(node, cst.CSTNode)
    return node


_parse_short = lru_cache(maxsize=1024)(_parse)  # the same imports and errors recur from file to file
