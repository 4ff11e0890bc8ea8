"""From a libcst expression to the values that it can have."""

from __future__ import annotations

import re
from dataclasses import replace

import libcst as cst

from guard.scan.meaning import calls, members, names, strings
from guard.scan.meaning.project import Place
from guard.scan.meaning.values import (
    OPAQUE,
    TEXT,
    Constant,
    EmptyArm,
    Error,
    External,
    Group,
    Opaque,
    Parameter,
    Text,
    Values,
    data,
    elements,
    guessed,
    is_empty,
    union,
)
from guard.scan.syntax.nodes import chain, name_of

_CONSTANTS = {"None": Constant(None), "True": Constant(True), "False": Constant(False)}
_MESSAGES = re.compile(r"(?:\w+_)?(?:messages|msgs|phrases)", re.IGNORECASE)
_MOST_SHAPES = 8
_LONGEST_SHAPE = 2000


def value_of(place: Place, node: cst.BaseExpression) -> Values:
    match node:
        case cst.Name():
            return (_CONSTANTS[node.value],) if node.value in _CONSTANTS else names.lookup(place, node)
        case cst.SimpleString() | cst.FormattedString() | cst.ConcatenatedString() | cst.TemplatedString():
            return (strings.text_of(node),)
        case cst.Attribute():
            root, attributes = chain(node)
            own = members.of_self(place, attributes[0]) if name_of(root) == "self" else ()
            values, attributes = (own, attributes[1:]) if own else (value_of(place, root), attributes)
            for name in attributes:
                values = union(members.member(place.project, value, name) for value in values) or OPAQUE
            return _or_message(node, values)
        case cst.Call():
            return calls.result_of(place, node)
        case cst.Integer() if len(node.value) < 20:
            return (Constant(node.evaluated_value),)
        case cst.Dict():
            return (_dict(place, node),)
        case cst.List() | cst.Tuple() | cst.Set():
            each = [(type(element) is cst.Element, value_of(place, element.value)) for element in node.elements]
            return (Group(union(v for one, v in each if one), spread=union(v for one, v in each if not one)),)
        case cst.ListComp() | cst.SetComp() | cst.GeneratorExp():
            return (Group(value_of(place, node.elt)),)
        case cst.DictComp():
            return (Group(value_of(place, node.value)),)
        case cst.IfExp():
            arms = union([value_of(place, node.body), value_of(place, node.orelse)])
            return union([tuple(EmptyArm() if is_empty(value) else value for value in arms)])
        case cst.BooleanOperation():
            return _either(place, node)
        case cst.BinaryOperation():
            return _operation(place, node)
        case cst.UnaryOperation(cst.Minus(), cst.Integer(digits) as number) if len(digits) < 20:
            return (Constant(-number.evaluated_value),)
        case cst.Subscript(slice=[cst.SubscriptElement(cst.Index(cst.SimpleString() as key))]):
            return _or_message(node, under_key(value_of(place, node.value), strings.text_of(key).value or ""))
        case cst.Subscript():
            return _or_message(node, elements(value_of(place, node.value)))
        case cst.Lambda():  # calling text gives that text, as a method of it does
            body = value_of(place, node.body)
            return data(body) if all(isinstance(value, Text) for value in body) else OPAQUE
        case cst.NamedExpr():
            return value_of(place, node.value)
        case cst.Await():
            return value_of(place, node.expression)
    return OPAQUE


def under_key(values: Values, key: str) -> Values:
    found = elements(values, key)
    return TEXT if key in ("msg", "message") and any(isinstance(value, Error) for value in found) else found


def is_opaque(values: Values) -> bool:
    return all(isinstance(value, Opaque) for value in values)


def shape_of(values: Values) -> str:
    """The literal text of one operand of a string expression."""
    shapes = sorted({value.shape for value in values if isinstance(value, Text)})
    return " / ".join(shapes[:_MOST_SHAPES])[:_LONGEST_SHAPE] if shapes else "{}"


def entry(place: Place, key: cst.BaseExpression | None, value: cst.BaseExpression) -> Group:
    """A dict of one entry."""
    values = value_of(place, value)
    name = strings.text_of(key).value if isinstance(key, cst.SimpleString) else None
    return Group(values) if name is None else Group(keyed={name: values})


def group_of_arguments(place: Place, call: cst.Call) -> Group:
    """What `dict(...)` would make of a call's arguments."""
    keyed = {argument.keyword.value: value_of(place, argument.value) for argument in call.args if argument.keyword}
    return Group(keyed=keyed, spread=union(value_of(place, a.value) for a in call.args if not a.keyword))


def _or_message(node: cst.BaseExpression, values: Values) -> Values:
    """What cannot be told is text, if it is taken out of something with a name like `error_messages`."""
    if all(isinstance(value, Opaque | External) for value in values):
        while isinstance(node, cst.Attribute | cst.Subscript):
            node = node.value
            if _MESSAGES.fullmatch(name_of(node)):
                return (Text(prose=False),)
    return values


def _dict(place: Place, node: cst.Dict) -> Group:
    entries = [entry(place, e.key, e.value) for e in node.elements if isinstance(e, cst.DictElement)]
    return Group(
        union(group.items for group in entries),
        {key: values for group in entries for key, values in group.keyed.items()},
        union(value_of(place, e.value) for e in node.elements if not isinstance(e, cst.DictElement)),
    )


def _either(place: Place, node: cst.BooleanOperation) -> Values:
    left, right = value_of(place, node.left), value_of(place, node.right)
    if isinstance(node.operator, cst.And):
        return right
    if len(left) == 1 and isinstance(left[0], Parameter) and not left[0].fallback:
        told = left[0].guess if not is_opaque(left[0].guess) else data(right)
        return (replace(left[0], guess=told, fallback=right),)
    return union([tuple(value for value in left if not is_empty(value)), right])


def _operation(place: Place, node: cst.BinaryOperation) -> Values:
    if isinstance(node.operator, cst.Modulo):
        return (strings.interpolated(strings.after_percent(shape_of(value_of(place, node.left)))),)
    operands = [value_of(place, operand) for operand in _operands(node)]
    every = guessed(union(operands))
    if any(isinstance(value, Group | Error) for value in every):
        return (Group(spread=union(operands)),)
    if not any(isinstance(value, Text) for value in every):
        return OPAQUE
    shape = "".join(map(shape_of, operands))[:_LONGEST_SHAPE]
    parts = [values[0].value if len(values) == 1 and isinstance(values[0], Text) else None for values in operands]
    whole = None if None in parts or not isinstance(node.operator, cst.Add) else "".join(filter(None, parts))
    prose = any(isinstance(value, Text) and value.prose for value in every)
    return (Text(shape, whole and whole[:_LONGEST_SHAPE], prose),)


def _operands(node: cst.BinaryOperation) -> list[cst.BaseExpression]:
    """Those of `a + b + c`, without recursion: a message can have hundreds."""
    operands = []
    rest: cst.BaseExpression = node
    while isinstance(rest, cst.BinaryOperation) and type(rest.operator) is type(node.operator):
        operands.append(rest.right)
        rest = rest.left
    return [rest, *reversed(operands)]
