import asyncio

import jsonschema
import pytest
from fastmcp import Client, FastMCP
from fastmcp.exceptions import ToolError
from pydantic import BaseModel

from guard.errors import Invalid, envelope
from guard.errors.mcp import install


class Member(BaseModel):
    name: str


def make_server(error=None):
    server = FastMCP("test", mask_error_details=True)

    def fail():
        if error == "model":
            Member(name=7)
        if error:
            raise error

    @server.tool
    def store(members: list[Member]) -> Member:
        fail()
        return members[0]

    @server.tool
    def every(members: list[Member]) -> list[Member]:
        return members

    @server.tool
    def count(members: list[Member]) -> int:
        return len(members)

    @server.resource("page://{number}")
    def page(number: int) -> str:
        return fail() or "page"

    @server.prompt
    def ask(topic: str, words: int = 1) -> str:
        return fail() or topic

    return server


def run(server, method, *args, installed=True, **options):
    async def session():
        async with Client(server) as client:
            try:
                return await getattr(client, method)(*args, **options)
            except Exception as exc:
                return exc

    if installed:
        install(server)
    return asyncio.run(session())


def call(arguments, error=None):
    return run(make_server(error), "call_tool", "store", arguments, raise_on_error=False)


@pytest.mark.parametrize("tool", ["store", "every", "count"])
def test_a_success_is_what_it_was(tool):
    arguments = {"members": [{"name": "a"}]}
    before = run(make_server(), "call_tool", tool, arguments, installed=False)
    after = run(make_server(), "call_tool", tool, arguments)
    assert after.structured_content == before.structured_content
    assert getattr(after.data, "__dict__", repr(after.data)) == getattr(before.data, "__dict__", repr(before.data))


def test_a_tool_gives_the_violations_of_http(ttl_error):
    schemas = [tool.model_dump(by_alias=True)["outputSchema"] for tool in run(make_server(), "list_tools")]
    for error in (ttl_error, Invalid("row 7")):
        result, body = call({"members": []}, error), envelope(error)[1]
        assert (result.is_error, result.content[0].text) == (True, body.pop("message"))
        assert result.structured_content == body
        for schema in schemas:
            jsonschema.validate(body, schema)


def test_bad_arguments(brief):
    result = call({"members": [{"name": "a"}, {"other": "hunter2"}], "extra": 1})
    assert brief(result.structured_content) == [("members[1].name", "required"), ("extra", "not_allowed")]
    assert brief(call({}).structured_content) == [("members", "required")]


@pytest.mark.parametrize("error", [ValueError("row 7"), ToolError("Not now"), "model"])
def test_other_failures_are_left_to_fastmcp(error):
    result = call({"members": []}, error)
    assert (result.is_error, result.structured_content) == (True, None)


def test_a_mounted_server_is_covered(ttl_error):
    server = FastMCP("outer")
    server.mount(make_server(ttl_error))
    result = run(server, "call_tool", "store", {"members": []}, raise_on_error=False)
    assert result.structured_content["violations"] == envelope(ttl_error)[1]["violations"]


@pytest.mark.parametrize(
    ("request_", "raises", "found"),
    [
        (("read_resource", "page://1"), True, ("X-Ttl", "exceeds_max", 2592000)),
        (("read_resource", "page://x"), False, ("number", "invalid_format")),
        (("get_prompt", "ask", {"topic": "a"}), True, ("X-Ttl", "exceeds_max", 2592000)),
        (("get_prompt", "ask", {"words": "1"}), False, ("topic", "required")),
        (("get_prompt", "ask", {"topic": "a", "words": "x"}), False, ("words", "invalid_format")),
    ],
)
def test_resources_and_prompts(ttl_error, brief, request_, raises, found):
    error = run(make_server(ttl_error if raises else None), *request_).error
    assert (error.code, brief(error.data)) == (-32602, [found])


@pytest.mark.parametrize("request_", [("read_resource", "page://1"), ("get_prompt", "ask", {"topic": "a"})])
def test_a_model_that_the_function_builds_is_no_refusal(request_):
    assert "violations" not in (run(make_server("model"), *request_).error.data or {})


def test_an_own_protocol_error_keeps_its_code(brief):
    from mcp import MCPError

    def own():
        return MCPError(-32602, "None left.", {"code": "sold_out", "field": "sku"})

    assert brief(call({"members": []}, own()).structured_content) == [("sku", "sold_out")]
    assert brief(run(make_server(own()), "read_resource", "page://1").error.data) == [("sku", "sold_out")]
