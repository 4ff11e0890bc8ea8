"""An MCP server, of the SDK or of fastmcp: ``install(server)``."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from ._envelope import client_error
from ._guided import GuidedError
from ._invalid import Invalid, is_pydantic_error
from ._mcp_errors import (
    add_violations_to_error,
    admitting_errors,
    bad_arguments,
    client_error_in,
    missing_arguments,
    protocol_error,
    text_and_data,
    tool_result,
    with_violations_in_result,
)
from ._reasons import Location

__all__ = ["install"]

_Method = Callable[..., Awaitable[Any]]
_INSTALLED = f"{__package__}.installed"


def install(server: Any) -> None:
    """Give the agent an error that it can act on, for our errors and for arguments that do not validate.

    `server` is an ``mcp.server.MCPServer`` or a ``fastmcp.FastMCP``.
    """
    classes = {(cls.__module__.partition(".")[0], cls.__name__) for cls in type(server).__mro__}
    if not classes & {("fastmcp", "FastMCP"), ("mcp", "MCPServer")}:
        raise TypeError(f"expected an mcp.server.MCPServer (mcp 2) or a fastmcp.FastMCP, not {type(server)}")
    if _INSTALLED in vars(server):
        return
    vars(server)[_INSTALLED] = True
    if ("fastmcp", "FastMCP") in classes:
        from ._fastmcp import ErrorMiddleware

        server.add_middleware(ErrorMiddleware())
        return
    server.call_tool = partial(_extending_own_errors, partial(_call_tool, server.call_tool))
    server.list_tools = partial(_list_tools, server.list_tools)
    server.read_resource = partial(_extending_own_errors, partial(_read_resource, server.read_resource))
    server.get_prompt = partial(_extending_own_errors, partial(_get_prompt, server.get_prompt))


async def _extending_own_errors(method: _Method, *args: Any, **options: Any) -> Any:
    """Add violations to an error that the application built itself, if it has a code."""
    try:
        return with_violations_in_result(await method(*args, **options))
    except Exception as exc:
        add_violations_to_error(exc)
        raise


async def _call_tool(call_tool: _Method, name: str, arguments: dict[str, Any], *more: Any, **options: Any) -> Any:
    from mcp.server.mcpserver.exceptions import ToolError, UnexpectedToolError

    try:
        return await call_tool(name, arguments, *more, **options)
    except ToolError as exc:
        # Look through the one wrapper that the SDK adds. It already keeps a crash's text from the agent.
        error: Invalid | GuidedError | None = None
        if is_pydantic_error(exc.__cause__) and not isinstance(exc, UnexpectedToolError):
            error = bad_arguments(exc.__cause__, arguments)
        elif exc.__cause__ is not None:
            error = client_error(exc.__cause__)
        if error is None:
            raise
        return tool_result(*text_and_data(error))


async def _list_tools(list_tools: _Method) -> list[Any]:
    tools = []
    for tool in await list_tools():
        if tool.output_schema is not None:
            tool = tool.model_copy(update={"output_schema": admitting_errors(tool.output_schema)})
        tools.append(tool)
    return tools


async def _read_resource(read_resource: _Method, uri: object, context: Any = None) -> Any:
    from mcp.server.mcpserver.exceptions import UnexpectedResourceError

    try:
        return await read_resource(uri, context)
    except UnexpectedResourceError as exc:
        if _serves(context, "resources/read") and (error := client_error_in(exc.__cause__, {}, Location.PATH)):
            raise protocol_error(error) from exc
        raise


async def _get_prompt(
    get_prompt: _Method, name: str, arguments: dict[str, Any] | None = None, context: Any = None
) -> Any:
    try:
        return await get_prompt(name, arguments, context)
    except ValueError as exc:
        if not _serves(context, "prompts/get"):
            raise
        raised = getattr(exc.__cause__, "__cause__", None)  # the SDK wraps it twice
        if error := missing_arguments(exc) or client_error_in(raised, arguments or {}, Location.BODY):
            raise protocol_error(error) from exc
        raise


def _serves(context: Any, method: str) -> bool:
    """Whether a client asked for `method`. A tool that reads a resource for itself gets the SDK's exception."""
    try:
        return bool(context.request_context.method == method)
    except (AttributeError, ValueError):  # there is no context, or it has no request
        return False
