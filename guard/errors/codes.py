"""The Reason that the Django adapter sends for each of Django's and DRF's own codes."""

from __future__ import annotations

from ._reasons import Reason

__all__ = ["sent_by_django"]

#: Codes that mean the same as a built-in Reason.
DJANGO_RENAMES = {
    "blank": Reason.REQUIRED,
    "null": Reason.REQUIRED,
    "empty": Reason.REQUIRED,
    "invalid_choice": Reason.UNKNOWN_VALUE,
    "does_not_exist": Reason.UNKNOWN_VALUE,
    "unique": Reason.DUPLICATE,
    "unique_together": Reason.DUPLICATE,
    "not_a_list": Reason.INVALID_TYPE,
    "not_a_dict": Reason.INVALID_TYPE,
    "incorrect_type": Reason.INVALID_TYPE,
    "null_characters_not_allowed": Reason.INVALID_CHARSET,
    "surrogate_characters_not_allowed": Reason.INVALID_CHARSET,
    "parse_error": Reason.INVALID_FORMAT,
}

#: Codes about a limit: the Reason for one value, and the Reason for a list.
DJANGO_BOUNDS = {
    "max_length": (Reason.TOO_LONG, Reason.TOO_MANY),
    "min_length": (Reason.TOO_SHORT, Reason.TOO_FEW),
    "max_value": (Reason.EXCEEDS_MAX, Reason.EXCEEDS_MAX),
    "min_value": (Reason.BELOW_MIN, Reason.BELOW_MIN),
}


def sent_by_django(code: str) -> tuple[str, ...]:
    """Each Reason that a violation may have for a Django or DRF error with this code, the usual one first.

    `does_not_exist` gives ``("unknown_value",)``. `max_length` gives ``("too_long", "too_many")``, because the field
    may be a list. A code of the project's own is sent as it is.
    """
    if code in DJANGO_BOUNDS:
        return tuple(dict.fromkeys(reason.value for reason in DJANGO_BOUNDS[code]))
    return (str(DJANGO_RENAMES.get(code, code)),)
