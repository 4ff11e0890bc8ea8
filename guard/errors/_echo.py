"""What may be repeated back to a client: short, valid in JSON and UTF-8, and never a secret."""

from __future__ import annotations

import os
from functools import lru_cache

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    Scalar = str | int | float | bool

VALUE_BYTES = 64
FIELD_BYTES = 256
TEXT_BYTES = 512
MAX_ITEMS = 64

_FIXED_KEYS = frozenset({"field", "location", "reason", "message", "limit", "unit", "value"})
_SCALAR_MODULES = frozenset({"datetime", "decimal", "fractions", "uuid"})
_LARGEST = 10 ** (VALUE_BYTES - 1)

_CONTENT_WORDS = frozenset({"body", "content", "contents", "payload"})
_ENCODING_WORDS = frozenset({"b", "base", "bytes", "hex", "text"})  # digits are dropped: content_b64 ends in "b"
# Short words count only when they stand alone: `author` and `keyword` are no credentials.
_CREDENTIAL_WORDS = frozenset({"auth", "cvc", "cvv", "jwt", "key", "keys", "otp", "pass", "pin", "pw", "pwd", "totp"})
_CREDENTIAL_PARTS = (
    *("authorization", "authentication", "bearer", "cookie", "credential", "csrf", "session", "signature"),
    *("passcode", "passphrase", "passwd", "password", "secret", "token"),
    *("accesskey", "apikey", "authkey", "privatekey", "signingkey", "sshkey"),
)


def cut(text: str, size: int) -> str:
    """At most `size` bytes of `text` as UTF-8, ending on a whole character. A lone surrogate becomes ``?``."""
    return text[:size].encode("utf-8", "replace")[:size].decode("utf-8", "ignore")


def json_scalar(value: object, size: int = VALUE_BYTES) -> Scalar | None:
    """`value` as a small JSON scalar, or None when it is a container or some other object."""
    if type(value) is str and len(value) <= size and value.isascii():
        return value
    if isinstance(value, str):
        return cut(value, size)
    if isinstance(value, int):
        return value if -_LARGEST < value < _LARGEST else None
    if isinstance(value, float):
        return value if abs(value) < float("inf") else str(value)  # JSON has no NaN or infinity
    if isinstance(value, os.PathLike) or type(value).__module__ in _SCALAR_MODULES:
        return cut(str(value), size)
    return None


def json_limit(limit: object) -> Scalar | None:
    """`limit` as a JSON number where it is one (a Decimal, say), and as text otherwise (a date)."""
    if type(limit) is int and abs(limit) < _LARGEST:
        return limit
    if isinstance(limit, int) or not hasattr(limit, "__float__"):
        return json_scalar(limit)
    number = float(limit)
    if number.is_integer():
        return json_scalar(int(number))
    return json_scalar(number)


def json_extras(given: Mapping[str, object]) -> dict[str, Scalar | tuple[Scalar, ...]]:
    """The extra keys that can be sent: scalars and short lists of them, under names that are not fixed."""
    kept: dict[str, Scalar | tuple[Scalar, ...]] = {}
    for key, fact in given.items():
        if key in _FIXED_KEYS:
            continue
        if isinstance(fact, list | tuple):
            kept[key] = tuple(item for item in map(json_scalar, fact[:MAX_ITEMS]) if item is not None)
        elif (small := json_scalar(fact, TEXT_BYTES)) is not None:
            kept[key] = small
    return kept


def may_echo(field: str, location: str, reason: str) -> bool:
    """Whether a value may be sent back: not if anything marks it as content or as a credential."""
    if reason == "secret_detected" or location == "cookie":
        return False
    return len(field) <= FIELD_BYTES and not _names_credential_or_content(field)


@lru_cache(maxsize=1024)
def _names_credential_or_content(field: str) -> bool:
    """True for ``new_password``, ``X-Api-Key`` and ``members[2].content_b64``."""
    words = _words(field)
    if _CREDENTIAL_WORDS.intersection(words):
        return True
    if any(part in field.lower() for part in _CREDENTIAL_PARTS):
        return True
    while words and words[-1] in _ENCODING_WORDS:
        words.pop()
    return bool(words) and words[-1] in _CONTENT_WORDS


def _words(field: str) -> list[str]:
    """Split snake_case, kebab-case, camelCase and ``a[0].b`` alike."""
    letters = []
    for before, char in zip(" " + field, field, strict=False):
        if char.isupper() and before.islower():
            letters.append(" ")
        letters.append(char if char.isalpha() else " ")
    return "".join(letters).lower().split()
