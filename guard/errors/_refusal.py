"""Choosing between what an exception and the response to it each say about a validation failure."""

from __future__ import annotations

from ._bodies import BodyReader
from ._foreign import body_too_large, has_reason
from ._http import VALIDATION_STATUSES, Body
from ._invalid import Invalid, from_violations, invalid_behind, log_text
from ._violation import WHOLE_REQUEST

#: The statuses whose responses never gain violations, which could tell a stranger why a credential was refused.
_ACCESS_STATUSES = (401, 403, 404)


def is_validation_failure(status: int, exc: BaseException | None) -> bool:
    """True for a 400, 413 or 422, and for another 4xx that answers a class with ``Validation`` in its name."""
    if status in VALIDATION_STATUSES:
        return True
    return _may_have_violations(status) and any("Validation" in cls.__name__ for cls in type(exc).__mro__)


def _may_have_violations(status: int) -> bool:
    return 400 <= status < 500 and status not in _ACCESS_STATUSES


def refusal(
    status: int, body: Body, exc: BaseException | None, from_exception: Invalid | None, reader: BodyReader
) -> Invalid | None:
    """What a response refuses, or None if it is no validation failure.

    `exc` is the exception that the response answers, if any, and `from_exception` is what the adapter read in it.
    """
    attached = invalid_behind(exc)  # raise OwnError(...) from violate(...)
    if attached is not None and _may_have_violations(status):
        return attached
    if has_reason(from_exception):
        return from_exception
    if not is_validation_failure(status, exc):
        return from_exception
    from_body = reader.read(body.data)
    if from_body is not None and has_reason(from_body):  # the app's handler gave the code
        return _with_other_fields(from_body, from_exception)
    if status == 413:
        return body_too_large(None)
    return from_exception or from_body or from_violations([])


def _with_other_fields(error: Invalid, other: Invalid | None) -> Invalid:
    """`error`, and the violations of `other` about the fields that `error` does not name."""
    if other is None:
        return error
    named = {WHOLE_REQUEST, *(violation.field for violation in error.violations)}
    others = [violation for violation in other.violations if violation.field not in named]
    return from_violations([*error.violations, *others], log_text(other))
