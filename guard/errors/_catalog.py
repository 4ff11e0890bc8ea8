"""The catalog: each 4xx of an API, declared once with what the client should do about it."""

from __future__ import annotations

from ._guided import BUILT_IN, Declaration
from ._reasons import Reason, is_code

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping
    from enum import StrEnum
    from typing import Any

    from ._envelope import CodeKey

_ENVELOPE_KEYS = frozenset({"error", "details", "violations", "request_id"})
_STOCK_HINTS = {
    401: "Send valid credentials with the request.",
    402: "Check the account's plan and billing.",
    429: "Wait before trying again, for as long as Retry-After says if it is set.",
}


class Catalog:
    """An API's 4xx errors, and the registries of Reasons that it uses beside the built-in one."""

    def __init__(self, *, registries: Iterable[type[StrEnum]] = ()) -> None:
        self.reasons: list[StrEnum] = list(Reason)
        for own in registries:
            self.reasons += own
        self._declared: dict[str, Declaration] = {}
        self._stock: dict[int, dict[str, str]] = {}

    def __iter__(self) -> Iterator[Declaration]:
        return iter(self._declared.values())

    def __contains__(self, code: object) -> bool:
        return code in self._declared

    def __getitem__(self, code: str) -> Declaration:
        return self._declared[code]

    def declare(
        self,
        code: str,
        status: int,
        message: str,
        *,
        hint: str | None = None,
        docs: str | None = None,
        next_actions: Iterable[Mapping[str, str]] = (),
        **extra: object,
    ) -> Declaration:
        """Add an error. A next action is ``{"action": ...}``, with both ``method`` and ``path`` or neither."""
        actions = [dict(action) for action in next_actions]
        if objection := self._objection(code, status, message, actions, extra):
            raise ValueError(f"cannot declare {code!r}: {objection}")
        guidance = {"hint": hint, "next_actions": actions or None, "docs": docs, **extra}
        given = {key: item for key, item in guidance.items() if item is not None}
        declared = Declaration(code, int(status), message, given)
        self._declared[code] = declared
        return declared

    def _objection(
        self, code: str, status: int, message: str, actions: list[dict[str, str]], extra: Mapping[str, object]
    ) -> str | None:
        """Why an error cannot be declared so, or None if it can."""
        if not is_code(code):
            return "a code is snake_case"
        if code in self or code in BUILT_IN:
            return "the code is already declared"
        if status not in range(400, 500):
            return f"the status must be 4xx, not {status!r}"
        if len(message.strip().splitlines()) != 1:
            return "the message is one sentence on one line"
        if taken := _ENVELOPE_KEYS.intersection(extra):
            return f"the envelope already uses {', '.join(sorted(taken))}"
        if actions and status == 401:
            return "a 401 has no next_actions, since they would describe the API to a caller who is not signed in"
        for action in actions:
            if set(action) not in ({"action"}, {"action", "method", "path"}) or not all(action.values()):
                return f"a next action has `action`, with both `method` and `path` or neither, unlike {action!r}"
        return None

    def guide(self, status: int, *, hint: str | None = None, docs: str | None = None) -> None:
        """Have the adapters add a hint (a stock one by default) and docs to the framework's own 401, 402 or 429."""
        if status not in _STOCK_HINTS:
            raise ValueError(f"only 401, 402 and 429 take a stock hint, not {status!r}; declare other errors")
        self._stock[status] = {"hint": hint or _STOCK_HINTS[status]}
        if docs:
            self._stock[status]["docs"] = docs

    def stock_guidance(self, status: int) -> dict[str, str]:
        """The keys that `guide` asked to add at this status."""
        return dict(self._stock.get(status, {}))

    def openapi_schemas(self, *, code_key: CodeKey = "code") -> dict[str, Any]:
        """``Error``, ``NextAction`` and ``Violation``, for an OpenAPI document's ``components.schemas``."""
        from ._schemas import openapi_schemas

        return openapi_schemas(list(self), self.reasons, code_key)

    def reference(self) -> str:
        """A Markdown page that lists every Reason and code."""
        from ._reference import reference

        return reference(list(self), self.reasons)
