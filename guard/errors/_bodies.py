"""Reading an error body of the application's own design: its codes, fields and messages."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any

from . import _pydantic
from ._echo import FIELD_BYTES
from ._foreign import Path, as_code, as_text, coded, has_reason, is_generic, merge, uncoded
from ._invalid import Invalid
from ._reasons import UNITS, Location
from ._request import RequestFacts
from ._stock_messages import from_stock_message
from ._violation import WHOLE_REQUEST, field_name

#: The keys that may hold a code, the likeliest first. The scanner takes a Reason from the same keys.
CODE_KEYS = (
    *("code", "error_code", "errorCode", "errcode", "err_code", "errno"),
    *("error_type", "errorType", "reason", "error", "type"),
)
#: The keys under which a body may nest the objects that hold codes.
NESTING_KEYS = ("error", "errors", "detail", "details", "violations", "extensions", "data", "message")
MESSAGE_KEYS = ("message", "msg", "detail", "error_description", "description", "errmsg", "error", "reason", "title")
_FIELD_KEYS = ("field", "param", "parameter", "attr")
#: The keys under which a framework puts the errors that belong to no one field.
NON_FIELD_KEYS = ("", "__all__", "__root__", "_schema", "non_field_errors")

_REQUEST_PARTS = ("body", "cookie", "form", "header", "path", "query")
#: The names that a body, or webargs, may give to the parts of a request.
LOCATIONS = {
    **{name: Location(name) for name in _REQUEST_PARTS},
    "json": Location.BODY,
    "json_or_form": Location.BODY,
    "querystring": Location.QUERY,
    "headers": Location.HEADER,
    "cookies": Location.COOKIE,
    "files": Location.FORM,
    "view_args": Location.PATH,
}
_CODE_CHARACTERS = re.compile(r"[A-Za-z][\w.:-]*\w", re.ASCII)
_MAX_DEPTH = 32


class BodyReader:
    """Finds the violations in the body of an answer to `request`. A subclass adds what its framework knows."""

    def __init__(self, request: RequestFacts) -> None:
        self.request = request

    def read(self, body: object) -> Invalid | None:
        """The error that `body`, as parsed JSON or as text, describes. None if it says nothing."""
        return merge(self.errors(body, 0))

    def location_of(self, path: Path) -> Location:
        """The part of the request that holds the field at `path`."""
        return self.request.location_of(path)

    def pydantic_error(self, item: _pydantic.Item) -> Invalid:
        """The error for an item of pydantic's ``errors()``."""
        return _pydantic.convert(item, *split_loc(item))

    def field_error(self, path: Path, message: str, code: str | None = None) -> Invalid:
        """The error for one message about the field at `path`."""
        field, location = field_name(path), self.location_of(path)
        if code:
            return coded(field, location, code, message)
        return from_stock_message(field, location, message) or uncoded(field, location, message)

    def field_errors(self, messages: object, path: Path = ()) -> Iterator[Invalid]:
        """The errors in a map of fields to messages, such as ``{"members": {0: {"name": ["Too long."]}}}``."""
        if len(path) > _MAX_DEPTH:
            return
        if text := as_text(messages):
            yield self.field_error(path, text)
        elif isinstance(messages, Mapping):
            if isinstance(messages.get("message"), str) and "code" in messages:  # Django's `get_json_data()`
                yield self.field_error(path, messages["message"], as_code(messages["code"]))
                return
            for key, inner in messages.items():
                yield from self.field_errors(inner, _extend(path, key))
        elif isinstance(messages, list | tuple):
            for index, inner in enumerate(messages):
                if isinstance(inner, Mapping) and "code" not in inner:
                    yield from self.field_errors(inner, (*path, index))
                else:
                    yield from self.field_errors(inner, path)

    def coded_error(self, entry: Mapping[Any, Any], path: Path = ()) -> Invalid | None:
        """The error for an object that holds a code, such as ``{"code": "sold_out", "message": "None left."}``."""
        code = _code_in(entry)
        if code is None:
            return None
        path = path or _path_in(entry)
        location = LOCATIONS.get(str(entry.get("location"))) or self.location_of(path)
        unit = entry.get("unit")
        if not isinstance(unit, str) or unit not in UNITS:
            unit = None
        return coded(field_name(path), location, code, _message_in(entry, code), entry.get("limit"), unit)

    def errors(self, body: object, depth: int) -> Iterator[Invalid]:
        """The errors in a body, or in a part of it that is nested `depth` levels deep."""
        if depth > _MAX_DEPTH:
            return
        if depth == 0 and (code := _looks_like_a_code(body)):
            yield coded(WHOLE_REQUEST, self.location_of(()), code, None)
        elif text := as_text(body):
            yield uncoded(WHOLE_REQUEST, self.location_of(()), text)
        elif isinstance(body, list | tuple):
            for item in body:
                yield from self.errors(item, depth + 1)
        elif isinstance(body, Mapping):
            yield from self._errors_of_object(body, depth)

    def _errors_of_object(self, entry: Mapping[Any, Any], depth: int) -> Iterator[Invalid]:
        if is_pydantic_item(entry):
            yield self.pydantic_error(entry)
            return
        if _is_field_map(entry):
            yield from self.field_errors(entry)
            return
        own = self.coded_error(entry)
        nested = merge(self._nested_errors(entry, depth, has_reason(own)))
        if own is not None and (has_reason(own) or nested is None):
            yield own
        if nested is not None:
            yield nested
        elif own is None and (message := _message_in(entry, None)):
            path = _path_in(entry)
            yield uncoded(field_name(path), self.location_of(path), message)

    def _nested_errors(self, entry: Mapping[Any, Any], depth: int, has_own_reason: bool) -> Iterator[Invalid]:
        for key in (*NESTING_KEYS, "messages"):  # webargs nests under the last, but it is also a common field
            inner = entry.get(key)
            if not isinstance(inner, Mapping | list | tuple):
                continue
            holds_facts = key in ("data", "details", "extensions", "messages")
            if holds_facts and has_own_reason and isinstance(inner, Mapping) and not inner.keys() & {"code", "reason"}:
                continue  # {"code": "sold_out", "details": {"type": "book"}}
            if key in ("errors", "message") and _maps_fields_to_sentences(inner):
                found = merge(self.field_errors(inner))
            else:
                found = merge(self.errors(inner, depth + 1))
            if found is not None and (has_reason(found) or not holds_facts):
                yield found


def is_pydantic_item(entry: Mapping[Any, Any]) -> bool:
    """True for ``{"loc": [...], "msg": ..., "type": ...}``, unless it has a code under another key."""
    if not isinstance(entry.get("loc"), list | tuple):
        return False
    return _code_in(entry) in (None, entry.get("type"))


def split_loc(item: Mapping[Any, Any]) -> tuple[Location, Path]:
    """A pydantic item's ``loc``, such as ``("query", "ids", 1)``, as the part of the request and the path in it."""
    loc = tuple(part for part in item["loc"] if isinstance(part, str | int))
    if loc and loc[0] in _REQUEST_PARTS:
        return Location(str(loc[0])), loc[1:]
    return Location.BODY, loc


def _code_in(entry: Mapping[Any, Any]) -> str | None:
    """The first specific code under `CODE_KEYS`, or else the first generic one."""
    codes = []
    for key in CODE_KEYS:
        code = as_code(entry.get(key))
        if code is not None and code.isascii():  # a sentence in Chinese has no spaces either
            codes.append(code)
    if code := _looks_like_a_code(entry.get("detail")):
        codes.append(code)
    return min(codes, key=is_generic, default=None)


def _looks_like_a_code(value: object) -> str | None:
    """`value` if no one would show it to a person, as with ``too_long`` and ``EXPIRED`` but not ``Expired``."""
    code = as_code(value)
    if code is None or not _CODE_CHARACTERS.fullmatch(code):
        return None
    if not code.isalnum() or (code.isupper() and len(code) > 2):
        return code
    return None


def _message_in(entry: Mapping[Any, Any], code: str | None) -> str | None:
    for key in MESSAGE_KEYS:
        message = entry.get(key)
        if isinstance(message, list) and message:
            message = message[0]
        text = as_text(message)
        if text and text != code and (key not in CODE_KEYS or _is_sentence(text)):
            return text
    return None


def _is_sentence(text: str) -> bool:
    return not text.isascii() or as_code(text) is None


def _path_in(entry: Mapping[Any, Any]) -> Path:
    """The field that an object names. An empty path if it names none."""
    for key in _FIELD_KEYS:
        if isinstance(entry.get(key), str):
            return _extend((), entry[key])
    if isinstance(entry.get("loc"), list | tuple):
        return split_loc(entry)[1]
    return ()


def _extend(path: Path, key: object) -> Path:
    """`path` with one more key. An index that is spelt as text, alone or as in ``tags.1``, is a number again."""
    if key in NON_FIELD_KEYS:
        return path
    if not isinstance(key, str):
        return (*path, key)
    for part in key[:FIELD_BYTES].split("."):
        is_index = part.isascii() and part.isdecimal()
        path = (*path, int(part) if is_index else part)
    return path


def _is_field_map(entry: Mapping[Any, Any]) -> bool:
    """True for ``{"name": ["Too long."]}``, as forms, serializers and schemas give their errors."""
    if any(key in entry for key in NESTING_KEYS):
        return False
    return all(isinstance(inner, list | Mapping) for inner in entry.values()) and _has_only_sentences(entry, 0)


def _maps_fields_to_sentences(inner: object) -> bool:
    """True for the value in ``{"errors": {"name": "Too long."}}``, and false for an object with a code."""
    return isinstance(inner, Mapping) and _code_in(inner) is None and _has_only_sentences(inner, 0)


def _has_only_sentences(messages: object, depth: int) -> bool:
    if depth > _MAX_DEPTH:
        return False
    if text := as_text(messages):
        return _is_sentence(text)
    if isinstance(messages, Mapping):
        if depth > 1 and "message" in messages and "code" in messages:
            return True
        messages = list(messages.values())
    return isinstance(messages, list) and all(_has_only_sentences(inner, depth + 1) for inner in messages)
