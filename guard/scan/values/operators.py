"""What an operator gives."""

from __future__ import annotations

from dataclasses import replace

import libcst as cst

from guard.scan.syntax.nodes import name_of
from guard.scan.values import guesses, removals, strings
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
    literal,
    not_empty,
    under_key,
    union,
    with_guesses,
)
from guard.scan.values.project import Place


def formatted(place: Place, node: cst.FormattedString) -> Values:
    """`f"{PREFIX}.late"` has a value if each field is a constant. The fields of a sentence are not looked up."""
    text = strings.text_of(node)
    if text.value is not None or text.shape.split() != [text.shape]:
        return (text,)
    if place.statement.has_word("for") or place.statement.has_word("lambda"):  # a field may be its variable
        return (text,)
    whole = text.shape
    for part in node.parts:
        if type(part) is cst.FormattedStringExpression:
            if (field := _field(place, part)) is None:
                return (text,)
            whole = whole.replace("{}", field, 1)
    return (replace(text, value=whole[: strings.LONGEST_SHAPE], prose=literal(whole).prose),)


def _field(place: Place, part: cst.FormattedStringExpression) -> str | None:
    """None unless it is one literal. How an enum's member is formatted depends on the version of Python."""
    if part.conversion or part.format_spec or part.equal or not isinstance(part.expression, cst.Name | cst.Attribute):
        return None
    match place.value_of(part.expression):
        case (Text() | Constant() as value,) if not is_empty(value) and value.value is not None:
            is_member = value.symbol and value.symbol.enum and name_of(part.expression) not in ("name", "value")
            return None if is_member else str(value.value)
    return None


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
    if type(node.operator) is cst.BitOr and any_is(every, Collection):
        return _merged(operands)
    if any_is(every, Collection, Error):
        return (Collection(spread=union(operands)),)
    if not any_is(every, Text):
        return UNKNOWN
    shape = "".join(map(strings.shape_of, operands))[: strings.LONGEST_SHAPE]
    whole = _concatenated(operands) if type(node.operator) is cst.Add else None
    return (Text(shape, whole, prose=any(isinstance(value, Text) and value.prose for value in every)),)


def _merged(operands: list[Values]) -> Values:
    """`body | {"code": "late"}`, in which the later keys win."""
    spread: Values = ()
    for operand in operands:
        keys = [key for value in operand if isinstance(value, Collection) for key in value.keyed]
        spread = union([removals.overridden(spread, keys), operand])
    return (Collection(spread=spread),)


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
