"""Violations in a command line's terms: its flags, its durations, and nothing that can steer a terminal."""

from __future__ import annotations

from ._reasons import amount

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
    if str(violation) == message:  # it is about the whole request
        return message
    if violation.unit == "seconds":
        message = message.replace(amount(violation.limit, "seconds"), _duration(violation.limit))
        value = None if value is None else _duration(value)
    label = _label(violation.field, fields)
    if value is None or value == label:
        return f"{label} {message}"
    shown = str(value)
    return f"{label} {shown} {message}" if shown and " " not in shown else f'{label} "{shown}" {message}'


def _duration(seconds: object) -> str:
    """Seconds in the largest unit that divides them. What is not a whole number stays as it is."""
    text = str(seconds)
    if not text.removeprefix("-").isdecimal():
        return f"{text}s" if isinstance(seconds, float) else text
    count = int(text)
    return next((f"{count // size}{unit}" for unit, size in _DURATIONS if count and count % size == 0), f"{count}s")


def _label(field: str, fields: Fields) -> str:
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
