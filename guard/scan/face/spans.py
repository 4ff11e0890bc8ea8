"""The exact offsets of the nodes of one statement.

The scanner parses a statement with its comments and line breaks taken out, which is quicker and flatten no positions.
Here it is parsed again as it was written, and the two trees are matched node by node.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

import libcst as cst
from libcst.metadata import MetadataWrapper, WhitespaceInclusivePositionProvider

from guard.scan.syntax.mask import line_starts
from guard.scan.syntax.nodes import walk
from guard.scan.syntax.source import Statement

_SPACE_AFTER_CONVERSION = re.compile(r"(![rsa])( +)(?=[:}])")
"""libcst drops the space in `f"{a!r }"`, and keeps it in `f"{a !r}"`."""
_ELIF = re.compile(r"^elif\b")


class NoSpan(Exception):
    """libcst does not give this statement back as it was written, so offsets in it cannot be trusted."""


class WrittenStatement:
    """The text of one statement, decorator or block header, and the offsets of its nodes in that text."""

    def __init__(self, text: str) -> None:
        code = _as_module(text)
        try:
            module = cst.parse_module(code)
        except cst.ParserSyntaxError as error:
            raise NoSpan from error
        if module.code != code or len(module.body) != 1:
            raise NoSpan
        self._ranges = MetadataWrapper(module, unsafe_skip_copy=True).resolve(WhitespaceInclusivePositionProvider)
        self._line_starts = line_starts(code)
        root: cst.CSTNode = module.body[0]
        if text.startswith("@"):
            root = cst.ensure_type(root, cst.FunctionDef).decorators[0]
        self.nodes = [node for node, _ in walk(root)]
        """In source order, and each before those inside it."""

    def span(self, node: cst.CSTNode) -> tuple[int, int]:
        """The start and end of a node, with its parentheses."""
        start, end = self._ranges[node].start, self._ranges[node].end
        return self._line_starts[start.line - 1] + start.column, self._line_starts[end.line - 1] + end.column

    def brackets(self, node: cst.Call | cst.Dict | cst.List) -> tuple[int, int]:
        """The offsets of the opening and the closing bracket."""
        if isinstance(node, cst.Dict):
            return self.span(node.lbrace)[0], self.span(node.rbrace)[1] - 1
        if isinstance(node, cst.List):
            return self.span(node.lbracket)[0], self.span(node.rbracket)[1] - 1
        end = self.span(node.rpar[0])[0] if node.rpar else self.span(node)[1]
        return self.span(node.whitespace_after_func)[1], end - 1

    def comments(self) -> list[tuple[int, int]]:
        return sorted(self.span(node) for node in self._ranges if isinstance(node, cst.Comment))


@dataclass(frozen=True)
class Spans:
    """Offsets in the file, for the scanner's own nodes of one statement."""

    nodes: dict[cst.CSTNode, tuple[int, int]]
    brackets: dict[cst.CSTNode, tuple[int, int]]
    comments: list[tuple[int, int]]


@lru_cache(maxsize=64)
def spans_of(statement: Statement) -> Spans:
    written = WrittenStatement(statement.source.text[statement.start : statement.end])

    def in_file(span: tuple[int, int]) -> tuple[int, int]:
        return statement.start + span[0], statement.start + span[1]

    nodes, brackets = {}, {}
    for scanned, node in zip(statement.parents, written.nodes, strict=True):
        nodes[scanned] = in_file(written.span(node))
        if isinstance(node, cst.Call | cst.Dict | cst.List):
            brackets[scanned] = in_file(written.brackets(node))
    return Spans(nodes, brackets, list(map(in_file, written.comments())))


def _as_module(statement: str) -> str:
    """A statement as a module of its own, in which each character keeps its offset."""
    text = _ELIF.sub("if  ", _SPACE_AFTER_CONVERSION.sub(r"\2\1", statement))
    if text.startswith("@"):
        return f"{text}\ndef _(): pass\n"
    if text.endswith(":"):
        return f"{text} pass\n"
    return f"{text}\n"
