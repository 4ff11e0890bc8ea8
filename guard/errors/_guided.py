"""The codes of an API's errors: the built-in ones, and those that it declares with guidance for the client."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

VALIDATION_FAILED = "validation_failed"
PAYLOAD_TOO_LARGE = "payload_too_large"
INTERNAL_ERROR = "internal_error"

#: The codes that every API has, with their status and meaning.
BUILT_IN = {
    VALIDATION_FAILED: (400, "The request was refused; `violations` says why."),
    PAYLOAD_TOO_LARGE: (413, "Every violation is `too_large`."),
    INTERNAL_ERROR: (500, "A fault in the server, whose log has it under `request_id`."),
}


class Declaration:
    """One error of a `Catalog`. Call it for an exception to raise."""

    def __init__(self, code: str, status: int, message: str, guidance: Mapping[str, Any]) -> None:
        self.code = code
        self.status = status
        self.message = message
        self._guidance = guidance

    def __call__(self, details: object = None) -> GuidedError:
        return GuidedError(self, details)

    def __repr__(self) -> str:
        return f"<Declaration {self.status} {self.code}>"

    def guidance(self) -> dict[str, Any]:
        """A copy of the keys that follow the message: hint, next actions, docs and extra fields."""
        from copy import deepcopy

        return deepcopy(dict(self._guidance))


class GuidedError(Exception):
    """One occurrence of a declared error."""

    def __init__(self, declaration: Declaration, details: object = None) -> None:
        super().__init__(declaration, details)
        self.declaration = declaration
        self.details = details
        self.code = declaration.code
        self.status = declaration.status
        self.message = declaration.message

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"
