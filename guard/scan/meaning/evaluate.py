"""From a libcst expression to the values that it can have."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

import libcst as cst

from guard.scan.meaning import members, names, strings
from guard.scan.meaning.project import Place, Project
from guard.scan.meaning.values import (
    OPAQUE,
    Constant,
    Definition,
    EmptyArm,
    Error,
    External,
    Foreign,
    Group,
    Instance,
    Opaque,
    Parameter,
    Text,
    Value,
    Values,
    data,
    elements,
    guessed,
    is_empty,
    leaves,
    union,
)
from guard.scan.syntax.nodes import chain, name_of
from guard.scan.syntax.source import Statement

_CONSTANTS = {"None": Constant(None), "True": Constant(True), "False": Constant(False)}
_TRANSLATES = re.compile(r"_|_l|__|_?(?:lazy_)?[unpd]*gettext(?:_lazy|_noop)?")
_FORMATS = frozenset({"format_lazy", "format_html"})
_MAKES_TEXT = frozenset(
    "str repr force_str smart_str force_text dedent mark_safe Markup escape capfirst format_exc render_template "
    "render_to_string render".split()
)
_TEXT_METHODS = frozenset(
    ["strip", "lstrip", "rstrip", "lower", "upper", "capitalize", "title", "replace", "encode", "decode"]
)
_COLLECTS = frozenset(
    ["list", "tuple", "set", "frozenset", "sorted", "dict", "OrderedDict", "deque", "ErrorList", "ErrorDict"]
)
_SERIALISES = frozenset({"jsonify", "dumps", "jsonable_encoder"})
_READS_COLLECTION = frozenset({"items", "values", "copy"})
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
            values = value_of(place, root)
            for name in attributes:
                values = union(members.member(place.project, value, name) for value in values) or OPAQUE
            return values
        case cst.Call():
            return _result(place, node)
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
        case cst.Subscript():
            return elements(value_of(place, node.value))
        case cst.NamedExpr():
            return value_of(place, node.value)
        case cst.Await():
            return value_of(place, node.expression)
    return OPAQUE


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


def _result(place: Place, call: cst.Call) -> Values:
    if (known := _result_of_builtin(place, call)) is not None:
        return known
    callees = value_of(place, call.func)
    results = union(_returned(place.project, callee) for callee in callees)
    if any(isinstance(value, Error) for value in results):
        return results
    given = [value for argument in call.args for value in leaves(value_of(place, argument.value))]
    if not any(isinstance(value, Foreign) for value in results):
        if error := next((value for value in given if isinstance(value, Error)), None):
            told = list(leaves(results))
            return results if told and all(isinstance(value, Text) and not value.code for value in told) else (error,)
    if is_opaque(results) or all(isinstance(callee, External) for callee in callees):
        if any(isinstance(value, Foreign) for value in given) and "code" not in name_of(call.func):
            return (Text(),)
        named = names.by_name(name_of(call.func))
        return results if named == OPAQUE else named
    return results


def _result_of_builtin(place: Place, call: cst.Call) -> Values | None:
    """The result of a call that builds text or a collection, which its name alone tells."""
    name = name_of(call.func)
    positional = [argument.value for argument in call.args if not argument.keyword]

    def first() -> Values:
        return value_of(place, positional[0]) if positional else ()

    if _TRANSLATES.fullmatch(name):
        message = positional["p" in name :][:1]
        return (Text(shape_of(value_of(place, message[0])) if message else "{}"),)
    if name in _FORMATS:
        return (Text(strings.after_format(shape_of(first()))),)
    if name in _MAKES_TEXT:
        given = first()
        return given if given and all(isinstance(value, Text) for value in given) else (Text(),)
    if name == "ErrorDetail":
        codes = [a.value for a in call.args if name_of(a.keyword) == "code"] or positional[1:2]
        return (Text(shape_of(first()), code=value_of(place, codes[0]) if codes else ()),)
    if name == "defaultdict":
        return (Group(),)
    if name == "int" or (name in _SERIALISES and positional):
        return first() or OPAQUE
    if name in _COLLECTS or name in _SERIALISES:
        if not isinstance(call.func, cst.Attribute) or name not in ("dict", "list", "set"):
            return (group_of_arguments(place, call),)
    if not isinstance(call.func, cst.Attribute):
        return None
    if name in ("format", "format_map"):
        return (strings.interpolated(strings.after_format(shape_of(value_of(place, call.func.value)))),)
    if name == "join" and isinstance(call.func.value, cst.SimpleString):
        return (Text(),)
    if name in _TEXT_METHODS or name in _READS_COLLECTION or name in ("get", "pop"):
        receiver = value_of(place, call.func.value)
        if all(isinstance(value, Text) for value in guessed(receiver)):
            return (Text(shape_of(receiver) if name in _TEXT_METHODS else "{}"),)
        if name not in _TEXT_METHODS and all(isinstance(value, Group | Error) for value in guessed(receiver)):
            return receiver if name in _READS_COLLECTION else elements(receiver)
    return None


def _returned(project: Project, callee: Value) -> Values:
    if isinstance(callee, Error | Text):  # a method of one
        return (callee,)
    if isinstance(callee, Definition) and callee.statement.keyword == "def" and not members.kind_of(project, callee):
        function = callee.statement
        return project.remember(("returned", function), lambda: _returns(Place(project, function)), ())
    made = members.instance_of(project, callee)
    if isinstance(callee, External) and made == (Instance(callee),) and not members.short_name(callee)[0].isupper():
        made = ()
    return made or (Opaque(called=True),)


def _returns(place: Place) -> Values:
    returned = data(union(value_of(place.at(at), node) for at, node in returns_of(place)))
    found = tuple(value for value in returned if value != Constant(None))
    if not is_opaque(found):
        return found
    annotation = cst.ensure_type(place.statement.node, cst.FunctionDef).returns
    return names.annotated(place, annotation) or (Opaque(called=True),)


def returns_of(function: Place) -> Iterator[tuple[Statement, cst.BaseExpression]]:
    for statement in function.narrowing.mentions("return", function.statement):
        if statement.owner is function.statement:
            for node in statement.parents:
                if isinstance(node, cst.Return) and node.value is not None:
                    yield statement, node.value
