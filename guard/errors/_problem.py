"""A validation failure as RFC 9457 problem details, for a client that asks for them."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator, Mapping
from http import HTTPStatus
from typing import Any

from ._foreign import QuotedViolation, as_text
from ._invalid import Invalid
from ._violation import WHOLE_REQUEST, Violation

PROBLEM_JSON = "application/problem+json"

_REFUSED = re.compile(r"q=0(\.0*)?")
_TITLES = {status.value: status.phrase for status in HTTPStatus}


def accepted_types(accept: str | None) -> list[str]:
    """The media types that an ``Accept`` header names, less those that it refuses with ``q=0``."""
    accepted = []
    for entry in (accept or "").lower().replace(" ", "").replace("\t", "").split(","):
        media_type, *parameters = entry.split(";")
        if media_type and not any(map(_REFUSED.fullmatch, parameters)):
            accepted.append(media_type)
    return accepted


def accepts_problem(accept: str | None) -> bool:
    """Whether a client names ``application/problem+json``. A wildcard does not count."""
    return PROBLEM_JSON in accepted_types(accept)


def problem(
    status: int, envelope: Mapping[str, Any], code_key: str, detail: str, original: object = None
) -> dict[str, Any]:
    """The problem that says what `envelope` says. If the `original` body is a problem too, its members are kept."""
    others = dict(envelope)
    del others["message"]
    members = {
        "type": "about:blank",
        "title": _TITLES.get(status, "Client Error"),
        "status": status,
        "detail": detail,
        "code": others.pop(code_key),
    }
    if isinstance(original, Mapping) and "title" in original and original.get("status") == status:
        members |= original
    return members | others


def problem_detail(error: Invalid, data: object, text: str) -> str:
    """One line for all the violations, in the application's own words where a violation lacks them.

    `data` and `text` are the body that the problem replaces. A sentence that it withheld is withheld here too.
    """
    sent = "\n".join([html.unescape(text), *_strings(data)])
    return "; ".join(_line(violation, sent) for violation in error.violations)


def _line(violation: Violation, sent: str) -> str:
    message = violation.message
    if isinstance(violation, QuotedViolation) and violation.own_text and violation.own_text in sent:
        message = violation.own_text
    if violation.field == WHOLE_REQUEST:
        return message
    return f"{violation.field}: {message}"


def _strings(data: object) -> Iterator[str]:
    stack = [data]
    while stack:
        item = stack.pop()
        if text := as_text(item):
            yield text
        elif isinstance(item, Mapping):
            stack += item.values()
        elif isinstance(item, list | tuple):
            stack += item
