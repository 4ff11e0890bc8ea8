"""Any exception as a status and a body."""

from __future__ import annotations

from ._guided import INTERNAL_ERROR, PAYLOAD_TOO_LARGE, VALIDATION_FAILED, GuidedError
from ._invalid import Invalid, as_invalid, log_text
from ._violation import summary

TYPE_CHECKING = False
if TYPE_CHECKING:
    from logging import Logger
    from typing import Any, Literal

    CodeKey = Literal["code", "error"]


def envelope(
    exc: BaseException, request_id: str | None = None, details: object = None, *, code_key: CodeKey = "code"
) -> tuple[int, dict[str, Any]]:
    """Return the HTTP status and the JSON body for `exc`, and log the text that the body withholds.

    The outermost exception decides, so anything but this library's errors is an opaque 500, whatever caused it.
    """
    error = client_error(exc)
    if error is None:
        log_crash(exc, request_id)
        return 500, crash_body(request_id, code_key)
    if isinstance(error, Invalid):
        status, body = _invalid_envelope(error, details, code_key)
        if text := log_text(error):
            logger().warning("invalid request (request id %s): %r", request_id, text)
    else:
        status, body = _guided_envelope(error, details, code_key)
    if request_id is not None:
        body["request_id"] = request_id
    return status, body


def _invalid_envelope(error: Invalid, details: object, code_key: CodeKey) -> tuple[int, dict[str, Any]]:
    violations = error.violations
    status, code = 413, PAYLOAD_TOO_LARGE
    rendered = []
    for violation in violations:
        wire = violation.to_dict()
        rendered.append(wire)
        if wire["reason"] != "too_large":
            status, code = 400, VALIDATION_FAILED
    body: dict[str, Any] = {code_key: code, "message": summary(violations)}
    if details is not None:
        body["details"] = details
    body["violations"] = rendered
    return status, body


def _guided_envelope(error: GuidedError, details: object, code_key: CodeKey) -> tuple[int, dict[str, Any]]:
    body: dict[str, Any] = {code_key: error.code, "message": error.message}
    if details is None:
        details = error.details
    if details is not None:
        body["details"] = details
    return error.status, body | error.declaration.guidance()


def crash_body(request_id: str | None, code_key: CodeKey) -> dict[str, Any]:
    """The body of a 500, which tells the client nothing but the request id."""
    body = {code_key: INTERNAL_ERROR, "message": "the server could not handle the request"}
    if request_id is not None:
        body["request_id"] = request_id
    return body


def log_crash(exc: BaseException, request_id: str | None, *, will_be_reraised: bool = False) -> None:
    """Log a traceback under its request id.

    A crash that goes on to the server is logged as a warning. Sentry reports an exception once, so if it met this
    one in an error's log record first, it would call the crash handled.
    """
    log = logger().warning if will_be_reraised else logger().error
    log("unexpected error (request id %s)", request_id, exc_info=exc)


def client_error(exc: BaseException) -> Invalid | GuidedError | None:
    """The error that the client may be told about, or None when `exc` is a fault of the server."""
    if isinstance(exc, Invalid | GuidedError):
        return exc
    return as_invalid(exc)


def logger() -> Logger:
    """The package's logger: ``guard.errors``, or the name of a project's copy."""
    import logging

    return logging.getLogger(__package__)
