import asyncio

import jsonschema
import pytest
from mcp import Client, MCPError
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult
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


def test_an_argument_sent_as_a_json_string(brief):
    _, result = call({"members": '[{"name": "a"}, {"name": 7}]'})
    assert brief(result.structured_content) == [("members[1].name", "invalid_type")]


def protocol_error(method, *args, error=None):
    """The JSON-RPC error that a request for a resource or a prompt gets."""
    server = MCPServer("test")
    install(server)

    def fail():
        if error == "model":
            Member(name=7)
        raise error

    @server.resource("page://{number}")
    def page(number: int) -> str:
        fail()

    @server.resource("home://")
    def home() -> str:
        fail()

    @server.prompt()
    def ask(topic: str, words: int = 1) -> str:
        fail()

    async def session():
        async with Client(server) as client:
            with pytest.raises(MCPError) as caught:
                await getattr(client, method)(*args)
            return caught.value.error

    return asyncio.run(session())


REQUESTS = [("read_resource", "page://1"), ("read_resource", "home://"), ("get_prompt", "ask", {"topic": "a"})]


@pytest.mark.parametrize("request_", REQUESTS)
def test_a_resource_or_a_prompt_may_violate(request_, ttl_error):
    error, body = protocol_error(*request_, error=ttl_error), envelope(ttl_error)[1]
    assert (error.code, error.message, error.data) == (-32602, body.pop("message"), body)


@pytest.mark.parametrize("crash", [ValueError("row 7"), "model"])
@pytest.mark.parametrize("request_", REQUESTS)
def test_a_crash_in_a_resource_or_a_prompt_is_left_to_the_sdk(request_, crash):
    sent = protocol_error(*request_, error=crash).model_dump_json()
    assert ("violations" in sent, "row 7" in sent) == (False, False)


@pytest.mark.parametrize(
    ("request_", "found"),
    [
        (("read_resource", "page://x"), ("number", "invalid_format")),
        (("get_prompt", "ask", {"words": "1"}), ("topic", "required")),
        (("get_prompt", "ask", {"topic": "a", "words": "x"}), ("words", "invalid_format")),
    ],
)
def test_bad_arguments_of_a_resource_or_a_prompt(request_, found, brief):
    assert brief(protocol_error(*request_).data) == [found]


def test_anything_but_a_server_is_refused():
    with pytest.raises(TypeError, match="MCPServer"):
        install(object())


@pytest.mark.parametrize("request_", REQUESTS)
def test_an_own_protocol_error_with_a_code_gains_violations(request_):
    error = protocol_error(*request_, error=MCPError(-32602, "None left.", {"code": "sold_out", "field": "sku"}))
    violation = {"field": "sku", "location": "body", "reason": "sold_out", "message": "None left."}
    assert (error.message, error.data) == (
        "None left.",
        {"code": "sold_out", "field": "sku", "violations": [violation]},
    )


@pytest.mark.parametrize("is_error", [True, False])
def test_an_own_result_gains_violations_if_it_is_an_error(is_error):
    server = MCPServer("test")
    install(server)

    @server.tool()
    def order() -> CallToolResult:
        return CallToolResult(content=[], structured_content={"code": "sold_out"}, is_error=is_error)

    assert ("violations" in asyncio.run(server.call_tool("order", {})).structured_content) == is_error
