"""What the Django adapter does to DRF itself."""

# mypy: disable-error-code="import-untyped"
from __future__ import annotations

from functools import cache, wraps
from typing import Any

from ._echo import FIELD_BYTES, MAX_ITEMS, TEXT_BYTES, cut
from ._http import JSON
from ._problem import PROBLEM_JSON, accepted_types

#: The attribute of Django's request that holds the exception that its view raised.
RAISED = f"{__package__}.raised"


@cache
def remember_exceptions() -> None:
    """Have each `APIView` leave its exception on the request. DRF handles it before any middleware can see it."""
    from rest_framework.views import APIView

    handle_exception = APIView.handle_exception

    @wraps(handle_exception)
    def remember_and_handle(view: Any, exc: Exception) -> Any:
        vars(django_request(view.request))[RAISED] = exc
        return handle_exception(view, exc)

    APIView.handle_exception = remember_and_handle


def django_request(request: Any) -> Any:
    """The `HttpRequest` that DRF's request wraps."""
    return getattr(request, "_request", request)


def accept_json_too(request: Any) -> None:
    """Keep DRF from answering 406 to a client that names only ``application/problem+json``, which is for errors."""
    if accepted_types(request.META.get("HTTP_ACCEPT")) == [PROBLEM_JSON]:
        request.META["HTTP_ACCEPT"] += f", {JSON}"
        vars(request).pop("headers", None)  # Django's cached view of META


def trimmed(data: Any) -> Any:
    """DRF's own body with its first 64 messages, each short and valid in UTF-8: they quote the input in full."""
    left = MAX_ITEMS

    def trim(item: Any) -> Any:
        nonlocal left
        if isinstance(item, dict):
            return {_short_key(key): trim(inner) for key, inner in item.items() if left > 0}
        if isinstance(item, list):
            return [trim(inner) for inner in item if left > 0]
        if not isinstance(item, str) or not hasattr(item, "code"):  # something that the app's own handler added
            return item
        left -= 1
        return type(item)(cut(item, TEXT_BYTES), item.code)  # type: ignore[call-overload]

    return trim(data)


def _short_key(key: object) -> object:
    if isinstance(key, str):
        return cut(key, FIELD_BYTES)
    return key
