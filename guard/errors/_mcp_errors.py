"""Errors as an MCP client gets them, for the servers of the SDK and of fastmcp alike."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from . import _pydantic
from ._bodies import BodyReader
from ._client import parse_json
from ._echo import MAX_ITEMS
from ._envelope import client_error, envelope
from ._foreign import has_reason, merge
from ._guided import GuidedError
from ._http import plain_json
from ._invalid import Invalid, is_pydantic_error, violate
from ._reasons import Location, Reason
from ._request import RequestFacts

_INVALID_PARAMS = -32602
#: All the arguments of a call count as its body.
_CALL = RequestFacts(method="POST", content_type="", has_body=True, query_names=(), path_names=())
_MISSING_ARGUMENTS = "Missing required arguments: "
#: The packages that run between a request and the function that serves it.
_PLUMBING = ("mcp", "fastmcp", "pydantic", "anyio", "asyncio", "concurrent")

ERROR_SCHEMA = {
    "type": "object",
    "description": "Only in a result that is an error.",
    "properties": {"code": {"type": "string"}, "violations": {"type": "array", "items": {"type": "object"}}},
    "required": ["code"],
}


def bad_arguments(exc: Any, arguments: Mapping[str, Any], location: Location = Location.BODY) -> Invalid | None:
    """The error for pydantic's `ValidationError` about the `arguments` of a call."""
    # Some clients send a list or an object as a JSON string, which the server parses before it validates.
    parsed = {name: parse_json(value) for name, value in arguments.items()}
    errors = []
    for item in exc.errors()[:MAX_ITEMS]:
        path = list(item["loc"][:1])
        if path:
            path = _pydantic.path_in({path[0]: parsed.get(path[0])}, item["loc"], item)
        errors.append(_pydantic.convert(item, location, path))
    return merge(errors)


def missing_arguments(exc: BaseException) -> Invalid | None:
    """The error for a prompt's ``Missing required arguments: {'a', 'b'}``, which both servers say in words alone."""
    if not str(exc).startswith(_MISSING_ARGUMENTS):
        return None
    names = sorted(re.findall(r"'([^']+)'", str(exc)))
    return merge(violate(name, Location.BODY, Reason.REQUIRED) for name in names)


def client_error_in(
    exc: BaseException | None, arguments: Mapping[str, Any], location: Location
) -> Invalid | GuidedError | None:
    """What the function of a tool, a resource or a prompt refused by raising `exc`. None if `exc` is a crash."""
    if exc is None:
        return None
    if is_pydantic_error(exc) and _is_about_arguments(exc):
        return bad_arguments(exc, arguments, location)
    return client_error(exc)


def _is_about_arguments(exc: Any) -> bool:
    """Whether a `ValidationError` came from checking a call, and not from a model that the function itself built."""
    traceback = exc.__traceback__
    module = ""
    while traceback is not None:
        module = traceback.tb_frame.f_globals.get("__name__", "")
        if module.partition(".")[0] not in _PLUMBING and not module.startswith(f"{__package__}."):
            return False
        traceback = traceback.tb_next
    return module == "pydantic._internal._validate_call" or exc.title.startswith("call[")


def coded_protocol_error(exc: BaseException) -> Invalid | None:
    """The error for the application's own ``MCPError(INVALID_PARAMS, "None left.", {"code": "sold_out"})``."""
    error = getattr(exc, "error", None)
    if getattr(error, "code", None) != _INVALID_PARAMS:
        return None
    return _coded_data(getattr(error, "data", None), getattr(error, "message", None))


def add_violations_to_error(exc: Any) -> None:
    """Put violations beside the code in the data of the application's own JSON-RPC error."""
    if invalid := coded_protocol_error(exc):
        exc.error.data = _with_violations(exc.error.data, invalid)


def with_violations_in_result(result: Any) -> Any:
    """A tool's own result, which gains violations if it is an error with a code in its structured content."""
    if getattr(result, "is_error", False) and (invalid := _coded_data(result.structured_content, None)):
        return result.model_copy(update={"structured_content": _with_violations(result.structured_content, invalid)})
    return result


def _coded_data(data: object, message: str | None) -> Invalid | None:
    if not isinstance(data, Mapping):
        return None
    invalid = BodyReader(_CALL).read({"title": message, **data})
    return invalid if has_reason(invalid) else None


def _with_violations(data: Mapping[str, Any], invalid: Invalid) -> dict[str, Any]:
    extended = dict(data)
    extended.setdefault("violations", [violation.to_dict() for violation in invalid.violations])
    return extended


def text_and_data(error: Invalid | GuidedError) -> tuple[str, dict[str, Any]]:
    """The line that an agent reads, and the rest of the envelope."""
    body = plain_json(envelope(error)[1])
    message = body.pop("message")
    if isinstance(error, Invalid):
        return message, body
    return str(error), body


def tool_result(text: str, data: dict[str, Any]) -> Any:
    """The `CallToolResult` for an error. It is built from the names on the wire, which no version has changed."""
    from mcp.types import CallToolResult

    result = {"content": [{"type": "text", "text": text}], "structuredContent": data, "isError": True}
    return CallToolResult.model_validate(result)


def protocol_error(error: Invalid | GuidedError) -> Exception:
    """The JSON-RPC error for a resource or a prompt, which have no error result."""
    from mcp.shared import exceptions
    from mcp.types import ErrorData

    text, data = text_and_data(error)
    if older := getattr(exceptions, "McpError", None):  # version 1 of the SDK, under fastmcp 2 and 3
        return older(ErrorData(code=_INVALID_PARAMS, message=text, data=data))  # type: ignore[no-any-return]
    return exceptions.MCPError(code=_INVALID_PARAMS, message=text, data=data)


def admitting_errors(schema: Mapping[str, Any]) -> dict[str, Any]:
    """A tool's output schema that an error fits too. The TypeScript client holds an error's content to it."""
    success = dict(schema)
    either: dict[str, Any] = {"type": "object", "anyOf": [success, ERROR_SCHEMA]}
    if "$defs" in success:
        either["$defs"] = success.pop("$defs")  # references start at the root
    return either
