"""The client's side of the envelope."""

from __future__ import annotations

from ._echo import MAX_ITEMS
from ._reasons import is_code
from ._violation import Violation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self


class ApiError(Exception):
    """An error response from a server. `body` is its JSON object, or empty when it had none."""

    def __init__(self, status: int, body: dict[str, Any]) -> None:
        super().__init__(status, body)
        self.status = status
        self.body = body
        # Servers with no envelope often put a sentence under `error`, where ours may put the code.
        error = self._text("error")
        self.code = self._text("code") or None
        if self.code is None and is_code(error):
            self.code = error
        self.message = self._text("message") or self._text("detail") or error or f"HTTP {status}"
        self.details = body.get("details")
        self.violations = [Violation.from_dict(item) for item in self._objects("violations")]
        self.hint = self._text("hint")
        self.next_actions = [item for item in self._objects("next_actions") if isinstance(item.get("action"), str)]
        self.docs = self._text("docs")
        self.request_id = self._text("request_id")

    @classmethod
    def from_response(cls, status: int, body: object) -> Self:
        """Decode a response body, given as bytes, text or parsed JSON. No body makes this raise."""
        parsed = parse_json(body)
        return cls(status, parsed if isinstance(parsed, dict) else {})

    def __str__(self) -> str:
        return f"{self.code}: {self.message}" if self.code else self.message

    def _text(self, key: str) -> str | None:
        found = self.body.get(key)
        return found if isinstance(found, str) else None

    def _objects(self, key: str) -> list[dict[str, Any]]:
        found = self.body.get(key)
        if not isinstance(found, list):
            return []
        return [item for item in found[:MAX_ITEMS] if isinstance(item, dict)]


def parse_json(body: object) -> object:
    """The data that bytes or text spell as JSON, or None if they are not JSON. Anything else is taken as parsed."""
    if not isinstance(body, str | bytes | bytearray):
        return body
    import json

    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        return None
