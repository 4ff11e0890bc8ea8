"""A usage error of click or typer as a violation. Classes are known by name, since typer has its own copy of click."""

from __future__ import annotations

from typing import Any

from . import _pydantic
from ._foreign import Meaning
from ._invalid import Invalid, invalid_behind, is_pydantic_error, violate
from ._read import FILE_NOT_FOUND, FILE_UNREADABLE
from ._reasons import Location, Reason
from ._templates import match_template, parse_limit
from ._violation import WHOLE_REQUEST, Violation

USAGE_ERROR = "usage_error"

#: The errors whose class says what is wrong.
_CLASS_REASONS = {
    "MissingParameter": Reason.REQUIRED,
    "NoSuchOption": Reason.NOT_ALLOWED,
    "NoSuchCommand": Reason.UNKNOWN_VALUE,
    "BadArgumentUsage": Reason.INVALID_FORMAT,
}
#: The errors that only their stock message tells apart. The first that matches is used.
_MESSAGE_REASONS = {
    "{value} is not one of {choices}.": Reason.UNKNOWN_VALUE,
    "{value} is not a valid {kind}": Reason.INVALID_FORMAT,
    "{value} does not match the format{formats}.": Reason.INVALID_FORMAT,
    "Option {name} requires {arguments}.": Reason.REQUIRED,
    "Option {name} does not take a value.": Reason.NOT_ALLOWED,
    "Got unexpected extra argument{values}": Reason.NOT_ALLOWED,
    "No such command {name}": Reason.UNKNOWN_VALUE,
    "Missing command.": Reason.REQUIRED,
}
#: The stock messages of `click.Path` and `click.File`, with the code that `read_guarded` has for the same fault.
_FILE_CODES = {
    "{kind} '{path}' does not exist.": FILE_NOT_FOUND,
    "'{path}': No such file or directory": FILE_NOT_FOUND,
    "{kind} '{path}' is a file.": FILE_UNREADABLE,
    "{kind} '{path}' is a directory.": FILE_UNREADABLE,
    "{kind} '{path}' is not readable.": FILE_UNREADABLE,
    "'{path}': Is a directory": FILE_UNREADABLE,
    "'{path}': Permission denied": FILE_UNREADABLE,
}


def usage_violation(error: Any) -> Violation:
    """What a `UsageError` refuses."""
    if ours := invalid_behind(error):  # raise click.BadParameter(...) from violate(...)
        return ours.violations[0]
    field = _field(error)
    for template, code in _FILE_CODES.items():
        if found := match_template(template, error.message):
            return Violation(field, Location.FILE, code, error.message, extra={"path": found["path"]})
    if found := match_template("{value} is not in the range {range}.", error.message):
        kind = getattr(getattr(error, "param", None), "type", None)
        return _range_error(field, kind, parse_limit(found["value"])).violations[0]
    reason = _reason(error)
    if reason is Reason.INVALID and is_pydantic_error(error.__cause__):  # typer converts its values with pydantic
        return _pydantic.convert(error.__cause__.errors()[0], Location.ARGUMENT, [field]).violations[0]
    return violate(field, Location.ARGUMENT, reason).violations[0]


def _field(error: Any) -> str:
    """The longest flag of the option, or the name of the argument, that the error is about."""
    param = getattr(error, "param", None)
    if param is not None and param.opts:
        return str(max(param.opts, key=len))
    hint = getattr(error, "param_hint", None) or getattr(error, "option_name", None)
    if isinstance(hint, str):
        return hint.strip("'\"")
    if error.message.startswith(("No such command", "Missing command")):
        return "command"
    return WHOLE_REQUEST


def _reason(error: Any) -> Reason:
    for cls in type(error).__mro__:
        if cls.__name__ in _CLASS_REASONS:
            return _CLASS_REASONS[cls.__name__]
    for template, reason in _MESSAGE_REASONS.items():
        if match_template(template, error.message) is not None:
            return reason
    return Reason.INVALID


def _range_error(field: str, kind: object, value: object) -> Invalid:
    """The error for a value outside an `IntRange` or a `FloatRange`."""
    low, high = getattr(kind, "min", None), getattr(kind, "max", None)
    if isinstance(value, int | float):
        if low is not None and value <= low:
            return Meaning(Reason.BELOW_MIN).error(field, Location.ARGUMENT, low)
        if high is not None and value >= high:
            return Meaning(Reason.EXCEEDS_MAX).error(field, Location.ARGUMENT, high)
    return violate(field, Location.ARGUMENT, Reason.OUT_OF_RANGE)
