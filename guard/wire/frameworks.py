"""Watchers on the frameworks' own methods. They read what passes, and change none of it.

Requests are watched inside the application and not at the test client. Every client is then covered, httpx's
`ASGITransport` too, and requests that run at the same time are told apart.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial, wraps
from types import ModuleType
from typing import Any

from guard.wire.exchange import Exchange, Response, current, serving

OnResponse = Callable[[Exchange, Response], None]
_Method = Callable[..., Any]


def _django_request(method: _Method, on_response: OnResponse) -> _Method:
    def get_response(handler: Any, request: Any) -> Any:
        with serving(f"{request.method} {request.path}") as exchange:
            response = method(handler, request)
        _report_django(exchange, response, on_response)
        return response

    return get_response


def _django_async_request(method: _Method, on_response: OnResponse) -> _Method:
    async def get_response_async(handler: Any, request: Any) -> Any:
        with serving(f"{request.method} {request.path}") as exchange:
            response = await method(handler, request)
        _report_django(exchange, response, on_response)
        return response

    return get_response_async


def _report_django(exchange: Exchange, response: Any, on_response: OnResponse) -> None:
    if not response.streaming and getattr(response, "is_rendered", True):
        on_response(exchange, Response(response.status_code, _lower(response.headers), response.content))


def _flask_request(method: _Method, on_response: OnResponse) -> _Method:
    def full_dispatch_request(app: Any, *args: Any) -> Any:
        request = sys.modules["flask"].request
        with serving(f"{request.method} {request.path}") as exchange:
            response = method(app, *args)
        if response.is_sequence or _is_stock_error_page(exchange, response):
            on_response(exchange, Response(response.status_code, _lower(response.headers), response.get_data()))
        return response

    return full_dispatch_request


def _is_stock_error_page(exchange: Exchange, response: Any) -> bool:
    """Werkzeug's page for an `abort` looks like a stream, but runs none of the project's code when it is read."""
    return bool(exchange.handled) and response.status_code >= 400 and "content-length" in response.headers


def _starlette_request(method: _Method, on_response: OnResponse) -> _Method:
    async def call(app: Any, scope: Any, receive: Any, send: Any) -> Any:
        if scope["type"] != "http" or _is_mounted(scope):
            return await method(app, scope, receive, send)
        with serving(f"{scope['method']} {scope['path']}") as exchange:
            return await method(app, scope, receive, _AsgiSend(send, exchange, on_response))

    return call


def _is_mounted(scope: Mapping[str, Any]) -> bool:
    """Whether an outer application is serving this request already."""
    return "app" in scope and current() is not None


class _AsgiSend:
    """Passes a response on, and reports it at its last part, before any background task runs."""

    def __init__(self, send: _Method, exchange: Exchange, on_response: OnResponse) -> None:
        self._send = send
        self._exchange = exchange
        self._on_response = on_response
        self._start: Mapping[str, Any] = {}
        self._parts: list[bytes] = []

    async def __call__(self, message: Mapping[str, Any]) -> None:
        if message["type"] == "http.response.start":
            self._start = message
        elif message["type"] == "http.response.body" and self._start:
            if self._exchange.events or self._start["status"] >= 400:  # a download is not kept
                self._parts.append(message.get("body", b""))
            if not message.get("more_body"):
                self._report()
        await self._send(message)

    def _report(self) -> None:
        headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in self._start.get("headers", ())}
        self._exchange.is_over = True
        self._on_response(self._exchange, Response(self._start["status"], _lower(headers), b"".join(self._parts)))


def _lower(headers: Any) -> dict[str, str]:
    return {name.lower(): value for name, value in headers.items()}


def _builds_error(method: _Method, on_response: OnResponse) -> _Method:
    def __init__(self: BaseException, /, *args: Any, **kwargs: Any) -> None:
        method(self, *args, **kwargs)
        if exchange := current():
            exchange.note_built(self, sys._getframe(1))

    return __init__


def _builds_response(method: _Method, on_response: OnResponse) -> _Method:
    def __init__(self: Any, /, *args: Any, **kwargs: Any) -> None:
        method(self, *args, **kwargs)
        if exchange := current():
            exchange.note_handled(sys.exception())
            if self.status_code >= 400:
                exchange.note_built(None, sys._getframe(1))

    return __init__


def _sends_response(method: _Method, on_response: OnResponse) -> _Method:
    """Starlette runs a plain handler in a thread, where the exception is out of sight, but sends under `except`."""

    async def call(*args: Any, **kwargs: Any) -> Any:
        if exchange := current():
            exchange.note_handled(sys.exception())
        return await method(*args, **kwargs)

    return call


def _handles_error(method: _Method, on_response: OnResponse) -> _Method:
    def handle(*args: Any, **kwargs: Any) -> Any:
        if exchange := current():
            exchange.note_handled(sys.exception())
        return method(*args, **kwargs)

    return handle


def _offers_violations(method: _Method, on_response: OnResponse) -> _Method:
    """An adapter that leaves a body as it was still has its violations, for a client that asks for them."""

    def amend(*args: Any, **kwargs: Any) -> Any:
        reply = method(*args, **kwargs)
        if reply is None and (exchange := current()):
            for argument in (*args, *kwargs.values()):
                if isinstance(argument, BaseException):
                    exchange.offered.update(str(found.reason) for found in getattr(argument, "violations", ()))
        return reply

    return amend


@dataclass(frozen=True)
class _Watcher:
    module: str
    owner: str
    method: str
    wrap: Callable[[_Method, OnResponse], _Method]


_WATCHERS = (
    _Watcher("django.core.handlers.base", "BaseHandler", "get_response", _django_request),
    _Watcher("django.core.handlers.base", "BaseHandler", "get_response_async", _django_async_request),
    _Watcher("django.core.exceptions", "ValidationError", "__init__", _builds_error),
    _Watcher("django.http.response", "HttpResponseBase", "__init__", _builds_response),
    _Watcher("rest_framework.exceptions", "ValidationError", "__init__", _builds_error),
    _Watcher("starlette.applications", "Starlette", "__call__", _starlette_request),
    _Watcher("starlette.responses", "Response", "__init__", _builds_response),
    _Watcher("starlette.responses", "Response", "__call__", _sends_response),
    _Watcher("fastapi.exceptions", "RequestValidationError", "__init__", _builds_error),
    _Watcher("flask.app", "Flask", "full_dispatch_request", _flask_request),
    _Watcher("flask.app", "Flask", "handle_user_exception", _handles_error),
    _Watcher("werkzeug.wrappers.response", "Response", "__init__", _builds_response),
    _Watcher("marshmallow.exceptions", "ValidationError", "__init__", _builds_error),
    _Watcher("wtforms.validators", "ValidationError", "__init__", _builds_error),
    _Watcher("wtforms.validators", "StopValidation", "__init__", _builds_error),
    _Watcher("guard.errors._http", "Responder", "amend", _offers_violations),
)


class Watchers:
    def __init__(self, on_response: OnResponse) -> None:
        self._on_response = on_response
        self._originals: list[tuple[type, str, _Method]] = []

    def by_module(self) -> dict[str, Callable[[ModuleType], None]]:
        """For the name of each module to watch, what to call once it is imported."""
        return {watcher.module: partial(self._attach, watcher.module) for watcher in _WATCHERS}

    def detach(self) -> None:
        while self._originals:
            setattr(*self._originals.pop())

    def _attach(self, name: str, module: ModuleType) -> None:
        for watcher in _WATCHERS:
            if watcher.module == name and hasattr(module, watcher.owner):
                owner = getattr(module, watcher.owner)
                method = getattr(owner, watcher.method)
                self._originals.append((owner, watcher.method, method))
                setattr(owner, watcher.method, wraps(method)(watcher.wrap(method, self._on_response)))
