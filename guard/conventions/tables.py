"""A convention as a TOML table, such as `[errors."shop.errors.Refused"]`, and back."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, get_args

from guard.conventions.schema import FIRST_ARGUMENT, Body, Convention, Counts, Form, Slot

Table = Mapping[str, Any]


class UnknownKey(Exception):
    def __init__(self, key: str, known: tuple[str, ...]) -> None:
        self.key, self.known = key, known


class WrongValue(Exception):
    def __init__(self, key: str, expected: str) -> None:
        self.key, self.expected = key, expected


@dataclass(frozen=True)
class _Key:
    field: str
    expected: str
    is_valid: Callable[[Any], bool]
    read: Callable[[Any], object] = lambda value: value
    write: Callable[[Any], object] = lambda value: value


def _is_status(value: object) -> bool:
    return type(value) is int or (isinstance(value, str) and bool(value))


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip())


def _is_name(value: object) -> bool:
    return isinstance(value, str) and all(part.isidentifier() for part in value.split("."))


def _is_pattern(value: object) -> bool:
    try:
        return isinstance(value, str) and bool(re.compile(value))
    except re.error:
        return False


def _as_tuple(value: object) -> tuple[object, ...]:
    if isinstance(value, list):
        return tuple(value)
    return (value,)


def _one_or_list(values: tuple[object, ...]) -> object:
    if len(values) == 1:
        return values[0]
    return list(values)


def _several(field: str, expected: str, is_valid: Callable[[Any], bool] = _is_name) -> _Key:
    """A key that takes one value or a list of them."""
    return _Key(field, expected, lambda value: all(map(is_valid, _as_tuple(value))), _as_tuple, _one_or_list)


def _by_class(field: str, expected: str) -> _Key:
    def is_valid(value: object) -> bool:
        return isinstance(value, dict) and all(map(_is_status, value.values()))

    return _Key(field, expected, is_valid, lambda value: tuple(value.items()), dict)


def _flag(field: str) -> _Key:
    return _Key(field, "true or false", lambda value: isinstance(value, bool))


def _choice(field: str, choices: tuple[str, ...]) -> _Key:
    return _Key(field, "one of " + ", ".join(f'"{choice}"' for choice in choices), lambda value: value in choices)


_SLOT_KEYS = {
    "keyword": _several("keywords", "a parameter's name"),
    "position": _Key("position", "a whole number from 0", lambda value: type(value) is int and value >= 0),
    "attribute": _several("attributes", "an attribute's name"),
    "key": _several("keys", "a key of the body", _is_text),
    "method": _several("methods", "a method's name"),
    "table": _Key("table", "the dotted name of a dict", _is_name),
    "class-name": _flag("class_name"),
    "by-name": _flag("by_name"),
    "fixed": _Key("fixed", "a number or a name", _is_status),
    "refusals": _several("refusals", "a list of numbers or names", _is_status),
}
_PLACES = ("keyword", "position", "attribute")
_SLOTS = {
    "status": (*_PLACES, "fixed", "refusals", "table"),
    "reason": (*_PLACES, "key", "fixed", "class-name", "by-name"),
    "message": (*_PLACES, "key", "method"),
    "field": (*_PLACES, "key"),
    "limit": _PLACES,
}
"""For each part of an error, the keys that may say where it is."""
PARTS = tuple(_SLOTS)

_KEYS = {
    "kind": _Key("kind", "a string", _is_text),
    "packages": _several("packages", "a list of dotted names"),
    "also": _several("also", "a list of names"),
    "subclasses": _by_class("subclasses", "a table of `Name = status`"),
    "codes": _by_class("codes", 'a table of `Name = "reason"`'),
    "form": _choice("form", get_args(Form)),
    "body": _choice("body", get_args(Body)),
    "counts": _choice("counts", get_args(Counts)),
    "sent-as": _Key("sent_as", "a number or a name", _is_status),
    "signs": _several("signs", "a list of texts", _is_text),
    "takes-function": _flag("takes_function"),
    "generic": _several("generic", "a list of codes", _is_text),
    "json-with": _several("json_with", "a list of texts", _is_text),
    "receiver": _Key("receiver", "a regular expression", _is_pattern),
    "companions": _several("companions", "a list of names"),
    "keeps": _several("keeps", "a list of keywords"),
    "adapter": _choice("adapter", ("cli", "django", "fastapi", "flask", "mcp")),
    "as-json": _Key("as_json", "a dotted name", _is_name),
    "content-type": _several("content_type", "a parameter's name"),
    "optional": _flag("optional"),
    "closed": _flag("closed"),
    "needs-handler": _several("needs_handler", "a list of texts", _is_text),
    "ignore": _Key("ignore", "a sentence that says why", _is_text),
}
SHORT_REASON = ("keyword", "position")
"""At the top of a table these say where the Reason is."""


def from_table(name: str, table: Table) -> Convention:
    """Raises `UnknownKey` or `WrongValue`."""
    _only(table, "", (*SHORT_REASON, *_SLOTS, *_KEYS))
    fields = _read(table, "", _KEYS)
    for part in _SLOTS.keys() & table.keys():
        fields[part] = _slot(part, table[part])
    convention = Convention(name, **fields)
    short = {key: table[key] for key in SHORT_REASON if key in table}
    if short and convention.reason:
        raise WrongValue("reason", "left out, since `keyword` or `position` says where the Reason is")
    if short:
        convention = _with_short_reason(convention, Slot(**_read(short, "", _SLOT_KEYS)))
    if "message" not in table:
        convention = replace(convention, message=usual_message(convention))
    if convention.reason and convention.reason.keys and not convention.reason.is_argument and "body" not in table:
        convention = replace(convention, body="json")
    return convention


def to_table(convention: Convention) -> dict[str, object]:
    """The table that `from_table` reads as this convention."""
    table = _written(convention, Convention(convention.name), _KEYS)
    for part in _SLOTS:
        slot = getattr(convention, part)
        if slot is None or (part == "message" and slot == usual_message(convention)):
            continue
        if slot.fixed is not None and slot == Slot(fixed=slot.fixed):
            table[part] = slot.fixed
        else:
            table[part] = _written(slot, Slot(), _SLOT_KEYS)
    return table


def changed_keys(old: Convention, new: Convention) -> list[str]:
    """The keys in which the tables of two conventions differ."""
    before, after = to_table(old), to_table(new)
    return [key for key in before | after if before.get(key) != after.get(key)]


def _with_short_reason(convention: Convention, slot: Slot) -> Convention:
    """`keyword = "code"` also lets a subclass give the Reason as its attribute `code`."""
    return replace(convention, reason=replace(slot, attributes=slot.keywords))


def usual_message(convention: Convention) -> Slot:
    """The first argument that is neither the status nor the Reason."""
    taken = [slot.position for slot in (convention.status, convention.reason) if slot]
    position = min(set(range(3)).difference(taken))
    return replace(FIRST_ARGUMENT, keywords=("message", "msg", "detail"), position=position)


def _slot(part: str, value: object) -> Slot:
    allowed = _SLOTS[part]
    if "fixed" in allowed and _is_status(value):
        value = {"fixed": value}
    if not isinstance(value, dict):
        raise WrongValue(part, 'a table that says where it is, such as { keyword = "name", position = 0 }')
    _only(value, f"{part}.", allowed)
    return Slot(**_read(value, f"{part}.", _SLOT_KEYS))


def _only(table: Table, where: str, known: tuple[str, ...]) -> None:
    for key in table:
        if key not in known:
            raise UnknownKey(where + key, known)


def _read(table: Table, where: str, keys: Mapping[str, _Key]) -> dict[str, Any]:
    fields = {}
    for name, value in table.items():
        if key := keys.get(name):
            if not key.is_valid(value):
                raise WrongValue(where + name, key.expected)
            fields[key.field] = key.read(value)
    return fields


def _written(record: object, defaults: object, keys: Mapping[str, _Key]) -> dict[str, object]:
    table = {}
    for name, key in keys.items():
        value = getattr(record, key.field)
        if value != getattr(defaults, key.field):
            table[name] = key.write(value)
    return table
