"""The ASGI middleware that sees what no exception handler does."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ._bodies import BodyReader
from ._envelope import client_error
from ._foreign import body_too_large
from ._http import VALIDATION_STATUSES, Body, Reply, Responder
from ._invalid import Invalid
from ._refusal import refusal
from ._request import RequestFacts

if TYPE_CHECKING:
    from starlette.datastructures import MutableHeaders
    from starlette.requests import HTTPConnection
    from starlette.responses import Response
    from starlette.types import ASGIApp, Message, Receive, Scope, Send

#: The scope's key for the statuses of the responses that are already amended. Copies of a scope share the set.
_AMENDED = f"{__package__}.amended"
_MAX_BODY_SIZE = "starlette.max_body_size"


def body_reader(request: HTTPConnection) -> BodyReader:
    """A reader for the answers to `request`."""
    headers = request.headers
    facts = RequestFacts(
        method=request.scope["method"],
        content_type=headers.get("Content-Type", ""),
        has_body=headers.get("Content-Length", "0") != "0" or "Transfer-Encoding" in headers,
        query_names=request.query_params,
        path_names=request.path_params,
    )
    return BodyReader(facts)


def answer(responder: Responder, request: HTTPConnection, exc: Exception) -> Response:
    """The response to an exception that the app has no handler for."""
    from starlette.responses import Response

    reply = responder.reply(exc, request.headers, will_be_reraised=True)
    request.scope.setdefault(_AMENDED, set()).add(reply.status)
    return Response(reply.content(), reply.status, media_type=reply.content_type)


def amend(
    responder: Responder,
    request: HTTPConnection,
    status: int,
    content: bytes,
    exc: Exception | None = None,
    from_exception: Invalid | None = None,
    *,
    is_stock: bool = False,
) -> Reply | None:
    """What to send for a response, or None to leave it alone."""
    request.scope.setdefault(_AMENDED, set()).add(status)
    body = Body.parse(content)
    if status == 413:
        from_exception = _exceeded_limit(request) or from_exception
    invalid = refusal(status, body, exc, from_exception, body_reader(request))
    return responder.amend(status, body, invalid, request.headers, is_stock=is_stock)


def _exceeded_limit(request: HTTPConnection) -> Invalid | None:
    limit = request.scope.get(_MAX_BODY_SIZE)
    length = request.headers.get("Content-Length", "")
    if limit is not None and length.isdecimal() and float(length) > limit:
        return body_too_large(limit)
    return None


def rewrite(headers: MutableHeaders, reply: Reply, original: bytes) -> bytes:
    """Make `headers` fit `reply`, and return the content to send."""
    content = reply.content(original)
    headers["content-length"] = str(len(content))
    if reply.content_type is not None:
        headers["content-type"] = reply.content_type
        del headers["content-encoding"]
    return content


class ErrorMiddleware:
    """Answers our errors from other middleware and in exception groups, and amends a response that a route returns."""

    def __init__(self, app: ASGIApp, responder: Responder) -> None:
        self.app = app
        self.responder = responder

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        scope.setdefault(_AMENDED, set())
        sender = _Sender(self.responder, scope, send)
        try:
            await self.app(scope, receive, sender.send)
        except Exception as exc:
            if sender.has_started or client_error(exc) is None:
                raise
            await answer(self.responder, sender.request(), exc)(scope, receive, send)


class _Sender:
    """Passes one response on. A validation failure is held back until its body is complete, and then amended."""

    def __init__(self, responder: Responder, scope: Scope, send: Send) -> None:
        self.has_started = False
        self._responder = responder
        self._scope = scope
        self._send = send
        self._held: list[Message] = []
        self._is_replaced = False

    def request(self) -> HTTPConnection:
        from starlette.requests import HTTPConnection

        return HTTPConnection(self._scope)

    async def send(self, message: Message) -> None:
        self.has_started = True
        if self._is_replaced:
            return
        if self._held:
            self._held.append(message)
            if not message.get("more_body"):
                await self._release()
        elif message["type"] == "http.response.start" and self._needs_amending(message):
            self._held.append(message)
            if "content-length" not in _headers(message):  # a stream may never end, so it is not read
                await self._release()
        else:
            await self._send(message)

    def _needs_amending(self, start: Message) -> bool:
        if start["status"] not in VALIDATION_STATUSES:
            return False
        # The body limit sends its own plain text in place of a response that was amended.
        return start["status"] not in self._scope[_AMENDED] or "json" not in _headers(start).get("content-type", "")

    async def _release(self) -> None:
        messages, self._held = self._held, []
        start = messages[0]
        content = b"".join(message.get("body", b"") for message in messages)
        reply = amend(self._responder, self.request(), start["status"], content)
        if reply is not None:
            self._is_replaced = True
            headers = _headers(start)
            content = rewrite(headers, reply, content)
            start = {**start, "status": reply.status, "headers": headers.raw, "trailers": False}
            messages = [start, {"type": "http.response.body", "body": content}]
        for message in messages:
            await self._send(message)


def _headers(start: Message) -> Any:
    """A copy of the headers of a response."""
    from starlette.datastructures import MutableHeaders

    start["headers"] = list(start.get("headers", ()))  # it may be an iterator
    return MutableHeaders(raw=[(name.lower(), value) for name, value in start["headers"]])
