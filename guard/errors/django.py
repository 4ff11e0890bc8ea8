"""Django and DRF: add ``"guard.errors.django.middleware"`` to ``MIDDLEWARE``. Options go in ``GUARD_ERRORS``."""

# mypy: disable-error-code="import-untyped"
from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any

from . import _drf
from ._envelope import expected
from ._http import JSON, Reply, Responder, encode, keeps_own_500
from ._reasons import Location

__all__ = ["exception_handler", "middleware"]


def middleware(get_response: Callable[[Any], Any]) -> Any:
    """Send the envelope for our errors, and add violations to DRF's own."""
    from django.core.signals import got_request_exception
    from django.utils.deprecation import MiddlewareMixin

    _responder()  # a misspelt option fails now, and not on the first bad request
    got_request_exception.connect(_remember_crash)
    return type("ErrorMiddleware", (_Hooks, MiddlewareMixin), {})(get_response)


vars(middleware).update(sync_capable=True, async_capable=True)


def exception_handler(exc: Exception, context: Any, *, fallback: Callable[[Exception, Any], Any] | None = None) -> Any:
    """For DRF's ``EXCEPTION_HANDLER``. A project with a handler of its own passes that as `fallback`."""
    from rest_framework import views
    from rest_framework.response import Response

    request = context["request"]
    if expected(exc):
        views.set_rollback()  # the exception stops here, so ATOMIC_REQUESTS would commit
        status, body = _responder().reply(exc, request.headers)
        return Response(body, status=status)
    response = (fallback or views.exception_handler)(exc, context)
    if isinstance(response, Response):
        _amend(request, response, getattr(exc, "detail", None))
    return response


class _Hooks:
    def process_exception(self, request: Any, exc: Exception) -> Any:
        from django.http import HttpResponse

        return _write(HttpResponse(), _responder().reply(exc, request.headers)) if expected(exc) else None

    def process_template_response(self, request: Any, response: Any) -> Any:
        """DRF has by now made a response of its own errors, but has not rendered it."""
        if hasattr(response, "accepted_renderer") and response.status_code >= 400:
            from rest_framework.settings import api_settings
            from rest_framework.views import exception_handler as stock

            # Only these two are known to be in DRF's shape. The second is `Response(serializer.errors, status=400)`.
            if api_settings.EXCEPTION_HANDLER is stock if response.exception else hasattr(response.data, "serializer"):
                _amend(request, response, response.data)
        return response

    def process_response(self, request: Any, response: Any) -> Any:
        """Django has by now signalled and logged a crash, in a view or in middleware below this one."""
        from django.conf import settings

        crash = vars(request).pop("_guard_errors_crash", None)
        if crash is None or response.streaming:
            return response
        if not expected(crash) and (settings.DEBUG or keeps_own_500(response.get("Content-Type"), request.headers)):
            return response
        return _write(response, _responder().reply(crash, request.headers))


def _remember_crash(request: Any = None, **_: object) -> None:
    if request is not None:
        request._guard_errors_crash = sys.exception()


def _responder() -> Responder:
    from django.conf import settings

    return Responder(**getattr(settings, "GUARD_ERRORS", {}))


def _amend(request: Any, response: Any, detail: object) -> None:
    from rest_framework.settings import api_settings

    invalid = None
    if detail is not None and response.status_code in (400, 413, 422):
        invalid = _drf.convert(_without_wrapper(detail), _location(request), api_settings.NON_FIELD_ERRORS_KEY)
        response.data = _drf.trimmed(response.data)
    if reply := _responder().amend(response.status_code, response.data, invalid, request.headers):
        response.status_code, response.data = reply


def _without_wrapper(detail: Any) -> Any:
    """DRF sends a lone message as ``{"detail": message}``, which names no field."""
    lone = isinstance(detail, dict) and list(detail) == ["detail"] and isinstance(detail["detail"], str)
    return detail["detail"] if lone else detail


def _location(request: Any) -> Location:
    if request.method in ("GET", "HEAD"):
        return Location.QUERY
    return Location.FORM if "form" in request.content_type else Location.BODY


def _write(response: Any, reply: Reply) -> Any:
    response.status_code, response.content = reply[0], encode(reply[1])
    response["Content-Type"], response["Content-Length"] = JSON, len(response.content)
    return response
