import pickle

import jsonschema
import pydantic
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from guard.errors import ApiError, Catalog, Invalid, Location, Reason, envelope, join, violate


def too_large():
    return violate("body", Location.BODY, Reason.TOO_LARGE, limit=10, unit="bytes")


def test_keys_come_in_order_and_details_are_untouched(ttl_error):
    details = {"anything": object()}
    _, body = envelope(ttl_error, "r1", details, code_key="error")
    assert list(body) == ["error", "message", "details", "violations", "request_id"]
    assert body["details"] is details


def test_413_only_when_every_violation_is_too_large(ttl_error):
    status, body = envelope(join(too_large(), too_large()))
    assert (status, body["code"]) == (413, "payload_too_large")
    assert envelope(join(too_large(), ttl_error))[0] == envelope(join(ttl_error, too_large()))[0] == 400


def test_unmigrated_text_goes_to_the_log_only(caplog, ttl_error):
    alone, joined = envelope(Invalid("row 7"))[1], envelope(join(ttl_error, Invalid("row 8")))[1]
    assert alone["message"] == "the request was invalid"
    assert [(each["field"], each["reason"]) for each in alone["violations"]] == [("request", "invalid")]
    assert "row" not in repr([alone, joined])
    assert "row 7" in caplog.text
    assert "row 8" in caplog.text


def test_the_outermost_exception_decides(caplog, ttl_error):
    storage = OSError("disk 3")
    storage.__cause__ = ttl_error
    for exc in (
        storage,
        ValueError("disk 3"),
        ExceptionGroup("", [ttl_error, storage]),
        ApiError(*envelope(ttl_error)),
    ):
        assert envelope(exc, "r1", {"disk": 3}) == (
            500,
            {"code": "internal_error", "message": "the server could not handle the request", "request_id": "r1"},
        )
    assert "r1" in caplog.text
    assert "disk 3" in caplog.text


def test_a_group_of_our_errors_is_unwrapped(ttl_error):
    group = ExceptionGroup("", [ttl_error, ExceptionGroup("", [too_large()])])
    assert envelope(group) == envelope(join(ttl_error, too_large()))


@pytest.mark.parametrize(("count", "status"), [(1, 400), ("no number", 500)])
def test_a_pydantic_error_is_unwrapped_only_if_it_is_all_ours(ttl_error, count, status):
    class Model(pydantic.BaseModel):
        ttl: int
        count: int

        @pydantic.field_validator("ttl")
        def check(cls, _):
            raise ttl_error

    with pytest.raises(pydantic.ValidationError) as caught:
        Model(ttl=1, count=count)
    assert envelope(caught.value)[0] == status


def test_a_guided_error_renders_and_decodes(catalog):
    status, body = envelope(catalog["name_taken"](details={"name": "a"}), "r1")
    assert list(body) == ["code", "message", "details", "hint", "next_actions", "docs", "category", "request_id"]
    error = pickle.loads(pickle.dumps(ApiError.from_response(status, body)))
    assert (error.status, str(error), error.details) == (409, "name_taken: The name is taken.", {"name": "a"})
    assert (error.next_actions, error.docs, error.hint) == (body["next_actions"], body["docs"], body["hint"])
    body["next_actions"].clear()
    assert envelope(catalog["name_taken"]())[1]["next_actions"]


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"code": "name_taken"}, "already declared"),
        ({"code": "validation_failed"}, "already declared"),
        *(({"code": code}, "snake_case") for code in ("", "NotFound", "not-found", "_a", "a__b", "4xx", "é", 4)),
        ({"status": 500}, "4xx"),
        ({"message": " "}, "one sentence"),
        ({"violations": []}, "already uses violations"),
        ({"next_actions": [{"action": "Retry", "method": "GET"}]}, "both"),
        ({"next_actions": [{"method": "GET", "path": "/"}]}, "both"),
        ({"status": 401, "next_actions": [{"action": "Sign in"}]}, "401"),
    ],
)
def test_the_catalog_refuses(catalog, change, complaint):
    with pytest.raises(ValueError, match=complaint):
        catalog.declare(**{"code": "gone", "status": 410, "message": "It is gone."} | change)
    assert [declared.code for declared in catalog] == ["name_taken"]


def test_stock_hints_are_for_three_statuses():
    with pytest.raises(ValueError, match="401, 402 and 429"):
        Catalog().guide(404)


def test_every_body_fits_the_schema(catalog, ttl_error):
    schemas = catalog.openapi_schemas()
    validator = jsonschema.Draft202012Validator({**schemas["Error"], "components": {"schemas": schemas}})
    for exc in (ttl_error, too_large(), Invalid("x"), catalog["name_taken"](), RuntimeError()):
        validator.validate(envelope(exc, "r1")[1])
    assert schemas["Error"]["properties"]["category"] == {"type": "integer"}
    assert not validator.is_valid({"code": "a", "message": "b", "next_actions": [{"action": "c", "path": "/"}]})


def test_the_reference_has_each_declaration(catalog):
    assert "| `name_taken` | 409 | The name is taken. | Choose another.<br>List names (`GET /names`)" in (
        catalog.reference()
    )


def test_a_client_keeps_what_a_newer_server_sends():
    sent = {"field": "a", "location": "trailer", "reason": "brand_new", "message": "is new", "since": 2}
    error = ApiError.from_response(400, {"error": "validation_failed", "violations": [sent, "junk"]})
    assert (error.code, [each.to_dict() for each in error.violations]) == ("validation_failed", [sent])


@pytest.mark.parametrize("body", [None, b"", b"\xff", "<html>", "[]", pytest.param("[" * 100_000, id="deep"), 7])
def test_a_body_that_is_no_object_leaves_the_status(body):
    error = ApiError.from_response(502, body)
    assert (str(error), error.code, error.violations) == ("HTTP 502", None, [])


keys = st.sampled_from(["code", "error", "message", "violations", "next_actions", "field", "reason", "limit", "value"])
odd_json = st.recursive(
    st.none() | st.booleans() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner),
    max_leaves=12,
)


@settings(derandomize=True, database=None, deadline=None)
@given(st.dictionaries(keys, odd_json), st.dictionaries(keys, odd_json))
def test_no_body_makes_the_client_raise(body, violation):
    assert ApiError.from_response(400, body).message
    assert isinstance(ApiError.from_response(400, {"violations": [violation]}).violations[0].reason, str)
