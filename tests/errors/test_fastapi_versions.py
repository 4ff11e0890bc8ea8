"""What differs between versions of FastAPI, pydantic and Sentry. CI runs this file with the oldest ones too."""

import subprocess
import sys
from typing import Literal

import pydantic
import pytest
from fastapi import FastAPI, HTTPException
from fastapi.testclient import TestClient

from guard.errors import Invalid, Location, Reason, envelope, violate
from guard.errors.fastapi import install

validator = getattr(pydantic, "field_validator", None) or pydantic.validator


class Signup(pydantic.BaseModel, extra="forbid"):
    user: str
    note: str = pydantic.Field("", max_length=3)
    age: int = pydantic.Field(1, gt=0, le=150)
    size: Literal["s", "m"] = "s"
    tags: list[int] = []
    word: str = ""

    @validator("word")
    def check(cls, word):
        if word == "ours":
            raise violate("word", Location.BODY, Reason.TOO_SHORT, limit=8)
        if word == "unmigrated":
            raise Invalid("row 7")
        raise ValueError(f"{word} is too common")


def post(sent, **options):
    app = FastAPI()
    install(app, **options)

    @app.post("/")
    def signup(signup: Signup):
        raise HTTPException(400, f"{signup.user} is taken")

    return TestClient(app).post("/", json={"user": "u"} | sent)


@pytest.mark.parametrize(
    ("sent", "found"),
    [
        ({"note": "long"}, ("note", "too_long", 3)),
        ({"age": 151}, ("age", "exceeds_max", 150)),
        ({"age": 0}, ("age", "not_positive")),
        ({"size": "xl"}, ("size", "unknown_value")),
        ({"tags": [1, "x"]}, ("tags[1]", "invalid_format")),
        ({"tags": 1}, ("tags", "invalid_type")),
        ({"other": 1}, ("other", "not_allowed")),
        ({"word": "ours"}, ("word", "too_short", 8)),
        ({"word": "unmigrated"}, ("word", "invalid")),
        ({"word": "hunter2"}, ("word", "invalid")),
    ],
)
def test_a_422_stays_one_and_gains_violations(sent, found, brief):
    response = post(sent)
    assert (response.status_code, brief(response.json())) == (422, [found])


def test_the_text_of_invalid_is_logged_and_not_sent(caplog):
    assert ("row 7" in post({"word": "unmigrated"}).text, caplog.text.count("row 7")) == (False, 1)


def test_invalid_names_its_field_outside_a_request(brief):
    with pytest.raises(pydantic.ValidationError) as caught:
        Signup(user="u", word="unmigrated")
    assert brief(envelope(caught.value)[1]) == [("word", "invalid")]


@pytest.mark.parametrize("replace", [False, True])
@pytest.mark.parametrize("field", ["word", "user"])
def test_no_input_is_logged(caplog, field, replace):
    caplog.set_level("DEBUG")
    assert "hunter2" not in repr(post({field: "hunter2"}, replace=replace).json()["violations"]) + caplog.text


CRASH_UNDER_SENTRY = """
import sentry_sdk
from fastapi import FastAPI
from fastapi.testclient import TestClient
from sentry_sdk.integrations.fastapi import FastApiIntegration
from sentry_sdk.integrations.starlette import StarletteIntegration
from sentry_sdk.transport import Transport

from guard.errors import violate
from guard.errors.fastapi import install

class Printing(Transport):
    def capture_envelope(self, envelope):
        if event := envelope.get_event():
            error = event["exception"]["values"][-1]
            print(error["type"], error["mechanism"]["handled"])

integrations = [StarletteIntegration(), FastApiIntegration()]
sentry_sdk.init(transport=Printing(), integrations=integrations, auto_enabling_integrations=False)
app = FastAPI()
install(app)

@app.get("/crash")
def crash():
    raise KeyError

@app.get("/refuse")
def refuse():
    raise violate("a", "query", "required")

client = TestClient(app, raise_server_exceptions=False)
print(client.get("/refuse").status_code)
print(client.get("/crash").json()["code"])
"""


def test_sentry_hears_of_a_crash_once_as_unhandled_and_of_no_refusal():
    printed = subprocess.check_output([sys.executable, "-c", CRASH_UNDER_SENTRY], text=True)
    assert printed.splitlines() == ["400", "KeyError False", "internal_error"]
