"""What a class of the project gives to an attribute: in its body, or on `self` in a method."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import libcst as cst

from guard.scan.syntax.bindings import attribute_assignments, bound_by
from guard.scan.syntax.source import Statement
from guard.scan.values import classes, enums, scopes
from guard.scan.values.model import (
    Definition,
    EmptyBranch,
    Parameter,
    Values,
    anonymous,
    from_outside,
    is_empty,
    literals,
    union,
)
from guard.scan.values.project import Place, Project


def class_attribute(project: Project, cls: Definition, name: str, depth: int = 0) -> Values:
    """What a class sets in its body, or inherits from another of the project's."""

    def work_out() -> Values:
        for base in classes.own_lineage(project, cls):
            variable = scopes.Variable(base.statement.source, base.statement, name)
            found = scopes.value_in(project, variable, depth)
            for statement, node in _set_afterwards(project, base.statement).get(name, ()):
                later = Place(project, statement, depth).value_of(node)
                if statement.parent is None:
                    found = later
                else:
                    found = union([found, *((EmptyBranch(),) if is_empty(each) else (each,) for each in later)])
            if found:
                return enums.as_member(project, cls, variable, from_outside(found))
        return ()

    return project.remember(("attribute", cls, name, depth), work_out, ())


def _set_afterwards(project: Project, cls: Statement) -> dict[str, list[tuple[Statement, cst.BaseExpression]]]:
    """Each `Codes.LATE = value` at the top level of the class's own module, by the attribute's name."""

    def work_out() -> dict[str, list[tuple[Statement, cst.BaseExpression]]]:
        project.depend_on(cls.source, cls.name)
        found: dict[str, list[tuple[Statement, cst.BaseExpression]]] = {}
        for statement in project.narrowing(cls.source).mentions(cls.name):
            if statement.owner is None and statement.index > cls.index and statement.words()[0] == cls.name:
                for target, value in attribute_assignments(statement):
                    if type(target.value) is cst.Name and target.value.value == cls.name:
                        found.setdefault(target.attr.value, []).append((statement, value))
        return found

    return {} if cls.owner else project.remember(("set afterwards", cls), work_out, {})


def first_class_attribute(project: Project, cls: Definition, names: Iterable[str]) -> Values:
    for name in names:
        if found := class_attribute(project, cls, name):
            return found
    return ()


def codes_in(project: Project, enum: Definition) -> dict[str, list[str]]:
    """The public names that a class assigns, each with the values that the source gives it."""
    found = {}
    for base in classes.own_lineage(project, enum):
        project.depend_on(base.statement.source, f"{base.statement.qualified_name}.*")
        for statement in base.statement.block():
            for binding in bound_by(statement):
                if binding.how == "assigned" and not binding.name.startswith("_"):
                    found[binding.name] = literals(class_attribute(project, enum, binding.name))
    return found


def set_on_self(method: Place, name: str) -> Iterator[tuple[Place, cst.BaseExpression]]:
    """The place and the value of each `self.name = value` in a method."""
    for statement in method.narrowing.setters(name, method.statement):
        for target, value in attribute_assignments(statement):
            if target.attr.value == name and type(target.value) is cst.Name and target.value.value == "self":
                yield method.at(statement), value


def set_in_init(project: Project, cls: Definition, name: str, depth: int) -> Values:
    """What a class's own `__init__` sets, whatever it is given."""

    def work_out() -> Values:
        init = classes.initializer(project, cls)
        if init is None:
            return ()
        found = union(place.value_of(node) for place, node in set_on_self(Place(project, init, depth), name))
        return from_outside(union(anonymous((v,)) if isinstance(v, Parameter) else (v,) for v in found))

    return project.remember(("set in init", cls, name, depth), work_out, ())


def class_of(statement: Statement) -> Definition | None:
    """The class whose method a statement stands in."""
    method = statement.owner
    if method is None or method.owner is None or method.owner.keyword != "class":
        return None
    return Definition(method.owner)
