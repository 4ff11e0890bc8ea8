import asyncio
import json

import mcp
from mcp import types
from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

from tests.frameworks.client import Reply, parsed

server = MCPServer("notes")
NOTES = {}
IS_DISK_FULL = True


@server.tool()
def refuses_in_words(name: str):
    if len(name) > 2:
        raise ToolError("It is too long.")


@server.tool()
def refuses_with_a_value_error(name: str):
    if len(name) > 2:
        raise ValueError("It is too long.")


@server.tool()
def refuses_with_a_protocol_error(name: str):
    if len(name) > 2:
        raise mcp.MCPError(types.INVALID_PARAMS, "It is too long.", {"code": "too_long"})


@server.tool()
def refuses_with_a_protocol_error_in_words(name: str):
    if len(name) > 2:
        raise mcp.MCPError(types.INVALID_PARAMS, "It is too long.")


@server.tool()
def refuses_with_a_result(name: str):
    if len(name) > 2:
        return types.CallToolResult(content=[], structured_content={"code": "too_long"}, is_error=True)
    return None


@server.tool()
def refuses_with_a_result_in_words(name: str):
    if len(name) > 2:
        return types.CallToolResult(content=[types.TextContent(type="text", text="It is too long.")], is_error=True)
    return None


@server.tool()
def refuses_with_a_dict(name: str):
    if len(name) > 2:
        return {"error": "It is too long.", "code": "too_long"}
    return None


@server.tool()
def refuses_with_serialised_words(name: str):
    if len(name) > 2:
        return json.dumps({"error": "It is too long."})
    return None


@server.tool()
def lookalike_not_found(name: str):
    if name not in NOTES:
        raise ToolError("Note not found.")


@server.tool()
def lookalike_internal(name: str):
    if IS_DISK_FULL:
        raise ToolError("The disk is full.")


def send(case):
    async def ask():
        async with mcp.Client(server) as client:
            try:
                result = await client.call_tool(case.__name__, {"name": "Ada"})
            except mcp.MCPError as error:
                return Reply({types.INVALID_PARAMS: "INVALID_PARAMS"}[error.code], [error.message, error.data])
        return Reply(None, [result.structured_content, *(parsed(part.text) for part in result.content)])

    return asyncio.run(ask())
