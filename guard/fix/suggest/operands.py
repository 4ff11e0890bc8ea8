"""What the operands of a condition are: a field, a limit, text or a collection."""

from __future__ import annotations

import re

import libcst as cst

from guard.scan.face import Node, name_of

_NAME_OF_LIMIT = re.compile(r"_?[A-Z][A-Z0-9_]+|(?:.*_)?(?:max(?:imum)?|min(?:imum)?|limit)(?:_.*)?")
_NOT_FIELDS = frozenset({"self", "cls", "v", "val", "value", "values", "data", "attrs", "cleaned_data"})
_MEASURES = frozenset({"size", "count", "length", "pk", "id"})
_UNIT_BY_TYPE = {
    "str": "chars",
    **dict.fromkeys(("bytes", "bytearray"), "bytes"),
    **dict.fromkeys(("list", "set", "frozenset", "tuple", "dict", "sequence", "collection", "mapping"), "count"),
}
_UNIT_BY_METHOD = {"encode": "bytes", "read": "bytes", "split": "count", "strip": "chars"}
_OUTERMOST_TYPE = re.compile(r"\W*(?:\w+\.)*(?:(?:Optional|Annotated)\[)?(\w*)")
_ANY_MODULE = cst.Module([])


def code_of(syntax: cst.CSTNode) -> str:
    return _ANY_MODULE.code_for_node(syntax)


def argument_of(syntax: cst.CSTNode | None, *functions: str) -> cst.BaseExpression | None:
    """The `x` of `function(x)`."""
    match syntax:
        case cst.Call(func, [cst.Arg(value)]) if name_of(func) in functions:
            return value
    return None


def field_of(syntax: cst.CSTNode | None) -> str | None:
    """The field that an expression reads: the `name` of `self.name`, `data["name"]` or `len(name.strip())`."""
    match syntax:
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
    name = name_of(syntax)
    if not name or name in _NOT_FIELDS or name.isupper():
        return None
    return name


def is_limit(syntax: cst.CSTNode) -> bool:
    """Whether an expression is a number, a constant, or named like a limit."""
    match syntax:
        case cst.Integer() | cst.Float():
            return True
        case cst.UnaryOperation(cst.Minus(), operand):
            return is_limit(operand)
        case cst.BinaryOperation(left, right=right):
            return is_limit(left) and is_limit(right)
        case cst.Call(func, args) if name_of(func) in ("Decimal", "timedelta"):
            return all(isinstance(arg.value, cst.SimpleString) or is_limit(arg.value) for arg in args)
    return bool(_NAME_OF_LIMIT.fullmatch(name_of(syntax)))


def limit_of(syntax: cst.CSTNode) -> str | None:
    """The source of an expression, if evaluating it again can have no effect."""
    return code_of(syntax) if _has_no_effect(syntax) else None


def _has_no_effect(syntax: cst.CSTNode) -> bool:
    match syntax:
        case cst.Attribute(operand) | cst.UnaryOperation(expression=operand):
            return _has_no_effect(operand)
        case cst.BinaryOperation(left, right=right):
            return _has_no_effect(left) and _has_no_effect(right)
    return isinstance(syntax, cst.Name | cst.Integer | cst.Float)


def unit_of(sized: Node) -> str | None:
    """What `len` counts in an expression, where an annotation or an assignment tells."""
    match sized.syntax:
        case cst.Call(cst.Attribute(attr=cst.Name(method))) if method in _UNIT_BY_METHOD:
            return _UNIT_BY_METHOD[method]
    if (annotation := sized.annotation()) and (outermost := _OUTERMOST_TYPE.match(annotation)):
        return _UNIT_BY_TYPE.get(outermost[1].lower())
    contents = sized.contents()
    if contents.is_only("collection"):
        return "count"
    if contents.is_only("text"):
        return "chars"
    return None
