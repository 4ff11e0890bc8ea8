"""One test for each row of the table. Lines without a mark must not be sites."""

import pytest

from guard.conventions.builtin import frameworks
from guard.conventions.schema import MARKS_FUNCTIONS
from guard.scan.model import Config
from tests.frameworks.applications import APPS
from tests.scan.marked import expect, scan

CASES = {
    "django-add-error": """
        from django import forms

        class Report:
            def add_error(self, field, text): ...
            def run(self):
                self.add_error("a", "b")

        class Signup(forms.Form):
            def clean(self):
                self.add_error("a", "b")  #= bare
                self.add_error(field="a", error=["b"])  #= bare
                self.add_error("a", forms.ValidationError("b", code="c"))  #= reasoned:c

        class Mixin:
            def clean(self):
                self.add_error(None, "b")  #= bare

        def view(form, report):
            form.add_error(None, "b")  #= bare
            form.add_error(field=None, error="b")  #= bare
            report.add_error("a", "b")
            Report().add_error("a", "b")
        """,
    "django": """
        from django.forms import ValidationError

        ValidationError(["a"], code="b")  #= bare
        ValidationError("a", "b")  #= reasoned:b
        """,
    "django-bad-request": 'from django.core.exceptions import BadRequest\nraise BadRequest("a")  #= bare',
    "status-set": """
        from django.http import HttpResponse, JsonResponse
        from flask import jsonify

        def refuse(text, code=None):
            reply = jsonify(message=text, code=code)
            reply.status_code = 400  #= reasoned
            return reply

        def send(text, status):
            reply = jsonify(message=text)
            reply.status_code = status
            return reply

        def late():
            refuse("It is late", "late")  #= reasoned:late
            refuse("It is late")  #= bare
            send("It is late", 404)
            send("It is late", 400)  #= bare
            reply = HttpResponse()
            reply.status_code = 400  #= reasoned:late
            reply.content = dumps({"code": "late"})
            reply = HttpResponse()
            reply.write(late)
            reply.status_code = 400  #= unknown

        def f(job, form, error):
            job.status = 400
            response = jsonify(code="late")
            response.status_code = 404
            response.status_code = error.status_code
            response.status_code = 400  #= reasoned:late
            response = JsonResponse({"error": "It is late"})
            if job:
                response.status_code = 422  #= bare
            response = JsonResponse(form.errors)
            response.status_code = 400
            response = HttpResponse("a", status=400)  #= bare
            response.status_code = 422
        """,
    "drf": """
        from rest_framework import exceptions, serializers
        from rest_framework.exceptions import ErrorDetail

        class Late(exceptions.ValidationError):
            default_code = "late"
        class Odd(exceptions.APIException):
            status_code = 422
        class Taken(Odd):
            default_code = "taken"
        class Down(exceptions.APIException):
            status_code = 503

        def f(serializer):
            exceptions.APIException("a")
            Odd("a")  #= bare
            Taken("a")  #= reasoned:taken
            try:
                Down("a")
            except Down as error:
                exceptions.ValidationError(error)  #= bare
            except Odd as error:
                exceptions.ValidationError(error)  #= bare
                exceptions.ValidationError(error.detail)
            exceptions.NotFound("a")
            serializers.ValidationError(serializer.errors)
            serializers.ValidationError()  #= bare
            serializers.ValidationError({"a": "b"}, code="c")  #= reasoned:c
            serializers.ValidationError({"a": ErrorDetail("b", code="c")})  #= reasoned:c
            serializers.ValidationError({"a": ErrorDetail("b", code="c"), "d": "e"})  #= bare
            exceptions.ParseError("a")  #= bare
            exceptions.ParseError("a", "b")  #= reasoned:b
            Late("a")  #= reasoned:late
            raise Late  #= reasoned:late
        """,
    "drf-fail": """
        import unittest
        from rest_framework import serializers

        class Case(unittest.TestCase):
            def run(self, job):
                self.fail("a")
                job.fail("a")

        class Base(serializers.CharField): ...

        class Slug(Base):
            def to_internal_value(self, data):
                self.fail("odd", value=data)  #= reasoned:odd
                self.fields["a"].fail("required")  #= reasoned:required
        """,
    "pydantic": """
        from pydantic_core import PydanticCustomError

        PydanticCustomError("late", "a")  #= reasoned:late
        PydanticCustomError("", "a")  #= bare
        """,
    "value-error": """
        import attrs
        import pydantic
        from contextlib import suppress
        from django.forms import ValidationError
        from pydantic import field_validator as checks

        class Odd(ValueError): ...

        class User(pydantic.BaseModel):
            @checks("a")
            @classmethod
            def a(cls, v):
                raise ValueError("a")  #= bare
                raise Odd("a")  #= bare
                raise KeyError("a")

            @pydantic.model_validator(mode="after")
            def b(self):
                try:
                    raise ValueError("caught")
                except (KeyError, ValueError):
                    raise ValueError  #= bare

        @attrs.define
        class Point:
            x = attrs.field()

            @x.validator
            def c(self, attribute, value):
                raise ValueError("a")  #= bare

        def beside(x):
            ValidationError("a", "b")  #= reasoned:b
            with suppress(ValueError):
                raise ValueError("caught")
            try:
                raise ValueError("passed on")  #= bare
            except Exception:
                raise
            try:
                x()
            except ValueError:
                pass
            else:
                raise ValueError("after")  #= bare

        def alone():
            raise Odd("a")
            raise ValueError("a")  #= latent
        """,
    "starlette": """
        import http
        from fastapi import HTTPException, status

        BAD = http.HTTPStatus.BAD_REQUEST

        class Refused(HTTPException):
            def __init__(self, code):
                super().__init__(422, {"code": code})

        def stop(status_code, text):
            raise HTTPException(status_code, text)

        def f(x, e, code, detail):
            HTTPException(404, {"code": "a"})
            HTTPException(x.status, "a")
            HTTPException(400, x.errors())
            HTTPException(400)  #= bare
            HTTPException(BAD, "one_word")  #= reasoned:one_word
            HTTPException(BAD, "Expired")  #= bare
            HTTPException(http.HTTPStatus.UNPROCESSABLE_CONTENT.value, "a")  #= bare
            HTTPException(status.HTTP_413_CONTENT_TOO_LARGE, {"error": str(e)})  #= bare
            HTTPException(400, {"error": f"bad {x}"})  #= bare
            HTTPException(400, {"error": "Invalid " + x})  #= bare
            HTTPException(400, {"error": x.get("error", "It is late")})  #= bare
            HTTPException(400, [{"code": "late"}, {"message": "a"}])  #= bare
            HTTPException(400, {"status": "error", "errors": x.errors})
            HTTPException(http.HTTPStatus(400))  #= bare
            HTTPException(400, {"error": True, "code": 400})  #= bare
            HTTPException(400, {"field": {"type": "text"}})  #= bare
            HTTPException(400, {"error": {"code": -32600}})  #= reasoned:-32600
            HTTPException(400, {"error": "It is late", "code": "late"})  #= reasoned:late
            HTTPException(400, {"error": {"type": "late"}})  #= reasoned:late
            HTTPException(400, [dict(reason="late")])  #= reasoned:late
            HTTPException(400, {"code": x.why})  #= reasoned
            HTTPException(400, Body(code="late").model_dump())  #= reasoned:late
            HTTPException(400, detail if x else "a")  #= bare
            HTTPException(400, detail)  #= unknown
            HTTPException(400, {"a": "b", **x})  #= unknown
            Refused("late")  #= reasoned:late
            stop(404, "a")
            stop(400, "a")  #= bare
        """,
    "starlette-response": """
        from starlette.responses import JSONResponse

        def problem(code, status=400):
            return JSONResponse({"code": code}, status)  #= reasoned

        def reply(status, text):
            return JSONResponse({"detail": text}, status)

        def refuse(text, status):
            return reply(status, text)

        def f():
            reply(404, "a")
            reply(400, "a")  #= bare
            refuse("a", status=422)  #= bare
            JSONResponse({"error": "a b"})
            body = {}
            body["error"] = "late"
            JSONResponse(body, status_code=422)  #= reasoned:late
            problem("late")  #= reasoned:late
            problem("It is late")  #= bare
            problem("late", 500)
        """,
    "fastapi-request": """
        from fastapi.exceptions import RequestValidationError

        def f(e):
            RequestValidationError(e.errors())
            RequestValidationError("a")  #= bare
            RequestValidationError([{"type": "late", "msg": "a"}])  #= reasoned:late
        """,
    "flask-abort": """
        import os
        from flask import abort

        os.abort()
        abort(404)
        abort(400)  #= bare
        abort(422, description={"code": "late"})  #= reasoned:late
        """,
    "flask-rest-abort": """
        from flask_restful import abort
        from flask_restx import Api
        from webargs import flaskparser

        class Ours(Api): ...

        service = Ours()
        users_ns = service.namespace("users")
        service.abort(404, "a")
        service.abort(400, "a")  #= bare
        users_ns.abort(400)  #= bare
        users_ns.abort(400, "a", reason="late")  #= reasoned:late
        transfer.abort(400)
        flaskparser.abort(422, messages={"a": ["b"]})  #= bare
        abort(400, message="a")  #= bare
        abort(400, message="a", code="late")  #= reasoned:late
        """,
    "werkzeug": """
        from werkzeug import exceptions

        class Teapot(exceptions.BadRequest):
            code = 418
        class Refused(exceptions.HTTPException):
            code = 400

        exceptions.NotFound("a")
        Teapot("a")
        Refused("a")  #= bare
        exceptions.RequestEntityTooLarge({"reason": "big"})  #= reasoned:big
        raise exceptions.BadRequest  #= bare
        """,
    "flask-response": """
        from flask import jsonify, make_response

        make_response(jsonify(error="a b"), 400)  #= bare
        """,
    "returned-tuple": """
        import flask
        from codes import BAD

        def size():
            return 640, 400

        def f(form, error):
            return {"error": "late"}, 200
            return {"errors": form.errors}, 400
            return {"error": "late"}, 400  #= reasoned:late
            return {"error": "It is late"}, BAD, {}  #= bare
            return form.width, 400
            return ("a", 400) if form else ("b", 200)  #= bare
            return jsonify(reason="late"), 422  #= reasoned:late
            return (jsonify({"message": "a"}), 400)  #= bare
        """,
    "aiohttp": """
        import json
        from aiohttp import web

        web.HTTPNotFound()
        web.HTTPBadRequest(reason="late")  #= bare
        web.HTTPBadRequest(text=json.dumps({"code": "late"}))  #= reasoned:late
        """,
    "aiohttp-response": """
        from aiohttp import web

        web.json_response({"error": "late"}, status=400)  #= reasoned:late

        class View:
            def send(self, result, status=200):
                msg = encode(result)
                return web.Response(body=msg, status=status)

            def say(self, message, status=200, code=None):
                return self.send({"message": message, "code": code}, status)

            def post(self):
                self.send({"error": "late"})
                self.send({"error": "late"}, 400)  #= reasoned:late
                self.say("It is late", 400, "late")  #= reasoned:late
                self.say("It is late", 400)  #= bare
        """,
    "drf-response": """
        from rest_framework import status
        from rest_framework.response import Response

        def f(serializer):
            Response(serializer.errors, status=400)
            Response({"detail": "a"}, status=status.HTTP_400_BAD_REQUEST)  #= bare
        """,
    "django-response": """
        from django.http import HttpResponseBadRequest, JsonResponse

        JsonResponse({"code": "late"}, status=400)  #= reasoned:late
        HttpResponseBadRequest("a")  #= bare
        """,
    "home-assistant": """
        from homeassistant.exceptions import HomeAssistantError, ServiceValidationError

        def f(x):
            HomeAssistantError("a")
            ServiceValidationError(x)  #= bare
            ServiceValidationError(translation_domain=x, translation_key="late")  #= reasoned:late
        """,
    "voluptuous": """
        import probatio
        import voluptuous as vol

        vol.MultipleInvalid([vol.RangeInvalid("a")])  #= bare
        probatio.Invalid("a", translation_key="late")  #= reasoned:late
        """,
    "marshmallow": 'from marshmallow import ValidationError\nValidationError("a", "field")  #= bare',
    "wtforms": 'from wtforms import validators\nvalidators.ValidationError("a")  #= bare',
    "click": 'import click, typer\nclick.BadParameter("a")  #= bare\ntyper.BadParameter("a")  #= bare',
    "click-fail": """
        import click

        class Port(click.ParamType):
            def convert(self, value, param, ctx: click.Context):
                ctx.fail("a")  #= bare
                self.fail("a", param, ctx)  #= bare
        """,
    "argparse": 'import argparse\nargparse.ArgumentTypeError("a")  #= bare',
    "guard-violate": """
        from guard.errors import Location, Reason, join, violate

        join(violate("a", Location.BODY, Reason.REQUIRED))  #= reasoned:required
        violate("a", Location.BODY, reason=Reason.INVALID)  #= generic:invalid
        violate("a", Location.BODY, "invalid")  #= generic:invalid
        """,
    "assertion": """
        from typing import Annotated
        import pydantic

        def even(number):
            assert number % 2 == 0, "Give an even number"  #= bare
            raise ValueError("Give another")  #= bare

        def other(number):
            assert number

        Even = Annotated[int, pydantic.AfterValidator(even)]
        """,
    "collector": """
        from django.core.exceptions import ValidationError

        def validate_title(key, data, errors, context):
            errors[key].append("It is too long")  #= bare
            errors["base"] = "cannot_connect"
            errors.append({"code": "late", "message": "It is late"})  #= reasoned:late

        def sync(errors):
            errors.append("The server is down")

        def dates(event, found):
            found["start"] = "Give a start"  #= bare
            found["end"] = ValidationError("Give an end", code="required")  #= reasoned:required

        def save(event):
            problems = {}
            dates(event, problems)
            raise ValidationError(problems)
        """,
    "helper": """
        def abort_upload(code, text):
            raise type("HTTPError", (Base,), {"code": code, "title": text})()

        def record(code, text):
            log.append((code, text))

        abort_upload(400, "Give a file")  #= bare
        abort_upload(404, "No such file")
        record(400, "Give a file")
        """,
    "inherited-response": """
        from library import BaseApi

        class Tags(BaseApi):
            def post(self, other):
                self.response_404()
                other.response_400("Give a name")
                return self.response_422(message="Give a name")  #= bare
        """,
    "django-validator": """
        from django.core import validators

        validators.RegexValidator("^a")
        validators.RegexValidator("^a", "Start with a")  #= bare
        validators.RegexValidator("^a", code="no_a")  #= reasoned:no_a
        validators.MinValueValidator(1)
        validators.MinValueValidator(1, message="Give one or more")  #= reasoned:min_value

        class Slug(validators.RegexValidator):
            code = "not_a_slug"  #= reasoned:not_a_slug

        class Lax(Slug):
            code = None  #= bare

        Slug()
        """,
    "django-constraint": """
        from django.db import models

        models.UniqueConstraint(fields=["a"], name="a")
        models.UniqueConstraint(fields=["a"], name="a", violation_error_message="It is taken")  #= bare
        """,
    "django-page": """
        from django.shortcuts import render

        def view(request, form):
            render(request, "form.html", {"form": form, "title": "Sign up"}, status=400)
            render(request, "form.html", {"error": "The link has expired"})
            return render(request, "form.html", {"error": "The link has expired"}, status=400)  #= bare
        """,
    "django-command": """
        from django.core.management import CommandError

        def handle(self, days):
            if days < 1:
                raise CommandError("--days must be positive")  #= bare
            raise CommandError("The database is unavailable")
        """,
    "exit": """
        import shutil, sys

        def main(args):
            if not shutil.which("git"):
                sys.exit("git is required")
            if args.jobs < 1:
                print("--jobs must be positive", file=sys.stderr)
                sys.exit(2)  #= bare
            if args.name == "":
                raise SystemExit("Give a name")  #= bare
            if args.version:
                print("Version 1 of it")
                sys.exit(0)
            if differs(args):
                sys.exit(1)
            if not exists(args.name):
                sys.exit("No such table")
        """,
    "returned-exit": """
        import argparse

        def main():
            jobs = argparse.ArgumentParser().parse_args().jobs
            if jobs < 1:
                print("--jobs must be positive")
                return 2  #= bare
            if jobs > 64:
                raise ValueError("That is too many")  #= bare
            return 1
        """,
    "argparse-error": 'def main(parser, log):\n  parser.error("Give a name")  #= bare\n  log.error("Give a name")',
    "mcp": """
        from fastmcp.exceptions import ToolError

        def search(query):
            if not query:
                raise ToolError("Give a query")  #= bare
            try:
                return fetch(query)
            except OSError as error:
                raise ToolError(f"The search failed: {error}")
        """,
    "mcp-protocol": """
        from mcp import types

        types.ErrorData(code=types.INVALID_PARAMS, message="Give a title")  #= bare
        types.ErrorData(code=-32602, message="Give a title", data={"code": "required"})  #= reasoned:required
        types.ErrorData(code=types.INTERNAL_ERROR, message="It broke")
        """,
    "mcp-result": """
        from servers import server

        def parse(text, settings):
            if not settings:
                raise ValueError("The settings are empty")  #= latent
            if not text:
                raise ValueError("Give some text")  #= bare

        @server.tool()
        def add(title):
            parse(title, load())
            if len(title) > 80:
                return {"error": "The title is too long"}  #= bare
            if "/" in title:
                return {"error": "No slashes", "code": "charset"}  #= reasoned:charset
            if not title.strip():
                return "Error: give a title"  #= bare
            return {"title": title, "error": None}
        """,
    "tornado": """
        from tornado import web

        raise web.HTTPError(400, "Letters only")  #= bare
        raise web.HTTPError(404, "Nobody by that name")
        """,
    "grpc": """
        import grpc

        def get(request, context: grpc.ServicerContext, other):
            context.abort(grpc.StatusCode.INVALID_ARGUMENT, "Give a name")  #= bare
            context.abort(grpc.StatusCode.NOT_FOUND, "No such note")
            other.abort(grpc.StatusCode.OUT_OF_RANGE, "It is no context")
        """,
    "guard-invalid": 'from guard import errors\nerrors.Invalid("a")  #= bare',
    "guard-catalog": """
        from guard.errors import Catalog
        from codes import shared

        catalog = Catalog()
        GONE = catalog.declare("gone", 410, "It is gone.")  #= reasoned:gone
        LATE = shared.declare(code="late", status=409, message="It is late.")  #= reasoned:late
        other.declare("gone")
        raise GONE()
        """,
}
CODES = "from guard.errors import Catalog\nBAD = 400\nshared = Catalog()"


@pytest.mark.parametrize("row", CASES)
def test_row(row):
    expect(CASES[row], codes=CODES)


def test_every_row_has_a_case():
    """Here, or in an application that tests/frameworks runs."""
    without_sites = ("caught", "codeless", *MARKS_FUNCTIONS)
    kinds = {each.kind for each in frameworks().conventions if each.form not in without_sites}
    assert set(CASES) - {"assertion"} <= kinds
    assert kinds - set(CASES) - {site.kind for app in APPS for site in app.sites} == set()


def test_statuses_can_be_chosen():
    source = """
        from werkzeug.exceptions import BadRequest, NotFound, abort

        BadRequest()
        NotFound()  #= bare
        abort(409)  #= bare
        def f():
            return {"a": "b"}, HTTP.HTTP_409_CONFLICT  #= bare
        """
    expect(source, config=Config(statuses=(404, 409)))


@pytest.mark.parametrize(
    ("arguments", "lacks"),
    [("Reason.TOO_LONG", True), ("Reason.TOO_LONG, limit=None", True), ("Reason.TOO_LONG, limit=0", False),
     ("Reason.TOO_LONG, **more", False), ("Reason.REQUIRED", False)],
)  # fmt: skip
def test_a_bound_needs_its_limit(arguments, lacks):
    (site,) = scan({"app.py": f"from guard.errors import Reason, violate\nviolate('a', 'body', {arguments})"}).sites
    assert site.lacks_limit == lacks
