"""What a call gives back."""

from __future__ import annotations

import libcst as cst

from guard.conventions.builtin import idiom
from guard.scan.syntax.nodes import name_of
from guard.scan.values import classes, containers, guesses, idioms, instances
from guard.scan.values.model import (
    NONE,
    TEXT_OF_EXCEPTION,
    UNKNOWN,
    UNKNOWN_RESULT,
    Definition,
    Error,
    External,
    Instance,
    OtherException,
    Text,
    Unknown,
    Value,
    Values,
    all_are,
    anonymous,
    any_is,
    flatten,
    is_function,
    union,
)
from guard.scan.values.project import DEEPEST, Place


def result_of(place: Place, call: cst.Call) -> Values:
    """By its idiom, else by what the callee returns, else by what it is given, else by its name."""
    if (result := idioms.result_of(place, call)) is not None:
        return result
    returned = _returned_by_callee(place, call)
    if any_is(returned, Error, OtherException) or any(map(_is_plain_text, flatten(returned))):
        return returned
    if _is_model_with_reason(call) and all_are(returned, Unknown, Instance):
        return (containers.of_arguments(place, call),)
    shallow = place.at_depth(DEEPEST)
    given = list(flatten(union(shallow.value_of(argument.value) for argument in call.args)))
    for value in given:
        if isinstance(value, Error):  # `as_serializer_error(error)`
            return (Error(supposed=value.supposed, whole=False),)
    name = name_of(call.func)
    if all_are(returned, Unknown, Instance) and any_is(given, OtherException) and "code" not in name:
        return TEXT_OF_EXCEPTION  # `describe(exception)`
    if all_are(returned, Unknown) and guesses.by_name(name) != UNKNOWN:
        return guesses.by_name(name)
    return returned


def _is_model_with_reason(call: cst.Call) -> bool:
    """True for `Problem(code="late")`, which is sent as a dict of its arguments would be."""
    name = name_of(call.func)
    is_class = name == "cls" or name[:1].isupper()
    return is_class and any(name_of(argument.keyword) in idiom("reason-keys") for argument in call.args)


def _is_plain_text(value: Value) -> bool:
    return isinstance(value, Text) and not value.code


def _returned_by_callee(place: Place, call: cst.Call) -> Values:
    if place.depth < DEEPEST:
        return union(_returned(place, callee) for callee in place.value_of(call.func))
    if name_of(call.func) in idiom("holds-errors"):
        return (Error(),)
    return instances.error_named(place, call.func) or UNKNOWN_RESULT


def _returned(place: Place, callee: Value) -> Values:
    project = place.project
    if isinstance(callee, Error | Text):  # a method of one
        return (callee,)
    if isinstance(callee, Definition) and is_function(callee) and not classes.convention_of(project, callee):
        function = place.at(callee.statement)
        return project.remember(("returned", callee, place.depth), lambda: _returns(function), ()) or UNKNOWN_RESULT
    made = instances.instance_of(project, callee)
    if isinstance(callee, External) and made == (Instance(callee),) and not callee.short_name[0].isupper():
        return UNKNOWN_RESULT  # a library's function
    return made or UNKNOWN_RESULT


def _returns(function: Place) -> Values:
    """What a function's `return` statements give, or else what its annotation says."""
    header = function.statement
    returned = []
    for statement in function.narrowing.mentions("return", header):
        if statement.owner is header:
            inside = Place(function.project, statement, function.depth + 1)
            returned += [inside.value_of(n.value) for n in statement.parents if type(n) is cst.Return and n.value]
    found = tuple(value for value in anonymous(union(returned), keep_literals=True) if value != NONE)
    if all_are(found, Unknown):
        return instances.annotated(function, cst.ensure_type(header.node, cst.FunctionDef).returns)
    return found
