"""Reading the errors of Django and DRF, with the request and the serializer at hand."""

# mypy: disable-error-code="import-untyped"
from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from . import _pydantic
from ._bodies import CODE_KEYS, NESTING_KEYS, NON_FIELD_KEYS, BodyReader, split_loc
from ._client import parse_json
from ._django_messages import explain
from ._foreign import Path, has_reason, merge
from ._invalid import Invalid
from ._reasons import Location
from ._request import RequestFacts
from ._templates import parse_limit
from ._violation import field_name

_MAX_DEPTH = 64


class DjangoReader(BodyReader):
    """Reads a body, or the `detail` of a DRF exception, whose messages may carry their codes."""

    def __init__(self, request: Any, non_field_key: str = "non_field_errors") -> None:
        self.query = _query(request)
        facts = RequestFacts(
            method=request.method,
            content_type=request.content_type or "",
            has_body=request.META.get("CONTENT_LENGTH") not in (None, "", "0", 0),
            query_names=self.query,
            path_names=getattr(request.resolver_match, "kwargs", ()),
        )
        super().__init__(facts)
        self.django_request = request
        self.non_field_key = non_field_key
        #: What the serializer whose errors are being read was given.
        self.validated: object = None

    def read_detail(self, detail: object) -> Invalid | None:
        """The error for the `detail` of a DRF exception, or for a serializer's `errors`."""
        serializer = getattr(detail, "serializer", None)
        self.validated = getattr(serializer, "initial_data", None)
        return merge(self._details(detail, (), serializer, 0))

    def read_validation_error(self, exc: Any) -> Invalid | None:
        """The error for Django's own `ValidationError`."""
        by_field = getattr(exc, "error_dict", None) or {"": exc.error_list}
        entries = {}
        for name, errors in by_field.items():
            entries[name] = [{"message": error.messages[0], "code": error.code} for error in errors]
        return merge(self.field_errors(entries))

    def location_of(self, path: Path) -> Location:
        if self.validated is self.query:
            return Location.QUERY
        if self.validated is not None and self.request.has_body:
            return self.request.body_location
        if not path and self.request.method in ("GET", "HEAD"):
            return Location.QUERY
        return super().location_of(path)

    def pydantic_error(self, item: _pydantic.Item) -> Invalid:
        """The error for an item from Django Ninja, whose ``loc`` holds the name of the view's parameter too."""
        location, loc = split_loc(item)
        sent = parse_json(vars(self.django_request).get("_body"))  # there if the view has read it
        if location is not Location.BODY or sent is None:
            return super().pydantic_error(item)
        return _pydantic.convert(item, location, _pydantic.path_in(sent, loc, item))

    def field_error(self, path: Path, message: str, code: str | None = None) -> Invalid:
        return explain(field_name(path), self.location_of(path), message, code or getattr(message, "code", None))

    def field_errors(self, messages: object, path: Path = ()) -> Iterator[Invalid]:
        if hasattr(messages, "serializer"):
            yield from self.errors(messages, 0)
        else:
            yield from super().field_errors(messages, path)

    def errors(self, body: object, depth: int) -> Iterator[Invalid]:
        is_drf_detail = hasattr(body, "serializer") or (isinstance(body, str) and hasattr(body, "code"))
        if not is_drf_detail:
            yield from super().errors(body, depth)
        elif error := self.read_detail(body):
            yield error

    def _details(self, detail: object, path: Path, field: Any, depth: int) -> Iterator[Invalid]:
        """The errors in one part of a `detail`, which is about DRF's `field`, at `path`."""
        if depth > _MAX_DEPTH:
            return
        if isinstance(detail, str):
            code = getattr(detail, "code", None)
            for about in _paths_meant(detail, path, field):
                yield explain(field_name(about), self.location_of(about), detail, code, field)
        elif isinstance(detail, Mapping):
            yield from self._details_of_object(detail, path, field, depth)
        elif isinstance(detail, list):
            child = getattr(field, "child", None)
            for index, item in enumerate(detail):
                if isinstance(item, str) or (child is None and self._own_entry(item, path, field)):
                    yield from self._details(item, path, field, depth + 1)
                else:
                    yield from self._details(item, (*path, index), child, depth + 1)

    def _details_of_object(self, detail: Mapping[Any, Any], path: Path, field: Any, depth: int) -> Iterator[Invalid]:
        """The errors in a map of fields to messages, or in an object such as ``{"code": "x", "message": "..."}``."""
        entry = self._own_entry(detail, path, field)
        if entry is not None:
            yield entry
        fields = getattr(field, "fields", {})
        for key, item in detail.items():
            if has_reason(entry) and getattr(item, "code", None) == "parse_error":
                continue  # `ParseError` gives its default code to each text of the object
            if key in fields:
                found = self._details(item, (*path, key), fields[key], depth + 1)
            elif self._names_no_field(key, item, field):
                found = self._details(item, path, field, depth + 1)
            else:
                found = self._details(item, (*path, key), getattr(field, "child", None), depth + 1)
            for error in found:
                is_part_of_entry = entry is not None and (has_reason(entry) or key in (*CODE_KEYS, "message"))
                if has_reason(error) or not is_part_of_entry:
                    yield error

    def _names_no_field(self, key: object, item: object, field: object) -> bool:
        """True for ``non_field_errors``, and for a key that only wraps a message, as in ``{"error": "Sold out."}``."""
        if key == self.non_field_key or key in NON_FIELD_KEYS:
            return True
        if key not in NESTING_KEYS or hasattr(field, "child"):
            return False
        is_list_of_messages = isinstance(item, list) and all(isinstance(message, str) for message in item)
        return not (field is None and key in ("data", "details", "message") and is_list_of_messages)

    def _own_entry(self, detail: object, path: Path, field: Any) -> Invalid | None:
        """The error for an object that holds a code under one of its keys. A field named ``code`` is not one."""
        if not isinstance(detail, Mapping):
            return None
        entry = {}
        for key, item in detail.items():
            if key in getattr(field, "fields", {}):
                continue
            if field is not None and isinstance(item, list) and len(item) == 1:
                item = item[0]  # a serializer puts each value that `validate` raises in a list
            entry[key] = item
        if isinstance(entry.get("limit"), str):
            entry["limit"] = parse_limit(entry["limit"])  # DRF turns every value into text
        return self.coded_error(entry, path)


def _query(request: Any) -> Any:
    """The request's query parameters. Django refuses to parse too many, which may be the very error at hand."""
    from django.core.exceptions import TooManyFieldsSent

    try:
        return request.GET
    except TooManyFieldsSent:
        return {}


def _paths_meant(message: str, path: Path, serializer: Any) -> list[Path]:
    """The fields that a message is about: those of the `UniqueTogetherValidator` that gave it, or `path`."""
    for validator in getattr(serializer, "validators", ()):
        if not any(cls.__name__ == "UniqueTogetherValidator" for cls in type(validator).__mro__):
            continue
        names = validator.fields
        if str(validator.message).replace("{field_names}", ", ".join(names)) == message:
            return [(*path, name) for name in names]
    return [path]
