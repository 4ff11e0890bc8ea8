"""Look for a code or a message in a response, or in an error."""

from __future__ import annotations

import gzip
import html
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from guard.wire.exchange import Response

_PLACEHOLDER = re.compile(r"\{[^{}]*\}|%(?:\(\w+\))?[-\d.]*[a-z]")
_NAMESPACE = re.compile(r"\S*[/:#.]")
"""What may stand before a code, as in `https://example.com/problems/too_long`."""
_SHORTEST_PHRASE = 8
"""A shorter piece of a message, such as " is not ", may be in a response by chance."""
_DEEPEST = 12


@dataclass(frozen=True)
class Contents:
    values: frozenset[str]
    """Each string and number, any of which may be a code."""
    text: str
    is_json: bool = False

    @classmethod
    def of_response(cls, response: Response) -> Contents:
        body = response.body
        if response.headers.get("content-encoding") == "gzip" and body:
            body = gzip.decompress(body)
        text = body.decode(errors="replace")
        headers = [value for name, value in response.headers.items() if name != "content-length"]
        if "json" in response.headers.get("content-type", ""):
            try:
                values = list(_values_in(json.loads(text)))
            except ValueError:
                pass
            else:
                return cls(frozenset([*values, *headers]), "\n".join(values), is_json=True)
        return cls(frozenset([text.strip(), *headers]), html.unescape(text))

    @classmethod
    def of_errors(cls, errors: Iterable[BaseException]) -> Contents:
        values = list(_values_in(list(errors)))
        return cls(frozenset(values), "\n".join(values))

    def has_code(self, codes: Iterable[str]) -> bool:
        for code in codes:
            for value in self.values:
                if value == code or (value.endswith(code) and _NAMESPACE.fullmatch(value.removesuffix(code))):
                    return True
        return False

    def has_message(self, messages: Iterable[str]) -> bool:
        """Whether the text has all the words of one of the messages, with anything in place of its placeholders."""
        for message in messages:
            phrases = _PLACEHOLDER.split(message)
            if _is_telling(phrases) and all(phrase in self.text for phrase in phrases):
                return True
        return False


def _is_telling(phrases: list[str]) -> bool:
    """Whether a message is prose, and not a field's name or a code. Some languages write no spaces."""
    for phrase in phrases:
        if len(phrase.strip().encode(errors="replace")) >= _SHORTEST_PHRASE and (" " in phrase or not phrase.isascii()):
            return True
    return False


def _values_in(thing: object, depth: int = 0) -> Iterator[str]:
    """The strings and numbers in JSON or in an error's attributes. None of the project's own methods is called."""
    if isinstance(thing, str):
        yield str.__str__(thing)
        if code := getattr(thing, "code", None):  # DRF's ErrorDetail
            yield str(code)
    elif type(thing) is int or _is_lazy_text(thing):
        yield str(thing)
    elif depth < _DEEPEST:
        for part in _parts_of(thing):
            yield from _values_in(part, depth + 1)


def _is_lazy_text(thing: object) -> bool:
    """True for what Django's `gettext_lazy` returns."""
    return type(thing).__name__ == "__proxy__"


def _parts_of(thing: object) -> list[object]:
    if isinstance(thing, dict):
        return list(dict.values(thing))
    if type(thing) in (list, tuple):
        return list(thing)  # type: ignore[call-overload,no-any-return]
    if isinstance(thing, BaseException):
        return [*thing.args, *(value for value in vars(thing).values() if not _lists_itself(thing, value))]
    return []


def _lists_itself(error: BaseException, value: object) -> bool:
    """True for the `error_list` of Django's `ValidationError`, which is `[self]` for a single message."""
    return type(value) is list and any(item is error for item in value)
