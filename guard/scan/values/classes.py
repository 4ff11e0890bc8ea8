"""Classes: what they inherit from, and which convention they follow."""

from __future__ import annotations

from dataclasses import replace

import libcst as cst

from guard.conventions import Convention, Slot
from guard.scan.syntax.bindings import parameters_of, positional_names
from guard.scan.syntax.source import Statement
from guard.scan.values import imports, scopes
from guard.scan.values.model import Definition, External, Named, Value, is_class
from guard.scan.values.project import Place, Project


def lineage(project: Project, cls: Named) -> tuple[Named, ...]:
    """A class and all that it inherits from, in the order of lookup. It ends at a framework's own class."""
    if isinstance(cls, External) or not is_class(cls):
        return (cls,)

    def work_out() -> tuple[Named, ...]:
        line: list[Named] = []
        for base in _bases(Place(project, cls.statement)):
            if base == cls:
                continue
            if is_from_framework(project, base):
                line.append(base)
            else:
                line += lineage(project, base)
        return (cls, *reversed(dict.fromkeys(reversed(line))))  # a shared base comes after all that inherit from it

    return project.remember(("lineage", cls), work_out, (cls,))


def own_lineage(project: Project, cls: Named) -> list[Definition]:
    """The classes in its lineage whose source says what they do: the project's, unless it is the framework."""
    defined = [base for base in lineage(project, cls) if isinstance(base, Definition)]
    return [base for base in defined if not is_from_framework(project, base)]


def is_from_framework(project: Project, cls: Named) -> bool:
    convention = convention_of(project, cls)
    return convention is not None and bool(convention.packages)


def convention_of(project: Project, value: Value) -> Convention | None:
    """The convention for this very class or function."""
    if isinstance(value, External):
        return _declared(project, value) or project.catalog.matching(value.name)
    if not isinstance(value, Definition):
        return None
    if declared := _declared(project, value):
        return declared
    if project.catalog.named(value.short_name):  # as when the project is the framework itself
        return project.catalog.matching(dotted_name(project, value))
    return None


def inherited_convention(project: Project, value: Value) -> Convention | None:
    """The convention of a class, or of the nearest class that it inherits from. `ValueError` comes last."""
    if not isinstance(value, Named):
        return None
    if own := convention_of(project, value):
        return own
    found = None
    for base in lineage(project, value)[1:]:
        convention = convention_of(project, base)
        if convention and convention.form != "value-error":
            return convention
        found = found or convention
    return found


def initializer(project: Project, cls: Definition) -> Statement | None:
    """A class's own `__init__`."""
    variable = scopes.Variable(cls.statement.source, cls.statement, "__init__")
    for value in scopes.value_in(project, variable, 0):
        if isinstance(value, Definition):
            return value.statement
    return None


def initializers(project: Project, cls: Definition) -> list[Statement]:
    """The `__init__` of each of the project's classes in a lineage, the nearest first."""
    return [init for base in own_lineage(project, cls) if (init := initializer(project, base))]


def dotted_name(project: Project, value: Definition) -> str:
    """`shop.errors.Refused`"""
    path = value.statement.source.path
    folders = path.split("/")[:-1]
    for count in range(len(folders) + 1):  # which of them are packages decides the name
        project.has("/".join([*folders[:count], "__init__.py"]))
    return f"{project.modules.name_of(path)}.{value.statement.qualified_name}"


def _bases(header: Place) -> list[Named]:
    found = []
    for base in cst.ensure_type(header.statement.node, cst.ClassDef).bases:
        node = base.value
        if type(node) is cst.Subscript:  # `Generic[T]`
            node = node.value
        found += [value for value in header.value_of(node) if isinstance(value, Named)]
    return found


def _declared(project: Project, value: Named) -> Convention | None:
    """The convention that the ledger gives to a class or function, under its own name or an alias."""

    def work_out() -> dict[Value, Convention]:
        found = {}
        for convention in project.catalog.exact:
            for meaning in imports.resolve(project, convention.name):
                found[meaning] = _completed(project, convention, meaning)
        return found

    if not project.catalog.exact:
        return None
    declared: dict[Value, Convention] = project.remember("declared", work_out, {})
    return declared.get(value)


def _completed(project: Project, convention: Convention, value: Value) -> Convention:
    """A ledger may give a keyword alone, or a position alone. The definition's signature gives the other.

    Where it gives both and the signature disagrees, the keyword holds.
    """
    if not isinstance(value, Definition):
        return convention
    function = initializer(project, value) if is_class(value) else value.statement
    if function is None:
        return convention
    return replace(
        convention,
        status=convention.status and _completed_slot(convention.status, function),
        reason=convention.reason and _completed_slot(convention.reason, function),
        field=convention.field and _completed_slot(convention.field, function),
        message=_completed_slot(convention.message, function),
    )


def _completed_slot(slot: Slot, function: Statement) -> Slot:
    names = positional_names(function)
    every_name = [*names, *(parameter.name.value for parameter in parameters_of(function).kwonly_params)]
    if named := [name for name in slot.keywords if name in every_name]:
        positions = [names.index(name) for name in named if name in names]
        return replace(slot, position=min(positions, default=None))
    if not slot.keywords and slot.position is not None and slot.position < len(names):
        return replace(slot, keywords=(names[slot.position],))
    return slot
