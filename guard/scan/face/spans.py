"""The exact offsets of the nodes of one statement.

The scanner parses a statement with its comments and line breaks taken out, which is quicker and leaves no positions.
Here it is parsed again as it was written, and the two trees are matched node by node.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

import libcst as cst
from libcst.metadata import CodeRange, MetadataWrapper, WhitespaceInclusivePositionProvider

from guard.scan.syntax.mask import line_starts
from guard.scan.syntax.nodes import walk
from guard.scan.syntax.source import Statement

_SPACE_AFTER_CONVERSION = re.compile(r"(![rsa])( +)(?=[:}])")
"""libcst drops the space in `f"{a!r }"`, and keeps it in `f"{a !r}"`."""


class NoSpan(Exception):
    """libcst does not give this statement back as it was written, so offsets in it cannot be trusted."""


@dataclass(frozen=True)
class Spans:
    nodes: dict[cst.CSTNode, tuple[int, int]]
    """The start and end of each of the scanner's nodes, with its parentheses."""
    brackets: dict[cst.CSTNode, tuple[int, int]]
    """The offsets of the opening and the closing bracket of each call, list and dict."""
    comments: list[tuple[int, int]]


@lru_cache(maxsize=64)
def spans_of(statement: Statement) -> Spans:
    text = _parsable_text(statement)
    try:
        module = cst.parse_module(text)
    except cst.ParserSyntaxError as error:
        raise NoSpan from error
    ranges = MetadataWrapper(module, unsafe_skip_copy=True).resolve(WhitespaceInclusivePositionProvider)
    if module.code != text:
        raise NoSpan
    starts = line_starts(text)

    def offsets(node: cst.CSTNode) -> tuple[int, int]:
        found: CodeRange = ranges[node]
        start = starts[found.start.line - 1] + found.start.column
        end = starts[found.end.line - 1] + found.end.column
        return statement.start + start, statement.start + end

    root: cst.CSTNode = module.body[0]
    if statement.keyword == "@":
        root = cst.ensure_type(root, cst.FunctionDef).decorators[0]
    nodes, brackets = {}, {}
    for scanned, (written, _) in zip(statement.parents, walk(root), strict=True):
        nodes[scanned] = offsets(written)
        if isinstance(written, cst.Call):
            closing = offsets(written.rpar[0])[0] if written.rpar else nodes[scanned][1]
            brackets[scanned] = offsets(written.whitespace_after_func)[1], closing - 1
        elif isinstance(written, cst.Dict):
            brackets[scanned] = offsets(written.lbrace)[0], offsets(written.rbrace)[1] - 1
        elif isinstance(written, cst.List):
            brackets[scanned] = offsets(written.lbracket)[0], offsets(written.rbracket)[1] - 1
    comments = [offsets(node) for node in ranges if isinstance(node, cst.Comment)]
    return Spans(nodes, brackets, sorted(comments))


def _parsable_text(statement: Statement) -> str:
    """The statement as a module of its own, with each character at the offset that it has in the statement."""
    text = _SPACE_AFTER_CONVERSION.sub(r"\2\1", statement.source.text[statement.start : statement.end])
    if statement.keyword == "@":
        return f"{text}\ndef _(): pass\n"
    if not statement.is_header:
        return f"{text}\n"
    if statement.keyword == "elif":
        text = text.replace("elif", "if  ", 1)
    return f"{text} pass\n"
