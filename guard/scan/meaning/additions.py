"""What is put into a collection after it is bound to a name: `errors["name"].append(...)` and the like."""

from __future__ import annotations

from collections.abc import Iterator

import libcst as cst

from guard.grouping import grouped
from guard.scan.ecosystems import BODY_KEYS
from guard.scan.limits import MOST_ADDITIONS
from guard.scan.meaning import evaluate, names
from guard.scan.meaning.project import Place, Project
from guard.scan.meaning.values import (
    OPAQUE,
    Error,
    Foreign,
    Group,
    Opaque,
    Parameter,
    Text,
    Value,
    Values,
    data,
    distant,
    is_empty,
    leaves,
    union,
)
from guard.scan.syntax.bindings import Binding
from guard.scan.syntax.nodes import name_of
from guard.scan.syntax.source import Source, Statement

_ADDS = ("append", "appendleft", "add", "insert", "setdefault")
_MERGES = ("extend", "update")
_SUPPOSED = Error(supposed=True)

Fillable = Group | Parameter | Error | Opaque


def in_attribute(place: Place, cls: Statement, name: str) -> Values:
    """`self.name` as a collection, if a method of the class puts text into it."""
    project = place.project

    def work_out() -> Values:
        statements = place.narrowing.fillers(name, cls)
        groups = tuple(group for statement in statements for group in _put(place.at(statement), f"self.{name}"))
        if not any(isinstance(value, Text) for value in leaves(groups)):
            return ()
        return (_outline(groups),) if len(groups) > MOST_ADDITIONS else distant((Group(spread=groups),))

    return project.remember((cls, "self", name, project.depth), work_out, ())


def with_additions(
    project: Project, source: Source, scope: Statement | None, name: str, start: Values, added: Values, between: range
) -> Values:
    """A name's collections, with all that the statements in `between` put into them."""
    groups = [Group(spread=added)] if added else []
    for statement in project.narrow(source).fillers(name, scope):
        if statement.index in between and (scope is not None or statement.owner is None):
            place = Place(project, statement)
            groups += project.remember((statement, name, project.depth), lambda: list(_put(place, name)), [])  # noqa: B023
    if all(isinstance(value, Group) and not value.members for value in start if isinstance(value, Fillable)):
        # Such a collection is there to gather errors, and what callees put in it, or return for it, is theirs.
        groups = [Group(_gathered(g.items), g.keyed, _gathered(g.spread)) for g in groups] or [Group((_SUPPOSED,))]
    elif not groups:
        return start
    return tuple(_merged(value, groups) if isinstance(value, Fillable) else value for value in start)


def in_outline(project: Project, source: Source, scope: Statement | None, name: str, bindings: list[Binding]) -> Values:
    """What a crowded name holds anywhere in its scope."""

    def work_out() -> Values:
        values = union(names.held(project, binding) for binding in bindings if binding.how != "star")
        if not any(isinstance(value, Fillable) for value in values):
            return union(map(_nature, values))
        whole = with_additions(project, source, scope, name, (Group(),), values, range(len(source)))
        return (_outline(whole),)

    return project.remember(("outline", source, scope, name, project.depth), work_out, OPAQUE)


def _outline(values: Values) -> Group:
    """One small collection with the same sorts of things in it, and under the keys that may hold a Reason."""
    groups, codes = [value for value in values if isinstance(value, Group)], {}
    for group in groups:
        groups += [inner for inner in group.spread if isinstance(inner, Group)]
    for key in BODY_KEYS:
        if given := union(_nature(value) for group in groups for value in leaves(group.keyed.get(key, ()))):
            codes[key] = given
    return Group(union(map(_nature, leaves(values))), codes)


def _nature(value: Value) -> Values:
    return data((value,)) if isinstance(value, Text | Error | Foreign) else () if is_empty(value) else OPAQUE


def _gathered(values: Values) -> Values:
    return tuple(_SUPPOSED if value == Opaque(called=True) else value for value in values)


def _merged(start: Value, additions: list[Group]) -> Group:
    groups = [start if isinstance(start, Group) else Group(spread=(start,)), *additions]
    entries = grouped((entry for group in groups for entry in group.keyed.items()), lambda entry: entry[0])
    keyed = {key: union(values for _, values in given) for key, given in entries.items()}
    return Group(union(group.items for group in groups), keyed, union(group.spread for group in groups))


def _put(place: Place, name: str) -> Iterator[Group]:
    for node in place.statement.parents:
        match node:
            case cst.Assign():
                for target in node.targets:
                    yield from _stored(place, name, target.target, node.value)
            case cst.AugAssign():
                yield from _stored(place, name, node.target, node.value)
            case cst.Call(func=cst.Attribute(receiver, cst.Name(method))) if _root(receiver) == name:
                if method in _MERGES:
                    yield evaluate.group_of_arguments(place, node)
                elif method == "setdefault" and len(node.args) == 2:
                    yield evaluate.entry(place, node.args[0].value, node.args[1].value)
                elif method in _ADDS and node.args:
                    yield Group(evaluate.value_of(place, node.args[-1].value))


def _stored(place: Place, name: str, target: cst.BaseExpression, value: cst.BaseExpression) -> Iterator[Group]:
    if isinstance(target, cst.Subscript) and _root(target) == name:
        index = target.slice[0].slice
        yield evaluate.entry(place, index.value if isinstance(index, cst.Index) else None, value)


def _root(node: cst.BaseExpression) -> str:
    """The `errors` of `errors["a"]` or `errors.setdefault("a", [])`."""
    while True:
        if isinstance(node, cst.Subscript):
            node = node.value
        elif isinstance(node, cst.Call) and isinstance(node.func, cst.Attribute):
            if node.func.attr.value != "setdefault":
                return ""
            node = node.func.value
        elif isinstance(node, cst.Attribute) and name_of(node.value) == "self":
            return f"self.{node.attr.value}"
        else:
            return name_of(node) if isinstance(node, cst.Name) else ""
