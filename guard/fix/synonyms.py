"""The other words that projects have for the Reasons of `guard.errors`."""

import re

from guard.errors import Reason

SYNONYMS: dict[str, tuple[str, ...]] = {
    Reason.REQUIRED: (
        "missing", "field_required", "missing_field", "missing_value", "missing_param", "missing_parameter",
    ),
    Reason.INVALID_FORMAT: ("bad_format", "wrong_format", "malformed", "format_error"),
    Reason.INVALID_CHARSET: ("invalid_characters", "invalid_character", "invalid_chars"),
    Reason.INVALID_TYPE: ("wrong_type", "incorrect_type", "type_error", "bad_type"),
    Reason.TOO_LONG: ("max_length", "max_length_exceeded", "string_too_long"),
    Reason.TOO_SHORT: ("min_length", "string_too_short"),
    Reason.TOO_MANY: ("too_many_items", "max_items", "max_count"),
    Reason.TOO_FEW: ("too_few_items", "min_items", "min_count"),
    Reason.TOO_LARGE: ("file_too_large", "payload_too_large", "max_size"),
    Reason.EXCEEDS_MAX: ("max_value", "too_high", "above_max", "above_maximum"),
    Reason.BELOW_MIN: ("min_value", "too_low", "below_minimum"),
    Reason.NOT_POSITIVE: ("must_be_positive", "non_positive"),
    Reason.OUT_OF_RANGE: ("not_in_range", "value_out_of_range"),
    Reason.UNKNOWN_VALUE: ("invalid_choice", "unknown_choice"),
    Reason.DUPLICATE: ("duplicated", "unique", "not_unique", "already_exists"),
    Reason.MISMATCH: ("does_not_match",),
    Reason.MUTUALLY_EXCLUSIVE: ("conflicting_fields", "conflicting_parameters"),
    Reason.WRONG_STATE: ("invalid_state", "bad_state"),
    Reason.NOT_ALLOWED: ("not_permitted", "disallowed"),
}  # fmt: skip
"""One of these is written only where the project already has it."""

_CODE = re.compile(r"\w[\w.:/-]*", re.ASCII)
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[-. ]")


def is_code(text: str) -> bool:
    return bool(_CODE.fullmatch(text))


def snake_case(code: str) -> str:
    """`tooLong`, `too-long` and `TOO_LONG` all give `too_long`."""
    return _WORD_BREAK.sub("_", code).lower()


def meaning_of(code: str) -> str:
    """The Reason of `guard.errors` that a project's code stands for, or else the code in snake case."""
    word = snake_case(code)
    for reason, others in SYNONYMS.items():
        if word in others:
            return str(reason)
    return word
