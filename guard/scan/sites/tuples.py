"""Flask's `return body, 400`."""

from __future__ import annotations

import libcst as cst

from guard.conventions import Convention, Slot
from guard.conventions.builtin import idiom
from guard.scan.sites.model import BuiltError
from guard.scan.syntax.nodes import name_of
from guard.scan.syntax.source import Statement
from guard.scan.values.instances import is_refusal
from guard.scan.values.model import (
    Collection,
    Error,
    ForwardedStatus,
    Text,
    Unknown,
    Values,
    all_are,
    any_is,
    flatten,
    union,
    with_guesses,
)
from guard.scan.values.project import Place


def is_returned(statement: Statement, node: cst.CSTNode) -> bool:
    above = statement.parents[node]
    return type(above) is cst.Return or (type(above) is cst.IfExp and is_returned(statement, above))


def returned_response(place: Place, node: cst.Tuple) -> BuiltError | None:
    if len(node.elements) not in (2, 3):
        return None
    for convention in place.project.catalog.of_form("returned-tuple"):
        body, status_node = _element(node, convention.message), _element(node, convention.status)
        if type(status_node) is cst.Call and name_of(status_node.func) not in idiom("passes-through"):
            continue
        status = tuple(value for value in place.value_of(status_node) if not isinstance(value, ForwardedStatus | Text))
        if is_refusal(place.project, convention, status):
            message = place.value_of(body)
            if _is_body(place, convention, body, message):
                return BuiltError(convention, convention.short_name, message, status=status)
    return None


def _element(node: cst.Tuple, slot: Slot | None) -> cst.BaseExpression:
    return node.elements[min((slot and slot.position) or 0, len(node.elements) - 1)].value


def _is_body(place: Place, convention: Convention, node: cst.BaseExpression, values: Values) -> bool:
    """Whether the first of a pair is a body, as against the `width` of `return width, 400`."""
    if type(node) is cst.Call and name_of(node.func) in idiom(
        "renders-page"
    ):  # one that only shows a form again is not
        context = (place.value_of(argument.value) for argument in node.args if argument.keyword)
        return any(isinstance(value, Text) and value.prose for value in flatten(union(context)))
    function = place.statement.owner
    is_view = function is not None and any(function.decorators())
    names_package = any(place.project.has_word(place.statement.source, package) for package in convention.packages)
    if convention.message.position and not (is_view or names_package):  # `return 400, body` is common in other code
        return False
    if type(node) is cst.Dict or (type(node) is cst.Call and name_of(node.func) in idiom("makes-response")):
        return True
    if any(isinstance(value, Collection) and value.keyed for value in values):
        return True
    if not names_package:
        return False
    guessed = with_guesses(values)
    return any_is(guessed, Text, Collection, Error) or (is_view and all_are(guessed, Unknown))
