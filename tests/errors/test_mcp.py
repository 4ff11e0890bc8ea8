import asyncio

import jsonschema
import pytest
from mcp import Client
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import BaseModel

from guard.errors import Invalid, envelope
from guard.errors.mcp import install


class Member(BaseModel):
    name: str


class Bundle(BaseModel):
    members: list[Member]


def call(arguments, error=None):
    """The tool's published output schema, and its result."""
    server = MCPServer("test")
    install(server)

    @server.tool()
    def store(members: list[Member], password: str = "") -> Bundle:
        if error:
            raise error
        return Bundle(members=members)

    async def session():
        async with Client(server) as client:
            return (await client.list_tools()).tools[0].output_schema, await client.call_tool("store", arguments)

    return asyncio.run(session())


def test_success_still_fits_the_schema_and_junk_does_not():
    schema, result = call({"members": [{"name": "a"}]})
    assert (result.is_error, result.structured_content) == (False, {"members": [{"name": "a"}]})
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"members": [{}]}, schema)


def test_a_tool_gives_the_violations_of_http(ttl_error):
    for error in (ttl_error, Invalid("row 7"), ExceptionGroup("", [ttl_error])):
        schema, result = call({"members": []}, error)
        body = envelope(error)[1]
        assert (result.is_error, result.content[0].text) == (True, body.pop("message"))
        assert result.structured_content == body
        jsonschema.validate(body, schema)


def test_bad_arguments_give_violations_and_no_input(brief):
    _, result = call({"members": [{"name": "a"}, {"other": "hunter2"}], "password": ["hunter2"]})
    assert brief(result.structured_content) == [("members[1].name", "required"), ("password", "invalid_type")]
    assert (result.is_error, "hunter2" in result.model_dump_json()) == (True, False)


def test_many_bad_arguments_give_a_small_result():
    assert len(call({"members": [1] * 100_000})[1].model_dump_json()) < 20_000


def test_a_catalog_error_reads_code_and_message(catalog):
    _, result = call({"members": []}, catalog["name_taken"]())
    assert (result.is_error, result.content[0].text) == (True, "name_taken: The name is taken.")
    assert result.structured_content["hint"] == "Choose another."


@pytest.mark.parametrize(("kind", "shown"), [(ValueError, False), (ToolError, True)])
def test_other_failures_are_left_to_the_sdk(kind, shown, ttl_error):
    error = kind("row 7")
    error.__cause__ = ttl_error
    _, result = call({"members": []}, error)
    assert (result.is_error, result.structured_content, "row 7" in result.content[0].text) == (True, None, shown)
