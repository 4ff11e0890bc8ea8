"""Django and DRF: add this module's `middleware` to ``MIDDLEWARE``. Options go in the setting ``GUARD_ERRORS``."""

# mypy: disable-error-code="import-untyped"
from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any

from . import _drf
from ._django_reader import DjangoReader
from ._envelope import client_error
from ._foreign import Meaning, body_too_large
from ._http import VALIDATION_STATUSES, Body, Reply, Responder, keeps_own_500
from ._invalid import Invalid
from ._problem import PROBLEM_JSON
from ._reasons import Location, Reason
from ._refusal import is_validation_failure, refusal

__all__ = ["exception_handler", "middleware"]

#: The attribute of a request that holds its crash, and the one that marks a response as done.
_CRASH = f"{__package__}.crash"
_AMENDED = f"{__package__}.amended"


def middleware(get_response: Callable[[Any], Any]) -> Any:
    """Send the envelope for our errors, and add violations to those of Django and DRF."""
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

    request = _drf.django_request(context["request"])
    if client_error(exc):
        views.set_rollback()  # the exception stops here, so ATOMIC_REQUESTS would commit
        return _write_data(Response(), _responder().reply(exc, request.headers))
    response = (fallback or views.exception_handler)(exc, context)
    if isinstance(response, Response):
        _amend_data(request, response, exc, is_stock=hasattr(exc, "detail"))
    elif response is not None:
        _amend_content(request, response, exc)
    return response


class _Hooks:
    """The hooks of the middleware, in the order in which Django calls them."""

    def process_view(self, request: Any, *_: object) -> None:
        if "rest_framework.views" in sys.modules:
            _drf.remember_exceptions()
            _drf.accept_json_too(request)

    def process_exception(self, request: Any, exc: Exception) -> Any:
        from django.http import HttpResponse

        if client_error(exc):
            return _write_content(HttpResponse(), _responder().reply(exc, request.headers))
        vars(request)[_drf.RAISED] = exc
        return None

    def process_template_response(self, request: Any, response: Any) -> Any:
        """DRF has by now made a response of its own errors, but has not rendered it."""
        if not hasattr(response, "accepted_renderer") or response.status_code < 400 or _AMENDED in vars(response):
            return response
        from rest_framework.settings import api_settings
        from rest_framework.views import exception_handler as stock_handler

        exc = vars(request).get(_drf.RAISED)
        if response.exception:
            is_stock = api_settings.EXCEPTION_HANDLER is stock_handler
        else:  # Response(serializer.errors, status=400)
            is_stock = hasattr(response.data, "serializer")
        _amend_data(request, response, exc, is_stock=is_stock)
        return response

    def process_response(self, request: Any, response: Any) -> Any:
        """Django has by now signalled and logged a crash, in a view or in middleware below this one."""
        from django.conf import settings

        exc, crash = vars(request).pop(_drf.RAISED, None), vars(request).pop(_CRASH, None)
        if crash is not None and not response.streaming:
            keeps_own = settings.DEBUG or keeps_own_500(response.get("Content-Type"), request.headers)
            if client_error(crash) or (response.status_code >= 500 and not keeps_own):
                return _write_content(response, _responder().reply(crash, request.headers))
        if _AMENDED not in vars(response) and (response.status_code in VALIDATION_STATUSES or exc is not None):
            _amend_content(request, response, exc)
        return response


def _remember_crash(request: Any = None, **_: object) -> None:
    if request is not None:
        vars(request)[_CRASH] = sys.exception()


def _responder() -> Responder:
    from django.conf import settings

    return Responder(**getattr(settings, "GUARD_ERRORS", {}))


def _amend_data(request: Any, response: Any, exc: Exception | None, *, is_stock: bool) -> None:
    """Amend a DRF response that is not rendered yet."""
    from rest_framework.settings import api_settings

    vars(response)[_AMENDED] = True
    status, reader = response.status_code, DjangoReader(request, api_settings.NON_FIELD_ERRORS_KEY)
    invalid = _refusal(request, status, Body(response.data), exc, reader)
    if invalid is None and exc is None:
        return
    if invalid is not None and is_stock:
        response.data = _drf.trimmed(response.data)
    if reply := _responder().amend(status, Body(response.data), invalid, request.headers, is_stock=is_stock):
        _write_data(response, reply)


def _amend_content(request: Any, response: Any, exc: Exception | None) -> None:
    """Amend a response that is rendered."""
    vars(response)[_AMENDED] = True
    status = response.status_code
    body = Body(None) if response.streaming else Body.parse(response.content)  # a stream may never end
    invalid = _refusal(request, status, body, exc, DjangoReader(request))
    if invalid is not None and (reply := _responder().amend(status, body, invalid, request.headers)):
        _write_content(response, reply)


def _refusal(request: Any, status: int, body: Body, exc: Exception | None, reader: DjangoReader) -> Invalid | None:
    from_exception = None
    if is_validation_failure(status, exc):
        from_exception = _read_exception(request, exc, reader)
    return refusal(status, body, exc, from_exception, reader)


def _read_exception(request: Any, exc: Any, reader: DjangoReader) -> Invalid | None:
    """What one of the frameworks' exceptions refuses. None for any other, and where a view raised none."""
    from django.conf import settings
    from django.core import exceptions
    from django.http.multipartparser import MultiPartParserError

    if hasattr(exc, "get_full_details"):  # DRF's APIException
        return reader.read_detail(exc.detail)
    if isinstance(exc, exceptions.ValidationError):
        return reader.read_validation_error(exc)
    if isinstance(exc, exceptions.RequestDataTooBig) or (exc is None and _middleware_met_upload_limit(request)):
        return body_too_large(settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
    too_many = Meaning(Reason.TOO_MANY, "count")
    if isinstance(exc, exceptions.TooManyFieldsSent):
        return too_many.error("fields", reader.location_of(()), settings.DATA_UPLOAD_MAX_NUMBER_FIELDS)
    if isinstance(exc, exceptions.TooManyFilesSent):
        return too_many.error("files", Location.FORM, settings.DATA_UPLOAD_MAX_NUMBER_FILES)
    if isinstance(exc, MultiPartParserError):
        return Meaning(Reason.INVALID_FORMAT).error("body", Location.BODY)
    return None


def _middleware_met_upload_limit(request: Any) -> bool:
    """Whether the limit stopped a middleware, such as the CSRF check, from reading a form. No hook sees that error."""
    from django.conf import settings

    limit, length = settings.DATA_UPLOAD_MAX_MEMORY_SIZE, str(request.META.get("CONTENT_LENGTH"))
    if limit is None or not length.isdecimal() or float(length) <= limit:
        return False
    # Django leaves an empty form behind. A multipart body may rightly be longer, since files do not count.
    is_left_empty = not vars(request).get("_post", True) and not vars(request).get("_files", True)
    return is_left_empty and "form" in (request.content_type or "")


def _write_data(response: Any, reply: Reply) -> Any:
    """Put `reply` in a DRF response, for its renderer to send. A problem is always JSON."""
    vars(response)[_AMENDED] = True
    response.status_code = reply.status
    if reply.content_type is None:
        response.data = {**response.data, **reply.body}
    else:
        response.data = reply.body
    if reply.content_type == PROBLEM_JSON:
        _write_content(response, reply)
    return response


def _write_content(response: Any, reply: Reply) -> Any:
    vars(response)[_AMENDED] = True
    response.status_code = reply.status
    if reply.content_type is None:
        content = reply.content(response.content)
    else:
        content = reply.content()
        response["Content-Type"] = reply.content_type
        del response["Content-Encoding"]
    if response.streaming:
        response.streaming_content = [content]
    else:
        response.content = content
    response["Content-Length"] = len(content)
    return response
