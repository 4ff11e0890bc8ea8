import asyncio
import json
from functools import partial

import pytest
from django.core.exceptions import PermissionDenied
from django.db import connection
from django.http import Http404
from django.test import AsyncClient, Client, override_settings

from guard.errors import Invalid, envelope
from guard.errors.django import exception_handler

SITE = "tests.errors.django_site"
DRF = {"UNAUTHENTICATED_USER": None, "DEFAULT_AUTHENTICATION_CLASSES": []}
MIDDLEWARE = {"MIDDLEWARE": ["guard.errors.django.middleware", f"{SITE}.gate"]}
HANDLER = {"REST_FRAMEWORK": DRF | {"EXCEPTION_HANDLER": "guard.errors.django.exception_handler"}}


pytestmark = pytest.mark.usefixtures("django_site")


@pytest.fixture(params=[MIDDLEWARE, HANDLER, MIDDLEWARE | HANDLER], ids=["middleware", "handler", "both"])
def installed(request):
    return request.param


def sql(statement):
    with connection.cursor() as cursor:
        return cursor.execute(statement).fetchall()


def get(path, error, config, **headers):
    with override_settings(**config):
        return Client(raise_request_exception=False).get(path, error=error, headers=headers)


def post(path, data, config):
    with override_settings(**config):
        return Client().post(path, data, content_type="application/json")


def test_our_errors_are_the_envelope_and_roll_back(installed, ttl_error, catalog):
    sql("delete from writes")
    for error in (ttl_error, Invalid("row 7"), catalog["name_taken"](), ExceptionGroup("", [ttl_error])):
        response = get("/api", error, installed, x_request_id="r1")
        assert (response.status_code, response.json()) == envelope(error, "r1")
    assert sql("select * from writes") == []


@pytest.mark.parametrize("path", ["/plain", "/gate"])
def test_plain_views_and_middleware_are_covered(path, ttl_error):
    response = get(path, ttl_error, MIDDLEWARE | {"GUARD_ERRORS": {"code_key": "error"}})
    assert (response.status_code, response.json()) == envelope(ttl_error, code_key="error")


def test_a_crash_is_opaque_and_a_browser_keeps_its_page(caplog):
    response = get("/plain", ValueError("row 7"), MIDDLEWARE)
    assert (response.status_code, "row 7" in response.text) == (500, False)
    assert response.json()["request_id"] in caplog.text
    assert get("/plain", ValueError(), MIDDLEWARE, accept="text/html").text.lstrip().startswith("<!doctype")


def test_under_asgi(brief):
    with override_settings(**MIDDLEWARE):
        response = asyncio.run(AsyncClient().post("/raised", {}, content_type="application/json"))
        crash = asyncio.run(AsyncClient(raise_request_exception=False).get("/plain"))
    assert brief(response.json()) == [("user", "required")]
    assert crash.json()["code"] == "internal_error"


@pytest.mark.parametrize("path", ["/plain", "/api"])
def test_other_responses_are_byte_identical(installed, path):
    from rest_framework.exceptions import NotAuthenticated

    for error in (PermissionDenied(), Http404(), *([NotAuthenticated()] if path == "/api" else [])):
        before, after = get(path, error, {}), get(path, error, installed | {"GUARD_ERRORS": {"replace": True}})
        assert (after.status_code, after.serialize()) == (before.status_code, before.serialize())


@pytest.mark.parametrize(
    ("sent", "found"),
    [
        ({"user": None}, ("user", "required")),
        ({"count": 6}, ("count", "exceeds_max", 5)),
        ({"size": "hunter2"}, ("size", "unknown_value")),
        ({"tags": [1, "x"]}, ("tags[1]", "invalid_format")),
        ({"pair": [1, 2, 3]}, ("pair", "too_many", 2)),
        ({"members": [{"name": "a"}, {"name": "long"}]}, ("members[1].name", "too_long", 3)),
        ({"user": "coded"}, ("request", "sold_out")),
        ({"user": "bare"}, ("request", "invalid")),
    ],
)
def test_drfs_own_errors_keep_their_shape_and_gain_violations(installed, sent, found, brief):
    before, after = post("/raised", {"user": "u"} | sent, {}), post("/raised", {"user": "u"} | sent, installed)
    body = after.json()
    assert (after.status_code, brief(body)) == (400, [found])
    assert "hunter2" not in repr(body.pop("violations"))
    assert body == before.json()


def test_returned_errors_and_bad_json(brief):
    assert brief(post("/returned", {}, MIDDLEWARE).json()) == [("user", "required")]
    assert brief(post("/raised", "{", MIDDLEWARE).json()) == [("body", "invalid_format")]


def test_a_list_body_changes_only_when_replaced(installed):
    from rest_framework.exceptions import ValidationError

    assert get("/api", ValidationError("No good"), installed).json() == ["No good"]
    replaced = get("/api", ValidationError("No good"), installed | {"GUARD_ERRORS": {"replace": True}})
    assert (replaced.json()["code"], len(replaced.json()["violations"])) == ("validation_failed", 1)


def test_a_projects_own_handler_keeps_its_shape(brief):
    from tests.errors.django_site import nested_errors

    handler = partial(exception_handler, fallback=nested_errors)
    body = post("/raised", {}, {"REST_FRAMEWORK": DRF | {"EXCEPTION_HANDLER": handler}}).json()
    assert (list(body["errors"]), brief(body)) == (["user"], [("user", "required")])


def test_a_stock_hint_is_added_when_asked_for(installed, catalog):
    from rest_framework.exceptions import Throttled

    catalog.guide(429)
    assert list(get("/api", Throttled(), installed | {"GUARD_ERRORS": {"catalog": catalog}}).json()) == [
        "detail",
        "hint",
    ]


@pytest.mark.parametrize("sent", [{"size": "\ud800"}, {"size": "x" * 10**7}, {"tags": [None] * 5000}])
def test_hostile_input_gives_a_small_valid_response(sent, strict_json):
    response = post("/raised", json.dumps({"user": "u"} | sent), MIDDLEWARE)
    assert strict_json(response.content)["violations"]
    assert len(response.content) < 20_000
