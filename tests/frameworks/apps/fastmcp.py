import asyncio
import json

from fastmcp import Client, FastMCP
from fastmcp.exceptions import ToolError

from tests.frameworks.client import Reply, parsed

server = FastMCP("notes")
IS_DISK_FULL = True


@server.tool
def refuses_in_words(name: str):
    if len(name) > 2:
        raise ToolError("It is too long.")


@server.tool
def refuses_in_a_serialised_body(name: str):
    if len(name) > 2:
        raise ToolError(json.dumps({"code": "too_long"}))


@server.tool
def refuses_with_a_dict_that_becomes_text(name: str):
    if len(name) > 2:
        raise ToolError({"code": "too_long"})


@server.tool
def lookalike_internal(name: str):
    if IS_DISK_FULL:
        raise ToolError("The disk is full.")


def send(case):
    async def ask():
        async with Client(server) as client:
            result = await client.call_tool(case.__name__, {"name": "Ada"}, raise_on_error=False)
        return Reply(None, [parsed(part.text) for part in result.content] or None)

    return asyncio.run(ask())
