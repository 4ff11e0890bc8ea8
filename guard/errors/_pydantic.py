"""pydantic's errors as violations, for FastAPI and MCP alike. Versions 1 and 2 differ in the names of their types."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, get_args

from ._echo import FIELD_BYTES, TEXT_BYTES, json_extras, json_limit, json_scalar
from ._foreign import Meaning, as_given_code, coded, uncoded
from ._invalid import Invalid, as_invalid, invalid_behind, raised_in_validator, violate, with_field
from ._reasons import Location, Reason
from ._violation import field_name, summary

#: One item of ``ValidationError.errors()``.
Item = Mapping[str, Any]


@dataclass(frozen=True)
class _Bound:
    meaning: Meaning
    #: The key of the limit in the item's ``ctx``.
    key: str
    #: "less" or "more", for a limit that is itself refused.
    strictly: str | None = None


_BOUNDS = {
    "string_too_long": _Bound(Meaning(Reason.TOO_LONG, "chars"), "max_length"),
    "string_too_short": _Bound(Meaning(Reason.TOO_SHORT, "chars"), "min_length"),
    "url_too_long": _Bound(Meaning(Reason.TOO_LONG, "chars"), "max_length"),
    "bytes_too_long": _Bound(Meaning(Reason.TOO_LONG, "bytes"), "max_length"),
    "bytes_too_short": _Bound(Meaning(Reason.TOO_SHORT, "bytes"), "min_length"),
    "too_long": _Bound(Meaning(Reason.TOO_MANY, "count"), "max_length"),
    "too_short": _Bound(Meaning(Reason.TOO_FEW, "count"), "min_length"),
    "less_than_equal": _Bound(Meaning(Reason.EXCEEDS_MAX), "le"),
    "greater_than_equal": _Bound(Meaning(Reason.BELOW_MIN), "ge"),
    "less_than": _Bound(Meaning(Reason.EXCEEDS_MAX), "lt", strictly="less"),
    "greater_than": _Bound(Meaning(Reason.BELOW_MIN), "gt", strictly="more"),
    "decimal_max_digits": _Bound(
        Meaning(Reason.INVALID_FORMAT, expect="a number of at most {limit} digits"), "max_digits"
    ),
    "decimal_max_places": _Bound(
        Meaning(Reason.INVALID_FORMAT, expect="a number with at most {limit} decimal places"), "decimal_places"
    ),
    "decimal_whole_digits": _Bound(
        Meaning(Reason.INVALID_FORMAT, expect="a number with at most {limit} digits before the point"), "whole_digits"
    ),
}
_MEANINGS = {
    "missing": Meaning(Reason.REQUIRED),
    "literal_error": Meaning(Reason.UNKNOWN_VALUE),
    "enum": Meaning(Reason.UNKNOWN_VALUE),
    "union_tag_invalid": Meaning(Reason.UNKNOWN_VALUE),
    "union_tag_not_found": Meaning(Reason.REQUIRED),
    "extra_forbidden": Meaning(Reason.NOT_ALLOWED),
    "unexpected_keyword_argument": Meaning(Reason.NOT_ALLOWED),
    "string_unicode": Meaning(Reason.INVALID_CHARSET),
    "int_from_float": Meaning(Reason.INVALID_TYPE),
    "is_instance_of": Meaning(Reason.INVALID_TYPE),
    "json_invalid": Meaning(Reason.INVALID_FORMAT, expect="valid JSON"),
}
#: The types of a plain exception from a validator, and what pydantic puts before its text.
_UNCODED = {
    "value_error": "Value error, ",
    "assertion_error": "Assertion failed, ",
    **dict.fromkeys(["", "type_error", "value_error.invalid"], ""),  # the last is pydantic 1's name for an Invalid
}

#: pydantic 1's types, by how they begin, as pydantic 2 names them. The first that fits is used.
_VERSION_1_TYPES = {
    "value_error.missing": "missing",
    "type_error.none.not_allowed": "missing",
    "value_error.extra": "extra_forbidden",
    "value_error.const": "literal_error",
    "type_error.enum": "enum",
    "value_error.discriminated_union.missing_discriminator": "union_tag_not_found",
    "value_error.discriminated_union.invalid_discriminator": "union_tag_invalid",
    "value_error.jsondecode": "json_invalid",
    "value_error.any_str.max_length": "string_too_long",
    "value_error.any_str.min_length": "string_too_short",
    "value_error.list.max_items": "too_long",
    "value_error.list.min_items": "too_short",
    "value_error.set.max_items": "too_long",
    "value_error.set.min_items": "too_short",
    "value_error.number.not_le": "less_than_equal",
    "value_error.number.not_ge": "greater_than_equal",
    "value_error.number.not_lt": "less_than",
    "value_error.number.not_gt": "greater_than",
    "value_error.decimal.max_digits": "decimal_max_digits",
    "value_error.decimal.max_places": "decimal_max_places",
    "value_error.decimal.whole_digits": "decimal_whole_digits",
    **dict.fromkeys(["type_error.integer", "type_error.float", "type_error.bool", "type_error.uuid"], "any_parsing"),
    **dict.fromkeys(["value_error.date", "value_error.datetime", "value_error.time"], "any_parsing"),
    **dict.fromkeys(["value_error.duration", "value_error.decimal", "value_error.number"], "any_parsing"),
    **dict.fromkeys(["value_error.str", "value_error.email", "value_error.url"], "any_parsing"),
    **dict.fromkeys(["type_error.str", "type_error.list", "type_error.dict", "type_error.set"], "any_type"),
}


def convert(item: Item, location: Location, path: Sequence[object]) -> Invalid:
    """The error for one item, whose field is at `path`."""
    if ours := invalid_behind(raised_in_validator(item)):
        return with_field(ours, path, location)
    field = field_name(path, location.value)
    own_type, message, context = str(item.get("type", "")), str(item.get("msg", "")), _context(item)
    if message.startswith("value is not a valid email address"):  # pydantic 2 gives it no type of its own
        return violate(field, location, Reason.INVALID_FORMAT, expect="an email address")
    if own_type in _UNCODED:
        return uncoded(field, location, message.removeprefix(_UNCODED[own_type]))

    kind = _version_2_type(own_type)
    if kind in ("too_long", "too_short") and isinstance(item.get("input"), str):
        kind = f"string_{kind}"  # a SecretStr's length is reported as a collection's
    if bound := _BOUNDS.get(kind):
        limit = context.get(bound.key, context.get("limit_value"))
        if limit is not None:
            return _beyond(bound, limit, field, location)
    elif kind != own_type or kind in _MEANINGS or kind in _stock_types():
        return _meaning(kind, context).error(field, location)

    if code := as_given_code(own_type):  # a PydanticCustomError
        return coded(field, location, code, message, context.get("limit"))
    return uncoded(field, location, message)


def _context(item: Item) -> Mapping[str, Any]:
    context = item.get("ctx")
    return context if isinstance(context, Mapping) else {}


def _version_2_type(kind: str) -> str:
    for old, new in _VERSION_1_TYPES.items():
        if kind == old or kind.startswith(f"{old}."):
            return new
    return kind


@cache
def _stock_types() -> frozenset[str]:
    try:
        from pydantic_core.core_schema import ErrorType
    except ImportError:  # pydantic 1
        return frozenset()
    return frozenset(get_args(ErrorType))


def _beyond(bound: _Bound, limit: object, field: str, location: Location) -> Invalid:
    if bound.strictly is None:
        return bound.meaning.error(field, location, limit)
    if bound.strictly == "more" and limit == 0:
        return violate(field, location, Reason.NOT_POSITIVE)
    expect = f"{bound.strictly} than {json_limit(limit)}"
    return violate(field, location, bound.meaning.reason, limit=limit, expect=expect, exclusive=True)


def _meaning(kind: str, context: Mapping[str, Any]) -> Meaning:
    """The meaning of a stock type that has no limit."""
    if kind in _MEANINGS:
        meaning = _MEANINGS[kind]
    elif kind.startswith("missing"):
        meaning = Meaning(Reason.REQUIRED)
    elif kind.endswith("_type"):
        meaning = Meaning(Reason.INVALID_TYPE)
    else:
        meaning = Meaning(Reason.INVALID_FORMAT)
    if choices := context.get("expected") or context.get("expected_tags"):
        return Meaning(meaning.reason, expect=str(choices))
    return meaning


def path_in(data: Any, loc: Sequence[object], item: Item) -> list[object]:
    """`loc` without the labels of union arms, which are the parts that name nothing in the input `data`."""
    is_missing = _version_2_type(str(item.get("type"))).startswith("missing")
    path: list[object] = []
    for position, part in enumerate(loc, 1):
        if _holds(data, part):
            data = data[part]
            path.append(part)
        elif (is_missing and position == len(loc)) or (path and isinstance(part, int)):
            path.append(part)
    return path


def _holds(data: object, part: object) -> bool:
    if isinstance(data, list):
        return isinstance(part, int) and part < len(data)
    return isinstance(data, Mapping) and part in data


def scrubbed(item: Item) -> dict[str, Any]:
    """`item` with the same keys, but small, and with no input and none of the text meant for the log."""
    clean = dict(item)
    if "input" in clean:
        clean["input"] = None  # it may be a SecretStr's, or the whole object around a missing field
    if isinstance(clean.get("loc"), list | tuple):
        clean["loc"] = tuple(json_scalar(part, FIELD_BYTES) for part in clean["loc"])
    if isinstance(clean.get("msg"), str):
        raised = raised_in_validator(item)
        if raised is not None and (ours := as_invalid(raised)):
            clean["msg"] = f"Value error, {summary(ours.violations)}"
        clean["msg"] = json_scalar(clean["msg"], TEXT_BYTES)
    if context := _context(item):
        clean["ctx"] = {key: _small(fact) for key, fact in context.items()}
    return clean


def _small(fact: object) -> object:
    if isinstance(fact, BaseException):
        return {}  # as FastAPI renders an exception with no attributes
    if hasattr(fact, "__float__"):
        return json_limit(fact)
    return json_extras({"fact": fact}).get("fact")
