"""What the scanner has to know of `guard.errors`, beyond its conventions in `frameworks/guard.toml`."""

from guard.errors import Reason

PACKAGE = "guard.errors"
REASON_ENUM = f"{PACKAGE}.Reason"
REASONS = {reason.name: reason.value for reason in Reason}

OWN_FILES = ("_violation.py", "_invalid.py", "_reasons.py", "__init__.py")
"""A folder that holds all of these is a copy of the library, under whatever name."""

NEED_A_LIMIT = frozenset({
    Reason.TOO_LONG, Reason.TOO_SHORT, Reason.TOO_MANY, Reason.TOO_FEW,
    Reason.EXCEEDS_MAX, Reason.BELOW_MIN, Reason.TOO_LARGE, Reason.TOO_LARGE_TO_SCAN,
})  # fmt: skip
