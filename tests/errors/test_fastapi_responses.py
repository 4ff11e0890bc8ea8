"""Mounted apps, bodies of the application's own design, and the one shape for a client that asks for it."""

import json
from functools import partial

import pytest
from fastapi import APIRouter, FastAPI, HTTPException, Request
from fastapi.middleware.cors import CORSMiddleware
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.middleware.trustedhost import TrustedHostMiddleware
from fastapi.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response, StreamingResponse
from fastapi.testclient import TestClient
from hypothesis import given, settings
from hypothesis import strategies as st

from guard.errors import ApiError, Catalog, envelope
from guard.errors._bodies import CODE_KEYS, NESTING_KEYS
from guard.errors.fastapi import install

PROBLEM = {"Accept": "application/problem+json"}


def answering(answer):
    """An app whose one route returns `answer`, or raises it."""
    app = FastAPI()

    @app.get("/")
    def route(page: int = 1):
        if isinstance(answer, Exception):
            raise answer
        return answer

    return app


def client(app, **options):
    install(app, **options)
    return TestClient(app)


class Wrapper:
    def __init__(self, inner):
        self._inner = inner

    async def __call__(self, scope, receive, send):
        await self._inner(scope, receive, send)


def closure(inner):
    async def app(scope, receive, send):
        await inner(scope, receive, send)

    return app


async def forward(inner, scope, receive, send):
    await inner(scope, receive, send)


@pytest.mark.parametrize("on_router", [False, True])
@pytest.mark.parametrize(
    "wrap",
    [lambda app: app, lambda app: GZipMiddleware(CORSMiddleware(app)), Wrapper, closure, partial(partial, forward)],
)
def test_a_mounted_app_is_found(ttl_error, brief, wrap, on_router):
    app, mounted = FastAPI(), wrap(answering(ttl_error))
    api = client(app)
    if on_router:
        router = APIRouter()
        router.mount("/sub", mounted)
        app.include_router(router, prefix="/v1")
    else:
        app.mount("/v1/sub", mounted)
    response = api.get("/v1/sub/")
    assert (response.status_code, response.json()) == envelope(ttl_error)
    assert brief(api.get("/v1/sub/?page=x").json()) == [("page", "invalid_format")]


@pytest.mark.parametrize(
    ("body", "found"),
    [
        ({"error": {"code": "sold_out", "param": "sku"}}, [("sku", "sold_out")]),
        ([{"code": "a", "field": "x"}, {"reason": "b", "loc": ["body", "y", 1]}], [("x", "a"), ("y[1]", "b")]),
        ({"type": "validation_error", "errors": [{"errorCode": "A1"}]}, [("request", "A1")]),
        ({"code": "bad_request", "reason": "too_long", "limit": 3}, [("request", "too_long", 3)]),
        ({"code": 400, "error": "sold_out"}, [("request", "sold_out")]),
        ({"errcode": 40013, "errmsg": "Bad id"}, [("request", "40013")]),
        ({"errors": [{"message": "No", "extensions": {"code": "SOLD_OUT"}}]}, [("request", "SOLD_OUT")]),
        ({"code": "sold_out", "details": {"type": "book", "why": "None left."}}, [("request", "sold_out")]),
        ([{"loc": ["body", "n"], "type": "missing", "msg": "Field required"}], [("n", "required")]),
    ],
)
def test_a_code_in_a_body_is_sent_whether_raised_or_returned(brief, body, found):
    raised = client(answering(HTTPException(422, body))).get("/").json()
    assert (raised["detail"], brief(raised)) == (body, found)
    assert brief(client(answering(JSONResponse(body, 400))).get("/", headers=PROBLEM).json()) == found


@pytest.mark.parametrize("replace", [False, True])
def test_a_code_keeps_the_apps_message(replace):
    error = HTTPException(400, {"code": "sold_out", "message": "Ausverkauft."})
    assert client(answering(error), replace=replace).get("/").json()["violations"][0]["message"] == "Ausverkauft."


def test_a_returned_object_with_a_code_gains_violations_and_keeps_its_bytes():
    response = Response(b'{"code": "sold_out", "price": 1.10 }\n', 400, media_type="application/json")
    content = client(answering(response), replace=True).get("/").content
    assert content.startswith(b'{"code": "sold_out", "price": 1.10,"violations":[{')


@pytest.mark.parametrize(
    ("answer", "detail"),
    [
        (lambda: JSONResponse({"error": "No good."}, 400), "No good."),
        (lambda: JSONResponse({"error": "参数错误"}, 400), "参数错误"),
        (lambda: JSONResponse(["No good."], 400), "No good."),
        (lambda: PlainTextResponse("No good.", 400), "No good."),
        (lambda: HTMLResponse("<p>No good.", 400), "the request was invalid"),
        (lambda: Response(status_code=400), "the request was invalid"),
        (lambda: StreamingResponse(iter([b"No", b"good"]), 400), "the request was invalid"),
    ],
)
def test_one_shape_on_request_and_the_same_bytes_otherwise(problem, answer, detail):
    response = client(answering(answer())).get("/", headers=PROBLEM)
    assert (problem(response, 400), response.json()["detail"]) == ([("request", "invalid")], detail)
    before, after = TestClient(answering(answer())).get("/"), client(answering(answer())).get("/")
    assert (after.headers.raw, after.content) == (before.headers.raw, before.content)


def test_every_source_gives_the_same_problem_through_other_middleware(problem, ttl_error):
    app = answering(ttl_error)
    app.add_middleware(GZipMiddleware, minimum_size=1)
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=["testserver"])
    api = client(app, code_key="error")
    assert problem(api.get("/", headers=PROBLEM), 400) == [("X-Ttl", "exceeds_max", 2592000)]
    assert problem(api.get("/?page=x", headers=PROBLEM), 422) == [("page", "invalid_format")]
    assert problem(api.get("/", headers=PROBLEM | {"Host": "other"}), 400) == [("request", "invalid")]
    error = ApiError.from_response(400, api.get("/", headers=PROBLEM).content)
    assert (error.code, error.message) == ("validation_failed", str(ttl_error))


def test_the_body_limit_is_a_problem(problem):
    app = FastAPI(max_body_size=5)

    @app.post("/")
    async def route(request: Request):
        await request.body()

    api = client(app)
    assert problem(api.post("/", content="x" * 6, headers=PROBLEM), 413) == [("body", "too_large", 5)]
    assert api.post("/", content="x" * 6).text == "Content Too Large"


def test_a_declared_400_is_its_envelope_or_a_problem(problem):
    error = Catalog().declare("cart_empty", 400, "The cart is empty.")()
    api = client(answering(error))
    assert api.get("/").json() == envelope(error)[1]
    assert problem(api.get("/", headers=PROBLEM), 400) == [("request", "cart_empty")]


def test_the_apps_own_problem_keeps_its_members(brief):
    own = {"type": "https://example.com/credit", "title": "No credit", "status": 400, "balance": 3}
    body = client(answering(JSONResponse(own, 400))).get("/", headers=PROBLEM).json()
    assert (body | own, brief(body)) == (body, [("request", own["type"])])


@pytest.mark.parametrize(
    "answer", [HTTPException(404), JSONResponse({"jsonrpc": "2.0", "error": {"code": -32600}}, 400), {"code": "a"}]
)
def test_other_responses_are_no_problems(answer):
    assert client(answering(answer)).get("/", headers=PROBLEM).content == TestClient(answering(answer)).get("/").content


@pytest.mark.parametrize(("status", "gains"), [(422, True), (409, True), (401, False), (404, False), (503, False)])
def test_a_projects_exception_is_given_violations(ttl_error, status, gains):
    error = LookupError()
    error.__cause__ = ttl_error
    app = answering(error)
    app.add_exception_handler(LookupError, lambda *_: JSONResponse({"oops": 1}, status))
    response = client(app, replace=True).get("/")
    assert (response.status_code, response.json()["oops"], "violations" in response.json()) == (status, 1, gains)


def test_our_errors_can_be_422s(ttl_error):
    api = client(answering(ttl_error), status=422)
    assert (api.get("/").status_code, api.get("/").json()) == (422, envelope(ttl_error)[1])
    assert set(api.get("/openapi.json").json()["paths"]["/"]["get"]["responses"]) == {"200", "422"}
    with pytest.raises(ValueError, match="400 or 422"):
        install(FastAPI(), status=200)


keys = st.sampled_from([*CODE_KEYS, *NESTING_KEYS, "loc", "msg", "ctx", "field", "limit", "unit", "location", "0"])
words = st.sampled_from(["a", "No good.", "missing", "too_long", "greater_than", "body", "chars", "", "\ud800"])
any_body = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | words,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=5),
    max_leaves=12,
)


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(any_body)
def test_no_body_breaks_the_adapter(body):
    api = client(answering(Response(json.dumps(body), 400, media_type="application/json")))
    assert api.get("/", headers=PROBLEM).json()["violations"]
    sent = api.get("/").json()
    assert sent == body or {key: sent[key] for key in body} == body
