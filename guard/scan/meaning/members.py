"""What an attribute holds: of a module, a class, an instance or an error."""

from __future__ import annotations

from collections.abc import Iterator

import libcst as cst

from guard.errors import Reason
from guard.scan.meaning import additions, evaluate, imports, lineages, names
from guard.scan.meaning.project import Place, Project
from guard.scan.meaning.values import (
    OPAQUE,
    TEXT,
    Constant,
    Definition,
    Error,
    External,
    Foreign,
    Group,
    Instance,
    Module,
    Parameter,
    StatusCode,
    Text,
    Value,
    Values,
    data,
    distant,
    is_empty,
    literal,
    spelt,
    union,
)
from guard.scan.statuses import status_named
from guard.scan.syntax.bindings import attribute_assignments, bound_by
from guard.scan.syntax.nodes import name_of
from guard.scan.syntax.source import Statement

_ERRORS = frozenset(
    "errors _errors error_list error_dict non_field_errors non_form_errors unique_error_message "
    "date_error_message".split()
)
_TEXT_OF_ERROR = frozenset({"message", "msg", "error_message", "as_text", "as_ul"})
_TEXTS_OF_ERROR = frozenset({"messages", "message_dict", "args"})

SELF = "self."


def member(project: Project, value: Value, name: str) -> Values:
    """What `value.name` holds."""
    found = _member(project, value, name)
    if name == "status_code" and not isinstance(value, Module):
        return tuple(StatusCode(held.value) if isinstance(held, Constant) else held for held in found)
    return found


def _member(project: Project, value: Value, name: str) -> Values:
    match value:
        case Module():
            return imports.in_module(project, value, name)
        case External():
            return _of_external(value, name)
        case Definition() if value.statement.keyword == "class":
            return class_attribute(project, value, name) or _inherited_from_outside(project, value, name)
        case Instance():
            return _of_instance(project, value.of, name) or _of_anything(name)
        case Parameter():
            return union(member(project, guess, name) for guess in value.guess)
        case Text() | Constant() if name == "value":  # of an enum's member
            return (value,)
        case Error():
            return _of_error(value, name)
        case Foreign():
            return _of_anything(name) if name in _ERRORS or name.endswith(("code", "reason", "type")) else TEXT
    return _of_anything(name)


def of_self(place: Place, name: str) -> Values:
    """What `self.name` holds, where the method that reads it tells more than its class does."""
    project, method = place.project, place.statement.owner
    if method is None or method.owner is None or method.owner.keyword != "class":
        return ()
    cls = Definition(method.owner)
    if method.name == "__init__" and lineages.inherited_kind(project, cls):
        earlier = [values for _, values in set_on_self(place.at(method), name, before=place.statement)]
        # Each subclass may set another value, so it is as good as a parameter.
        return union(earlier) or (Parameter(method, f"{SELF}{name}", _of_instance(project, cls, name) or OPAQUE),)
    return additions.in_attribute(place, method.owner, name)


def holds_errors(name: str) -> bool:
    """Whether an attribute or method of this name gives validation errors, whatever it belongs to."""
    return name in _ERRORS


def class_attribute(project: Project, cls: Definition, name: str) -> Values:
    """What a class of the project, or one of the project's that it inherits from, sets in its body."""

    def work_out() -> Values:
        for base in lineages.own_lineage(project, cls):
            statement = base.statement
            if found := names.in_scope(project, statement.source, statement, name, None):
                return _enum_value(project, cls, statement, name) or distant(found)
        return ()

    return project.remember(("attribute", cls, name, project.depth), work_out, ())


def codes_in(project: Project, enum: Definition) -> dict[str, list[str]]:
    """The public names that a class assigns, each with the values that the source gives it."""
    bodies = (statement for base in lineages.own_lineage(project, enum) for statement in base.statement.block())
    assigned = (b.name for statement in bodies for b in bound_by(statement) if b.how == "assigned")
    return {name: spelt(class_attribute(project, enum, name)) for name in assigned if not name.startswith("_")}


def _of_external(value: External, name: str) -> Values:
    if value.name == "guard.errors.Reason" and name in Reason.__members__:
        return (literal(Reason[name].value),)
    if status := status_named(name):
        return (Constant(status),)
    if value.name == "requests.codes" and (status := status_named(name.upper())):
        return (StatusCode(status),)
    return (External(f"{value.name}.{name}"),)


def _of_anything(name: str) -> Values:
    if name in _ERRORS:
        return (Error(),)
    if name.startswith("HTTP_") and (status := status_named(name)):
        return (Constant(status),)
    return names.by_name(name)


def _of_error(error: Error, name: str) -> Values:
    if name in _TEXT_OF_ERROR:
        return TEXT
    if name in _TEXTS_OF_ERROR and not (error.kind and error.kind.optional):  # marshmallow's are all that it has
        return (Group(TEXT),)
    return OPAQUE if name.endswith(("code", "key", "params", "reason")) else (error,)


def _of_instance(project: Project, cls: lineages.Class, name: str) -> Values:
    if isinstance(cls, External):
        return _inherited_from_outside(project, cls, name)
    found = class_attribute(project, cls, name)
    if any(isinstance(value, Definition) for value in found):
        computed = (d for v in found if isinstance(v, Definition) for d in v.statement.decorators())
        return () if any("property" in decorator.code for decorator in computed) else found
    if name in _ERRORS:
        return ()
    found = union([found, *(_set_in_init(project, base, name) for base in lineages.own_lineage(project, cls))])
    # A subclass or a caller may set what the class leaves empty.
    found = tuple(
        value for value in found if not is_empty(value) and not (isinstance(value, Group) and not value.members)
    )
    return _inherited_from_outside(project, cls, name) if evaluate.is_opaque(found) else found


def _set_in_init(project: Project, cls: Definition, name: str) -> Values:
    def work_out() -> Values:
        init = lineages.initializer(project, cls)
        found = union(values for _, values in set_on_self(Place(project, init), name)) if init else ()
        return distant(union(data((value,)) if isinstance(value, Parameter) else (value,) for value in found))

    return project.remember(("set in init", cls, name, project.depth), work_out, ())


def set_on_self(method: Place, name: str, before: Statement | None = None) -> Iterator[tuple[Statement, Values]]:
    """Each `self.name = ...` of a method."""
    for statement in method.narrowing.setters(name, method.statement):
        if before and statement.index >= before.index:
            break
        for target, value in attribute_assignments(statement):
            if target.attr.value == name and isinstance(target.value, cst.Name) and target.value.value == "self":
                yield statement, evaluate.value_of(method.at(statement), value)


def _inherited_from_outside(project: Project, cls: lineages.Class, name: str) -> Values:
    """A method that is in the table."""
    for base in lineages.lineage(project, cls):
        if isinstance(base, External):
            method = External(f"{base.name}.{name}")
            kind = lineages.kind_of(project, method)
            if kind and (kind.form == "method" or kind.receiver or not kind.packages):
                return (method,)
    return ()


def _enum_value(project: Project, cls: Definition, owner: Statement, name: str) -> Values:
    """The value of a member that is not simply what is assigned: `auto()`, or Django's value and label."""
    bases = {lineages.short_name(base) for base in lineages.lineage(project, cls)}
    if not bases & {"StrEnum", "TextChoices"}:
        return ()
    for statement in project.narrow(owner.source).binders(name, owner):
        match statement.node:
            case cst.SimpleStatementLine(body=[cst.Assign(value=cst.Call(func))]) if name_of(func) == "auto":
                return (literal(name.lower() if "StrEnum" in bases else name),)
            case cst.SimpleStatementLine(body=[cst.Assign(value=cst.Tuple([first, *_]))]):
                return distant(evaluate.value_of(Place(project, statement), first.value))
    return ()
