"""The names that a statement binds, and which of a name's bindings can reach a use."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import libcst as cst

from guard.scan.syntax.nodes import dotted, name_of
from guard.scan.syntax.source import Statement

How = Literal["assigned", "added", "iterated", "caught", "defined", "imported", "star", "parameter", "outer", "other"]

_BINDERS = {
    cst.ImportFrom, cst.LazyImportFrom, cst.Import, cst.LazyImport, cst.Assign, cst.AnnAssign, cst.NamedExpr,
    cst.AugAssign, cst.For, cst.ExceptHandler, cst.ExceptStarHandler, cst.WithItem, cst.MatchAs, cst.MatchStar,
    cst.Global, cst.Nonlocal,
}  # fmt: skip

_MOST_PASSED = 200
"""How many bindings that cannot reach a use are passed over in the search for one that can."""


class Import(NamedTuple):
    level: int
    module: tuple[str, ...]
    names: tuple[str, ...] = ()


class Binding(NamedTuple):
    name: str
    statement: Statement
    how: How
    value: cst.BaseExpression | None = None
    annotation: cst.Annotation | None = None
    origin: Import | None = None


def parameters(node: cst.Parameters) -> list[cst.Param]:
    every = (*node.posonly_params, *node.params, node.star_arg, *node.kwonly_params, node.star_kwarg)
    return [param for param in every if isinstance(param, cst.Param)]


def parameters_of(function: Statement) -> cst.Parameters:
    return cst.ensure_type(function.node, cst.FunctionDef).params


def takes_self(function: Statement) -> bool:
    """Whether a function is a method whose first parameter is `self` or `cls`."""
    in_class = function.owner is not None and function.owner.keyword == "class"
    return in_class and "staticmethod" not in function.decorator_names()


def positional_names(function: Statement) -> list[str]:
    """The parameters that a call may give by position, in order, without `self`."""
    declared = parameters_of(function)
    names = [parameter.name.value for parameter in (*declared.posonly_params, *declared.params)]
    return names[1:] if takes_self(function) else names


def bound_by(statement: Statement, node: cst.CSTNode | None = None) -> Iterator[Binding]:
    """What a statement binds in the scope that it stands in. `node` is a part of it to look at alone."""
    if statement.defines:
        yield Binding(statement.name, statement, "defined")
        return
    node = node or statement.node
    everywhere = statement.is_header or ":=" in statement.code
    for part in statement.parents if everywhere else getattr(node, "body", ()):
        if type(part) not in _BINDERS:  # libcst's classes are abstract, so each `case` that fails is slow
            continue
        match part:
            case cst.ImportFrom() | cst.LazyImportFrom():
                yield from _from_import(statement, part)
            case cst.Import() | cst.LazyImport():
                for alias in part.names:
                    module = dotted(alias.name) if alias.asname else dotted(alias.name)[:1]
                    name = name_of(alias.asname.name) if alias.asname else module[0]
                    yield Binding(name, statement, "imported", origin=Import(0, module))
            case cst.Assign():
                for target in part.targets:
                    yield from assigned(statement, target.target, "assigned", part.value)
            case cst.AnnAssign(target=cst.Name(name)) if part.value is not None:
                yield Binding(name, statement, "assigned", part.value, part.annotation)
            case cst.NamedExpr():
                yield from assigned(statement, part.target, "assigned", part.value)
            case cst.AugAssign():
                yield from assigned(statement, part.target, "added", part.value)
            case cst.For():
                yield from assigned(statement, part.target, "iterated", part.iter)
            case cst.ExceptHandler(name=cst.AsName(target)) | cst.ExceptStarHandler(name=cst.AsName(target)):
                yield from assigned(statement, target, "caught", part.type)
            case cst.WithItem(asname=cst.AsName(target)):
                yield from assigned(statement, target, "other", None)
            case cst.MatchAs(name=cst.Name(name)) | cst.MatchStar(name=cst.Name(name)):
                yield Binding(name, statement, "other")
            case cst.Global() | cst.Nonlocal():
                yield from (Binding(item.name.value, statement, "outer") for item in part.names)


def assigned(
    statement: Statement, target: cst.BaseExpression, how: How, value: cst.BaseExpression | None
) -> Iterator[Binding]:
    if isinstance(target, cst.Name):
        yield Binding(target.value, statement, how, value)
    elif isinstance(target, cst.Tuple | cst.List):
        values = value.elements if how == "assigned" and isinstance(value, cst.Tuple) else ()
        paired = len(values) == len(target.elements) and all(
            type(e) is cst.Element for e in (*values, *target.elements)
        )
        for n, element in enumerate(target.elements):
            if paired:
                yield from assigned(statement, element.value, how, values[n].value)
            else:  # of `for key, value in errors.items()`, only the last is one of the errors
                last = how == "iterated" and n == len(target.elements) - 1
                yield from assigned(statement, element.value, how if last else "other", value)


def attribute_assignments(statement: Statement) -> Iterator[tuple[cst.Attribute, cst.BaseExpression]]:
    """The target and value of each `something.attribute = value`."""
    for node in statement.parents:
        if isinstance(node, cst.Assign):
            yield from ((t.target, node.value) for t in node.targets if isinstance(t.target, cst.Attribute))
        elif isinstance(node, cst.AnnAssign) and isinstance(node.target, cst.Attribute) and node.value:
            yield node.target, node.value


def _from_import(statement: Statement, node: cst.ImportFrom | cst.LazyImportFrom) -> Iterator[Binding]:
    level, module = len(node.relative), dotted(node.module)
    if isinstance(node.names, cst.ImportStar):
        yield Binding("*", statement, "star", origin=Import(level, module))
        return
    for alias in node.names:
        name = name_of(alias.asname.name if alias.asname else alias.name)
        yield Binding(name, statement, "imported", origin=Import(level, module, (name_of(alias.name),)))


def reaching(bindings: Sequence[Binding], use: Statement | None) -> Iterator[tuple[Binding, bool]]:
    """The bindings that may be in force at `use`, or at the end of their scope, the latest first.

    With each comes whether it surely ran, in which case it hides the earlier ones.
    """
    before = len(bindings) if use is None else bisect_left(bindings, use.index, key=lambda b: b.statement.index)
    passed = 0
    for n in range(before - 1, -1, -1):
        binding = bindings[n]
        statement = binding.statement
        block = statement if binding.how in ("iterated", "caught", "parameter") else statement.parent
        if binding.how == "parameter" or block is statement.owner or (block and use and block.holds(use)):
            yield binding, binding.how != "added"
        elif binding.how != "caught" and not (block and leaves(block)):
            yield binding, False
        elif (passed := passed + 1) > _MOST_PASSED:
            return


def leaves(block: Statement) -> bool:
    """Whether a block ends by leaving the function, so that nothing it binds is seen after it."""
    last = block.source[block.stop - 1]
    return block.keyword != "try" and last.parent is block and last.keyword in ("raise", "return")
