"""What each error of Django and DRF becomes, and the one shape for a client that asks for it."""

import json
from datetime import date

import pytest
from django import forms
from django.core import exceptions, validators
from django.http import HttpResponse, HttpResponseBadRequest, JsonResponse, StreamingHttpResponse
from django.test import Client, override_settings
from django.utils import translation
from django.utils.translation import gettext_lazy, ngettext_lazy
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from guard.errors import Location, Reason, violate
from guard.errors._bodies import CODE_KEYS, NESTING_KEYS
from guard.errors.codes import DJANGO_BOUNDS, DJANGO_RENAMES, sent_by_django

pytestmark = pytest.mark.usefixtures("django_site")

ADAPTER = "guard.errors.django.middleware"
PROBLEM = "application/problem+json"
FORM = {"path": "/run", "form": True}
DRF = {"UNAUTHENTICATED_USER": None, "DEFAULT_AUTHENTICATION_CLASSES": []}


@pytest.fixture
def drf(django_site):
    from rest_framework import serializers

    return serializers


def call(action, data=None, *, path="/api/run", method="POST", accept="*/*", form=False, **config):
    """Send a request to a view that calls `action`, or raises it."""

    def view(request):
        if isinstance(action, Exception):
            raise action
        return action(request)

    content_type = "application/x-www-form-urlencoded" if form else "application/json"
    if data is not None and not form:
        data = json.dumps(data)
    with override_settings(**{"MIDDLEWARE": [ADAPTER]} | config):
        return Client().generic(method, path, data or "", content_type, action=view, headers={"Accept": accept})


def validating(source="data", **members):
    from rest_framework import serializers

    schema = type("Schema", (serializers.Serializer,), members)
    return lambda request: schema(data=getattr(request, source)).is_valid(raise_exception=True)


def refusing(error):
    def refuse(*_):
        raise error

    return refuse


def one(response):
    (violation,) = response.json()["violations"]
    return violation


@pytest.mark.parametrize("language", ["en", "de", "ru", "ja"])
@pytest.mark.parametrize(
    ("field", "sent", "found"),
    [
        (lambda s: s.IntegerField(), "hunter2", ("invalid_format",)),
        (lambda s: s.BooleanField(), "hunter2", ("invalid_format",)),
        (lambda s: s.EmailField(), "hunter2", ("invalid_format",)),
        (lambda s: s.DateField(), "hunter2", ("invalid_format",)),
        (lambda s: s.SlugField(), "hunter2!", ("invalid_format",)),
        (lambda s: s.CharField(), ["hunter2"], ("invalid_type",)),
        (lambda s: s.ChoiceField(["a"]), "hunter2", ("unknown_value",)),
        (lambda s: s.CharField(validators=[validators.MaxLengthValidator(1)]), "hunter2", ("too_long", 1)),
        (lambda s: s.CharField(validators=[validators.MinLengthValidator(21)]), "hunter2", ("too_short", 21)),
        (lambda s: s.CharField(validators=[validators.MaxLengthValidator(lambda: 5)]), "hunter2", ("too_long", 5)),
        (lambda s: s.CharField(validators=[validators.MaxLengthValidator(5, "No.")]), "hunter2", ("too_long", 5)),
        (lambda s: s.ListField(validators=[validators.MaxLengthValidator(1)]), [1, 2], ("too_many", 1)),
        (lambda s: s.IntegerField(validators=[validators.MinValueValidator(3)]), 2, ("below_min", 3)),
        (lambda s: s.IntegerField(max_value=1, error_messages={"max_value": "No."}), 2, ("exceeds_max", 1)),
        (lambda s: s.IntegerField(error_messages={"invalid": "Digits, please."}), "x", ("invalid_format",)),
        (lambda s: s.DecimalField(3, 1), "1234.5", ("max_digits", 3)),
        (lambda s: s.DecimalField(3, 1), "1.25", ("max_decimal_places", 1)),
        (lambda s: s.DecimalField(3, 1, error_messages={"max_digits": "No."}), "1234", ("max_digits", 3)),
        (lambda s: s.DecimalField(9, 1, validators=[validators.DecimalValidator(2, 1)]), "12.5", ("max_digits", 2)),
        (lambda s: s.CharField(validators=[validators.RegexValidator("^a")]), "hunter2", ("invalid_format",)),
        (
            lambda s: s.DateField(validators=[validators.MaxValueValidator(date(2020, 1, 2))]),
            "2021-01-01",
            ("exceeds_max", "2020-01-02"),
        ),
    ],
)
def test_a_stock_check_names_its_reason_and_limit(drf, brief, field, sent, found, language):
    with translation.override(language):
        body = call(validating(item=field(drf)), {"item": sent}).json()
    assert brief(body) == [("item", *found)]
    assert "hunter2" not in repr(body["violations"])


@pytest.mark.parametrize("replace", [False, True])
@pytest.mark.parametrize("code", ["sold_out", "exceeds_max", "required", "does_not_exist"])
def test_a_projects_code_keeps_its_translated_message(drf, code, replace):
    error = exceptions.ValidationError(gettext_lazy("Yes"), code=code)
    action = validating(item=drf.CharField(validators=[refusing(error)]))
    with translation.override("de"):
        violation = one(call(action, {"item": "a"}, GUARD_ERRORS={"replace": replace}))
    assert (violation["field"], violation["reason"], violation["message"]) == ("item", sent_by_django(code)[0], "Ja")


@pytest.mark.parametrize("code", [*DJANGO_RENAMES, *DJANGO_BOUNDS, "sold_out", "sold out", "max_digits"])
def test_the_published_code_is_the_one_that_is_sent(drf, code):
    assert one(call(drf.ValidationError({"item": "No good"}, code=code)))["reason"] == sent_by_django(code)[0]


def test_a_message_with_no_code_is_neither_a_violation_nor_logged(drf, caplog):
    response = call(drf.ValidationError({"word": "hunter2 is too common"}))
    assert one(response) == {"field": "word", "location": "body", "reason": "invalid", "message": "is invalid"}
    assert "hunter2" not in caplog.text


@pytest.mark.parametrize(
    ("detail", "found"),
    [
        ({"code": "sold_out", "message": "None left."}, [("request", "sold_out")]),
        ({"error": {"code": "too_many", "field": "items", "limit": 3}}, [("items", "too_many", 3)]),
        ({"errors": [{"code": "a", "field": "x"}, {"code": "b"}]}, [("x", "a"), ("request", "b")]),
        ({"item": {"code": "sold_out", "message": "None left."}}, [("item", "sold_out")]),
        ({"error": "None left."}, [("request", "invalid")]),
        ({"code": "Wrong code."}, [("code", "invalid")]),
        ({"message": ["Too rude."]}, [("message", "invalid")]),
        ({"__all__": ["No good."]}, [("request", "invalid")]),
    ],
)
def test_a_detail_of_the_projects_own_design(drf, brief, detail, found):
    assert brief(call(drf.ValidationError(detail)).json()) == found


def test_a_code_that_validate_raises_in_a_dict(drf, brief):
    action = validating(validate=refusing(drf.ValidationError({"code": "sold_out", "message": "None left."})))
    assert one(call(action, {}))["message"] == "None left."
    assert brief(call(validating(code=drf.CharField()), {}).json()) == [("code", "required")]


def test_a_unique_set_names_its_fields(drf, brief):
    from rest_framework.validators import UniqueTogetherValidator

    class Taken(UniqueTogetherValidator):
        def __call__(self, attrs, serializer):
            if "b" in self.fields:
                raise drf.ValidationError(self.message.format(field_names="a, b"), code="unique")

    meta = type("Meta", (), {"validators": [Taken(None, ["a", "c"]), Taken(None, ["a", "b"])]})
    assert brief(call(validating(Meta=meta), {}).json()) == [("a", "duplicate"), ("b", "duplicate")]


@pytest.mark.parametrize(
    ("method", "path", "data", "source", "location"),
    [
        ("DELETE", "/api/run?n=x", None, "query_params", "query"),
        ("DELETE", "/api/run", None, "query_params", "query"),
        ("DELETE", "/api/run", {"n": "x"}, "data", "body"),
        ("POST", "/api/run?n=x", {"n": 1}, "query_params", "query"),
        ("POST", "/api/run?n=1", {"n": "x"}, "data", "body"),
    ],
)
def test_the_location_is_where_the_serializer_read(drf, method, path, data, source, location):
    assert one(call(validating(source, n=drf.IntegerField()), data, method=method, path=path))["location"] == location


@pytest.mark.parametrize(
    ("method", "path", "location"),
    [("DELETE", "/api/run?slug=x", "query"), ("POST", "/api/run/x", "path"), ("POST", "/api/run", "body")],
)
def test_the_location_of_a_field_that_a_view_refuses(drf, method, path, location):
    assert one(call(drf.ValidationError({"slug": "No good."}), method=method, path=path))["location"] == location


@pytest.mark.parametrize("options", [{}, {"replace": True}])
def test_a_projects_exception_is_given_violations(drf, brief, options):
    from rest_framework.response import Response

    class Refused(Exception): ...

    def action(_):
        raise Refused from violate("nights", Location.BODY, Reason.EXCEEDS_MAX, limit=30)

    def handler(exc, context):
        return Response({"oops": "Too long a stay."}, status=422)

    response = call(action, REST_FRAMEWORK=DRF | {"EXCEPTION_HANDLER": handler}, GUARD_ERRORS=options)
    assert (response.status_code, list(response.json())) == (422, ["oops", "violations"])
    assert brief(response.json()) == [("nights", "exceeds_max", 30)]


def test_a_handler_that_drops_the_codes_does_not_hide_them(drf, brief):
    from rest_framework.response import Response

    config = {"REST_FRAMEWORK": DRF | {"EXCEPTION_HANDLER": lambda *_: Response({"ok": False}, status=400)}}
    assert brief(call(drf.ValidationError({"a": "No."}, code="sold_out"), **config).json()) == [("a", "sold_out")]
    assert "row 7" not in call(drf.ValidationError("Not in row 7"), accept=PROBLEM, **config).text


class Signup(forms.Form):
    name = forms.CharField(max_length=3)
    age = forms.IntegerField()


@pytest.mark.parametrize("errors", [lambda form: form.errors, lambda form: {"errors": form.errors.get_json_data()}])
def test_the_errors_of_a_form(brief, errors):
    response = call(lambda request: JsonResponse(errors(Signup(request.POST)), status=400), "name=long", **FORM)
    assert brief(response.json()) == [("name", "too_long", 3), ("age", "required")]
    assert response.json()["violations"][0]["location"] == "form"


@pytest.mark.parametrize("accept", [PROBLEM, f"application/json, {PROBLEM};q=0.5"])
@pytest.mark.parametrize(
    ("action", "status", "found", "detail"),
    [
        (lambda s: s.ValidationError("None left.", code="sold_out"), 400, ("request", "sold_out"), "None left."),
        (lambda s: s.ValidationError("No good."), 400, ("request", "invalid"), "No good."),
        (lambda s: s.ValidationError({"a": "No good."}), 400, ("a", "invalid"), "a: No good."),
        (lambda s: lambda _: HttpResponseBadRequest("No good."), 400, ("request", "invalid"), "No good."),
        (lambda s: lambda _: HttpResponse("<p>No", status=422), 422, ("request", "invalid"), "the request was invalid"),
        (
            lambda s: lambda _: JsonResponse(["No good."], safe=False, status=400),
            400,
            ("request", "invalid"),
            "No good.",
        ),
        (lambda s: lambda _: JsonResponse({"error": "No good."}, status=400), 400, ("request", "invalid"), "No good."),
        (lambda s: exceptions.BadRequest("row 7"), 400, ("request", "invalid"), "the request was invalid"),
    ],
)
def test_one_shape_on_request_and_the_same_bytes_otherwise(drf, problem, accept, action, status, found, detail):
    response = call(action(drf), accept=accept)
    assert (problem(response, status), response.json()["detail"]) == ([found], detail)
    before, after = call(action(drf), MIDDLEWARE=[]), call(action(drf), accept=f"*/*, {PROBLEM};q=0")
    assert after.status_code == before.status_code
    assert after.content == before.content or after.json() == before.json() | {"violations": [one(response)]}


def test_a_list_of_serializers_is_a_problem_too(drf, problem):
    schema = type("Schema", (drf.Serializer,), {"n": drf.IntegerField()})
    response = call(lambda _: schema(data=[{"n": 1}, {}], many=True).is_valid(raise_exception=True), accept=PROBLEM)
    assert problem(response, 400) == [("[1].n", "required")]


def test_the_handler_alone_sends_problems(drf, problem, ttl_error):
    config = {"MIDDLEWARE": [], "REST_FRAMEWORK": DRF | {"EXCEPTION_HANDLER": "guard.errors.django.exception_handler"}}
    accept = f"application/json, {PROBLEM}"
    assert problem(call(drf.ValidationError("No.", code="a"), accept=accept, **config), 400) == [("request", "a")]
    assert problem(call(ttl_error, accept=accept, **config), 400) == [("X-Ttl", "exceeds_max", 2592000)]


def test_a_client_that_names_only_problems_still_gets_a_success(drf):
    from rest_framework.response import Response

    assert call(lambda _: Response({"ok": True}), accept=PROBLEM).json() == {"ok": True}


def reading_the_form(get_response):
    return lambda request: request.POST and get_response(request)


@pytest.mark.parametrize("below", [[], [f"{__name__}.reading_the_form"]], ids=["in a view", "in middleware"])
def test_the_upload_limit(problem, below):
    config = {"DATA_UPLOAD_MAX_MEMORY_SIZE": 10, "MIDDLEWARE": [ADAPTER, *below], **FORM}
    response = call(lambda request: request.POST, "a=" + "x" * 20, accept=PROBLEM, **config)
    assert (problem(response, 400), response.json()["code"]) == ([("body", "too_large", 10)], "payload_too_large")
    assert call(lambda request: request.POST, "a=" + "x" * 20, **config).text.lstrip().startswith("<!doctype")


def test_the_limit_on_fields(problem):
    response = call(lambda request: request.POST, "a=1&b=2", accept=PROBLEM, DATA_UPLOAD_MAX_NUMBER_FIELDS=1, **FORM)
    assert problem(response, 400) == [("fields", "too_many", 1)]


def test_a_compressed_page_is_replaced_whole(problem):
    config = {"MIDDLEWARE": [ADAPTER, "django.middleware.gzip.GZipMiddleware"]}

    def action(request):
        request.META["HTTP_ACCEPT_ENCODING"] = "gzip"
        return HttpResponseBadRequest("<p>" * 999)

    response = call(action, accept=PROBLEM, **config)
    assert (problem(response, 400), "Content-Encoding" in response) == ([("request", "invalid")], False)


keys = st.sampled_from([*CODE_KEYS, *NESTING_KEYS, "loc", "field", "limit", "title", "status", "item", "__all__", 0])
leaves = st.sampled_from(["a", "No good.", "", 400, None, "This field is required.", gettext_lazy("Yes"), date.min])
any_data = st.recursive(
    leaves, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=4), max_leaves=10
)


@settings(derandomize=True, database=None, deadline=None, max_examples=80)
@given(any_data, st.sampled_from([None, "max_length", "sold_out", 400]))
def test_no_detail_breaks_the_adapter(data, code):
    from rest_framework.response import Response
    from rest_framework.serializers import ValidationError

    error = ValidationError(data, code)
    assume(error.detail)  # a serializer takes an empty error for a success
    for action in (error, validating(validate=refusing(error)), lambda _: Response(data, status=400)):
        before, after = call(action, {}, MIDDLEWARE=[]), call(action, {})
        assert after.content == before.content or after.json() | before.json() == after.json()
        assert call(action, {}, accept=PROBLEM).json()["violations"]


def test_a_plural_message_of_the_projects_own(drf):
    def check(_):
        raise exceptions.ValidationError(check.message, code=check.code, params={"seats": 2})

    check.message, check.code = ngettext_lazy("%(seats)d seat left", "%(seats)d seats left", "seats"), "sold_out"
    assert one(call(validating(item=drf.CharField(validators=[check])), {"item": "a"}))["message"] == "2 seats left"


def test_an_item_of_django_ninja_names_the_field_and_not_the_parameter(brief):
    def action(request):
        assert request.body
        item = {"type": "less_than_equal", "loc": ["body", "payload", "n"], "msg": "No", "ctx": {"le": 3}}
        return JsonResponse({"detail": [item]}, status=422)

    assert brief(call(action, {"n": 9}, path="/run").json()) == [("n", "exceeds_max", 3)]


def test_a_query_with_too_many_fields(problem):
    response = call(
        lambda request: request.GET, path="/run?a=1&b=2", method="GET", accept=PROBLEM, DATA_UPLOAD_MAX_NUMBER_FIELDS=1
    )
    assert problem(response, 400) == [("fields", "too_many", 1)]


def test_a_stream_is_replaced_on_request():
    response = call(lambda _: StreamingHttpResponse(["No"], status=400), accept=PROBLEM)
    assert json.loads(response.getvalue())["code"] == "validation_failed"


@pytest.mark.parametrize(
    ("name", "status", "gains"),
    [("ValidationError", 409, True), ("APIException", 409, False), ("ValidationError", 403, False)],
)
def test_a_validation_error_under_another_status(drf, name, status, gains):
    from rest_framework import exceptions

    taken = type("Taken", (getattr(exceptions, name),), {"status_code": status})
    response = call(taken({"name": "It is taken."}, code="taken"))
    assert (response.status_code, "violations" in response.json()) == (status, gains)
