"""A framework's own validation errors as violations. Only codes and limits are taken, never its text or input."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from ._echo import VALUE_BYTES, cut
from ._invalid import Invalid, carrying, violate, violations_of
from ._reasons import Location, Reason, sentence
from ._violation import UNMIGRATED, Violation

_CODE_KEYS = ("code", "reason", "error", "type")


def field_name(path: Iterable[object], default: str) -> str:
    """``("members", 2, "name")`` as ``members[2].name``."""
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in path).removeprefix(".") or default


def is_identifier(code: object) -> bool:
    """Whether a project's code is something to branch on, as opposed to prose."""
    return isinstance(code, str) and len(code) <= VALUE_BYTES and code.split() == [code]


def coded(field: str, location: Location, code: object) -> Invalid:
    """The error for a code that a project gave its framework. That code is the Reason, known to us or not."""
    if code in list(Reason) or not is_identifier(code):
        return violate(field, location, str(code) if is_identifier(code) else Reason.INVALID)
    return carrying([Violation(field, location, cut(str(code), VALUE_BYTES), sentence(Reason.INVALID))])


def from_http_error(exc: BaseException, status: int, detail: object, limit: int | None = None) -> Invalid | None:
    """The error behind a framework's HTTP exception, or None when the status is not about validation."""
    if status not in (400, 413, 422):
        return None
    if violations := violations_of(exc):
        return carrying(violations)
    if isinstance(detail, Mapping) and (codes := [detail[key] for key in _CODE_KEYS if is_identifier(detail.get(key))]):
        return coded(UNMIGRATED.field, Location.BODY, codes[0])
    if status == 413:
        return violate("body", Location.BODY, Reason.TOO_LARGE, limit=limit, unit=None if limit is None else "bytes")
    return Invalid(detail)
