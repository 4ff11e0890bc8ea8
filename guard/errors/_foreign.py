"""The pieces from which a framework's or an application's own error becomes an `Invalid`."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from itertools import islice
from typing import TYPE_CHECKING

from ._echo import FIELD_BYTES, MAX_ITEMS, TEXT_BYTES, VALUE_BYTES, cut, json_limit
from ._invalid import Invalid, from_violations, join, violate
from ._reasons import Location, Reason, sentence
from ._violation import UNMIGRATED, WHOLE_REQUEST, Violation

if TYPE_CHECKING:
    from ._reasons import Unit

#: The keys and indexes that lead to a field: ``("members", 2, "name")``.
Path = tuple[object, ...]

_BUILT_IN_REASONS = frozenset(Reason)
_GENERIC_CODES = frozenset(
    "badrequest error fail failed failure invalid invalidinput invalidrequest unknown unprocessableentity "
    "validation validationerror validationfailed valueerror".split()
)


@dataclass(frozen=True)
class Meaning:
    """What one of a framework's own errors means in our vocabulary."""

    reason: str
    unit: Unit | None = None
    #: What would be accepted. ``{limit}`` stands for the limit.
    expect: str | None = None

    def error(self, field: str, location: Location, limit: object = None) -> Invalid:
        """The error in our own words, which hold no input."""
        if limit is None:
            return violate(field, location, self.reason, expect=self.expect)
        expect = self.expect and self.expect.replace("{limit}", str(json_limit(limit)))
        return violate(field, location, self.reason, limit=limit, unit=self.unit, expect=expect)


class QuotedViolation(Violation):
    """A violation in our words, with the application's own sentence beside it for a problem's ``detail``."""

    __slots__ = ("own_text",)
    own_text: str


def as_text(value: object) -> str | None:
    """`value` if it is text, with a lazy translation resolved. None for anything else."""
    if isinstance(value, str):
        return value
    if hasattr(value, "isidentifier"):  # the lazy strings of Django and Babel have the methods of `str`
        return str(value)
    return None


def as_code(value: object) -> str | None:
    """`value` as a code to branch on, or None for a sentence, an HTTP status and anything that is no text or number."""
    if isinstance(value, Enum):
        value = value.value
    if isinstance(value, bool) or not isinstance(value, str | int):
        return None
    text = str(value)
    if len(text) > FIELD_BYTES or text.split() != [text] or text.endswith((".", "!")) or text == "about:blank":
        return None
    if len(text) == 3 and text.isdecimal() and text.startswith("4"):
        return None
    return cut(text, FIELD_BYTES)


def as_given_code(value: object) -> str | None:
    """What an application passed as ``code=``. There a short phrase, such as ``too long``, is a code too."""
    if isinstance(value, str) and len(value) <= VALUE_BYTES and as_code(value.replace(" ", "_")):
        return cut(value, FIELD_BYTES)
    return as_code(value)


def is_generic(code: str) -> bool:
    """Whether a code says no more than "bad input", as ``invalid`` and ``BAD_REQUEST`` do."""
    return code.lower().replace("_", "").replace("-", "") in _GENERIC_CODES


def has_reason(error: Invalid | None) -> bool:
    """Whether any violation of `error` tells its failure from others."""
    return error is not None and not all(is_generic(violation.reason) for violation in error.violations)


def coded(
    field: str, location: Location, code: str, message: str | None, limit: object = None, unit: str | None = None
) -> Invalid:
    """The error for a code that the application chose. That code is the Reason, and its message is kept."""
    limit = json_limit(limit)
    if limit is None:
        unit = None
    if not message:
        message = sentence(code if code in _BUILT_IN_REASONS else Reason.INVALID, limit, unit)
    return from_violations([Violation(field, location, code, cut(message, TEXT_BYTES), limit, unit)])


def uncoded(field: str, location: Location, message: str | None) -> Invalid:
    """The error for a refusal with no code. Its message may quote the input, so it stays out of the violation."""
    if field == WHOLE_REQUEST:
        violation = QuotedViolation(field, location, Reason.INVALID, UNMIGRATED.message)
    else:
        violation = QuotedViolation(field, location, Reason.INVALID, sentence(Reason.INVALID))
    violation.own_text = cut(message or "", TEXT_BYTES)
    return from_violations([violation])


def body_too_large(limit: int | None) -> Invalid:
    return Meaning(Reason.TOO_LARGE, "bytes").error("body", Location.BODY, limit)


def merge(errors: Iterable[Invalid]) -> Invalid | None:
    """Join the first 64 errors, less the repeats that each arm of a union leaves."""
    distinct: dict[object, Invalid] = {}
    for error in islice(errors, MAX_ITEMS):
        own_text = getattr(error.violations[0], "own_text", "")
        distinct.setdefault((error.violations, str(error), own_text), error)
    return join(*distinct.values())
