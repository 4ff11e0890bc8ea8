"""Any exception as a status and a body."""

from __future__ import annotations

from ._catalog import INTERNAL_ERROR, PAYLOAD_TOO_LARGE, VALIDATION_FAILED, GuidedError
from ._invalid import Invalid, as_invalid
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
    error = exc if isinstance(exc, Invalid) else expected(exc)
    body: dict[str, Any]
    if isinstance(error, Invalid):
        violations = error.violations
        status, code, unmigrated, rendered = 413, PAYLOAD_TOO_LARGE, False, []
        for violation in violations:
            wire = violation.to_dict()
            rendered.append(wire)
            if wire["reason"] != "too_large":
                status, code = 400, VALIDATION_FAILED
                unmigrated = unmigrated or wire["reason"] == "invalid"
        if unmigrated:
            logger().warning("invalid request (request id %s): %r", request_id, str(error))
        body = {code_key: code, "message": summary(violations)}
        if details is not None:
            body["details"] = details
        body["violations"] = rendered
    elif error is not None:
        status = error.status
        body = {code_key: error.code, "message": error.message}
        if details is not None or error.details is not None:
            body["details"] = error.details if details is None else details
        body |= error.declaration.guidance()
    else:
        logger().error("unexpected error (request id %s)", request_id, exc_info=exc)
        status, body = 500, {code_key: INTERNAL_ERROR, "message": "the server could not handle the request"}
    if request_id is not None:
        body["request_id"] = request_id
    return status, body


def expected(exc: BaseException) -> Invalid | GuidedError | None:
    """The error that the client may be told about, or None when `exc` is a fault of the server."""
    return exc if isinstance(exc, GuidedError) else as_invalid(exc)


def logger() -> Logger:
    import logging

    return logging.getLogger(__package__)
