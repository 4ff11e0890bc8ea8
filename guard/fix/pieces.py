"""The offsets of the expressions inside a site. libcst has no positions that are both exact and quick."""

from __future__ import annotations

import re
from dataclasses import dataclass

import libcst as cst

from guard.fix.model import Edit
from guard.scan.syntax.source import Source

_PUNCTUATION = re.compile(r"[()\[\]{},:]|\b(?:lambda|async|for)\b")
_BEFORE_VALUE = re.compile(r"\s*(?:\*+|\w+\s*=(?!=))?")
_NOT_BLANK = re.compile(r"\S")


@dataclass(frozen=True, slots=True)
class Piece:
    """An expression and its offsets, which take in its parentheses."""

    source: Source
    node: cst.BaseExpression
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    def replaced(self, text: str) -> list[Edit]:
        return [Edit(self.start, self.end, text)]

    def wrapped(self, before: str, after: str) -> list[Edit]:
        return [Edit(self.start, self.start, before), Edit(self.end, self.end, after)]

    @property
    def brackets(self) -> tuple[int, int]:
        """The offsets of the brackets of a call, list or dict."""
        masked, start, end = self.source.masked, self.start, self.end
        while masked[start] == "(" and self.source.closing(start) == end and not isinstance(self.node, cst.Tuple):
            start, end = _trimmed(masked, start + 1, end - 1)
        while self.source.closing(start) < end:
            start = self.source.closing(start)
        return min(at for bracket in "([{" if (at := masked.find(bracket, start, end)) >= 0), end - 1

    def parts(self) -> list[Piece]:
        """The values of a call's arguments, of a list's or dict's elements, or of a comprehension."""
        match self.node:
            case cst.Call(args=held) | cst.List(elements=held) | cst.Dict(elements=held):
                nodes = [item.value for item in held]
            case cst.ListComp(elt=value) | cst.DictComp(value=value):
                nodes = [value]
            case _:
                return []
        opening, closing = self.brackets
        return pieces(self.source, nodes, opening + 1, closing)


def pieces(source: Source, nodes: list[cst.BaseExpression], start: int, end: int) -> list[Piece]:
    """Pair expressions with the text between the commas of a stretch, less any keyword, star or key."""
    masked = source.masked
    stretches, depth = [], []
    for found in _PUNCTUATION.finditer(masked, start, end):
        mark = found[0]
        if mark in ("(", "[", "{", "lambda"):
            depth.append(mark)
        elif depth:
            if mark in ")]}" or (mark == ":" and depth[-1] == "lambda"):
                depth.pop()
        elif mark == ",":
            stretches.append((start, found.start()))
            start = found.end()
        elif mark == ":":
            start = found.end() if masked[found.end()] != "=" else start
        else:
            end = found.start()
            break
    stretches.append((start, end))
    found_pieces = []
    for node, (start, end) in zip(nodes, stretches, strict=False):  # a trailing comma leaves an empty stretch over
        prefix = _BEFORE_VALUE.match(masked, start, end)
        found_pieces.append(Piece(source, node, *_trimmed(masked, prefix.end() if prefix else start, end)))
    return found_pieces


def _trimmed(masked: str, start: int, end: int) -> tuple[int, int]:
    first = _NOT_BLANK.search(masked, start, end)
    return (first.start() if first else start), start + len(masked[start:end].rstrip())
