"""Django REST framework's errors as violations."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import Any

from ._echo import FIELD_BYTES, MAX_ITEMS, TEXT_BYTES, cut
from ._foreign import coded, field_name
from ._invalid import Invalid, join, violate
from ._reasons import Location, Reason
from ._violation import UNMIGRATED
from .codes import DJANGO_BOUNDS, DJANGO_RENAMES


def convert(detail: Any, location: Location, non_field_key: str) -> Invalid:
    """The error for an exception's `detail`, or for a serializer's `errors`."""
    leaves = _leaves(detail, (), getattr(detail, "serializer", None), non_field_key)
    return join(*(_violate(*leaf, location) for leaf in islice(leaves, MAX_ITEMS))) or Invalid()


def _leaves(
    detail: Any, path: tuple[object, ...], field: Any, non_field_key: str
) -> Iterator[tuple[Any, tuple[object, ...], Any]]:
    """Each message, with its path and, where the serializer is known, its field."""
    if not isinstance(detail, dict | list):
        yield detail, path, field
        return
    for key, item in detail.items() if isinstance(detail, dict) else enumerate(detail):
        if key == non_field_key or (isinstance(detail, list) and isinstance(item, str)):
            yield from _leaves(item, path, field, non_field_key)
        else:
            inner = getattr(field, "child", None) or getattr(field, "fields", {}).get(key)
            yield from _leaves(item, (*path, key), inner, non_field_key)


def _violate(message: Any, path: tuple[object, ...], field: Any, location: Location) -> Invalid:
    name, code = field_name(path, UNMIGRATED.field), getattr(message, "code", None) or Reason.INVALID
    if code == "parse_error":
        return violate("body", Location.BODY, Reason.INVALID_FORMAT)
    if code in DJANGO_BOUNDS:
        is_list, limit = hasattr(field, "child"), getattr(field, code, None)
        unit: Any = ("count" if is_list else "chars") if limit is not None and code.endswith("length") else None
        return violate(name, location, DJANGO_BOUNDS[code][is_list], limit=limit, unit=unit)
    error = coded(name, location, DJANGO_RENAMES.get(code, code))
    error.args = (f"{name}: {message}",)  # for the log
    return error


def trimmed(data: Any) -> Any:
    """DRF's own body with its first 64 messages, each short and valid in UTF-8: they quote the input in full."""
    left = MAX_ITEMS

    def trim(item: Any) -> Any:
        nonlocal left
        if isinstance(item, dict):
            return {_key(key): trim(inner) for key, inner in item.items() if left > 0}
        if isinstance(item, list):
            return [trim(inner) for inner in item if left > 0]
        if not hasattr(item, "code"):  # not a message, but something that the app's own handler added
            return item
        left -= 1
        return type(item)(cut(item, TEXT_BYTES), item.code)

    return trim(data)


def _key(key: object) -> object:
    return cut(key, FIELD_BYTES) if isinstance(key, str) else key
