"""An MCP server: ``install(server)``."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from . import _pydantic
from ._catalog import GuidedError
from ._echo import MAX_ITEMS
from ._envelope import envelope, expected
from ._http import plain
from ._invalid import Invalid
from ._reasons import Location

if TYPE_CHECKING:
    from mcp.server import MCPServer
    from mcp.types import CallToolResult, Tool

__all__ = ["install"]

_ERROR_SCHEMA = {
    "type": "object",
    "description": "Only in a result that is an error.",
    "properties": {"code": {"type": "string"}, "violations": {"type": "array", "items": {"type": "object"}}},
    "required": ["code"],
}


def install(server: MCPServer[Any]) -> None:
    """Give the agent an error result that it can act on, for our errors and for arguments that do not validate."""
    from mcp.server.mcpserver.exceptions import ToolError

    call_tool, list_tools = server.call_tool, server.list_tools

    async def call_tool_with_errors(name: str, arguments: dict[str, Any], *more: Any, **options: Any) -> Any:
        try:
            return await call_tool(name, arguments, *more, **options)
        except ToolError as exc:
            if (error := _behind(exc, arguments)) is None:
                raise
            return _result(error)

    async def list_tools_with_errors() -> list[Tool]:
        return [_admitting_errors(tool) for tool in await list_tools()]

    server.call_tool = call_tool_with_errors  # type: ignore[method-assign]
    server.list_tools = list_tools_with_errors  # type: ignore[method-assign]


def _behind(exc: Exception, arguments: dict[str, Any]) -> Invalid | GuidedError | None:
    """Look through the one wrapper that the SDK adds. It already keeps a crash's text from the agent."""
    from mcp.server.mcpserver.exceptions import UnexpectedToolError
    from pydantic import ValidationError

    cause = exc.__cause__
    if isinstance(cause, ValidationError) and not isinstance(exc, UnexpectedToolError):
        errors = cause.errors(include_url=False)[:MAX_ITEMS]
        return _pydantic.merge([_pydantic.convert(error, Location.BODY, _path(error, arguments)) for error in errors])
    return expected(cause) if cause else None


def _path(error: _pydantic.Error, arguments: dict[str, Any]) -> list[object]:
    return _pydantic.path_in(arguments, error["loc"], error)


def _result(error: Invalid | GuidedError) -> CallToolResult:
    from mcp.types import CallToolResult, TextContent

    body = plain(envelope(error)[1])
    message = body.pop("message")
    text = message if isinstance(error, Invalid) else str(error)
    return CallToolResult(content=[TextContent(type="text", text=text)], structured_content=body, is_error=True)


def _admitting_errors(tool: Tool) -> Tool:
    """The TypeScript client holds an error's structured content to the output schema too, so that must allow it."""
    if tool.output_schema is None:
        return tool
    success = dict(tool.output_schema)
    definitions = {"$defs": success.pop("$defs")} if "$defs" in success else {}  # references start at the root
    schema = {"type": "object", "anyOf": [success, _ERROR_SCHEMA], **definitions}
    return tool.model_copy(update={"output_schema": schema})
