"""What the HTTP adapters share: their options, and the choice of what to send."""

from __future__ import annotations

import json
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any, Literal, Protocol, TypedDict

from ._catalog import Catalog
from ._client import json_object
from ._envelope import envelope, expected
from ._invalid import Invalid

JSON = "application/json"
_LONGEST_REQUEST_ID = 128

Reply = tuple[int, dict[str, Any]]


class Headers(Protocol):
    def get(self, name: str, /) -> str | None: ...


class Options(TypedDict, total=False):
    """The options of every HTTP adapter; see `Responder`."""

    catalog: Catalog
    replace: bool
    code_key: Literal["code", "error"]
    request_id_header: str


@dataclass(frozen=True)
class Responder:
    #: Supplies stock hints and the OpenAPI schemas. A declared error renders without it.
    catalog: Catalog = field(default_factory=Catalog)
    #: Send the envelope in place of the framework's own validation responses.
    replace: bool = False
    code_key: Literal["code", "error"] = "code"
    request_id_header: str = "X-Request-ID"

    def reply(self, exc: BaseException, headers: Headers) -> Reply:
        """The envelope for `exc`. A 500 gets a request id even if the request had none, to find it in the log."""
        request_id = headers.get(self.request_id_header)
        if not (request_id and len(request_id) <= _LONGEST_REQUEST_ID and request_id.isprintable()):
            request_id = None if expected(exc) else uuid.uuid4().hex
        status, body = envelope(exc, request_id, code_key=self.code_key)
        return status, plain(body)

    def amend(self, status: int, body: object, invalid: Invalid | None, headers: Headers) -> Reply | None:
        """What to send for a framework's own error response, or None to leave every byte of it alone."""
        original = json_object(body)
        if invalid is not None:
            ours = self.reply(invalid, headers)
            return ours if self.replace else _extended(status, original, {"violations": ours[1]["violations"]})
        guidance = self.catalog.stock_guidance(status)
        if guidance and original is None:  # a page of HTML or plain text has no place for a hint
            original = {self.code_key: HTTPStatus(status).name.lower(), "message": HTTPStatus(status).phrase}
        return _extended(status, original, guidance)


def _extended(status: int, body: dict[str, Any] | None, keys: Mapping[str, object]) -> Reply | None:
    """`body` with those of `keys` that it lacks, or None if that changes nothing."""
    if body is None or keys.keys() <= body.keys():
        return None
    return status, body | {key: item for key, item in keys.items() if key not in body}


def keeps_own_500(content_type: str | None, headers: Headers) -> bool:
    """An app that already answers a crash in JSON keeps its answer, and a browser keeps its error page."""
    return "json" in (content_type or "") or "text/html" in (headers.get("Accept") or "")


def plain(body: dict[str, Any]) -> dict[str, Any]:
    """`body` in JSON's own types. Its `details` are the caller's, and may hold a date, a NaN or a lone surrogate."""
    text = json.dumps(body, default=str, ensure_ascii=False)
    return dict(json.loads(text.encode("utf-8", "replace"), parse_constant=str))


def encode(body: dict[str, Any]) -> bytes:
    return json.dumps(body, separators=(",", ":")).encode()  # ASCII, so a lone surrogate cannot break it
