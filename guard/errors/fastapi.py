"""FastAPI and Starlette: ``install(app)``."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import partial
from inspect import iscoroutinefunction
from typing import TYPE_CHECKING, Any, Unpack

from . import _pydantic
from ._catalog import GuidedError
from ._echo import MAX_ITEMS
from ._envelope import expected
from ._foreign import from_http_error
from ._http import JSON, Options, Responder, encode
from ._invalid import Invalid
from ._reasons import Location
from ._schemas import document

if TYPE_CHECKING:
    from starlette.applications import Starlette
    from starlette.requests import HTTPConnection
    from starlette.responses import Response
    from starlette.types import ASGIApp, Message, Receive, Scope, Send

__all__ = ["install"]


def install(app: Starlette, **options: Unpack[Options]) -> None:
    """Send the envelope for our errors in `app` and the apps mounted on it, and add violations to its own."""
    _install(app, Responder(**options))


def _install(app: Any, responder: Responder) -> None:
    if getattr(app.state, "guard_errors", None):
        return
    app.state.guard_errors = responder
    build = app.build_middleware_stack

    # Deferred to the app's start, so that it does not matter what is added to the app after this call.
    def build_middleware_stack() -> Any:
        _add_handlers(app, responder)
        _add_middleware(app, responder)
        _install_on_mounts(app.routes, responder)
        app.build_middleware_stack = build
        return build()

    app.build_middleware_stack = build_middleware_stack
    if hasattr(app, "openapi"):
        openapi = app.openapi
        app.openapi = lambda: document(openapi(), responder.catalog, responder.code_key, responder.replace)


def _install_on_mounts(routes: Iterable[Any], responder: Responder) -> None:
    from starlette.applications import Starlette

    for route in routes:
        if isinstance(mounted := getattr(route, "app", None), Starlette):
            _install(mounted, responder)
        else:
            _install_on_mounts(getattr(route, "routes", ()), responder)


def _add_handlers(app: Any, responder: Responder) -> None:
    from starlette.exceptions import HTTPException
    from starlette.middleware.exceptions import ExceptionMiddleware

    handlers = app.exception_handlers
    handlers.setdefault(HTTPException, ExceptionMiddleware(app.router).http_exception)
    for key, handler in list(handlers.items()):
        if key in range(400, 500) or (isinstance(key, type) and issubclass(key, HTTPException)):
            handlers[key] = partial(_on_http_exception, responder, handler)
    if hasattr(app, "openapi"):
        from fastapi.exceptions import RequestValidationError, WebSocketRequestValidationError

        handlers[RequestValidationError] = partial(_on_bad_request, responder, handlers[RequestValidationError])
        handlers[WebSocketRequestValidationError] = partial(_on_bad_socket, handlers[WebSocketRequestValidationError])
    # Named one by one so as to come before an app's handler for ValueError, which would send the log's text.
    for kind in (Invalid, GuidedError) if 500 in handlers else (Invalid, GuidedError, Exception):
        handlers.setdefault(kind, partial(_on_error, responder))


def _add_middleware(app: Any, responder: Responder) -> None:
    from starlette.middleware import Middleware

    # The inner one answers for a route, so that CORS and the like still apply; the outer one for other middleware.
    catch = Middleware(_Catch, responder=responder)
    app.user_middleware = [catch, *app.user_middleware, catch] if app.user_middleware else [catch]


class _Catch:
    """Answers our errors where handlers are not asked: in an exception group, or raised by middleware."""

    def __init__(self, app: ASGIApp, responder: Responder) -> None:
        self.app = app
        self.responder = responder

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        from starlette.requests import HTTPConnection

        started = False

        async def watch(message: Message) -> None:
            nonlocal started
            started = True
            await send(message)

        try:
            await self.app(scope, receive, watch)
        except Exception as exc:
            if started or scope["type"] != "http" or expected(exc) is None:
                raise
            response = await _on_error(self.responder, HTTPConnection(scope), exc)
            await response(scope, receive, send)


async def _on_error(responder: Responder, request: HTTPConnection, exc: Exception) -> Response:
    from starlette.responses import Response

    if request.scope["type"] != "http":
        raise exc
    status, body = responder.reply(exc, request.headers)
    return Response(encode(body), status, media_type=JSON)


async def _on_http_exception(responder: Responder, handler: Any, request: HTTPConnection, exc: Any) -> Any:
    invalid = from_http_error(exc, exc.status_code, exc.detail)
    return _amend(responder, request, await _call(handler, request, exc), invalid)


async def _on_bad_request(responder: Responder, handler: Any, request: HTTPConnection, exc: Any) -> Any:
    errors = exc.errors()
    if isinstance(errors, list | tuple) and all(isinstance(error, Mapping) for error in errors):
        errors = errors[:MAX_ITEMS]
        invalid = _pydantic.merge([_convert(error, exc.body) for error in errors])
        exc = type(exc)([_pydantic.scrubbed(error) for error in errors], body=exc.body)
    else:  # raised by hand, with text
        invalid = from_http_error(exc, 422, errors) or Invalid()
    return _amend(responder, request, await _call(handler, request, exc), invalid)


async def _on_bad_socket(handler: Any, socket: HTTPConnection, exc: Any) -> Any:
    """There is no body to extend, but the reason for closing would quote the log's text."""
    return await _call(handler, socket, type(exc)([_pydantic.scrubbed(error) for error in exc.errors()[:MAX_ITEMS]]))


def _convert(error: _pydantic.Error, body: object) -> Invalid:
    from starlette.datastructures import FormData

    source, *loc = error.get("loc") or ["body"]
    if source not in list(Location):
        source, loc = "body", [source, *loc]
    if source == "body" and not isinstance(body, FormData):
        return _pydantic.convert(error, Location.BODY, loc if body is None else _pydantic.path_in(body, loc, error))
    # Anywhere else a field is flat: a name and perhaps an index.
    path = loc[:1] + [part for part in loc[1:] if isinstance(part, int)]
    return _pydantic.convert(error, Location.FORM if source == "body" else Location(source), path)


async def _call(handler: Any, request: HTTPConnection, exc: Exception) -> Any:
    from starlette.concurrency import run_in_threadpool

    if iscoroutinefunction(handler) or iscoroutinefunction(type(handler).__call__):
        return await handler(request, exc)
    return await run_in_threadpool(handler, request, exc)


def _amend(responder: Responder, request: HTTPConnection, response: Any, invalid: Invalid | None) -> Any:
    if hasattr(response, "body") and (
        reply := responder.amend(response.status_code, response.body, invalid, request.headers)
    ):
        response.status_code, response.body = reply[0], encode(reply[1])
        response.headers["content-length"] = str(len(response.body))
        if "json" not in response.headers.get("content-type", ""):
            response.headers["content-type"] = JSON
    return response
