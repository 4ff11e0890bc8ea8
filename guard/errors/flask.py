"""Flask: ``install(app)``."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Unpack

from ._envelope import expected
from ._foreign import from_http_error
from ._http import JSON, Options, Reply, Responder, encode, keeps_own_500
from ._invalid import Invalid, violate
from ._reasons import Location, Reason

if TYPE_CHECKING:
    from flask import Flask, Response
    from werkzeug.exceptions import HTTPException

__all__ = ["install"]


def install(app: Flask, **options: Unpack[Options]) -> None:
    """Send the envelope for our errors in `app`, and add violations to its own."""
    from flask import request
    from werkzeug.exceptions import HTTPException

    responder = Responder(**options)
    # An error handler would displace the app's own, or lose to a blueprint's. These two methods choose among them.
    handle_user_exception, handle_exception = app.handle_user_exception, app.handle_exception

    def on_error(*args: Any) -> Any:
        exc = args[-1]
        if expected(exc):
            return _write(app.response_class(), responder.reply(exc, request.headers))
        result = handle_user_exception(*args)
        if not isinstance(exc, HTTPException):
            return result
        response = app.make_response(result)
        body = response.get_data() if response.is_json else None
        reply = responder.amend(response.status_code, body, _invalid(exc), request.headers)
        return _write(response, reply) if reply else response

    def on_crash(*args: Any) -> Response:
        response = handle_exception(*args)  # signals and logs the crash, or re-raises it in debug mode
        if keeps_own_500(response.content_type, request.headers):
            return response
        return _write(response, responder.reply(args[-1], request.headers))

    app.handle_user_exception = on_error  # type: ignore[method-assign,assignment]
    app.handle_exception = on_crash  # type: ignore[method-assign,assignment]


def _invalid(exc: HTTPException) -> Invalid | None:
    from flask import request
    from werkzeug.exceptions import BadRequestKeyError

    if isinstance(exc, BadRequestKeyError) and exc.args:
        # Werkzeug does not say which mapping lacked the key.
        location = Location.FORM if "form" in request.mimetype else Location.QUERY
        return violate(str(exc.args[0]), location, Reason.REQUIRED)
    limit = request.max_content_length
    exceeded = limit is not None and (request.content_length or 0) > limit
    return from_http_error(exc, exc.code or 500, exc.description, limit if exceeded else None)


def _write(response: Response, reply: Reply) -> Response:
    response.status_code = reply[0]
    response.set_data(encode(reply[1]))
    if not response.is_json:
        response.content_type = JSON
    return response
