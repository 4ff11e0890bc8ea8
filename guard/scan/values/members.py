"""What an attribute holds: of a module, a class, an instance or an error."""

from __future__ import annotations

from dataclasses import replace

import libcst as cst

from guard.conventions import Convention, library
from guard.conventions.builtin import idiom
from guard.conventions.statuses import status_named
from guard.scan.syntax.nodes import chain, name_of
from guard.scan.values import additions, attributes, classes, enums, guesses, imports, receivers
from guard.scan.values.model import (
    TEXT,
    TEXT_OF_EXCEPTION,
    TEXT_OR_CODE,
    UNKNOWN,
    Collection,
    Constant,
    Definition,
    Error,
    External,
    ForwardedStatus,
    Instance,
    Module,
    Named,
    OtherException,
    Parameter,
    Text,
    Unknown,
    Value,
    Values,
    all_are,
    from_outside,
    is_class,
    literal,
    not_empty,
    union,
)
from guard.scan.values.project import Place, Project

SELF = "self."
"""Starts the name of a `Parameter` that stands for an attribute which each subclass may set."""


def value_of_attribute(place: Place, node: cst.Attribute) -> Values:
    root, names = chain(node)
    method = place.statement.owner
    if method and method.name == "__init__" and _is_own_class_name(root, names):
        return (Parameter(method, f"{SELF}__name__", TEXT_OR_CODE),)
    values = _of_self(place, names[0]) if name_of(root) == "self" else ()
    if values:
        names = names[1:]
    else:
        values = place.value_of(root)
    for name in names:
        values = place.project.member(values, name, place.depth) or UNKNOWN
    if values == (Error(),) and (convention := _codeless_convention(place, node)):
        return (Error(convention, whole=False, codeless=True),)
    return guesses.by_container(node, values)


def _is_own_class_name(root: cst.BaseExpression, names: list[str]) -> bool:
    """True for `self.__class__.__name__` and `type(self).__name__`."""
    if type(root) is cst.Call and name_of(root.func) == "type" and root.args:
        root, names = root.args[0].value, ["__class__", *names]
    return name_of(root) == "self" and names == ["__class__", "__name__"]


def _codeless_convention(place: Place, node: cst.Attribute) -> Convention | None:
    """The convention for `form.errors`, which has the texts of a form's errors and not their codes."""
    for convention in place.project.catalog.named(node.attr.value):
        if convention.form == "codeless" and receivers.is_named_like(place, convention, node.value):
            return convention
    return None


def member(project: Project, value: Value, name: str, depth: int) -> Values:
    """What `value.name` holds."""
    found = _member(project, value, name, depth)
    if name == "status_code" and not isinstance(value, Module):
        return tuple(ForwardedStatus(each.value) if isinstance(each, Constant) else each for each in found)
    return found


def _member(project: Project, value: Value, name: str, depth: int) -> Values:
    match value:
        case Module():
            return imports.in_module(project, value, name, depth)
        case Definition() | External() if name == "__name__":
            return from_outside((literal(value.short_name),))
        case External():
            return _of_external(value, name)
        case Definition() if is_class(value):
            return attributes.class_attribute(project, value, name, depth) or _library_method(project, value, name)
        case Instance():
            return _of_instance(project, value.of, name, depth) or _of_anything(name)
        case Parameter():
            return project.member(value.guess, name, depth)
        case Constant(symbol=None) if name == "name":  # `HTTPStatus.BAD_REQUEST.name` says no more than the status
            return (value,)
        case Text() | Constant():
            return enums.attribute_of(project, value, name) or _of_anything(name)
        case Error():
            return _of_error(value, name)
        case OtherException() if name not in idiom("holds-errors") and not name.endswith(("code", "reason", "type")):
            return TEXT_OF_EXCEPTION
    return _of_anything(name)


def _of_self(place: Place, name: str) -> Values:
    """What `self.name` holds, where the method that reads it tells more than its class does."""
    project, method = place.project, place.statement.owner
    cls = attributes.class_of(place.statement)
    if cls is None or method is None:
        return ()
    if method.name != "__init__" or not classes.inherited_convention(project, cls):
        return additions.in_attribute(place, cls.statement, name)
    earlier = []
    for there, node in attributes.set_on_self(place.at(method), name):
        if there.statement.index < place.statement.index:
            earlier.append(there.value_of(node))
    # Each subclass may set another value, so it is as good as a parameter.
    return union(earlier) or (Parameter(method, SELF + name, _of_instance(project, cls, name, place.depth) or UNKNOWN),)


def _of_external(value: External, name: str) -> Values:
    if value.name == library.REASON_ENUM and name in library.REASONS:
        return (literal(library.REASONS[name]),)
    if status := status_named(name):
        return (Constant(status),)
    if value.name in idiom("status-tables") and (status := status_named(name.upper())):
        return (ForwardedStatus(status),)
    return (External(f"{value.name}.{name}"),)


def _of_anything(name: str) -> Values:
    if name in idiom("holds-errors"):
        return (Error(),)
    if name.startswith("HTTP_") and (status := status_named(name)):
        return (Constant(status),)
    return guesses.by_name(name)


def _of_error(error: Error, name: str) -> Values:
    if name in idiom("text-of-error"):
        return TEXT_OF_EXCEPTION
    has_only_texts = error.convention is not None and error.convention.optional  # as marshmallow's `messages` are
    if name in idiom("texts-of-error") and not has_only_texts:
        return (Collection(TEXT),)
    if name.endswith(("code", "key", "params", "reason")):
        return UNKNOWN
    return (replace(error, whole=False, codeless=False),)


def _of_instance(project: Project, cls: Named, name: str, depth: int) -> Values:
    if isinstance(cls, External):
        return _library_method(project, cls, name)
    in_body = attributes.class_attribute(project, cls, name, depth)
    if methods := [value.statement for value in in_body if isinstance(value, Definition)]:
        is_property = any("property" in decorator for method in methods for decorator in method.decorator_names())
        return () if is_property else in_body
    if name in idiom("holds-errors"):
        return ()
    in_inits = [attributes.set_in_init(project, base, name, depth) for base in classes.own_lineage(project, cls)]
    # A subclass or a caller may set what the class leaves empty.
    found = tuple(value for value in not_empty(union([in_body, *in_inits])) if not _is_empty_collection(value))
    if all_are(found, Unknown):
        return _library_method(project, cls, name)
    return found


def _is_empty_collection(value: Value) -> bool:
    return isinstance(value, Collection) and not value.members


def _library_method(project: Project, cls: Named, name: str) -> Values:
    """A method that a class inherits from a library, if a convention names it: `self.add_error` in a form."""
    for base in classes.lineage(project, cls):
        if isinstance(base, External):
            method = External(f"{base.name}.{name}")
            convention = classes.convention_of(project, method)
            if convention and (convention.form == "method" or convention.receiver or not convention.packages):
                return (method,)
    return ()
