"""pydantic's errors as violations, for FastAPI and MCP alike."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, get_args

from ._echo import FIELD_BYTES, TEXT_BYTES, bound, extras, scalar
from ._foreign import coded, field_name
from ._invalid import Invalid, as_invalid, join, violate
from ._reasons import Location, Reason
from ._violation import summary

Error = Mapping[str, Any]

#: Error type to Reason, the key of its limit in `ctx`, and the limit's unit.
_BOUNDS: dict[str, tuple[Reason, str, Any]] = {
    "string_too_long": (Reason.TOO_LONG, "max_length", "chars"),
    "string_too_short": (Reason.TOO_SHORT, "min_length", "chars"),
    "url_too_long": (Reason.TOO_LONG, "max_length", "chars"),
    "bytes_too_long": (Reason.TOO_LONG, "max_length", "bytes"),
    "bytes_too_short": (Reason.TOO_SHORT, "min_length", "bytes"),
    "too_long": (Reason.TOO_MANY, "max_length", "count"),
    "too_short": (Reason.TOO_FEW, "min_length", "count"),
    "less_than_equal": (Reason.EXCEEDS_MAX, "le", None),
    "greater_than_equal": (Reason.BELOW_MIN, "ge", None),
}
#: The same for a bound that is itself refused, with the words for what is accepted.
_EXCLUSIVE = {"less_than": (Reason.EXCEEDS_MAX, "lt", "less"), "greater_than": (Reason.BELOW_MIN, "gt", "more")}
_REASONS = {
    "literal_error": Reason.UNKNOWN_VALUE,
    "enum": Reason.UNKNOWN_VALUE,
    "union_tag_invalid": Reason.UNKNOWN_VALUE,
    "union_tag_not_found": Reason.REQUIRED,
    "extra_forbidden": Reason.NOT_ALLOWED,
    "unexpected_keyword_argument": Reason.NOT_ALLOWED,
    "string_unicode": Reason.INVALID_CHARSET,
    "int_from_float": Reason.INVALID_TYPE,
    "is_instance_of": Reason.INVALID_TYPE,
    "value_error": Reason.INVALID,
    "assertion_error": Reason.INVALID,
}


def merge(errors: Sequence[Invalid]) -> Invalid:
    """Join errors, less the repeats that each arm of a union leaves."""
    return join(*{(error.violations, str(error)): error for error in errors}.values()) or Invalid()


def convert(error: Error, location: Location, path: Sequence[object]) -> Invalid:
    """One item of ``ValidationError.errors()``, found at `path`."""
    from pydantic_core.core_schema import ErrorType

    if raised := _raised(error):
        return raised
    kind, ctx, field = error.get("type", ""), error.get("ctx") or {}, field_name(path, location.value)
    if kind in _BOUNDS and _BOUNDS[kind][1] in ctx:
        is_text = isinstance(error.get("input"), str)  # a SecretStr's length is reported as a collection's
        reason, key, unit = _BOUNDS.get(f"string_{kind}" if is_text else kind, _BOUNDS[kind])
        return violate(field, location, reason, limit=ctx[key], unit=unit)
    if kind == "greater_than" and ctx.get("gt") == 0:
        return violate(field, location, Reason.NOT_POSITIVE)
    if kind in _EXCLUSIVE and _EXCLUSIVE[kind][1] in ctx:
        reason, key, side = _EXCLUSIVE[kind]
        return violate(field, location, reason, limit=ctx[key], expect=f"{side} than {bound(ctx[key])}", exclusive=True)
    if kind in list(Reason) or kind not in get_args(ErrorType):
        return coded(field, location, kind)  # a PydanticCustomError
    if kind == "json_invalid":
        return violate(field, location, Reason.INVALID_FORMAT, expect="valid JSON")
    reason = _REASONS.get(kind) or _by_family(kind)
    expect = ctx.get("expected") or ctx.get("expected_tags")
    invalid = violate(field, location, reason, expect=str(expect) if expect else None)
    if reason is Reason.INVALID:
        invalid.args = (f"{field}: {error.get('msg')}",)  # for the log
    return invalid


def _by_family(kind: str) -> Reason:
    if kind.startswith("missing"):
        return Reason.REQUIRED
    return Reason.INVALID_TYPE if kind.endswith("_type") else Reason.INVALID_FORMAT


def path_in(data: Any, loc: Sequence[object], error: Error) -> list[object]:
    """`loc` without the labels of union arms, which are the parts that name nothing in the input."""
    path = []
    for position, part in enumerate(loc, 1):
        if _holds(data, part):
            data = data[part]
        elif position < len(loc) or error.get("type") != "missing":
            continue
        path.append(part)
    return path


def _holds(data: object, part: object) -> bool:
    if isinstance(data, list):
        return isinstance(part, int) and part < len(data)
    return isinstance(data, Mapping) and part in data


def scrubbed(error: Error) -> dict[str, Any]:
    """`error` with the same keys, but small, and with no input and none of the text meant for the log."""
    clean = dict(error)
    if "input" in clean:
        clean["input"] = None  # it may be a SecretStr's, or the whole object around a missing field
    if "loc" in clean:
        clean["loc"] = tuple(scalar(part, FIELD_BYTES) for part in clean["loc"])
    if "msg" in clean:
        raised = _raised(error)
        clean["msg"] = scalar(f"Value error, {summary(raised.violations)}" if raised else clean["msg"], TEXT_BYTES)
    if ctx := clean.get("ctx"):
        clean["ctx"] = {key: _small(fact) for key, fact in ctx.items()}
    return clean


def _small(fact: object) -> object:
    if isinstance(fact, BaseException):
        return {}  # as FastAPI renders an exception with no attributes
    return bound(fact) if hasattr(fact, "__float__") else extras({"fact": fact}).get("fact")


def _raised(error: Error) -> Invalid | None:
    """Our own error, if a validator raised one."""
    raised = (error.get("ctx") or {}).get("error")
    return as_invalid(raised) if isinstance(raised, BaseException) else None
