"""The ways to spell an HTTP status."""

import re
from http import HTTPStatus

# `HTTPStatus` has these names only from Python 3.13 on, and a result may not depend on the interpreter.
_NEWER = {"CONTENT_TOO_LARGE": 413, "URI_TOO_LONG": 414, "RANGE_NOT_SATISFIABLE": 416, "UNPROCESSABLE_CONTENT": 422}
_BY_NAME = {name: status.value for name, status in HTTPStatus.__members__.items()} | _NEWER
_NUMBERED = re.compile(r"HTTP_(\d{3})(?:_(\w+))?")


def spellings(status: int) -> set[str]:
    """For 400: `400`, `BAD_REQUEST`, `HTTP_400` and `HTTP_400_BAD_REQUEST`."""
    found = {str(status), f"HTTP_{status}"}
    for name, value in _BY_NAME.items():
        if value == status:
            found |= {name, f"HTTP_{status}_{name}", f"HTTP_{name}"}
    return found


def status_named(name: str) -> int | None:
    """The status that one of those spellings stands for."""
    numbered = _NUMBERED.fullmatch(name)
    if numbered is None:
        return _BY_NAME.get(name.removeprefix("HTTP_"))
    if numbered[2] is None:
        return int(numbered[1])
    return _BY_NAME.get(numbered[2])
