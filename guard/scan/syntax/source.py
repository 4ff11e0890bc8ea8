"""A file as a tree of statements, each of which is parsed by libcst when it is first looked at."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING

from guard.scan import limits
from guard.scan.limits import Unreadable
from guard.scan.model import MODULE
from guard.scan.syntax.blocks import BRACKET, Blocks, cut
from guard.scan.syntax.mask import decode, line_starts, mask, syntax_error
from guard.scan.syntax.typos import suspects
from guard.scan.syntax.words import STATUS_LINE, Words

if TYPE_CHECKING:
    import libcst as cst

_HEAD = re.compile(r"(?:async\s+|lazy\s+(?=import\b|from\b))?(@|\w*)\s*(\w*)")
STAR_IMPORT = re.compile(r"import\s*\*")
_GAP = re.compile(r"[ \t\f\n]{2,}|\n")
_WORD = re.compile(r"\w+")
_CALLED_NAME = re.compile(r"@[\s(]*([\w.\s]*)")
_FIRST_PARAMETER = re.compile(r"\([\s*]*(\w*)")
_OTHER_KEYWORDS = re.compile(r"[(,]\s*\*\*\s*(\w+)")
_RETURN = re.compile(r"\breturn\b[\s(]*")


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
    def block_end(self) -> int:
        """The offset at which its block ends, or the statement if it has none."""
        return self.source.blocks.ends[self.stop - 1]

    @property
    def code(self) -> str:
        """Its text, with strings and comments blanked. Only the cutter and the text filters read this."""
        return self.source.masked[self.start : self.end]

    @property
    def qualified_name(self) -> str:
        return f"{self.owner.qualified_name}.{self.name}" if self.owner else self.name

    @property
    def scope(self) -> str:
        return self.owner.qualified_name if self.owner else MODULE

    @property
    def called_name(self) -> str:
        """For a decorator, the `app.route` of `@app.route("/")`."""
        found = _CALLED_NAME.match(self.source.masked, self.start, self.end)
        return "".join(found[1].split()) if found else ""

    @property
    def first_parameter(self) -> str:
        """For a function, the `self` of `def clean(self, value)`."""
        found = _FIRST_PARAMETER.search(self.source.masked, self.start, self.end)
        return found[1] if found else ""

    @property
    def other_keywords(self) -> str:
        """For a function, the `options` of `def refuse(text, **options)`."""
        found = _OTHER_KEYWORDS.search(self.source.masked, self.start, self.end)
        return found[1] if found else ""

    def words(self) -> list[str]:
        """Its names, keywords and numbers, in order. Those of a header leave out its block."""
        return _WORD.findall(self.source.masked, self.start, self.end)

    def words_and_star(self) -> set[str]:
        """The words of the statement and its block, with `*` if there is a star import among them."""
        masked = self.source.masked
        words = set(_WORD.findall(masked, self.start, self.block_end))
        if "import" in words and STAR_IMPORT.search(masked, self.start, self.block_end):
            words.add("*")
        return words

    def has_word(self, word: str) -> bool:
        return self.source.masked.find(word, self.start, self.end) >= 0 and word in self._word_set

    def says(self, name: str) -> bool:
        """Whether it uses a variable as a whole, in its code or in a field of an f-string."""
        pattern = re.compile(rf"(?<=[(,=:+%{{\[])\s*{name}\s*(?:[,)}}\]!+]|or\b)")
        return pattern.search(self.source.text, self.start, self.end) is not None

    @cached_property
    def _word_set(self) -> frozenset[str]:
        return frozenset(self.words())

    def start_of_returned(self) -> int:
        """The offset of what it returns."""
        found = _RETURN.search(self.source.masked, self.start, self.end)
        return found.end() if found else self.start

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

    def decorator_names(self) -> list[str]:
        return [decorator.called_name for decorator in self.decorators()]

    @cached_property
    def node(self) -> cst.CSTNode:
        return self.source.parse(self)

    @cached_property
    def parents(self) -> dict[cst.CSTNode, cst.CSTNode | None]:
        """Each of its nodes, in source order, and the node above."""
        from guard.scan.syntax.nodes import walk

        return dict(walk(self.node))

    @cached_property
    def ordinals(self) -> dict[cst.Name, int]:
        """For each name, how many of the same spelling stand before it."""
        from libcst import Name

        seen: dict[str, int] = {}
        ordinals = {}
        for node in self.parents:
            if type(node) is Name:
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
        start, end = (within.start, within.block_end) if within else (0, len(self.masked))
        if word.startswith('"'):
            return [offset for offset, found in self._status_lines.items() if found == word and start <= offset < end]
        return self._words.offsets(word, start, end)

    @cached_property
    def _status_lines(self) -> dict[int, str]:
        found = (match for match in re.finditer(STATUS_LINE, self.text) if self.masked[match.start()] == '"')
        return {match.start(): f'"{match[1]}' for match in found if self.masked[match.start() - 1] != '"'}

    def is_used(self, name: str) -> bool:
        """Whether a function's name stands anywhere but in its own header."""
        return len(self.offsets(name)) > 1

    @cached_property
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
            found[name] = self.line(offset)
            enclosing.append((stops.get(index, index + 1), f"{name}."))
        return found

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column, from 1."""
        return self.line(offset), offset - self.text.rfind("\n", 0, offset)

    def line(self, offset: int) -> int:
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

    @cached_property
    def suspect_statements(self) -> list[Statement]:
        """The statements that look malformed, so that libcst should be asked."""
        lines = suspects(self.masked)
        starts = line_starts(self.masked) if lines else []
        statements = dict.fromkeys(self.at(starts[line + 1] - 1) for line in lines)
        # An operator may end a line inside brackets, so a statement of several lines is looked at again as one.
        return [each for each in statements if "\n" not in each.code or suspects(each.code.replace("\n", " "))]

    def parse(self, statement: Statement, spans: Sequence[tuple[int, int]] = ()) -> cst.CSTNode:
        """With `spans`, only those parts of its text are parsed, which together have to make a statement."""
        from guard.scan.syntax import parsing  # libcst is slow to import, and cutting a file does not need it

        try:
            if not spans and statement.end - statement.start > limits.NESTING:
                self._check_limits(statement)
            text = " ".join(self._on_one_line(*span) for span in spans or [(statement.start, statement.end)])
            is_alone = not statement.is_header and statement.keyword != "@"
            return parsing.parse(text, "" if is_alone else statement.keyword)
        except Unreadable as error:
            failure = error
        except parsing.CannotParse as error:
            failure = syntax_error(self.text, statement.start, str(error))
        failure.path = self.path
        raise failure

    def _on_one_line(self, start: int, end: int) -> str:
        """Some text without its comments and line breaks, each of which would cost libcst five nodes."""
        parts = []
        for gap in _GAP.finditer(self.masked, start, end):
            parts.append(self.text[start : gap.start()])
            start = gap.end()
        return " ".join([*parts, self.text[start:end]])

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
