"""The members of enums and of classes of constants, whatever their shape."""

from __future__ import annotations

import libcst as cst

from guard.conventions.builtin import idiom
from guard.scan.syntax.bindings import positional_names
from guard.scan.syntax.nodes import name_of
from guard.scan.values import classes, scopes
from guard.scan.values.model import (
    TEXT_OR_CODE,
    Constant,
    Definition,
    Symbol,
    Text,
    Values,
    all_are,
    from_outside,
    literal,
    named,
)
from guard.scan.values.project import Place, Project

_ENUM_ENDINGS = ("Enum", "Choices")


def as_member(project: Project, cls: Definition, member: scopes.Variable, assigned: Values) -> Values:
    """What a class's attribute stands for, given what is assigned to it.

    LATE = "late"                  "late"
    LATE = auto()                  "late" in a `StrEnum`; in a plain enum, some code that is known by its name
    LATE = "late", "It is late"    "late", the first part that is no prose
    """
    bases = {base.short_name for base in classes.lineage(project, cls)[1:]}
    is_enum = any(base.endswith(_ENUM_ENDINGS) for base in bases) and not member.name.startswith("_")
    if not is_enum or all_are(assigned, Definition):
        return named(assigned, Symbol(member.name)) if member.name.isupper() else assigned
    symbol = Symbol(member.name, member.scope)
    if all_are(assigned, Text, Constant):
        return named(assigned, symbol)
    return named(_automatic(project, member, bases) or _first_code(_parts(project, member)) or TEXT_OR_CODE, symbol)


def attribute_of(project: Project, value: Text | Constant, name: str) -> Values:
    """`Code.LATE.name`, `Code.LATE.value`, or an attribute that the enum's `__init__` takes from the member's tuple."""
    if name == "value":
        return (value,)
    if value.symbol is None or (enum := value.symbol.enum) is None:
        return ()
    if name == "name":
        return named(from_outside((literal(value.symbol.name),)), value.symbol)
    fields = _fields(project, Definition(enum))
    parts = _parts(project, scopes.Variable(enum.source, enum, value.symbol.name))
    if name in fields and fields.index(name) < len(parts):
        return named(parts[fields.index(name)], value.symbol)
    return ()


def _automatic(project: Project, member: scopes.Variable, bases: set[str]) -> Values:
    nodes = [binding.value for binding in scopes.bindings_of(project, member)]
    if not any(type(node) is cst.Call and name_of(node.func) == "auto" for node in nodes):
        return ()
    if not bases.isdisjoint(idiom("lower-case-enums")):
        return from_outside((literal(member.name.lower()),))
    if not bases.isdisjoint(idiom("same-case-enums")):
        return from_outside((literal(member.name),))
    return ()


def _parts(project: Project, member: scopes.Variable) -> list[Values]:
    """The parts of a member's tuple, or the arguments of `LATE = Problem("late", 400)`."""
    for binding in scopes.bindings_of(project, member):
        place, node = Place(project, binding.statement), binding.value
        if type(node) is cst.Tuple:
            return [from_outside(place.value_of(element.value)) for element in node.elements]
        if type(node) is cst.Call:
            return [from_outside(place.value_of(argument.value)) for argument in node.args]
    return []


def _first_code(parts: list[Values]) -> Values:
    """Words come before numbers, which may be statuses."""
    for part in parts:
        if all(isinstance(value, Text) and not value.prose for value in part):
            return part
    return next((part for part in parts if all_are(part, Constant)), ())


def _fields(project: Project, enum: Definition) -> list[str]:
    for base in classes.own_lineage(project, enum):
        for method in ("__init__", "__new__"):
            for value in scopes.value_in(project, scopes.Variable(base.statement.source, base.statement, method), 0):
                if isinstance(value, Definition):
                    return positional_names(value.statement)
    return []
