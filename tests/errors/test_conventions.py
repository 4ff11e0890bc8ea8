"""The scanner and the adapters agree: what the scanner calls a Reason, a client gets in a violation.

Each case is the source of a view. It is scanned, and then it answers a real request through its framework.
"""

import asyncio
import json
import textwrap
import uuid

import pytest

import guard
from guard.conventions.builtin import frameworks, idiom
from guard.errors import fastapi as fastapi_adapter
from guard.errors import flask as flask_adapter
from guard.errors import mcp as mcp_adapter
from guard.errors.codes import sent_by_django

ACCEPT_PROBLEMS = "application/json, application/problem+json"

#: The packages whose errors pass through an adapter.
ADAPTED_PACKAGES = {
    *("django", "rest_framework", "ninja", "fastapi", "starlette", "pydantic", "pydantic_core", "guard", "any"),
    *("flask", "werkzeug", "flask_restful", "flask_restx", "flask_smorest", "webargs", "marshmallow"),
    *("mcp", "fastmcp", "click", "typer"),
}

#: The conventions among those to which no adapter adds violations, and why.
LEFT_AS_THEY_ARE = {
    "mcp.result": "it is a success to the protocol",
    "fastmcp.ToolError": "its code is in its text, which arrives as it is",
    "any.refusal": "it stands for a helper whose own error is out of sight",
}


def django_client(view, accept):
    from django.test import Client, override_settings

    with override_settings(MIDDLEWARE=["guard.errors.django.middleware"]):
        return Client().post("/api/run", action=lambda _: view(), headers={"Accept": accept}).text


def ninja_client(view, accept):
    from django.test import Client, override_settings
    from django.urls import path
    from ninja import NinjaAPI

    api = NinjaAPI(urls_namespace=uuid.uuid4().hex)
    api.post("/run", response={400: dict})(view)
    urls = type("Urls", (), {"urlpatterns": [path("api/", api.urls)]})
    with override_settings(MIDDLEWARE=["guard.errors.django.middleware"], ROOT_URLCONF=urls):
        return Client().post("/api/run", headers={"Accept": accept}).text


def ninja_view(imports, statement):
    return ninja_client, view(imports, statement).replace("view()", "view(request)")


def fastapi_client(view, accept):
    from fastapi import FastAPI
    from fastapi.testclient import TestClient

    app = FastAPI()
    fastapi_adapter.install(app)
    app.post("/")(view)
    return TestClient(app).post("/", json={"sku": "a"}, headers={"Accept": accept}).text


def starlette_client(view, accept):
    from starlette.applications import Starlette
    from starlette.routing import Route
    from starlette.testclient import TestClient

    app = Starlette(routes=[Route("/", lambda _: view())])
    fastapi_adapter.install(app)
    return TestClient(app).get("/", headers={"Accept": accept}).text


def flask_client(view, accept):
    from flask import Flask

    app = Flask(__name__)
    flask_adapter.install(app)
    app.post("/")(view)
    return app.test_client().post("/", headers={"Accept": accept}).text


def mcp_client(view, _accept):
    from mcp import Client, MCPError
    from mcp.server import MCPServer

    server = MCPServer("test")
    mcp_adapter.install(server)
    server.add_tool(view)

    async def session():
        async with Client(server) as client:
            try:
                return (await client.call_tool("view", {"sku": "a"})).structured_content
            except MCPError as exc:
                return exc.error.data

    return json.dumps(asyncio.run(session()))


def tool(imports, statement):
    header = f"from mcp.server import MCPServer\n{imports}\n\nserver = MCPServer('shop')\n"
    return f'{header}\n@server.tool()\ndef view(sku: str):\n    if sku == "a":\n        {statement}\n'


def validator(call, field="CharField", value='"a"', code="sold_out"):
    """The case of one of Django's stock validators, which refuses `value`."""
    imports = "from django.core import validators\nfrom django.core.files.base import ContentFile\n"
    imports += "from rest_framework import serializers"
    return (
        django_client,
        view(imports, f"serializers.{field}(validators=[validators.{call}]).run_validation({value})"),
        code,
    )


def view(imports, *lines):
    return f"{imports}\n\ndef view():\n" + textwrap.indent("\n".join(lines), "    ") + "\n"


BODY = '{"code": "sold_out", "message": "None left."}'

#: For each convention, the client of its framework and a view that refuses with the code `sold_out`.
CASES = {
    "django.ValidationError": (
        django_client,
        view(
            "from django.core.exceptions import ValidationError\nfrom rest_framework import serializers",
            "def check(sku):",
            '    raise ValidationError("None left.", code="sold_out")',
            'serializers.CharField(validators=[check]).run_validation("a")',
        ),
    ),
    "django.RegexValidator": validator('RegexValidator("^b", "No.", "sold_out")'),
    "django.EmailValidator": validator('EmailValidator("No.", "sold_out")'),
    "django.URLValidator": validator('URLValidator(message="No.", code="sold_out")'),
    "django.MinValueValidator": validator('MinValueValidator(2, "No.")', "IntegerField", "1", "min_value"),
    "django.MaxValueValidator": validator('MaxValueValidator(0, "No.")', "IntegerField", "1", "max_value"),
    "django.MinLengthValidator": validator('MinLengthValidator(2, "No.")', code="min_length"),
    "django.MaxLengthValidator": validator('MaxLengthValidator(0, "No.")', code="max_length"),
    "django.FileExtensionValidator": validator(
        'FileExtensionValidator(["png"], code="sold_out")', "FileField", 'ContentFile("a", "a.txt")'
    ),
    "django.CheckConstraint": (
        django_client,
        """
        from django.db import models
        from rest_framework import serializers

        class Stock(models.Model):
            left = models.IntegerField()

            class Meta:
                app_label = "shop"
                constraints = [
                    models.CheckConstraint(condition=models.Q(left__gt=0), name="left", violation_error_code="sold_out")
                ]

        class Order(serializers.Serializer):
            def validate(self, attrs):
                Stock(left=0).full_clean()

        def view():
            Order(data={}).is_valid(raise_exception=True)
        """,
    ),
    "django.JsonResponse": (
        django_client,
        view("from django.http import JsonResponse", f"return JsonResponse({BODY}, status=400)"),
    ),
    "django.HttpResponse": (
        django_client,
        view(
            "import json\nfrom django.http import HttpResponse", f"return HttpResponse(json.dumps({BODY}), status=400)"
        ),
    ),
    "rest_framework.ValidationError": (
        django_client,
        view("from rest_framework.exceptions import ValidationError", 'raise ValidationError("No.", code="sold_out")'),
    ),
    "rest_framework.APIException": (
        django_client,
        view(
            "from rest_framework.exceptions import APIException\n\n"
            'class SoldOut(APIException):\n    status_code = 422\n    default_code = "sold_out"',
            'raise SoldOut("None left.")',
        ),
    ),
    "rest_framework.fail": (
        django_client,
        view(
            "from rest_framework import serializers\n\n"
            'class Sku(serializers.Field):\n    default_error_messages = {"sold_out": "None left."}\n'
            '    def to_internal_value(self, data):\n        self.fail("sold_out")',
            'Sku().run_validation("a")',
        ),
    ),
    "rest_framework.Response": (
        django_client,
        view("from rest_framework.response import Response", f"return Response({BODY}, status=400)"),
    ),
    "ninja.ValidationError": ninja_view("from ninja.errors import ValidationError", f"raise ValidationError([{BODY}])"),
    "ninja.Status": ninja_view("from ninja import Status", f"return Status(400, {BODY})"),
    "ninja.Response": ninja_view("from ninja.responses import Response", f"return Response({BODY}, status=400)"),
    "ninja.NinjaAPI.create_response": ninja_view(
        "from ninja import NinjaAPI\n\napi = NinjaAPI()", f"return api.create_response(request, {BODY}, status=400)"
    ),
    "ninja.response": ninja_view("import ninja", f"return 400, {BODY}"),
    "fastapi.HTTPException": (
        fastapi_client,
        view("from fastapi import HTTPException", f"raise HTTPException(400, {BODY})"),
    ),
    "starlette.HTTPException": (
        starlette_client,
        view(
            "import guard.errors.fastapi\nfrom starlette.exceptions import HTTPException",
            f"raise HTTPException(400, {BODY})",
        ),
    ),
    "any.errors": (
        fastapi_client,
        view(
            "from fastapi import HTTPException",
            "errors = []",
            f"errors.append({BODY})",
            "raise HTTPException(422, errors)",
        ),
    ),
    "mcp.ErrorData": (
        mcp_client,
        tool(
            "from mcp import MCPError\nfrom mcp.types import INVALID_PARAMS",
            'raise MCPError(INVALID_PARAMS, "None left.", {"code": "sold_out"})',
        ),
    ),
    "mcp.CallToolResult": (
        mcp_client,
        tool(
            "from mcp.types import CallToolResult",
            f"return CallToolResult(content=[], structured_content={BODY}, is_error=True)",
        ),
    ),
    "fastapi.RequestValidationError": (
        fastapi_client,
        view(
            "from fastapi.exceptions import RequestValidationError",
            'raise RequestValidationError([{"loc": ["body", "sku"], "msg": "None left.", "type": "sold_out"}])',
        ),
    ),
    "starlette.JSONResponse": (
        fastapi_client,
        view("from starlette.responses import JSONResponse", f"return JSONResponse({BODY}, 400)"),
    ),
    "starlette.Response": (
        fastapi_client,
        view("import json\nfrom starlette.responses import Response", f"return Response(json.dumps({BODY}), 400)"),
    ),
    "pydantic_core.PydanticCustomError": (
        fastapi_client,
        """
        from pydantic import BaseModel, field_validator
        from pydantic_core import PydanticCustomError

        class Order(BaseModel):
            sku: str

            @field_validator("sku")
            def check(cls, sku):
                raise PydanticCustomError("sold_out", "None left.")

        def view(order: Order): ...
        """,
    ),
    "flask.abort": (flask_client, view("from flask import abort", f"abort(400, {BODY})")),
    "werkzeug.HTTPException": (
        flask_client,
        view("from werkzeug.exceptions import BadRequest", f"raise BadRequest({BODY})"),
    ),
    "flask.make_response": (
        flask_client,
        view("from flask import make_response", f"return make_response({BODY}, 400)"),
    ),
    "flask.Response": (
        flask_client,
        view("import json\nfrom flask import Response", f"return Response(json.dumps({BODY}), 400)"),
    ),
    "flask.response": (flask_client, view("from flask import jsonify", f"return jsonify({BODY}), 400")),
    "any.response": (
        flask_client,
        view(
            "from flask import jsonify", f"response = jsonify({BODY})", "response.status_code = 400", "return response"
        ),
    ),
    "flask_restful.abort": (flask_client, view("from flask_restful import abort", 'abort(400, code="sold_out")')),
    "flask_restx.abort": (flask_client, view("from flask_restx import abort", 'abort(400, reason="sold_out")')),
    "webargs.abort": (flask_client, view("from webargs.flaskparser import abort", f"abort(400, messages={BODY})")),
    "flask_smorest.abort": (flask_client, view("from flask_smorest import abort", f"abort(400, errors=[{BODY}])")),
    "guard.errors.violate": (
        fastapi_client,
        view(
            "from enum import StrEnum\nfrom guard.errors import Location, registry, violate\n\n"
            '@registry(sold_out="is sold out")\nclass Own(StrEnum):\n    SOLD_OUT = "sold_out"',
            'raise violate("sku", Location.BODY, Own.SOLD_OUT)',
        ),
    ),
    "guard.errors.Catalog.declare": (
        fastapi_client,
        view(
            "from guard.errors import Catalog\n\ncatalog = Catalog()\n"
            'SOLD_OUT = catalog.declare("sold_out", 400, "No.")',
            "raise SOLD_OUT()",
        ),
    ),
}


@pytest.fixture
def agree(tmp_path, django_site):
    """Check that the scanner finds one reasoned site in a source, and that its code is the one that a client gets."""

    def check(client, source, code="sold_out"):
        source = textwrap.dedent(source)
        (tmp_path / "views.py").write_text(source)
        (site,) = guard.audit(tmp_path).sites
        assert (site.verdict, list(site.reasons)) == ("reasoned", [code])
        names = {"__name__": "views"}
        exec(source, names)
        violations = json.loads(client(names["view"], ACCEPT_PROBLEMS))["violations"]
        assert [violation["reason"] for violation in violations] == [sent_by_django(code)[0]]
        plain = client(names["view"], "application/json")
        if plain.startswith("{") and "declare" not in source:  # a guided error has its code at the top
            assert json.loads(plain)["violations"] == violations

    return check


def adapted_conventions():
    """The names of the conventions that have a place for a Reason, and whose errors pass through an adapter."""
    for convention in frameworks().conventions:
        if convention.can_carry and convention.name.partition(".")[0] in ADAPTED_PACKAGES:
            if convention.name not in LEFT_AS_THEY_ARE:
                yield convention.name


@pytest.mark.parametrize("convention", list(adapted_conventions()))
def test_each_convention(agree, convention):
    assert convention in CASES, "give this convention a case, and have its adapter send the code"
    agree(*CASES[convention])


def test_the_dict_that_a_tool_returns_arrives_as_it_is():
    def view(sku: str) -> dict[str, str]:
        return {"error": "None left.", "code": "sold_out"}

    assert json.loads(mcp_client(view, None)) == view("a")


BODY_CASES = {
    "raised in FastAPI": (fastapi_client, "from fastapi import HTTPException", "raise HTTPException(400, {})"),
    "returned by Flask": (flask_client, "import flask", "return {}, 400"),
    "returned by DRF": (django_client, "from rest_framework.response import Response", "return Response({}, 400)"),
}


@pytest.mark.parametrize("case", BODY_CASES)
def test_each_key_of_a_body(agree, case):
    client, imports, statement = BODY_CASES[case]
    bodies = [{key: "sold_out"} for key in idiom("reason-keys")]
    for key in idiom("envelope-keys"):
        if key != "violations":  # a body keeps its own key of that name
            bodies += [{key: {"code": "sold_out"}}, {key: [{"reason": "sold_out"}]}]
    for body in bodies:
        agree(client, view(imports, statement.format(body)))


@pytest.mark.parametrize(
    ("client", "imports", "statement"),
    [
        (fastapi_client, "from fastapi import HTTPException", 'raise HTTPException(400, "sold_out")'),
        (fastapi_client, "from fastapi import HTTPException", 'raise HTTPException(400, {"detail": "sold_out"})'),
        (fastapi_client, "from fastapi.responses import JSONResponse", 'return JSONResponse("sold_out", 400)'),
        (flask_client, "import flask", 'flask.abort(400, "sold_out")'),
        (flask_client, "import flask", 'return "sold_out", 400'),
        (django_client, "from rest_framework.response import Response", 'return Response("sold_out", 400)'),
        (django_client, "from rest_framework import exceptions", 'raise exceptions.ParseError({"detail": "sold_out"})'),
        (django_client, "from rest_framework.exceptions import *", 'raise ValidationError({"detail": "sold_out"})'),
    ],
)
def test_a_whole_body_or_detail_that_looks_like_a_code(agree, client, imports, statement):
    agree(client, view(imports, statement))
