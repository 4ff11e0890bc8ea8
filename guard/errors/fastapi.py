"""FastAPI and Starlette: ``install(app)``."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from inspect import isawaitable, iscoroutinefunction
from typing import TYPE_CHECKING, Any, Unpack

from . import _asgi, _pydantic
from ._bodies import BodyReader, is_pydantic_item, split_loc
from ._echo import MAX_ITEMS
from ._foreign import merge
from ._guided import GuidedError
from ._http import Options, Responder
from ._invalid import Invalid, from_violations, violate
from ._mounts import mounted_apps
from ._openapi import describe_errors
from ._reasons import Location, Reason
from ._refusal import is_validation_failure

if TYPE_CHECKING:
    from starlette.applications import Starlette
    from starlette.requests import HTTPConnection
    from starlette.responses import Response

__all__ = ["install"]

_INSTALLED = f"{__package__}.installed"
_UNREADABLE_BODY = "There was an error parsing the body"


def install(app: Starlette, **options: Unpack[Options]) -> None:
    """Send the envelope for our errors in `app` and the apps mounted on it, and add violations to its own."""
    _install(app, Responder(**options))


def _install(app: Any, responder: Responder) -> None:
    if _INSTALLED in vars(app):
        return
    vars(app)[_INSTALLED] = True
    build = app.build_middleware_stack

    # Deferred to the app's start, so that it does not matter what is added to the app after this call.
    def build_middleware_stack() -> Any:
        app.build_middleware_stack = build
        _add_handlers(app, responder)
        _add_middleware(app, responder)
        for mounted in mounted_apps(app.router):
            _install(mounted, responder)
        stack = build()
        if getattr(app, "max_body_size", None) is not None:  # the limit answers from outside all other middleware
            stack.app = _asgi.ErrorMiddleware(stack.app, responder)
        return stack

    app.build_middleware_stack = build_middleware_stack
    app.middleware_stack = None  # an app that has already served a request builds its stack again
    if _is_fastapi(app):
        openapi = app.openapi
        app.openapi = lambda: describe_errors(openapi(), responder)


def _is_fastapi(app: object) -> bool:
    return hasattr(app, "openapi")


def _add_handlers(app: Any, responder: Responder) -> None:
    from starlette.exceptions import HTTPException

    handlers = app.exception_handlers
    handlers.setdefault(HTTPException, partial(_starlette_handler, app))
    for key, handler in list(handlers.items()):
        handlers[key] = partial(_run_and_amend, responder, handler)
    # Named one by one so as to come before an app's handler for ValueError, which would send the log's text.
    handlers.setdefault(Invalid, partial(_answer, responder))
    handlers.setdefault(GuidedError, partial(_answer, responder))
    if 500 not in handlers:
        handlers.setdefault(Exception, partial(_answer, responder))


def _add_middleware(app: Any, responder: Responder) -> None:
    from starlette.middleware import Middleware

    # The inner one answers for a route, so that CORS and the like still apply; the outer one for other middleware.
    ours = Middleware(_asgi.ErrorMiddleware, responder=responder)
    if app.user_middleware:
        app.user_middleware = [ours, *app.user_middleware, ours]
    else:
        app.user_middleware = [ours]


async def _starlette_handler(app: Any, request: Any, exc: Any) -> Any:
    """Starlette's own answer to an `HTTPException`. A dict or a list would crash it, and goes as in FastAPI."""
    from starlette.middleware.exceptions import ExceptionMiddleware
    from starlette.responses import JSONResponse

    if isinstance(exc.detail, dict | list):
        return JSONResponse({"detail": exc.detail}, exc.status_code, exc.headers)
    return await _run(ExceptionMiddleware(app.router).http_exception, request, exc)


async def _answer(responder: Responder, request: HTTPConnection, exc: Exception) -> Response:
    if request.scope["type"] != "http":
        raise exc
    return _asgi.answer(responder, request, exc)


async def _run_and_amend(responder: Responder, handler: Any, request: HTTPConnection, exc: Exception) -> Any:
    """Run one of the app's exception handlers, and add violations to its response."""
    from starlette.exceptions import HTTPException

    if request.scope["type"] != "http":
        _scrub(exc)  # there is no body to extend, but the reason for closing would quote the log's text
        return await _run(handler, request, exc)
    from_exception = _read_exception(exc, _asgi.body_reader(request))
    _scrub(exc)
    response = await _run(handler, request, exc)
    if not hasattr(response, "body"):
        return response
    content = bytes(response.body)
    is_stock = isinstance(exc, HTTPException) or _is_request_validation_error(exc)
    reply = _asgi.amend(responder, request, response.status_code, content, exc, from_exception, is_stock=is_stock)
    if reply is not None:
        response.status_code = reply.status
        response.body = _asgi.rewrite(response.headers, reply, content)
    return response


async def _run(handler: Any, request: HTTPConnection, exc: Exception) -> Any:
    from starlette.concurrency import run_in_threadpool

    if iscoroutinefunction(handler):
        return await handler(request, exc)
    response = await run_in_threadpool(handler, request, exc)
    if isawaitable(response):  # the handler is an object with an async `__call__`
        return await response
    return response


def _is_request_validation_error(exc: Exception) -> bool:
    """True for FastAPI's error about the input of a request or of a WebSocket. Plain Starlette has no such class."""
    for cls in type(exc).__mro__:
        if cls.__module__ == "fastapi.exceptions" and cls.__name__.endswith("RequestValidationError"):
            return True
    return False


def _read_exception(exc: Any, reader: BodyReader) -> Invalid | None:
    """What one of the framework's exceptions refuses. None for any other exception."""
    from starlette.exceptions import HTTPException

    if _is_request_validation_error(exc):
        items = _items(exc)
        if items is None:  # raised by hand, with text
            return reader.read(exc.errors()) or from_violations([])
        return merge(_read_item(item, exc.body, reader) for item in items) or from_violations([])
    if not isinstance(exc, HTTPException) or not is_validation_failure(exc.status_code, exc):
        return None
    if exc.detail == _UNREADABLE_BODY:
        return violate("body", Location.BODY, Reason.INVALID_FORMAT)
    return reader.read(exc.detail)


def _items(exc: Any) -> list[_pydantic.Item] | None:
    """The first 64 items of a `RequestValidationError`, or None if it does not hold a list of objects."""
    errors = exc.errors()
    if isinstance(errors, list | tuple) and all(isinstance(item, Mapping) for item in errors):
        return list(errors[:MAX_ITEMS])
    return None


def _read_item(item: _pydantic.Item, body: object, reader: BodyReader) -> Invalid:
    from starlette.datastructures import FormData

    if not is_pydantic_item(item):
        return reader.read(item) or from_violations([])
    location, loc = split_loc(item)
    if location is Location.BODY and isinstance(body, FormData):
        location = Location.FORM
    if location is not Location.BODY:  # a field here is flat: a name and perhaps an index
        indexes = [part for part in loc[1:] if isinstance(part, int)]
        return _pydantic.convert(item, location, [*loc[:1], *indexes])
    if body is None:
        return _pydantic.convert(item, location, loc)
    return _pydantic.convert(item, location, _pydantic.path_in(body, loc, item))


def _scrub(exc: Exception) -> None:
    """Take the input and the log's text out of a `RequestValidationError`, before a handler sends its items."""
    if _is_request_validation_error(exc) and (items := _items(exc)):
        vars(exc)["_errors"] = [_pydantic.scrubbed(item) for item in items]
