"""What the operands of a condition are: a field, a limit, text or a collection."""

from __future__ import annotations

import re

import libcst as cst

from guard.scan.face import Node, name_of

_NAMES_LIMIT = re.compile(r"[A-Z][A-Z0-9_]+|(?:.*_)?(?:max(?:imum)?|min(?:imum)?|limit)(?:_.*)?")
_NOT_FIELDS = frozenset({"self", "cls", "v", "val", "value", "values", "data", "attrs", "cleaned_data"})
_MEASURES = frozenset({"size", "count", "length", "pk", "id"})
_SIZED = {
    "chars": ("str",),
    "bytes": ("bytes", "bytearray"),
    "count": ("list", "set", "frozenset", "tuple", "dict", "sequence", "collection", "mapping"),
}
_MODULE = cst.Module([])


def code_of(node: cst.CSTNode) -> str:
    return _MODULE.code_for_node(node)


def argument_of(node: cst.BaseExpression | None, *functions: str) -> cst.BaseExpression | None:
    """The `x` of `function(x)`."""
    is_call = isinstance(node, cst.Call) and name_of(node.func) in functions and len(node.args) == 1
    return node.args[0].value if is_call and isinstance(node, cst.Call) else None


def field_of(node: cst.BaseExpression | None) -> str | None:
    """The field that an expression reads: the `name` of `self.name`, `data["name"]` or `len(name.strip())`."""
    match node:
        case cst.SimpleString(evaluated_value=str(key)):
            return key if key.replace("-", "_").isidentifier() else None
        case cst.Subscript(slice=[cst.SubscriptElement(cst.Index(cst.SimpleString() as key))]):
            return field_of(key)
        case cst.Call(cst.Attribute(attr=cst.Name("get")) | cst.Name(), [cst.Arg(first), *_]):
            return field_of(first)
        case cst.Call(cst.Attribute(receiver)):
            return field_of(receiver)
        case cst.Attribute(receiver, cst.Name(name)) if name in _MEASURES:
            return field_of(receiver)
    name = name_of(node)
    return name if name and name not in _NOT_FIELDS and not name.isupper() else None


def is_limit(node: cst.BaseExpression) -> bool:
    """Whether it is a number, a constant, or named like a limit."""
    match node:
        case cst.Integer() | cst.Float():
            return True
        case cst.UnaryOperation(cst.Minus(), operand):
            return is_limit(operand)
        case cst.BinaryOperation(left, right=right):
            return is_limit(left) and is_limit(right)
        case cst.Call(func, args) if name_of(func) in ("Decimal", "timedelta"):
            return all(isinstance(arg.value, cst.SimpleString) or is_limit(arg.value) for arg in args)
    return bool(_NAMES_LIMIT.fullmatch(name_of(node)))


def limit_of(node: cst.BaseExpression) -> str | None:
    """Its source, if evaluating that again can have no effect."""
    code = code_of(node)
    plain = _is_plain(node)
    return code if plain and "\n" not in code else None


def unit_of(place: Node, node: cst.BaseExpression) -> str | None:
    """What `len` counts in it, where an annotation or an assignment tells."""
    if isinstance(node, cst.Call) and isinstance(node.func, cst.Attribute):
        if unit := {"encode": "bytes", "read": "bytes", "split": "count", "strip": "chars"}.get(name_of(node.func)):
            return unit
    if annotation := place.at(node).annotation():
        outermost = re.sub(r"^\W*(?:\w+\.)*(?:(?:Optional|Annotated)\[)?", "", annotation)
        name = re.split(r"\W", outermost)[0].lower()
        return next((unit for unit, types in _SIZED.items() if name in types), None)
    contents = place.at(node).contents()
    if contents.is_only("collection"):
        return "count"
    return "chars" if contents.is_only("text") else None


def assigned_to(place: Node, node: cst.BaseExpression) -> cst.BaseExpression:
    """What a local variable was given, if it is given only one thing. Anything else stands for itself."""
    value = place.at(node).assigned_value().syntax
    return value if isinstance(value, cst.BaseExpression) else node


def _is_plain(node: cst.BaseExpression) -> bool:
    match node:
        case cst.Attribute(operand) | cst.UnaryOperation(expression=operand):
            return _is_plain(operand)
        case cst.BinaryOperation(left, right=right):
            return _is_plain(left) and _is_plain(right)
    return isinstance(node, cst.Name | cst.Integer | cst.Float)
