"""For each form that `guard fix` writes: what a client of the real framework gets, before and after.

Each application has `def reply(case)`, which sends one request. A line that ends in `#= reason` is given that Reason.
"""

import json
import re
import subprocess
import sys
import textwrap

import pytest

from guard.fix import fixing

SEND = "import json, app; print(json.dumps({case: app.reply(case) for case in app.CASES}))"


def replies(folder):
    done = subprocess.run([sys.executable, "-B", "-c", SEND], cwd=folder.root, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def before_and_after(folder, source):
    source = textwrap.dedent(source)
    marks = {n: found[1] for n, line in enumerate(source.split("\n"), 1) if (found := re.search("#= (.*)", line))}
    folder.write("app.py", source)
    before = replies(folder)
    workspace = folder.open()
    choices = {site: tuple(marks[site.line].split()) for site in workspace.scan.sites if site.line in marks}
    assert {site.line for site in choices} == marks.keys()
    assert fixing.fix_chosen(workspace, [], choices, write=True).refused == {}
    return before, replies(folder)


DJANGO = """
    import json
    import django
    from django.conf import settings
    settings.configure(ROOT_URLCONF="app", ALLOWED_HOSTS=["*"], INSTALLED_APPS=["django.contrib.contenttypes"],
        REST_FRAMEWORK={"UNAUTHENTICATED_USER": None, "DEFAULT_AUTHENTICATION_CLASSES": [],
            "EXCEPTION_HANDLER": "app.with_codes"})
    django.setup()
    from django import forms
    from django.http import HttpResponse, HttpResponseBadRequest, JsonResponse
    from django.test import Client
    from django.urls import path
    from django.utils.translation import gettext_lazy as _

    def reply(case):
        response = Client().get(f"/{case}")
        is_json = response["Content-Type"] == "application/json"
        return response.status_code, response.json() if is_json else response.content.decode()
"""


def test_django_forms_give_the_same_messages_with_codes(folder):
    before, after = before_and_after(folder, DJANGO + """
    class Signup(forms.Form):
        a = b = forms.CharField(required=False)

        def clean(self):
            case = self.data["case"]
            if case == "text":
                raise forms.ValidationError(_("%(n)s%% off"), params={"n": 5})  #= one
            if case == "list":
                raise forms.ValidationError(["100% off", "x"])  #= one two
            if case == "dict":
                raise forms.ValidationError({"a": [_("x")], "b": "y"})  #= one two
            if case == "add_error":
                return self.add_error("a", "x")  #= one
            errors = {}
            errors["a"] = "x"
            errors.setdefault("b", []).append(_("y"))
            if errors:
                raise forms.ValidationError(errors)  #= one two

    CASES = ["text", "list", "dict", "add_error", "gathered"]
    urlpatterns = [path("<case>", lambda request, case: JsonResponse(Signup({"case": case}).errors.get_json_data()))]
    """)  # fmt: skip
    for case, (status, errors) in before.items():
        for entry, code in zip([each for field in errors.values() for each in field], ["one", "two"], strict=False):
            assert entry["code"] == ""
            entry["code"] = code
        assert after[case] == [status, errors]


def test_django_responses_keep_their_status_and_their_text(folder):
    before, after = before_and_after(folder, DJANGO + """
    def view(request, case):
        if case == "plain":
            return HttpResponseBadRequest("x y")  #= odd
        if case == "lazy":
            return HttpResponse(_("x y"), status=422, content_type="text/plain")  #= odd
        if case == "exception":
            try:
                raise OSError("x y")
            except OSError as error:
                return HttpResponseBadRequest(error)  #= odd
        if case == "headers":
            return HttpResponseBadRequest("x y", headers={"X-A": "b"})  #= odd
        if case == "empty":
            return HttpResponseBadRequest()  #= odd
        if case == "dumps":
            return HttpResponseBadRequest(json.dumps({"at": "x y"}), content_type="application/json")  #= odd
        if case == "json":
            return JsonResponse({"at": "x y"}, status=400)  #= odd
        body = {"at": "x y"}
        return JsonResponse(body, status=400)  #= odd

    CASES = ["plain", "lazy", "exception", "headers", "empty", "dumps", "json", "variable"]
    urlpatterns = [path("<case>", view)]
    """)  # fmt: skip
    assert after == {case: [status, with_code(body)] for case, (status, body) in before.items()}


def with_code(body, key="code"):
    if isinstance(body, dict):
        return {**body, key: "odd"}
    return {"code": "odd", "message": body} if body else {"code": "odd"}


def test_drf_gives_the_same_messages_with_codes(folder):
    before, after = before_and_after(folder, DJANGO + """
    from rest_framework import exceptions
    from rest_framework.decorators import api_view
    from rest_framework.response import Response

    def with_codes(error, context):
        return Response(error.get_full_details(), error.status_code)

    @api_view()
    def view(request, case):
        if case == "text":
            raise exceptions.ValidationError("x")  #= odd
        if case == "class":
            raise exceptions.ParseError  #= odd
        if case == "response":
            return Response("x y", status=400)  #= odd
        errors = {}
        errors["a"] = [_("x")]
        errors["b"] = "y"
        raise exceptions.ValidationError(errors)  #= one two

    CASES = ["text", "class", "response", "gathered"]
    urlpatterns = [path("<case>", view)]
    """)  # fmt: skip
    assert after["text"] == [400, [with_code(before["text"][1][0])]]
    assert after["class"] == [400, with_code(before["class"][1])]
    assert after["response"] == [400, with_code("x y")]
    assert after["gathered"] == [400, {"a": [{"message": "x", "code": "one"}], "b": {"message": "y", "code": "two"}}]


def test_fastapi(folder):
    before, after = before_and_after(folder, """
    import pydantic
    from fastapi import FastAPI, HTTPException
    from fastapi.exceptions import RequestValidationError
    from fastapi.responses import JSONResponse, PlainTextResponse
    from fastapi.testclient import TestClient

    api = FastAPI()

    class Order(pydantic.BaseModel):
        case: str

        @pydantic.field_validator("case")
        def check(cls, case):
            assert case != "assert" and case, "x y"  #= odd
            if case == "validator":
                raise ValueError(f"{case} is {{odd}}")  #= odd
            return case

    @api.post("/")
    def view(order: Order):
        if order.case == "text":
            raise HTTPException(400, "x y")  #= odd
        if order.case == "dict":
            raise HTTPException(422, {"at": "x y"})  #= odd
        if order.case == "entries":
            raise RequestValidationError([{"loc": ["a"], "msg": "x y"}])  #= odd
        if order.case == "plain":
            return PlainTextResponse("x y", 400)  #= odd
        return JSONResponse({"at": "x y"}, 400)  #= odd

    CASES = ["assert", "validator", "text", "dict", "entries", "plain", "json"]

    def reply(case):
        response = TestClient(api).post("/", json={"case": case})
        return response.status_code, response.json() if "json" in response.headers["content-type"] else response.text
    """)  # fmt: skip
    assert [status for status, _ in after.values()] == [status for status, _ in before.values()]
    for case in ("text", "dict"):
        assert after[case][1] == {"detail": with_code(before[case][1]["detail"])}
    for case in ("plain", "json"):
        assert after[case][1] == with_code(before[case][1])
    assert after["entries"][1] == {"detail": [with_code(before["entries"][1]["detail"][0], "type")]}
    assert [(each["type"], each["msg"]) for each in after["assert"][1]["detail"]] == [("odd", "x y")]
    (entry,) = after["validator"][1]["detail"]
    assert (entry["type"], entry["msg"], entry["loc"]) == ("odd", "validator is {odd}", ["body", "case"])


def test_a_convention_that_was_learnt(folder):
    before, after = before_and_after(folder, """
    import enum
    from fastapi import FastAPI
    from fastapi.responses import JSONResponse
    from fastapi.testclient import TestClient

    api = FastAPI()

    class Code(enum.Enum):
        UNKNOWN = "E_UNKNOWN"
        ODD = "E_ODD"

    class Fault(Exception):
        def __init__(self, text, code: Code = Code.UNKNOWN):
            self.text, self.code = text, code

    class Faults(Exception):
        def __init__(self, entries):
            self.entries = entries

    @api.exception_handler(Fault)
    def answer(request, error):
        return JSONResponse({"code": error.code.value, "message": error.text}, 400)

    @api.exception_handler(Faults)
    def answer_all(request, error):
        return JSONResponse({"detail": error.entries}, 422)

    @api.get("/{case}")
    def view(case):
        if case == "enum":
            raise Fault("x y")  #= ODD
        found = []
        found.append({"type": "value_error", "msg": "x y"})  #= odd
        raise Faults(found)

    CASES = ["enum", "entry"]

    def reply(case):
        response = TestClient(api).get(f"/{case}")
        return response.status_code, response.json()
    """)  # fmt: skip
    assert after["enum"] == [400, before["enum"][1] | {"code": "E_ODD"}]
    assert after["entry"] == [422, {"detail": [with_code(before["entry"][1]["detail"][0], "type")]}]


def test_djangos_stock_validators(folder):
    before, after = before_and_after(folder, DJANGO + """
    from django.core.validators import RegexValidator

    class Slug(RegexValidator):
        regex = "^a"
        message = "x y"  #= odd

    class Signup(forms.Form):
        a = forms.CharField(validators=[RegexValidator("^a", "x y")])  #= odd
        b = forms.CharField(validators=[Slug()])

    CASES = ["form"]
    urlpatterns = [path("form", lambda request: JsonResponse(Signup({"a": "z", "b": "z"}).errors.get_json_data()))]
    """)  # fmt: skip
    assert after["form"][1] == {field: [with_code(entry)] for field, (entry,) in before["form"][1].items()}


def test_a_tool_of_an_mcp_server(folder):
    before, after = before_and_after(folder, """
    import asyncio
    import mcp
    from mcp.server.mcpserver import MCPServer
    from mcp.server.mcpserver.exceptions import ToolError
    from guard.errors.mcp import install

    server = MCPServer("notes")
    install(server)

    @server.tool()
    def add(title: str) -> dict:
        if title == "raised":
            raise ToolError("The title must be odd")  #= mismatch
        if title == "returned":
            return {"error": "The title must be odd"}  #= mismatch
        return {}

    async def send(case):
        async with mcp.Client(server) as client:
            result = await client.call_tool("add", {"title": case})
            return bool(result.is_error), result.model_dump_json()

    CASES = ["raised", "returned"]

    def reply(case):
        return asyncio.run(send(case))
    """)  # fmt: skip
    for case, (is_error, result) in after.items():
        assert is_error == before[case][0]
        assert "The title must be odd" in result
        assert ("mismatch" in before[case][1], "mismatch" in result) == (False, True)


FLASK = """
    import flask

    api = flask.Flask("app")

    def reply(case):
        response = api.test_client().get(f"/{case}")
        return response.status_code, response.json if response.is_json else response.text
"""


def test_flask(folder):
    before, after = before_and_after(folder, FLASK + """
    @api.errorhandler(400)
    def as_json(error):
        return flask.jsonify(error.description), error.code

    @api.get("/<case>")
    def view(case):
        if case == "abort":
            flask.abort(400, "x y")  #= odd
        if case == "text":
            return "x y", 400  #= odd
        if case == "jsonify":
            return flask.jsonify(at="x y"), 400  #= odd
        if case == "make_response":
            return flask.make_response({"at": "x y"}, 422)  #= odd
        return flask.Response("x y", 400, mimetype="text/plain")  #= odd

    CASES = ["abort", "text", "jsonify", "make_response", "plain"]
    """)  # fmt: skip
    assert after == {case: [status, with_code(body)] for case, (status, body) in before.items()}


@pytest.mark.parametrize(
    ("library", "added"),
    [("flask_restx", {"reason": "odd"}), ("flask_restful", {"code": "odd"})],
)
def test_the_abort_of_a_flask_rest_library(folder, library, added):
    before, after = before_and_after(folder, FLASK + f"""
    from {library} import Api, Resource, abort

    class View(Resource):
        def get(self):
            abort(400, message="x y")  #= odd

    Api(api).add_resource(View, "/abort")
    CASES = ["abort"]
    """)  # fmt: skip
    assert after["abort"] == [400, before["abort"][1] | added]


def test_smorest_gets_its_reason_under_a_key_that_it_keeps(folder):
    before, after = before_and_after(folder, FLASK + """
    from flask_smorest import Api, abort

    api.config.update(API_TITLE="a", API_VERSION="1", OPENAPI_VERSION="3.0.2")
    Api(api)

    @api.get("/abort")
    def view():
        abort(400, message="x y")  #= odd

    CASES = ["abort"]
    """)  # fmt: skip
    assert after["abort"] == [400, before["abort"][1] | {"errors": {"code": "odd"}}]


def test_aiohttp(folder):
    before, after = before_and_after(folder, """
    import asyncio
    from aiohttp import web
    from aiohttp.test_utils import TestClient, TestServer

    async def view(request):
        if request.path == "/error":
            raise web.HTTPBadRequest(text="x y")  #= odd
        if request.path == "/plain":
            return web.Response(text="x y", status=400)  #= odd
        return web.json_response({"at": "x y"}, status=400)  #= odd

    async def send(case):
        api = web.Application()
        api.router.add_get("/{case}", view)
        async with TestClient(TestServer(api)) as client:
            response = await client.get(f"/{case}")
            return response.status, await (response.json() if "json" in response.content_type else response.text())

    CASES = ["error", "plain", "json"]

    def reply(case):
        return asyncio.run(send(case))
    """)  # fmt: skip
    assert after == {case: [status, with_code(body)] for case, (status, body) in before.items()}
