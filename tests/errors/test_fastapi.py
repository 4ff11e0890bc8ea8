from decimal import Decimal
from typing import Annotated, Literal

import jsonschema
import pytest
from fastapi import Cookie, FastAPI, Form, Header, HTTPException, Query, WebSocket, WebSocketDisconnect
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import JSONResponse
from fastapi.testclient import TestClient
from pydantic import BaseModel, Field, SecretStr, field_validator
from pydantic_core import PydanticCustomError
from starlette.applications import Starlette
from starlette.routing import Route

from guard.errors import Invalid, Location, Reason, envelope, violate
from guard.errors.fastapi import install


class Pet(BaseModel):
    name: str


class Order(BaseModel, extra="forbid"):
    user: str
    word: SecretStr = Field(SecretStr("a long default"), min_length=10)
    note: str = Field("", max_length=3)
    tags: list[int] = Field([], max_length=200_000)
    pair: list[int] = Field([], max_length=2)
    price: Decimal = Field(Decimal(1), gt=0, le=Decimal("9.5"))
    share: int = Field(0, lt=100)
    size: Literal["s", "m"] = "s"
    pet: Pet | int = 0
    fail: str = ""

    @field_validator("fail")
    @classmethod
    def check(cls, how):
        raise {
            "ours": violate("fail", Location.BODY, Reason.UPPERCASE),
            "unmigrated": Invalid("row 7"),
            "plain": ValueError("is no good"),
            "custom": PydanticCustomError("sold_out", "Sold out"),
            "too_long": PydanticCustomError("too_long", "Too long"),
        }[how]


def make_app(error=None):
    app = FastAPI()

    @app.get("/fail")
    def fail():
        raise error

    @app.post("/orders")
    def order(order: Order): ...

    @app.post("/flat/{n}")
    def flat(
        n: int,
        ids: Annotated[list[int], Query()],
        x_id: Annotated[int, Header()],
        jar: Annotated[int, Cookie()],
        name: Annotated[str, Form()],
    ): ...

    return app


def client(app, **options):
    install(app, **options)
    return TestClient(app, raise_server_exceptions=False)


def test_our_errors_are_the_envelope(ttl_error, catalog):
    for error in (ttl_error, Invalid("row 7"), catalog["name_taken"](), ExceptionGroup("", [ttl_error])):
        response = client(make_app(error), code_key="error").get("/fail", headers={"X-Request-ID": "r1"})
        assert (response.status_code, response.json()) == envelope(error, "r1", code_key="error")


def test_a_crash_is_opaque_and_can_be_found_in_the_log(caplog):
    response = client(make_app(ValueError("row 7"))).get("/fail", headers={"X-Request-ID": "x" * 999})
    assert (response.status_code, "row 7" in response.text, len(response.content) < 200) == (500, False, True)
    assert response.json()["request_id"] in caplog.text
    assert "row 7" in caplog.text


def test_details_that_json_lacks_do_not_crash(catalog, strict_json):
    error = catalog["name_taken"]({"price": Decimal(2), "ratio": float("nan"), "name": "\ud800"})
    assert strict_json(client(make_app(error)).get("/fail").content)["details"]["ratio"] == "NaN"


@pytest.mark.parametrize("status", [401, 403, 404, 429])
def test_other_responses_are_byte_identical(status):
    error = HTTPException(status, "é", headers={"WWW-Authenticate": "Bearer"})
    before, after = TestClient(make_app(error)).get("/fail"), client(make_app(error), replace=True).get("/fail")
    assert (after.status_code, after.headers.raw, after.content) == (status, before.headers.raw, before.content)


def test_a_stock_hint_is_added_when_asked_for(catalog):
    catalog.guide(429, docs="/limits")
    response = client(make_app(HTTPException(429, headers={"Retry-After": "3"})), catalog=catalog).get("/fail")
    assert (list(response.json()), response.headers["Retry-After"]) == (["detail", "hint", "docs"], "3")


@pytest.mark.parametrize(
    ("sent", "found"),
    [
        ({"note": "long"}, [("note", "too_long", 3)]),
        ({"word": "short"}, [("word", "too_short", 10)]),
        ({"pair": [1, 2, 3]}, [("pair", "too_many", 2)]),
        ({"tags": [1, "x", None]}, [("tags[1]", "invalid_format"), ("tags[2]", "invalid_type")]),
        ({"price": 10}, [("price", "exceeds_max", 9.5)]),
        ({"price": 0}, [("price", "not_positive")]),
        ({"share": 100}, [("share", "exceeds_max", 100)]),
        ({"size": "xl"}, [("size", "unknown_value")]),
        ({"pet": {}}, [("pet.name", "required"), ("pet", "invalid_type")]),
        ({"pet": []}, [("pet", "invalid_type")]),
        ({"other": 1}, [("other", "not_allowed")]),
        ({"fail": "ours"}, [("fail", "uppercase")]),
        ({"fail": "plain"}, [("fail", "invalid")]),
        ({"fail": "custom"}, [("fail", "sold_out")]),
        ({"fail": "too_long"}, [("fail", "too_long")]),
    ],
)
def test_fastapis_own_errors_keep_their_shape_and_gain_violations(sent, found, brief):
    before = TestClient(make_app()).post("/orders", json={"user": "u"} | sent)
    after = client(make_app()).post("/orders", json={"user": "u"} | sent)
    assert (after.status_code, brief(after.json())) == (422, found)
    assert after.json()["detail"] == [item | {"input": None} for item in before.json()["detail"]]
    assert not any("value" in each for each in after.json()["violations"])


def test_each_location():
    body = client(make_app()).post("/flat/x?ids=1&ids=y", data={"other": "1"}).json()
    assert {(each["location"], each["field"]) for each in body["violations"]} == {
        *(("path", "n"), ("query", "ids[1]"), ("header", "x-id"), ("cookie", "jar"), ("form", "name")),
    }


@pytest.mark.parametrize("replace", [False, True])
def test_no_input_and_no_log_text_leaks(replace, caplog):
    response = client(make_app(), replace=replace).post("/orders", json={"word": "hunter2", "fail": "unmigrated"})
    assert (response.status_code, len(response.json()["violations"])) == (400 if replace else 422, 3)
    assert "hunter2" not in response.text + caplog.text
    assert ("row 7" in response.text, "row 7" in caplog.text) == (False, True)


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(b'{"user": "u", "note": "\\ud800", "\\udfff": 1}', id="surrogates"),
        pytest.param(b'{"user": NaN}', id="nan"),
        pytest.param(b'{"user": "u", "note": "%s", "%s": 1}' % (b"x" * 10**7, b"y" * 10**6), id="huge"),
        pytest.param(b'{"user": "u", "tags": [%s0]}' % (b"null," * 100_000), id="many"),
        pytest.param(b"{", id="not json"),
        pytest.param(b"\xff", id="not text"),
        pytest.param(b"", id="empty"),
    ],
)
def test_hostile_input_gives_a_small_valid_response(content, strict_json):
    response = client(make_app()).post("/orders", content=content, headers={"Content-Type": "application/json"})
    assert response.status_code in (400, 422)
    assert strict_json(response.content)["violations"]
    assert len(response.content) < 20_000


@pytest.mark.parametrize(
    ("error", "found"),
    [
        (HTTPException(400, "No good"), ("request", "invalid")),
        (HTTPException(422, {"error": "Sold out", "code": "sold_out"}), ("request", "sold_out")),
        (HTTPException(413), ("body", "too_large")),
        (RequestValidationError("No good"), ("request", "invalid")),
        (RequestValidationError([{"loc": ("body", "a"), "msg": "No good"}]), ("a", "invalid")),
    ],
)
def test_errors_raised_by_hand_gain_a_violation(error, found, brief):
    before, after = TestClient(make_app(error)).get("/fail"), client(make_app(error)).get("/fail")
    assert (after.status_code, after.json()["detail"]) == (before.status_code, before.json()["detail"])
    assert brief(after.json()) == [found]


def test_the_apps_own_handlers_still_answer(ttl_error):
    app = make_app(ttl_error)
    api = client(app)
    for kind in (RequestValidationError, ValueError):
        app.add_exception_handler(kind, lambda _request, _exc: JSONResponse({"own": True}, 418))
    assert list(api.post("/orders", json={}).json()) == ["own", "violations"]
    assert api.get("/fail").status_code == 400


def test_middleware_and_mounted_apps_are_covered(ttl_error):
    app = make_app(ExceptionGroup("", [ttl_error]))
    api = client(app)
    app.mount("/sub", make_app(ttl_error))

    @app.middleware("http")
    async def gate(request, call_next):
        if request.url.path == "/gate":
            raise ttl_error
        return await call_next(request)

    app.add_middleware(CORSMiddleware, allow_origins=["*"])
    for path in ("/fail", "/sub/fail", "/gate"):
        response = api.get(path, headers={"Origin": "http://localhost"})
        assert (response.status_code, response.json()) == envelope(ttl_error)
        assert path == "/gate" or response.headers["Access-Control-Allow-Origin"] == "*"


def test_a_websocket_is_closed_without_the_logs_text():
    app = FastAPI()

    @app.websocket("/")
    async def socket(_socket: WebSocket, order: Annotated[Order, Query()]): ...

    with pytest.raises(WebSocketDisconnect) as caught, client(app).websocket_connect("/?user=u&fail=unmigrated"):
        pass
    assert (caught.value.code, "row 7" in str(caught.value.reason)) == (1008, False)


def test_plain_starlette(ttl_error):
    def fail(_request):
        raise ttl_error

    api = client(Starlette(routes=[Route("/fail", fail)]))
    assert api.get("/fail").json() == envelope(ttl_error)[1]
    assert api.get("/absent").text == "Not Found"


@pytest.mark.parametrize("replace", [False, True])
def test_openapi_describes_what_is_sent(catalog, replace):
    api = client(make_app(), catalog=catalog, replace=replace)
    document, response = api.get("/openapi.json").json(), api.post("/orders", json={})
    assert api.get("/openapi.json").json() == document
    responses = document["paths"]["/orders"]["post"]["responses"]
    assert set(responses) == ({"200", "400"} if replace else {"200", "400", "422"})
    schema = responses[str(response.status_code)]["content"]["application/json"]["schema"] | document
    jsonschema.validate(response.json(), schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(response.json() | {"violations": [{}]}, schema)


def test_openapi_keeps_a_model_of_the_same_name():
    class Error(BaseModel):
        own: int

    app = FastAPI()
    app.get("/", response_model=Error)(lambda: None)
    schemas = client(app).get("/openapi.json").json()["components"]["schemas"]
    assert (list(schemas["Error"]["properties"]), "code" in schemas["GuardError"]["properties"]) == (["own"], True)
