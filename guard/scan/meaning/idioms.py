"""Calls that build text or a collection, which their names alone tell: `_(...)`, `str(...)`, `dict(...)`."""

from __future__ import annotations

import re

import libcst as cst

from guard.scan.ecosystems import SERIALISERS
from guard.scan.meaning import evaluate, lineages, names, strings
from guard.scan.meaning.project import Place
from guard.scan.meaning.values import OPAQUE, TEXT, Error, Group, Text, Values, elements, guessed
from guard.scan.syntax.nodes import name_of

_TRANSLATES = re.compile(r"_|_l|__|_?(?:lazy_)?[unpd]*gettext(?:_lazy|_noop)?")
_FORMATS = frozenset({"format_lazy", "format_html"})
_MAKES_TEXT = frozenset(
    "str repr force_str smart_str force_text dedent mark_safe Markup escape capfirst format_exc render_template "
    "render_to_string render strip_tags".split()
)
_TEXT_METHODS = frozenset(
    ["strip", "lstrip", "rstrip", "lower", "upper", "capitalize", "title", "replace", "encode", "decode"]
)
_COLLECTS = frozenset(
    ["list", "tuple", "set", "frozenset", "sorted", "dict", "OrderedDict", "deque", "ErrorList", "ErrorDict"]
)
_READS_COLLECTION = frozenset({"items", "values", "copy"})
_DUMPS = frozenset({"model_dump", "model_dump_json", "dict", "to_dict"})


def result_of(place: Place, call: cst.Call) -> Values | None:
    """None if the call is no such idiom."""
    name = name_of(call.func)
    positional = [argument.value for argument in call.args if not argument.keyword]

    def first() -> Values:
        return evaluate.value_of(place, positional[0]) if positional else ()

    if _TRANSLATES.fullmatch(name):
        message = positional["p" in name :][:1]
        return (Text(evaluate.shape_of(evaluate.value_of(place, message[0])) if message else "{}"),)
    if name in _FORMATS:
        return (Text(strings.after_format(evaluate.shape_of(first()))),)
    if name in _MAKES_TEXT or (name == "format" and isinstance(call.func, cst.Name)):
        given = first()
        return given if given and all(isinstance(value, Text) for value in given) else (Text(),)
    if name == "ErrorDetail":
        codes = [a.value for a in call.args if name_of(a.keyword) == "code"] or positional[1:2]
        return (Text(evaluate.shape_of(first()), code=evaluate.value_of(place, codes[0]) if codes else ()),)
    if name == "fromkeys" and len(positional) == 2:
        return (Group(evaluate.value_of(place, positional[1])),)
    if name == "cast" and len(positional) == 2:
        held = evaluate.value_of(place, positional[1])
        return held if all(isinstance(value, Group | Text | Error) for value in guessed(held)) else OPAQUE
    if name in _DUMPS and isinstance(call.func, cst.Attribute) and isinstance(model := call.func.value, cst.Call):
        if name_of(model.func)[:1].isupper():
            return (evaluate.group_of_arguments(place, model),)
    if name == "map" and positional and name_of(positional[0]) in _MAKES_TEXT:
        return (Group(TEXT),)
    if name == "next" and positional:
        return elements(first())
    if name in ("get", "getattr") and len(positional) > 1 and isinstance(positional[-1], cst.SimpleString):
        if (
            len(positional) > 1 + (name == "getattr")
            and (default := strings.text_of(positional[-1])).value
            and default.prose
        ):
            return TEXT
    if name == "getattr" and len(positional) > 1 and isinstance(positional[1], cst.SimpleString):
        named = names.by_name(positional[1].raw_value)
        return None if named == OPAQUE else named
    if name in ("super", "type") and isinstance(call.func, cst.Name):
        return (
            lineages.instance_in(place, above=name == "super")
            if name == "super" or [*map(name_of, positional)] == ["self"]
            else None
        )
    if name == "defaultdict":
        return (Group(),)
    if name in ("int", "HTTPStatus", "iter") or (name in SERIALISERS and positional):
        return first() or OPAQUE
    if name in _COLLECTS or name in SERIALISERS:
        if not isinstance(call.func, cst.Attribute) or name not in ("dict", "list", "set"):
            return (evaluate.group_of_arguments(place, call),)
    if not isinstance(call.func, cst.Attribute):
        return None
    if name in ("format", "format_map"):
        return (
            strings.interpolated(strings.after_format(evaluate.shape_of(evaluate.value_of(place, call.func.value)))),
        )
    if name in ("split", "splitlines"):
        return (Group(TEXT),)
    if name == "join" and isinstance(call.func.value, cst.SimpleString):
        return (Text(),)
    if name in _TEXT_METHODS or name in _READS_COLLECTION or name in ("get", "pop"):
        receiver = evaluate.value_of(place, call.func.value)
        if all(isinstance(value, Text) for value in guessed(receiver)):
            return (Text(evaluate.shape_of(receiver) if name in _TEXT_METHODS else "{}"),)
        if name not in _TEXT_METHODS and all(isinstance(value, Group | Error) for value in guessed(receiver)):
            key = positional[0].raw_value if positional and isinstance(positional[0], cst.SimpleString) else ""
            return receiver if name in _READS_COLLECTION else evaluate.under_key(receiver, key)
    return None
