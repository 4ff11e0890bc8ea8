"""What the HTTP adapters share: their options, and the choice of what to send."""

from __future__ import annotations

import json
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any, Literal, Protocol, TypedDict

from ._catalog import Catalog
from ._client import parse_json
from ._envelope import client_error, crash_body, envelope, log_crash
from ._foreign import coded, has_reason
from ._guided import GuidedError
from ._invalid import Invalid
from ._problem import PROBLEM_JSON, accepts_problem, problem, problem_detail
from ._reasons import Location
from ._violation import WHOLE_REQUEST

JSON = "application/json"
VALIDATION_STATUSES = (400, 413, 422)
_LONGEST_REQUEST_ID = 128


class Headers(Protocol):
    def get(self, name: str, /) -> str | None: ...


class Options(TypedDict, total=False):
    """The options of every HTTP adapter; see `Responder`."""

    catalog: Catalog
    replace: bool
    status: int
    code_key: Literal["code", "error"]
    request_id_header: str


@dataclass(frozen=True)
class Body:
    """The body of a response that a framework or an application made."""

    #: The parsed JSON, or the sentence of a body in plain text. None for a page of HTML.
    data: object
    text: str = ""

    @classmethod
    def parse(cls, content: bytes) -> Body:
        try:
            text = content.decode()
        except UnicodeDecodeError:  # compressed, or no text at all
            return cls(None)
        data = parse_json(text)
        if data is None and not text.lstrip().startswith("<"):
            data = text.strip() or None
        return cls(data, text)


@dataclass(frozen=True)
class Reply:
    """A response to send in place of another, or keys to add to the other's JSON object."""

    status: int
    body: dict[str, Any]
    #: None where `body` holds only keys to add, and the content type stays.
    content_type: str | None = JSON

    def content(self, original: bytes = b"") -> bytes:
        """The bytes to send. Added keys are spliced in, so that the original's numbers stay as they are spelt."""
        ours = json.dumps(self.body, separators=(",", ":")).encode()  # ASCII, so a lone surrogate cannot break it
        if self.content_type is not None:
            return ours
        members = original.strip()[1:-1].rstrip()
        if not members:
            return ours
        return b"{" + members + b"," + ours[1:]


@dataclass(frozen=True)
class Responder:
    """Decides what an adapter sends, by the adapter's options and the request's headers."""

    #: Supplies stock hints and the OpenAPI schemas. A declared error renders without it.
    catalog: Catalog = field(default_factory=Catalog)
    #: Send the envelope in place of the framework's own validation responses.
    replace: bool = False
    #: The status of an `Invalid`, unless it is a 413.
    status: int = 400
    code_key: Literal["code", "error"] = "code"
    request_id_header: str = "X-Request-ID"

    def __post_init__(self) -> None:
        if self.status not in (400, 422):
            raise ValueError(f"the option `status` is 400 or 422, not {self.status!r}")

    def reply(self, exc: BaseException, headers: Headers, *, will_be_reraised: bool = False) -> Reply:
        """The response to an exception that nothing else has answered."""
        error = client_error(exc)
        if error is None:
            request_id = self._request_id(headers) or uuid.uuid4().hex  # to find the crash in the log
            log_crash(exc, request_id, will_be_reraised=will_be_reraised)
            return Reply(500, crash_body(request_id, self.code_key))
        ours = self._envelope(error, headers)
        if ours.status not in VALIDATION_STATUSES or not accepts_problem(headers.get("Accept")):
            return ours
        body = ours.body
        if isinstance(error, GuidedError):
            (violation,) = coded(WHOLE_REQUEST, Location.BODY, error.code, error.message).violations
            body = body | {"violations": [violation.to_dict()]}
        return Reply(ours.status, problem(ours.status, body, self.code_key, body["message"]), PROBLEM_JSON)

    def amend(
        self, status: int, body: Body, invalid: Invalid | None, headers: Headers, *, is_stock: bool = False
    ) -> Reply | None:
        """What to send for a response that is already made, or None to leave every byte of it alone.

        `invalid` is what the response refuses, if it is a validation failure. `is_stock` says that it answers one of
        the framework's own exceptions. Every validation response comes here, which ``pytest --guard-wire`` relies on.
        """
        if invalid is None:
            return self._add_guidance(status, body)
        if isinstance(body.data, Mapping) and "jsonrpc" in body.data:  # a protocol whose clients refuse other keys
            return None
        ours = self._envelope(invalid, headers)
        is_replaced = is_stock and self.replace
        if accepts_problem(headers.get("Accept")):
            if is_replaced or not 400 <= status < 500:
                status = ours.status
            detail = problem_detail(invalid, body.data, body.text)
            return Reply(status, plain_json(problem(status, ours.body, self.code_key, detail, body.data)), PROBLEM_JSON)
        if is_replaced:
            return ours
        if is_stock or has_reason(invalid):
            return _add_keys(status, body, {"violations": ours.body["violations"]})
        return None

    def _envelope(self, error: Invalid | GuidedError, headers: Headers) -> Reply:
        status, body = envelope(error, self._request_id(headers), code_key=self.code_key)
        if isinstance(error, Invalid) and status == 400:
            status = self.status
        return Reply(status, plain_json(body))

    def _request_id(self, headers: Headers) -> str | None:
        request_id = headers.get(self.request_id_header)
        if request_id and len(request_id) <= _LONGEST_REQUEST_ID and request_id.isprintable():
            return request_id
        return None

    def _add_guidance(self, status: int, body: Body) -> Reply | None:
        guidance = self.catalog.stock_guidance(status)
        if not guidance or isinstance(body.data, Mapping):
            return _add_keys(status, body, guidance)
        known = HTTPStatus(status)  # a page of HTML or plain text has no place for a hint
        return Reply(status, {self.code_key: known.name.lower(), "message": known.phrase, **guidance})


def _add_keys(status: int, body: Body, keys: Mapping[str, object]) -> Reply | None:
    """A reply that adds those of `keys` that `body` lacks. None if there are none, or `body` is no JSON object."""
    if not isinstance(body.data, Mapping):
        return None
    missing = {key: item for key, item in keys.items() if key not in body.data}
    if not missing:
        return None
    return Reply(status, missing, content_type=None)


def keeps_own_500(content_type: str | None, headers: Headers) -> bool:
    """An app that already answers a crash in JSON keeps its answer, and a browser keeps its error page."""
    return "json" in (content_type or "") or "text/html" in (headers.get("Accept") or "")


def plain_json(body: dict[str, Any]) -> dict[str, Any]:
    """`body` in JSON's own types. Its `details` are the caller's, and may hold a date, a NaN or a lone surrogate."""
    text = json.dumps(body, default=str, ensure_ascii=False)
    return dict(json.loads(text.encode("utf-8", "replace"), parse_constant=str))
