"""A verdict goes by what the client gets."""

import pytest

from guard.conventions.codes import is_generic, looks_like_a_code
from guard.scan.model import DEFAULT_GENERIC, Config
from tests.conftest import DJANGO
from tests.scan.marked import expect, sites

DRF = "from rest_framework import exceptions, status\n"


@pytest.mark.parametrize(
    "line",
    [
        'exceptions.ValidationError("a", code="Please try again.")  #= bare',
        'exceptions.ValidationError("a", status.HTTP_400_BAD_REQUEST)  #= bare',
        'exceptions.ValidationError("a", code="422")  #= bare',
        'exceptions.ValidationError("a", code=_("Too long"))  #= bare',
        'exceptions.ValidationError("a", code=f"{name}_required")  #= reasoned',
        'exceptions.ValidationError("a", code=4001)  #= reasoned:4001',
        'exceptions.ValidationError("a", code="INVALID-INPUT")  #= generic:INVALID-INPUT',
        'exceptions.ValidationError("a", code="invalid" if x else "late")  #= generic:invalid:late',
        'exceptions.ValidationError({"code": "late", "message": "It is late"})  #= reasoned:late',
        'exceptions.ValidationError({"code": "Give a code"})  #= bare',
        "exceptions.ValidationError(form.errors)  #= bare",
        "exceptions.ValidationError(serializer.errors)",
        "ValidationError(form.errors)  #= bare",
        "try: f()\nexcept ValidationError as e: raise exceptions.ValidationError(e)  #= bare",
        "try: f()\nexcept ValidationError as e: raise exceptions.ValidationError(get_error_detail(e))",
        "try: f()\nexcept exceptions.ValidationError as e: raise exceptions.ValidationError({'a': e})  #= bare",
        "try: f()\nexcept KeyError as e: raise ValidationError('a', code=str(e))  #= bare",
        'from django import http\nhttp.HttpResponseBadRequest({"code": "late"})  #= bare',
        'from django import http\nhttp.HttpResponseBadRequest(json.dumps({"code": "late"}))  #= reasoned:late',
        'from django import http\nhttp.JsonResponse({"type": "about:blank"}, status=400)  #= bare',
        'from django import http\nhttp.JsonResponse({"errorCode": "LATE"}, status=400)  #= reasoned:LATE',
        'import flask\nflask.Response("It is late", "400 Bad Request")  #= bare',
        'import flask\nflask.Response("400 Bad Request is what it was", "404 Not Found")',
        'import flask\nflask.make_response(({"code": "late"}, 400))  #= reasoned:late',
        'import flask\ndef f(): return flask.render_template("a.html", form=form), 400',
        'import flask\ndef f(): return flask.render_template("a.html", error="It is late"), 400  #= bare',
        'import flask_smorest\nflask_smorest.abort(400, message="It is late", reason="late")  #= bare',
        'from starlette import exceptions as s\ns.HTTPException(400, {"code": "late"})  #= bare',
        'import fastapi, starlette\nstarlette.HTTPException(400, {"code": "late"})  #= reasoned:late',
    ],
)
def test_what_the_client_gets(line):
    expect(line, head=DJANGO + DRF)


def test_the_list_of_generic_codes_can_be_replaced():
    source = 'ValidationError("a", "invalid")  #= reasoned:invalid\nValidationError("a", "OOPS")  #= generic:OOPS'
    expect(source, head=DJANGO, config=Config(generic=("oops",)))


@pytest.mark.parametrize(
    ("code", "generic"), [("M_UNKNOWN", True), ("BadRequestError", True), ("invalid_email", False)]
)
def test_generic_codes_in_other_spellings(code, generic):
    assert is_generic(code, DEFAULT_GENERIC) == generic


def test_a_long_name_is_told_from_a_code():
    assert not looks_like_a_code("a" + "_a" * 5000 + " ")


def test_a_code_is_known_by_its_value_through_any_enum():
    source = """
        import enum, graphene

        class Pair(enum.Enum):
            LATE = "late", "It is late"
            def __init__(self, code, text): ...

        class Plain(enum.Enum):
            EARLY = enum.auto()
            WORDY = "It is wordy"

        Wrapped = graphene.Enum.from_enum(Pair)

        ValidationError("a", code=Pair.LATE.code)  #= reasoned:late
        ValidationError("a", code=Pair.LATE.text)  #= bare
        ValidationError("a", code=Wrapped.LATE.value)  #= reasoned:late
        ValidationError("a", code=Plain.WORDY.name)  #= reasoned:WORDY
        ValidationError("a", code=Plain.EARLY.name.lower())  #= reasoned:early
        ValidationError("a", code=Plain.EARLY)  #= reasoned
        """
    expect(source, head=DJANGO)
    assert sites(source)[-1].symbol == "EARLY"


def test_a_subclass_sets_the_code_that_its_base_raises():
    base = """
        from django.core.exceptions import ValidationError

        class Check:
            code = "odd"
            def __call__(self, value):
                raise ValidationError("It is odd", code=self.code)  #= reasoned:odd
        """
    source = """
        from base import Check

        class Late(Check):
            code = "late"  #= reasoned:late

        class Lax(Late):
            code = None  #= bare

        class Same(Check): ...
        """
    expect(source, base=base)


def test_each_call_of_a_helper_that_is_given_the_message():
    helpers = """
        import falcon
        from django.http import JsonResponse

        def bad_request(message):
            return JsonResponse({"error": f"Refused: {message}"}, status=400)  #= bare

        def refuse(response, body):
            response.status = falcon.HTTP_400  #= unknown
            response.text = encode(body)

        def require_name(name):
            if not name:
                return JsonResponse({"error": f"{name} is empty"}, status=400)  #= bare
        """
    source = """
        from helpers import bad_request, refuse, require_name

        bad_request("Give a page")  #= bare
        refuse(response, "Give a page")  #= bare
        require_name("page")
        """
    expect(source, helpers=helpers)


def test_a_copy_of_the_library_works_as_the_original():
    copy = {
        f"shop__refusals__{name}": "raise ValueError('its own')"
        for name in ("init", "_invalid", "_reasons", "_violation")
    }
    source = """
        from shop import refusals
        from shop.refusals import Catalog, Invalid, Reason, violate

        violate("a", "body", Reason.REQUIRED)  #= reasoned:required
        refusals.Invalid("It is late")  #= bare
        Catalog().declare("gone", 410, "It is gone")  #= reasoned:gone
        raise Invalid("It is late") from violate("a", "body", Reason.REQUIRED)  #= reasoned:required
        """
    expect(source, **copy)


def test_a_site_says_where_its_text_is_and_why_it_is_bare():
    source = """
        LATE = "It is late"

        def clean(event):
            errors = {}
            errors["start"] = LATE
            errors["end"] = "Give an end"
            raise ValidationError(errors, code="odd")
        """
    (site,) = sites(source)
    assert (site.messages, site.message_lines) == (("Give an end", "It is late"), (7, 8))
    assert "ignores the code" in site.why_bare
