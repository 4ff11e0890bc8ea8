"""The ways to spell an HTTP status."""

import re
from http import HTTPStatus

# `HTTPStatus` has these names only from Python 3.13 on, and a result may not depend on the interpreter.
_NEWER = {"CONTENT_TOO_LARGE": 413, "URI_TOO_LONG": 414, "RANGE_NOT_SATISFIABLE": 416, "UNPROCESSABLE_CONTENT": 422}
_BY_NAME = {name: status.value for name, status in HTTPStatus.__members__.items()} | _NEWER
_NUMBERED = re.compile(r"HTTP_(\d{3})_(\w+)")

PLAIN_STATUS = r"(?:HTTPException|abort)\(\s*(?:status_code=)?(?:status\.)?(\d{3}|HTTP_\d{3}_\w+)\s*[,)]"
"""A call whose status can be read without parsing it. In an API most are 404s and the like."""

STATUS_PARAMETER = re.compile(r"\b(?:\w*status\w*|(?:http_|response_)?code)\b")
"""The name under which a helper takes the status of the response that it builds."""


def spellings(status: int) -> set[str]:
    names = [name for name, value in _BY_NAME.items() if value == status]
    return {str(status), *names, *(f"HTTP_{status}_{name}" for name in names)}


def status_named(name: str) -> int | None:
    """The status that `BAD_REQUEST` or `HTTP_400_BAD_REQUEST` stands for."""
    numbered = _NUMBERED.fullmatch(name)
    return _BY_NAME.get(numbered[2] if numbered else name)
