"""Recognising a message by the template that it was made from, where a framework keeps no code."""

from __future__ import annotations

import re
from contextlib import suppress
from functools import lru_cache

_PLACEHOLDER = re.compile(r"\{(\w*)[^{}]*\}|%\((\w+)\)[sdr]")


def match_template(template: str, message: str) -> dict[str, str] | None:
    """What stands in `message` for each placeholder of `template`, or None if the message is another.

    ``match_template("At most {max}.", "At most 5.")`` is ``{"max": "5"}``. ``%(max)d`` is a placeholder too.
    The time is linear, because a message may quote megabytes of input.
    """
    literals, names = _split(template)
    if not names:
        return {} if message == template else None
    first, *middle, last = literals
    if not any(literals) or not message.startswith(first) or not message.endswith(last):
        return None
    rest = message[len(first) : len(message) - len(last)]
    values = []
    for literal in middle:
        end = rest.find(literal)
        if end < 0:
            return None
        values.append(rest[:end])
        rest = rest[end + len(literal) :]
    return dict(zip(names, [*values, rest], strict=True))


@lru_cache(maxsize=2048)
def _split(template: str) -> tuple[list[str], list[str]]:
    """The texts around a template's placeholders, and the placeholders' names."""
    parts = _PLACEHOLDER.split(template)  # text, a {name}, a %(name)s, text and so on
    names = [brace or percent or "" for brace, percent in zip(parts[1::3], parts[2::3], strict=True)]
    return parts[::3], names


def parse_limit(text: str | None) -> object:
    """A limit that was read from a message: a number where it spells one, and otherwise the text, such as a date."""
    if text is not None:
        for number in (int, float):
            with suppress(ValueError):
                return number(text)
    return text
