"""Calls whose result their name alone tells, such as `_("text")`, `str(error)` or `dict(code="late")`."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import libcst as cst

from guard.conventions.builtin import idiom
from guard.scan.syntax.nodes import name_of
from guard.scan.values import attributes, classes, containers, guesses, removals, strings
from guard.scan.values.model import (
    NONE,
    TEXT,
    TEXT_OF_EXCEPTION,
    UNKNOWN,
    Collection,
    Constant,
    EmptyBranch,
    Error,
    Instance,
    OtherException,
    Parameter,
    Text,
    Values,
    all_are,
    any_is,
    as_json,
    elements,
    is_empty,
    literals,
    under_key,
    union,
    with_guesses,
)
from guard.scan.values.project import Place

_TEXT_METHODS = ("strip", "lstrip", "rstrip", "lower", "upper", "capitalize", "title", "replace", "encode", "decode")


class Call(NamedTuple):
    place: Place
    node: cst.Call
    positional: list[cst.BaseExpression]

    def argument(self, position: int) -> Values:
        if position < len(self.positional):
            return self.place.value_of(self.positional[position])
        return ()

    def literal_argument(self, position: int) -> Text | None:
        if position < len(self.positional) and type(node := self.positional[position]) is cst.SimpleString:
            return strings.text_of(node)
        return None

    @property
    def receiver(self) -> cst.BaseExpression | None:
        """The `text` of `text.strip()`."""
        return self.node.func.value if type(self.node.func) is cst.Attribute else None

    def receiver_value(self) -> Values:
        return self.place.value_of(self.receiver) if self.receiver else UNKNOWN


Rule = Callable[[Call], Values | None]
"""Gives the call's result, or None if the call is not that idiom after all."""


def result_of(place: Place, node: cst.Call) -> Values | None:
    """None if the call is no idiom."""
    rules = _rules_by_name().get(name_of(node.func))
    if rules is None:
        return None
    call = Call(place, node, [argument.value for argument in node.args if not argument.keyword])
    for rule in rules:
        if (result := rule(call)) is not None:
            return result
    return None


@cache
def _rules_by_name() -> dict[str, list[Rule]]:
    table: list[tuple[Iterable[str], Rule]] = [
        (idiom("translates"), _translated),
        (idiom("translates-in-context"), _translated_in_context),
        (idiom("formats"), _formatted_argument),
        (["format", "format_map"], _formatted_receiver),
        ([*idiom("makes-text"), "format"], _any_text),
        (idiom("text-with-code"), _text_with_code),
        (_TEXT_METHODS, _same_text),
        (["join"], _joined),
        (["split", "splitlines"], _split),
        (["map"], _mapped_to_text),
        (idiom("passes-through"), _first_argument),
        (idiom("serialises"), _serialised),
        (["cast"], _cast),
        (idiom("collects"), _collected),
        (["defaultdict"], lambda call: (Collection(),)),
        (["fromkeys"], _from_keys),
        (idiom("dumps-model"), _dumped_model),
        (["next"], lambda call: elements(call.argument(0))),
        (["items", "values", "copy"], _same_collection),
        (["get", "pop"], _taken_from_keywords),
        (["field"], _default_of_field),
        (["get"], _get_with_prose_default),
        (["get", "pop"], _taken_from_collection),
        (["getattr"], _getattr),
        (["super", "type"], _own_class),
    ]  # fmt: skip
    rules: dict[str, list[Rule]] = {}
    for names, rule in table:
        for name in names:
            rules.setdefault(name, []).append(rule)
    return rules


def _translated(call: Call) -> Values:
    """`_("Too long")`"""
    return (Text(strings.shape_of(call.argument(0))),)


def _translated_in_context(call: Call) -> Values:
    """`pgettext("tags", "Too long")`"""
    return (Text(strings.shape_of(call.argument(1))),)


def _formatted_argument(call: Call) -> Values:
    """`format_lazy("{name} is too long", name=name)`"""
    return (Text(strings.after_format(strings.shape_of(call.argument(0)))),)


def _formatted_receiver(call: Call) -> Values | None:
    """`"{name} is too long".format(name=name)`"""
    if call.receiver is None:
        return None
    return (strings.interpolated(strings.after_format(strings.shape_of(call.receiver_value()))),)


def _any_text(call: Call) -> Values:
    """`str(error)`. Text stays the text that it is."""
    given = call.argument(0)
    if "render" in name_of(call.node.func):  # the name of a template names the site, and is no code
        return (Text(strings.shape_of(given)),)
    if given and all_are(given, Text):
        return given
    return TEXT_OF_EXCEPTION if any_is(given, Error, OtherException) else TEXT


def _text_with_code(call: Call) -> Values:
    """`ErrorDetail("Too long", code="too_long")`"""
    code = call.argument(1)
    for argument in call.node.args:
        if name_of(argument.keyword) == "code":
            code = call.place.value_of(argument.value)
    return (Text(strings.shape_of(call.argument(0)), code=code),)


def _same_text(call: Call) -> Values | None:
    """`message.strip()`"""
    receiver = call.receiver_value()
    change_case = {"lower": str.lower, "upper": str.upper}.get(name_of(call.node.func))
    match receiver:
        case (Text(value=str(code), prose=False) as text,) if change_case:
            return (replace(text, value=change_case(code)),)
    if all_are(with_guesses(receiver), Text):
        return (Text(strings.shape_of(receiver)),)
    if all(isinstance(value, Collection) and value.serialised for value in receiver):  # `dumps(body).encode()`
        return receiver
    return None


def _joined(call: Call) -> Values | None:
    """`", ".join(names)`"""
    return TEXT if type(call.receiver) is cst.SimpleString else None


def _split(call: Call) -> Values | None:
    """`text.split()`"""
    return (Collection(TEXT),) if call.receiver else None


def _mapped_to_text(call: Call) -> Values | None:
    """`map(str, errors)`"""
    if call.positional and name_of(call.positional[0]) in idiom("makes-text"):
        return (Collection(TEXT),)
    return None


def _first_argument(call: Call) -> Values:
    """`int(status)`"""
    return call.argument(0) or UNKNOWN


def _serialised(call: Call) -> Values:
    """`json.dumps(body)`, or `jsonify(code="late")`"""
    given = call.argument(0) or (containers.of_arguments(call.place, call.node),)
    # `dumps(400)` is text, and no status.
    return as_json(union(TEXT if isinstance(value, Constant) and value.value else (value,) for value in given))


def _cast(call: Call) -> Values | None:
    """`cast(ErrorDict, {...})`"""
    if len(call.positional) != 2:
        return None
    given = call.argument(1)
    return given if all_are(with_guesses(given), Collection, Text, Error) else UNKNOWN


def _collected(call: Call) -> Values | None:
    """`dict(code="late")`, but not a method of that name, as in `client.list()`."""
    if call.receiver and name_of(call.node.func) in ("dict", "list", "set"):
        return None
    return (containers.of_arguments(call.place, call.node),)


def _from_keys(call: Call) -> Values | None:
    """`dict.fromkeys(names, "is required")`"""
    return (Collection(call.argument(1)),) if len(call.positional) == 2 else None


def _dumped_model(call: Call) -> Values | None:
    """`Problem(code="late").model_dump()`"""
    model = call.receiver
    if type(model) is cst.Call and name_of(model.func)[:1].isupper():
        values: Values = (containers.of_arguments(call.place, model),)
    else:
        values = call.receiver_value()
    if not all_are(values, Collection):
        return None
    for argument in call.node.args:
        if name_of(argument.keyword) in ("exclude", "include"):
            values = _selected(values, call.place.value_of(argument.value), name_of(argument.keyword))
    is_json = "json" in name_of(call.node.func)
    return tuple(replace(value, serialised=is_json) for value in values if isinstance(value, Collection))


def _selected(dumped: Values, fields: Values, keyword: str) -> Values:
    """What is left of a model under `exclude={"code"}` or `include={"message"}`."""
    match fields:
        case (Collection(spread=()) as given,) if len(literals(given.items)) == len(given.items):
            names = {*literals(given.items), *given.keyed}
            return removals.overridden(dumped, names if keyword == "exclude" else set(idiom("reason-keys")) - names)
    return dumped


def _same_collection(call: Call) -> Values | None:
    """`errors.items()`"""
    receiver = call.receiver_value()
    if all_are(with_guesses(receiver), Text):
        return TEXT
    return receiver if all_are(with_guesses(receiver), Collection, Error) else None


def _taken_from_keywords(call: Call) -> Values | None:
    """`options.get("code")` in a function with `**options`, which is as good as a parameter `code=None`."""
    function, key = call.place.statement.owner, call.literal_argument(0)
    if not (key and key.value and function and function.keyword == "def" and type(call.receiver) is cst.Name):
        return None
    if function.other_keywords != call.receiver.value:
        return None
    return (Parameter(function, key.value, guesses.by_name(key.value), call.argument(1) or (NONE,)),)


def _default_of_field(call: Call) -> Values | None:
    """A dataclass's `field(default=None)`"""
    defaults = [argument.value for argument in call.node.args if name_of(argument.keyword) == "default"]
    return call.place.value_of(defaults[0]) if defaults else None


def _get_with_prose_default(call: Call) -> Values | None:
    """`result.get("error", "It went wrong")`"""
    default = call.literal_argument(1)
    return TEXT if default and default.value and default.prose else None


def _taken_from_collection(call: Call) -> Values | None:
    """`errors.get("name")`"""
    receiver = call.receiver_value()
    if all_are(with_guesses(receiver), Text):
        return TEXT
    if not all_are(with_guesses(receiver), Collection, Error):
        return None
    key = call.literal_argument(0)
    return under_key(receiver, (key and key.value) or "")


def _getattr(call: Call) -> Values | None:
    """`getattr(error, "message")`, `getattr(error, name, "It went wrong")` or `getattr(error, "code", None)`"""
    name, default = call.literal_argument(1), call.literal_argument(2)
    if default and default.value and default.prose:
        return TEXT
    attribute = (name and name.value) or ""
    if attribute.endswith("code") and attribute in idiom("reason-keys") and (fallback := call.argument(2)):
        if all(map(is_empty, fallback)):
            return (*UNKNOWN, EmptyBranch())
        if all_are(fallback, Text):
            return (*UNKNOWN, *fallback)
    guess = guesses.by_name(attribute)
    return None if guess == UNKNOWN else guess


def _own_class(call: Call) -> Values | None:
    """`super()` or `type(self)`, for looking up a method."""
    is_super = name_of(call.node.func) == "super"
    if call.receiver or not (is_super or [*map(name_of, call.positional)] == ["self"]):
        return None
    cls = attributes.class_of(call.place.statement)
    if cls is None:
        return UNKNOWN
    line = classes.lineage(call.place.project, cls)
    if is_super:
        line = line[1:]
    return (Instance(line[0]),) if line else UNKNOWN
