"""`pytest --guard-wire` on FastAPI and Starlette applications."""

import textwrap

import pytest

IMPORTS = """\
from fastapi import BackgroundTasks, FastAPI, HTTPException
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, field_validator
from pydantic_core import PydanticCustomError
app = FastAPI()
"""
CLIENT = """
import pytest
from fastapi.testclient import TestClient
from app import app

@pytest.mark.parametrize("nights", [31, 2, "x"])
def test_book(nights):
    TestClient(app).post("/book", json={"nights": nights})
"""
MODEL = """
class Booking(BaseModel):
    nights: int

    @field_validator("nights")
    @classmethod
    def check(cls, nights):
        if nights > 30:
            raise PydanticCustomError("exceeds_max", "At most 30 nights.")  {mark}
        return nights

@app.post("/book")
def book(booking: Booking): ...
"""
RAISES = """
@app.post("/book")
def book(booking: dict):
    if booking["nights"] == 31:
        raise HTTPException(400, {{"code": "exceeds_max", "message": "At most 30 nights."}})  {mark}
"""


@pytest.fixture
def app(project):
    def write(*sources, tests=CLIENT):
        project.write("app.py", IMPORTS + "".join(map(textwrap.dedent, sources)))
        project.write("test_app.py", tests)

    return write


@pytest.mark.parametrize("source", [MODEL, RAISES])
def test_the_stock_handlers_deliver_codes(app, expect, source):
    app(source.format(mark=""))
    assert "1 seen to deliver" in expect()


@pytest.mark.parametrize("detail", ["[error['msg'] for error in exc.errors()]", "'That did not work.'"])
@pytest.mark.parametrize("define", ["def", "async def"])
def test_a_handler_that_drops_pydantics_codes_fails_the_run(app, expect, detail, define):
    handler = f"""
        @app.exception_handler(RequestValidationError)
        {define} handler(request, exc):
            return JSONResponse({{"detail": {detail}}}, 422)
        """
    app(MODEL.format(mark="#= lost"), handler)
    expect()


@pytest.mark.parametrize(("status", "outcome"), [(400, "lost"), (409, "other-status")])
def test_a_handler_that_drops_the_detail_is_seen_through_middleware(app, expect, status, outcome):
    handler = f"""
        @app.exception_handler(HTTPException)
        def handler(request, exc):
            return JSONResponse({{"detail": "That did not work."}}, {status})

        @app.middleware("http")
        async def passing(request, call_next):
            return await call_next(request)

        from starlette.middleware.gzip import GZipMiddleware
        app.add_middleware(GZipMiddleware, minimum_size=1)
        """
    app(RAISES.format(mark=f"#= {outcome}"), handler)
    expect()


def test_a_member_of_a_union_that_fails_is_no_refusal(app, expect):
    app(
        MODEL.format(mark="").replace('@app.post("/book")\ndef book(booking: Booking): ...', ""),
        """
        class LongStay(BaseModel):
            nights: int

        @app.post("/book")
        def book(booking: Booking | LongStay, guest: str): ...
        """,
    )
    expect()


def test_a_code_that_the_project_translates_is_not_lost(app, expect):
    app("""
        def check(nights):
            raise HTTPException(400, {"code": "exceeds_max", "message": "At most 30 nights."})

        @app.post("/book")
        def book(booking: dict):
            try:
                check(booking["nights"])
            except HTTPException as error:
                raise HTTPException(400, {"code": "stay_too_long", "message": error.detail["message"]})
        """)
    expect()


def test_an_error_that_is_built_and_never_raised_is_no_refusal(app, expect):
    app("""
        @app.post("/book")
        def book(booking: dict, tasks: BackgroundTasks):
            too_long = HTTPException(400, "At most 30 nights.")
            sold_out = HTTPException(400, {"code": "sold_out"})
            if booking["nights"] == 31:
                raise too_long
        """)
    expect()


def test_a_convention_that_the_scan_missed_is_listed(app, expect):
    app("""
        Refusal = type("Refusal", (Exception,), {})
        respond = eval("JSONResponse")

        @app.exception_handler(Refusal)
        def handler(request, exc):
            return respond({"why": str(exc)}, 400)

        @app.post("/book")
        def book(booking: dict):
            if booking["nights"] == 31:
                raise Refusal("At most 30 nights.")  #= no-site
            return respond({"why": "We are full."}, 422)  #= no-site
        """)
    output = expect()
    assert "raised Refusal" in output
    assert "built the response" in output


def test_requests_that_run_at_once_in_a_mounted_application_are_told_apart(app, expect):
    app(
        """
        import asyncio
        outer = FastAPI()
        outer.mount("/v1", app)

        @app.post("/coded")
        async def coded():
            response = JSONResponse({"code": "sold_out"}, 400)
            await asyncio.sleep(0.05)
            return response

        @app.post("/stock")
        async def stock(guest: str): ...
        """,
        tests="""
        import asyncio, httpx
        from app import outer

        async def both():
            client = httpx.AsyncClient(transport=httpx.ASGITransport(outer), base_url="http://test")
            await asyncio.gather(client.post("/v1/coded"), client.post("/v1/stock"))

        def test_both():
            asyncio.run(both())
        """,
    )
    output = expect()
    assert "Watched 2 responses" in output
    assert "1 seen to deliver" in output


@pytest.mark.parametrize(("install", "mark"), [("install(app, catalog=catalog)", ""), ("", "#= lost")])
def test_the_errors_of_guard_errors_arrive_only_with_their_adapter(app, expect, install, mark):
    app(f"""
        from guard.errors import Catalog, GuidedError, Invalid, Location, Reason, violate
        from guard.errors.fastapi import install

        catalog = Catalog()
        SOLD_OUT = catalog.declare("sold_out", 400, "We are full tonight.")  {mark}
        UNUSED = catalog.declare("closed", 400, "We are closed tonight.")

        def handler(request, exc):
            return JSONResponse({{"detail": str(exc)}}, 400)

        if {not install}:
            app.add_exception_handler(Invalid, handler)
            app.add_exception_handler(GuidedError, handler)
        {install}

        @app.post("/book")
        def book(booking: dict):
            if booking["nights"] == 31:
                raise violate("nights", Location.BODY, Reason.EXCEEDS_MAX, limit=30)  {mark}
            raise SOLD_OUT()
        """)
    assert ("2 seen to deliver" in expect()) == bool(install)
