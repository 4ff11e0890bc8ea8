"""What an operator gives."""

from __future__ import annotations

from dataclasses import replace

import libcst as cst

from guard.scan.values import guesses, strings
from guard.scan.values.model import (
    UNKNOWN,
    Collection,
    Constant,
    EmptyBranch,
    Error,
    Parameter,
    Text,
    Unknown,
    Values,
    all_are,
    anonymous,
    any_is,
    elements,
    is_empty,
    not_empty,
    under_key,
    union,
    with_guesses,
)
from guard.scan.values.project import Place


def conditional(place: Place, node: cst.IfExp) -> Values:
    """`code if ready else None`"""
    branches = place.value_of(node.body) + place.value_of(node.orelse)
    return union((EmptyBranch(),) if is_empty(value) else (value,) for value in branches)


def boolean(place: Place, node: cst.BooleanOperation) -> Values:
    """`code or "late"`, and `ready and "late"`."""
    right = place.value_of(node.right)
    if type(node.operator) is cst.And:
        return right
    left = place.value_of(node.left)
    if len(left) == 1 and isinstance(parameter := left[0], Parameter) and not parameter.fallback:
        guess = anonymous(right) if all_are(parameter.guess, Unknown) else parameter.guess
        return (replace(parameter, guess=guess, fallback=right),)
    return union([not_empty(left), right])


def unary(place: Place, node: cst.UnaryOperation) -> Values:
    """`-32602`"""
    if type(node.operator) is cst.Minus and type(node.expression) is cst.Integer:
        match place.value_of(node.expression):
            case (Constant(int(number)),):
                return (Constant(-number),)
    return UNKNOWN


def subscript(place: Place, node: cst.Subscript) -> Values:
    """`errors["name"]`, and `errors[0]`."""
    container = place.value_of(node.value)
    key = getattr(node.slice[0].slice, "value", None)
    if len(node.slice) == 1 and type(key) is cst.SimpleString:
        return guesses.by_container(node, under_key(container, strings.text_of(key).value or ""))
    return guesses.by_container(node, elements(container))


def binary(place: Place, node: cst.BinaryOperation) -> Values:
    """`"%s is late" % name`, `name + " is late"`, and `errors + more`."""
    if type(node.operator) is cst.Modulo:
        return (strings.interpolated(strings.after_percent(strings.shape_of(place.value_of(node.left)))),)
    operands = [place.value_of(operand) for operand in _operands(node)]
    every = with_guesses(union(operands))
    if any_is(every, Collection, Error):
        return (Collection(spread=union(operands)),)
    if not any_is(every, Text):
        return UNKNOWN
    shape = "".join(map(strings.shape_of, operands))[: strings.LONGEST_SHAPE]
    whole = _concatenated(operands) if type(node.operator) is cst.Add else None
    return (Text(shape, whole, prose=any(isinstance(value, Text) and value.prose for value in every)),)


def _concatenated(operands: list[Values]) -> str | None:
    """None unless each is one literal."""
    parts = []
    for values in operands:
        if len(values) != 1 or not isinstance(values[0], Text) or values[0].value is None:
            return None
        parts.append(values[0].value)
    return "".join(parts)[: strings.LONGEST_SHAPE]


def _operands(node: cst.BinaryOperation) -> list[cst.BaseExpression]:
    """The `a`, `b` and `c` of `a + b + c`, found without recursion: a message can have hundreds."""
    operands = []
    rest: cst.BaseExpression = node
    while type(rest) is cst.BinaryOperation and type(rest.operator) is type(node.operator):
        operands.append(rest.right)
        rest = rest.left
    return [rest, *reversed(operands)]
