"""The Reason that an error sends, if any."""

from __future__ import annotations

from guard.conventions.builtin import idiom
from guard.scan.sites.model import BuiltError
from guard.scan.values.model import (
    Collection,
    Constant,
    EmptyBranch,
    Error,
    OtherException,
    Text,
    Value,
    Values,
    all_are,
    any_is,
    not_empty,
    union,
    with_guesses,
)


def reasons_of(error: BuiltError) -> Values:
    """The values that its Reason can have. Empty if it has none, on any one path."""
    if error.convention.reason_in_body:
        return _in_body(error, error.message)
    if drops_reason(error) or any_is(error.reason, EmptyBranch):
        return ()
    return _attached_to_texts(error) or not_empty(error.reason)


def drops_reason(error: BuiltError) -> bool:
    """True for Django's `ValidationError({"name": "Too long"}, code="too_long")`, whose code no client gets."""
    message = with_guesses(error.message)
    if error.convention.body != "errors" or not message:
        return False
    return any_is(message, Collection) or all_are(message, Error)


def _attached_to_texts(error: BuiltError) -> Values:
    """The codes of `[ErrorDetail("Too long", "too_long")]`, if every text has one."""
    if error.convention.body != "details" or any_is(error.contents, OtherException):
        return ()
    codes = [not_empty(value.code) for value in error.contents if isinstance(value, Text)]
    return union(codes) if all(codes) else ()


def _in_body(error: BuiltError, body: Values) -> Values:
    """The Reason in each of a body's forms. One form without a Reason leaves the error without."""
    found: list[Values] = []
    for value in body:
        if isinstance(value, Collection):
            found.append(_under_own_key(error, value) or _nested(error, value))
        elif isinstance(value, Text):
            return ()
    return union(found) if all(found) else ()


def _under_own_key(error: BuiltError, body: Collection) -> Values:
    """`{"code": "late"}`"""
    slot = error.convention.reason
    for key in (slot and slot.keys) or idiom("reason-keys"):
        if key in body.keyed and (codes := _codes_among(body.keyed[key], error.status)):
            return codes
    return ()


def _nested(error: BuiltError, body: Collection) -> Values:
    """`{"errors": [{"code": "late"}]}`. In a list, each entry needs one."""
    found = []
    envelopes = [body.keyed[key] for key in idiom("envelope-keys") if key in body.keyed]
    for inner in union([body.items, body.spread, *envelopes]):
        if isinstance(inner, Collection):
            found.append(_in_body(error, (inner,)))
            if not found[-1] and inner in body.items:
                return ()
    return union(found)


def _codes_among(values: Values, status: Values) -> Values:
    present = not_empty(values)
    if any_is(values, EmptyBranch) or any(isinstance(value, Text) and value.prose for value in with_guesses(present)):
        return ()
    return tuple(value for value in present if _could_be_code(value) and not _is_status(value, status))


def _could_be_code(value: Value) -> bool:
    return not any_is(with_guesses((value,)), Collection, Error, OtherException)


def _is_status(value: Value, status: Values) -> bool:
    """`{"code": 400}` says no more than the status does."""
    numbers = [each.value for each in status if isinstance(each, Constant)]
    return value in status or (isinstance(value, Constant) and value.value in numbers)
