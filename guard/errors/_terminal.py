"""Violations in a command line's terms: its flags, its durations, and nothing that can steer a terminal."""

from __future__ import annotations

from ._reasons import amount
from ._violation import WHOLE_REQUEST

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from ._violation import Violation

    #: Wire field to flag, or to one label for each ``n``.
    Fields = Mapping[str, str | Sequence[object]]

_DURATIONS = (("d", 86400), ("h", 3600), ("m", 60))


def escape(text: str) -> str:
    """Spell out control characters, line ends, bidirectional marks and lone surrogates."""
    return "".join(char if char.isprintable() else char.encode("unicode_escape").decode() for char in text)


def describe(violation: Violation, fields: Fields) -> str:
    """One violation as a sentence: ``--ttl 60d exceeds the server's maximum of 30d``."""
    message, value = violation.message, violation.value
    if violation.field == WHOLE_REQUEST and (str(violation) == message or _is_whole_sentence(message)):
        return message
    if violation.unit == "seconds":
        message = message.replace(amount(violation.limit, "seconds"), _duration(violation.limit))
        if value is not None:
            value = _duration(value)
    subject = _label(violation.field, fields)
    if value is not None and value != subject:
        subject += f" {_quoted(str(value))}"
    if _is_whole_sentence(message):
        return f"{subject}: {message}"
    return f"{subject} {message}"


def _is_whole_sentence(message: str) -> bool:
    """True for an application's own "Five is the most.", which does not follow a field's name as "is too long" does."""
    return not message[:1].islower()


def _quoted(value: str) -> str:
    if value and " " not in value:
        return value
    return f'"{value}"'


def _duration(seconds: object) -> str:
    """Seconds in the largest unit that divides them. What is not a number stays as it is."""
    text = str(seconds)
    if isinstance(seconds, float):
        return f"{text}s"
    if not text.removeprefix("-").isdecimal():
        return text
    count = int(text)
    for unit, size in _DURATIONS:
        if count and count % size == 0:
            return f"{count // size}{unit}"
    return f"{count}s"


def _label(field: str, fields: Fields) -> str:
    """The flag or the name under which the user gave a wire field."""
    import re

    # The most literal pattern wins, so `members[n].name` can stand beside `members[n].*`.
    for pattern in sorted(fields, key=lambda pattern: ("*" in pattern, "[n]" in pattern)):
        regex = re.escape(pattern).replace(r"\[n\]", r"\[(\d+)\]").replace(r"\.\*", r"(?:\..*)?").replace(r"\*", ".*")
        if not (match := re.fullmatch(regex, field, re.IGNORECASE)):  # header names have no case
            continue
        label = fields[pattern]
        if isinstance(label, str):
            return label
        if match.groups() and int(match[1]) < len(label):
            return str(label[int(match[1])])
    return field
