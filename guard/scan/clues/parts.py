"""Pieces of code that are read as a handler: statements, the body of a lambda, or the arguments of a factory."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import zip_longest

import libcst as cst

from guard.scan.syntax.bindings import positional_names
from guard.scan.syntax.nodes import name_of, walk
from guard.scan.syntax.source import Statement
from guard.scan.values.model import Definition, is_function
from guard.scan.values.project import Place, Project

_LONGEST = 60


@dataclass(frozen=True)
class Part:
    """A statement, or one expression of it."""

    place: Place
    expression: cst.BaseExpression | None = None

    @property
    def node(self) -> cst.CSTNode:
        return self.expression or self.place.statement.node

    @property
    def parents(self) -> dict[cst.CSTNode, cst.CSTNode | None]:
        """Each node of the part, and the node above it."""
        if self.expression is None:
            return self.place.statement.parents
        return dict(walk(self.expression))


def parts_of(project: Project, statements: Iterable[Statement]) -> tuple[Part, ...]:
    return tuple(Part(Place(project, statement)) for statement in statements)


def helpers_called(parts: Iterable[Part], error: str) -> Iterator[tuple[tuple[Part, ...], dict[str, Part]]]:
    """For `return bad_request(error.code, error.text)`, the helper's statements and what its parameters are given."""
    for part in parts:
        for node, above in part.parents.items():
            if type(node) is not cst.Call or type(above) is not cst.Return:
                continue
            if not any(type(each.value) is cst.Attribute and name_of(each.value.value) == error for each in node.args):
                continue
            for helper in part.place.value_of(node.func):
                if isinstance(helper, Definition) and is_function(helper):
                    names = zip_longest(positional_names(helper.statement), node.args)
                    given = {name_of(arg.keyword) or name: Part(part.place, arg.value) for name, arg in names if arg}
                    yield parts_of(part.place.project, block_of(helper.statement)), given


def block_of(header: Statement) -> list[Statement]:
    """The statements under a header, at any depth, as far as a handler is read."""
    return _between(header, header.index + 1, header.stop)


def after(header: Statement) -> list[Statement]:
    """The statements that follow a header's block in the block around it, as far as a handler is read."""
    around = header.parent
    return _between(header, header.stop, around.stop if around else len(header.source))


def _between(header: Statement, start: int, stop: int) -> list[Statement]:
    return [header.source[index] for index in range(start, min(stop, start + _LONGEST))]
