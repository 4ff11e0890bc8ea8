"""Flask, with Flask-RESTful, Flask-RESTX, flask-smorest and webargs: ``install(app)``."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, Unpack

from ._bodies import BodyReader
from ._envelope import client_error
from ._foreign import body_too_large
from ._http import VALIDATION_STATUSES, Body, Options, Reply, Responder, keeps_own_500
from ._invalid import Invalid, violate
from ._marshmallow import read_webargs_error
from ._reasons import Location, Reason
from ._refusal import is_validation_failure, refusal
from ._request import RequestFacts

if TYPE_CHECKING:
    from flask import Flask, Response

__all__ = ["install"]

_INSTALLED = f"{__package__}.installed"
#: The keys of the WSGI environ for the exception that a request raised, and for the mark that we answered it.
_RAISED = f"{__package__}.raised"
_ANSWERED = f"{__package__}.answered"


def install(app: Flask, **options: Unpack[Options]) -> None:
    """Send the envelope for our errors in `app`, and add violations to its own."""
    responder = Responder(**options)
    if _INSTALLED in app.extensions:
        return
    app.extensions[_INSTALLED] = responder
    # An error handler would displace the app's own, or lose to a blueprint's or an extension's. These methods run
    # before any of them is chosen, and after it has answered, in whatever order the app was put together.
    vars(app).update(
        preprocess_request=partial(_run_view, responder, app.preprocess_request),
        dispatch_request=partial(_run_view, responder, app.dispatch_request),
        process_response=partial(_process_response, responder, app.process_response),
        handle_exception=partial(_handle_crash, responder, app.handle_exception),
    )


def _run_view(responder: Responder, run: Callable[..., Any], *args: Any) -> Any:
    """Run the view, or the functions before it. Answer our errors, and remember any other for `_process_response`."""
    from flask import current_app, request

    try:
        return run(*args)
    except Exception as exc:
        if client_error(exc) is None:
            request.environ[_RAISED] = exc
            raise
        request.environ[_ANSWERED] = True
        return _write(current_app.response_class(), responder.reply(exc, request.headers))


def _process_response(responder: Responder, process: Callable[..., Response], *args: Any) -> Response:
    """Amend the response before the app's ``after_request`` functions, which may compress or sign it."""
    from flask import request

    response = args[-1]
    exc = request.environ.pop(_RAISED, None)
    is_refusal = response.status_code in VALIDATION_STATUSES or (exc is not None and response.status_code < 500)
    if is_refusal and _ANSWERED not in request.environ:
        _amend(responder, response, exc)
    return process(*args)


def _handle_crash(responder: Responder, handle: Callable[..., Response], *args: Any) -> Response:
    from flask import request

    response = handle(*args)  # signals and logs the crash, or re-raises it in debug mode
    if response.status_code < 500 or keeps_own_500(response.content_type, request.headers):
        return response
    return _write(response, responder.reply(args[-1], request.headers))


def _amend(responder: Responder, response: Response, exc: Exception | None) -> None:
    from flask import request
    from werkzeug.exceptions import HTTPException

    content = b""
    if response.is_sequence or (response.content_length is not None and not response.direct_passthrough):
        content = response.get_data()  # anything else is a stream, which may never end
    body, reader = Body.parse(content), _body_reader()
    is_stock = isinstance(exc, HTTPException) and exc.response is None
    from_exception = _read_exception(exc, reader) if is_stock else None
    invalid = refusal(response.status_code, body, exc, from_exception, reader)
    if reply := responder.amend(response.status_code, body, invalid, request.headers, is_stock=is_stock):
        _write(response, reply, content)


def _read_exception(exc: Any, reader: BodyReader) -> Invalid | None:
    """What an `HTTPException` refuses, or None if it is about something else."""
    from flask import request
    from werkzeug.exceptions import BadRequestKeyError

    if not is_validation_failure(exc.code or 500, exc):
        return None
    if isinstance(exc, BadRequestKeyError) and exc.args:
        # Werkzeug does not say which mapping lacked the key.
        location = Location.FORM if "form" in request.mimetype else Location.QUERY
        return violate(str(exc.args[0]), location, Reason.REQUIRED)
    limit = request.max_content_length
    if exc.code == 413 and limit is not None and (request.content_length or 0) > limit:
        return body_too_large(limit)
    data = getattr(exc, "data", None)  # the keywords of an extension's `abort`
    if isinstance(data, Mapping):
        if isinstance(data.get("messages"), Mapping) and getattr(exc, "exc", None) is not None:
            return read_webargs_error(data, exc.exc, reader.request)
        return reader.read(data)
    if _is_bad_json(exc):
        return violate("body", Location.BODY, Reason.INVALID_FORMAT, expect="valid JSON")
    return reader.read(exc.description)


def _is_bad_json(exc: BaseException) -> bool:
    """Whether ``request.get_json()`` raised `exc`."""
    traceback = exc.__traceback__
    while traceback is not None:
        if traceback.tb_frame.f_code.co_name == "on_json_loading_failed":
            return True
        traceback = traceback.tb_next
    return False


def _body_reader() -> BodyReader:
    """A reader for the answer to the current request."""
    from flask import request

    facts = RequestFacts(
        method=request.method,
        content_type=request.mimetype,
        has_body=bool(request.content_length),
        query_names=request.args,
        path_names=request.view_args or (),
    )
    return BodyReader(facts)


def _write(response: Response, reply: Reply, original: bytes = b"") -> Response:
    response.status_code = reply.status
    if reply.content_type is not None:
        response.content_type = reply.content_type
        response.headers.pop("Content-Encoding", None)
    if hasattr(response.response, "close"):
        response.call_on_close(response.response.close)
    response.direct_passthrough = False
    response.set_data(reply.content(original))
    return response
