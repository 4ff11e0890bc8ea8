"""What a name holds where it is used, by Python's rules of scope."""

from __future__ import annotations

import builtins

import libcst as cst

from guard.scan.syntax.bindings import Binding, assigned, parameters, takes_self
from guard.scan.syntax.source import Statement
from guard.scan.values import guesses, imports, instances, scopes
from guard.scan.values.model import (
    NONE,
    TEXT,
    TEXT_OR_CODE,
    UNKNOWN,
    Constant,
    Definition,
    External,
    Instance,
    Parameter,
    Text,
    Unknown,
    Values,
    all_are,
    elements,
    flatten,
)
from guard.scan.values.project import Place, Project

_CONSTANTS: dict[str, Values] = {"None": (NONE,), "True": (Constant(True),), "False": (Constant(False),)}
_COMPREHENSIONS = (cst.ListComp, cst.SetComp, cst.DictComp, cst.GeneratorExp)


def value_of_name(place: Place, node: cst.Name) -> Values:
    if node.value in _CONSTANTS:
        return _CONSTANTS[node.value]
    return _in_expression(place, node) or lookup(place, node.value)


def lookup(place: Place, name: str) -> Values:
    """Look a name up from a statement: in its function, in those around that, in the module, and in the built-ins."""
    project, statement, depth = place
    source = statement.source
    scope = statement.owner
    use: Statement | None = statement
    while scope is not None:
        is_visible = scope.keyword == "def" or scope is statement.owner  # a class's names are hidden from its methods
        if is_visible and (found := scopes.value_in(project, scopes.Variable(source, scope, name), depth, use)):
            return found
        # A class's body runs where it stands. A function's runs later, and sees what the scopes around it end with.
        use = scope if use and scope.keyword == "class" else None
        scope = scope.owner
    if statement.owner:
        found = scopes.global_value(project, source, name, depth, use)
    else:
        found = scopes.value_in(project, scopes.Variable(source, None, name), depth, use)
    if found:
        return found
    if hasattr(builtins, name):
        return (External(f"builtins.{name}"),)
    return imports.guess_from_star(project, source, name) or guesses.by_name(name)


def bound_value(project: Project, binding: Binding, name: str, depth: int) -> Values:
    """What a binding gives to a name. Only for a star import can that be another name than its own."""
    if binding.how == "star":
        return imports.through_star(project, binding, name, depth)
    if binding.how == "defined":
        return (Definition(binding.statement),)
    return project.remember((binding, depth), lambda: _bound(Place(project, binding.statement, depth), binding), ())


def _bound(place: Place, binding: Binding) -> Values:
    if binding.how == "imported":
        return imports.imported(place.project, binding, place.depth)
    if binding.how == "parameter":
        return _parameter(place, binding)
    if binding.how == "caught":
        return instances.caught(place, binding.value)
    if binding.value is None or binding.how == "other":
        return guesses.by_name(binding.name)
    values = place.value_of(binding.value)
    if binding.how == "iterated":
        values = elements(values)
    if binding.how != "added" and all_are(values, Unknown):
        guess = instances.annotated(place, binding.annotation) or guesses.by_name(binding.name)
        if not all_are(flatten(guess), Unknown):
            return guess
    return values


def _parameter(header: Place, binding: Binding) -> Values:
    function = binding.statement
    if function.first_parameter == binding.name and function.owner and takes_self(function):
        cls = Definition(function.owner)
        return (cls,) if binding.name == "cls" else (Instance(cls),)
    default = header.value_of(binding.value) if binding.value else ()
    by_name = guesses.by_name(binding.name)
    guess = instances.annotated(header, binding.annotation)
    if not guess or (by_name == TEXT and guess == TEXT_OR_CODE):  # `message: str` is prose
        by_default = tuple(Text(prose=value.prose) for value in default if isinstance(value, Text))
        guess = by_default or by_name
    return (Parameter(function, binding.name, guess, default),)


def _in_expression(place: Place, node: cst.Name) -> Values:
    """A name that a comprehension or lambda around it binds."""
    statement = place.statement
    if not place.narrowing.has_inner_scope(statement):
        return ()
    inner: cst.CSTNode = node
    while (outer := statement.parents.get(inner)) is not None:
        if type(outer) is cst.Lambda and inner is outer.body:
            if any(parameter.name.value == node.value for parameter in parameters(outer.params)):
                return guesses.by_name(node.value)
        elif isinstance(outer, _COMPREHENSIONS) and inner is not outer.for_in:
            if binding := _loop_variable(statement, outer.for_in, node.value):
                return bound_value(place.project, binding, node.value, place.depth) or UNKNOWN
        inner = outer
    return ()


def _loop_variable(statement: Statement, loop: cst.CompFor | None, name: str) -> Binding | None:
    while loop:
        for binding in assigned(statement, loop.target, "iterated", loop.iter):
            if binding.name == name:
                return binding
        loop = loop.inner_for_in
    return None
