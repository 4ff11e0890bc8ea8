"""The middleware for a server of the fastmcp package. Only `mcp.install` imports this, and only for such a server."""

from __future__ import annotations

from typing import Any

from fastmcp.exceptions import ValidationError
from fastmcp.server.middleware import Middleware

from . import _pydantic
from ._foreign import Meaning, merge
from ._guided import GuidedError
from ._invalid import Invalid, is_pydantic_error
from ._mcp_errors import (
    ERROR_SCHEMA,
    add_violations_to_error,
    admitting_errors,
    bad_arguments,
    client_error_in,
    coded_protocol_error,
    missing_arguments,
    protocol_error,
    text_and_data,
    tool_result,
    with_violations_in_result,
)
from ._reasons import Location, Reason
from ._templates import match_template

try:
    from fastmcp.tools import ToolResult
except ImportError:  # fastmcp 2
    from fastmcp.tools.tool import ToolResult  # type: ignore[import-not-found,no-redef]


_ERROR_KEYS = frozenset({"code", "violations", "details", "hint", "next_actions", "docs"})


class _ErrorResult(ToolResult):
    """A result that is an error, which the `ToolResult` of fastmcp 2 cannot say."""

    def to_mcp_result(self) -> Any:
        first: Any = self.content[0]
        return tool_result(first.text, self.structured_content or {})


class ErrorMiddleware(Middleware):
    """Turns our errors, and arguments that do not validate, into answers that an agent can act on."""

    async def on_call_tool(self, context: Any, call_next: Any) -> Any:
        try:
            return with_violations_in_result(await call_next(context))
        except Exception as exc:
            error = _refused(exc, context.message.arguments or {}, Location.BODY)
            if error is None:
                raise
        text, data = text_and_data(error)
        result = _ErrorResult(content=tool_result(text, data).content, structured_content=data)
        vars(result)["is_error"] = True  # for the middleware around this one
        return result

    async def on_list_tools(self, context: Any, call_next: Any) -> Any:
        return [_admitting_errors(tool) for tool in await call_next(context)]

    async def on_read_resource(self, context: Any, call_next: Any) -> Any:
        try:
            return await call_next(context)
        except Exception as exc:
            if error := _refused(exc, {}, Location.PATH):
                raise protocol_error(error) from exc
            add_violations_to_error(exc)
            raise

    async def on_get_prompt(self, context: Any, call_next: Any) -> Any:
        try:
            return await call_next(context)
        except Exception as exc:
            if error := _refused(exc, context.message.arguments or {}, Location.BODY):
                raise protocol_error(error) from exc
            add_violations_to_error(exc)
            raise


def _refused(exc: Exception, arguments: dict[str, Any], location: Location) -> Invalid | GuidedError | None:
    """What a request was refused for, or None if `exc` is a crash or an answer of the server's own."""
    if isinstance(exc, ValidationError) and is_pydantic_error(exc.__cause__) and _raised_by_fastmcp(exc):
        return bad_arguments(exc.__cause__, arguments, location)
    raised: BaseException = exc
    while _raised_by_fastmcp(raised):  # look through its wrappers, but not through those of the app
        if error := missing_arguments(raised) or _unconverted_argument(raised, location):
            return error
        if raised.__cause__ is None:
            break
        raised = raised.__cause__
    if raised is not exc and (error := coded_protocol_error(raised)):  # fastmcp's wrapper has dropped its data
        return error
    return client_error_in(raised, arguments, location)


def _raised_by_fastmcp(exc: BaseException) -> bool:
    traceback = exc.__traceback__
    if traceback is None:
        return False
    while traceback.tb_next is not None:
        traceback = traceback.tb_next
    module: str = traceback.tb_frame.f_globals.get("__name__", "")
    return module.startswith("fastmcp.")


def _unconverted_argument(exc: BaseException, location: Location) -> Invalid | None:
    """The error for an argument whose text is not of its type. fastmcp names the argument only in its message."""
    if found := match_template("Invalid {type} value for {name}: {value}", str(exc)):
        return Meaning(Reason.INVALID_FORMAT).error(found["name"], location)
    found = match_template("Could not convert argument '{name}' with value {rest}", str(exc))
    cause: Any = exc.__context__
    if found is None or not is_pydantic_error(cause):
        return None
    return merge(_pydantic.convert(item, location, [found["name"]]) for item in cause.errors())


def _admitting_errors(tool: Any) -> Any:
    """`tool` with an output schema that an error fits too.

    fastmcp's client builds a result's ``data`` from the top-level properties, so they stay there if an error allows it.
    """
    if tool.output_schema is None:
        return tool
    schema = dict(tool.output_schema)
    properties = schema.get("properties", {})
    if properties and _ERROR_KEYS.isdisjoint(properties) and schema.get("additionalProperties", True) is True:
        schema["anyOf"] = [{"required": schema.pop("required", [])}, ERROR_SCHEMA]
    else:
        schema = admitting_errors(schema)
    return tool.model_copy(update={"output_schema": schema})
