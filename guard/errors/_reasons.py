"""The vocabulary: where a field travels, why it was refused, and the sentence that says so."""

from __future__ import annotations

from enum import StrEnum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Literal, TypeVar

    Unit = Literal["seconds", "bytes", "count", "chars"]
    Reasons = TypeVar("Reasons", bound=type[StrEnum])

#: Each unit, with the words that follow a limit of one and of any other size.
UNITS = {
    "seconds": (" second", " seconds"),
    "bytes": (" byte", " bytes"),
    "count": (" item", " items"),
    "chars": (" character", " characters"),
}


class Location(StrEnum):
    """The part of a request, or of a command's input, that holds a field."""

    HEADER = "header"
    QUERY = "query"
    FORM = "form"
    BODY = "body"
    PATH = "path"
    COOKIE = "cookie"
    ARGUMENT = "argument"  # a flag or an argument of a command
    FILE = "file"  # a file that a command reads


def is_code(text: object) -> bool:
    """Whether `text` is snake_case ASCII, as every Reason and catalog code must be."""
    return (
        isinstance(text, str)
        and text.isascii()
        and text.islower()
        and text[0].isalpha()
        and all(word.isalnum() for word in text.split("_"))
    )


def registry(**sentences: str | tuple[str, ...]) -> Callable[[Reasons], Reasons]:
    """Make a `StrEnum` a registry of Reasons by giving each code its sentence.

    A sentence follows the field's name. It may use ``{limit}``, ``{expect}`` and the violation's extra keys.
    Of several sentences, the first whose placeholders can all be filled is used.
    """

    def attach(reasons: Reasons) -> Reasons:
        codes = [reason.value for reason in reasons]
        for code in codes:
            if not is_code(code):
                raise ValueError(f"{reasons.__name__}: a Reason is snake_case, unlike {code!r}")
        if unpaired := sentences.keys() ^ codes:
            raise ValueError(f"{reasons.__name__}: give one sentence per Reason; check {', '.join(sorted(unpaired))}")
        for reason in reasons:
            templates = sentences[reason]
            if isinstance(templates, str):
                templates = (templates,)
            vars(reason)["_sentences"] = templates
        return reasons

    return attach


@registry(
    required="is required",
    invalid_format=("must be {expect}", "is not in the expected format"),
    invalid_charset=("may contain only {expect}", "contains a character that is not allowed"),
    uppercase="must be lower case",
    too_long=("is longer than {limit}", "is too long"),
    too_short=("is shorter than {limit}", "is too short"),
    too_many=("has more than {limit}", "has too many items"),
    exceeds_max=("exceeds the server's maximum of {limit}", "exceeds the server's maximum"),
    not_positive="must be greater than zero",
    unknown_value=("must be {expect}", "is not a known value"),
    duplicate="is a duplicate",
    mismatch=("must match {expect}", "does not match"),
    not_allowed="is not allowed",
    checksum_mismatch="does not match its checksum",
    too_large=("is larger than {limit}", "is too large"),
    too_large_to_scan=("is larger than the {limit} that can be scanned", "is too large to scan"),
    secret_detected="appears to contain a secret",
    too_few=("has fewer than {limit}", "has too few items"),
    below_min=("is below the server's minimum of {limit}", "is below the server's minimum"),
    invalid_type=("must be {expect}", "has the wrong type"),
    mutually_exclusive=("cannot be given together with {other}", "cannot be given together with another field"),
    out_of_range=("must be {expect}", "is out of range"),
    wrong_state=("must be {expect}", "cannot be used in the current state"),
    invalid="is invalid",
)
class Reason(StrEnum):
    """Why a value was refused. Clients branch on these codes, so none is ever renamed or removed."""

    REQUIRED = "required"
    INVALID_FORMAT = "invalid_format"
    INVALID_CHARSET = "invalid_charset"
    UPPERCASE = "uppercase"
    TOO_LONG = "too_long"
    TOO_SHORT = "too_short"
    TOO_MANY = "too_many"
    EXCEEDS_MAX = "exceeds_max"
    NOT_POSITIVE = "not_positive"
    UNKNOWN_VALUE = "unknown_value"
    DUPLICATE = "duplicate"
    MISMATCH = "mismatch"
    NOT_ALLOWED = "not_allowed"
    CHECKSUM_MISMATCH = "checksum_mismatch"
    TOO_LARGE = "too_large"
    TOO_LARGE_TO_SCAN = "too_large_to_scan"
    SECRET_DETECTED = "secret_detected"
    TOO_FEW = "too_few"
    BELOW_MIN = "below_min"
    INVALID_TYPE = "invalid_type"
    MUTUALLY_EXCLUSIVE = "mutually_exclusive"
    OUT_OF_RANGE = "out_of_range"
    WRONG_STATE = "wrong_state"
    INVALID = "invalid"  # the placeholder of a site that is not migrated yet


def sentences_of(reason: str) -> tuple[str, ...]:
    """The sentences of a registry's member, or of a built-in Reason given by its code."""
    if own := getattr(reason, "_sentences", None):
        return tuple(own)
    try:
        return sentences_of(Reason(reason))
    except ValueError:
        raise ValueError(f"{reason!r} is not a Reason; declare a project's own on a StrEnum with @registry") from None


def amount(limit: object, unit: str | None) -> str:
    """A limit as a sentence spells it: ``30 seconds``."""
    if unit is None:
        return str(limit)
    singular, plural = UNITS[unit]
    return f"{limit}{singular if limit == 1 else plural}"


def sentence(
    reason: str,
    limit: object = None,
    unit: str | None = None,
    expect: str | None = None,
    extra: tuple[tuple[str, object], ...] = (),
) -> str:
    """Word a violation. The rejected value is no argument, so no message can reveal it."""
    if unit is not None and unit not in UNITS:
        raise ValueError(f"{unit!r} is not a unit; use one of {', '.join(UNITS)}")
    facts = dict(extra)
    for key, fact in extra:
        if isinstance(fact, tuple):
            facts[key] = ", ".join(map(str, fact))
    if limit is not None:
        facts["limit"] = amount(limit, unit)
    if expect:
        facts["expect"] = expect
    for template in sentences_of(reason):
        try:
            text = template.format_map(facts)
        except KeyError:
            continue
        if expect and "{expect}" not in template:
            return f"{text}; expected {expect}"
        return text
    return sentence(Reason.INVALID, expect=expect)
