"""`pytest --guard-wire` on Django and DRF applications."""

import textwrap

import pytest

ADAPTER = "guard.errors.django.middleware"
IMPORTS = """\
from django import forms
from django.core import exceptions, validators
from django.http import HttpResponse, JsonResponse
from django.utils.translation import gettext_lazy as _
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.response import Response
"""


@pytest.fixture
def app(project):
    """Write app.py, and a test that posts each of some bodies to its `view`."""

    def write(source, *bodies, middleware=(), handler="rest_framework.views.exception_handler", client="Client"):
        urls = "\nfrom django.urls import path\nurlpatterns = [path('book', view)]\n"
        project.write("app.py", IMPORTS + textwrap.dedent(source) + urls)
        project.write(
            "test_app.py",
            f"""
            import asyncio, inspect, django, pytest
            from django.conf import settings

            REST = dict(UNAUTHENTICATED_USER=None, DEFAULT_AUTHENTICATION_CLASSES=[], EXCEPTION_HANDLER={handler!r})
            settings.configure(
                ROOT_URLCONF="app", ALLOWED_HOSTS=["*"], SECRET_KEY="x", MIDDLEWARE={middleware!r}, REST_FRAMEWORK=REST
            )
            django.setup()
            import django.test, rest_framework.test

            @pytest.mark.parametrize("body", {list(bodies) or ["{}"]!r})
            def test_book(body):
                client = getattr(django.test, {client!r}, rest_framework.test.APIClient)()
                response = client.post("/book", body, content_type="application/json")
                if inspect.isawaitable(response):
                    asyncio.run(response)
            """,
        )

    return write


SERIALIZER = """
class Booking(serializers.Serializer):
    nights = serializers.IntegerField()

    def validate_nights(self, nights):
        if nights > 30:
            raise serializers.ValidationError(_("At most 30 nights."), code="{code}")  {mark}
        if nights == 13:
            raise serializers.ValidationError("No test books this.", code="unlucky")
        return nights

@api_view(["POST"])
def view(request):
    Booking(data=request.data).is_valid(raise_exception=True)
    return Response()
"""
BODIES = ('{"nights": 31}', '{"nights": 2}', "{}", "{")


@pytest.mark.parametrize("client", ["Client", "AsyncClient", "APIClient"])
def test_a_code_that_stops_at_the_stock_handler_fails_the_run(app, expect, client):
    app(SERIALIZER.format(code="exceeds_max", mark="#= lost"), *BODIES, client=client)
    output = expect()
    assert "POST /book -> 400  (test_app.py::test_book[" in output
    assert "Watched 4 responses. They reached 1 of 2 sites; 1 not reached." in output


@pytest.mark.parametrize("code", ["exceeds_max", "does_not_exist"])
def test_the_adapter_delivers_a_code_even_one_that_it_renames(app, expect, code):
    app(SERIALIZER.format(code=code, mark=""), *BODIES, middleware=[ADAPTER])
    assert "1 seen to deliver" in expect()


def test_a_handler_of_the_projects_own_delivers_a_code(app, expect):
    handler = "\ndef handler(exc, context):\n    return Response(exc.get_full_details(), status=exc.status_code)\n"
    app(SERIALIZER.format(code="does_not_exist", mark="") + handler, BODIES[0], handler="app.handler")
    assert "1 seen to deliver" in expect()


def test_a_handler_that_hides_the_message_too_fails_the_run(app, expect):
    handler = '\ndef handler(exc, context):\n    return Response({"error": "That did not work."}, status=400)\n'
    app(SERIALIZER.format(code="exceeds_max", mark="#= lost") + handler, *BODIES, handler="app.handler")
    expect()


@pytest.mark.parametrize(("middleware", "outcome"), [([], "lost"), ([ADAPTER], "on-request")])
def test_a_list_has_its_codes_on_request_only_with_the_adapter(app, expect, middleware, outcome):
    app(
        f"""
        @api_view(["POST"])
        def view(request):
            raise serializers.ValidationError("We are full tonight.", code="sold_out")  #= {outcome}
        """,
        middleware=middleware,
    )
    expect()


def test_a_form_in_a_page_is_listed_and_one_in_json_fails(app, expect):
    app(
        """
        class Page(forms.Form):
            def clean(self):
                raise forms.ValidationError("Say who's coming.", code="no_guest")  #= not-json

        class Api(forms.Form):
            def clean(self):
                raise forms.ValidationError("Say when you come.", code="no_date")  #= lost

        class Coded(forms.Form):
            def clean(self):
                self.add_error(None, forms.ValidationError("Say how you pay.", code="no_card"))

        def view(request):
            if request.body == b"page":
                return HttpResponse(Page({}).errors.as_ul())
            if request.body == b"api":
                return JsonResponse(Api({}).errors, status=400)
            return JsonResponse(Coded({}).errors.get_json_data(), status=400)
        """,
        "page",
        "api",
        "coded",
    )
    expect()


def test_an_error_that_the_project_overrules_is_no_refusal(app, expect):
    app(
        """
        def check_email(login):
            raise exceptions.ValidationError("That is no address.", code="not_an_email")

        @api_view(["POST"])
        def view(request):
            try:
                check_email(request.data)
            except exceptions.ValidationError:
                if request.data == "translated":
                    return Response({"code": "unknown_login"}, status=400)
            if request.data == "bare":
                raise serializers.ValidationError("That is no phone number.")
            if request.data == "same words":
                raise serializers.ValidationError("That is no address.")
            if request.data == "framework":
                serializers.IntegerField().run_validation("x")
            return Response()
        """,
        '"translated"',
        '"bare"',
        '"same words"',
        '"framework"',
        '"accepted"',
    )
    expect()


def test_an_except_that_drops_the_code_fails_the_run(app, expect):
    app(
        """
        def check_email(login):
            raise exceptions.ValidationError("That is no address.", code="not_an_email")  #= lost

        def check_phone(login):
            raise exceptions.ValidationError("That is no number.", code="not_a_phone")  #= lost

        @api_view(["POST"])
        def view(request):
            try:
                check_email(request) if request.data else check_phone(request)
            except exceptions.ValidationError:
                if request.data:
                    return Response({"error": "We cannot log you in."}, status=400)
                raise serializers.ValidationError("We cannot log you in.")
        """,
        "true",
        "false",
    )
    expect()


@pytest.mark.parametrize("message", ['"no"', '"予約できません"', '"At most %d nights." % 30'])
def test_a_lost_code_is_seen_beside_the_frameworks_own_error(app, expect, message):
    source = SERIALIZER.format(code="exceeds_max", mark="#= lost").replace('_("At most 30 nights.")', message)
    app(source.replace("IntegerField()", "IntegerField()\n    guest = serializers.CharField()"), BODIES[0])
    expect()


def test_a_helper_that_is_given_the_code_is_judged_at_its_call(app, expect):
    app(
        """
        def refuse(message, code):
            raise serializers.ValidationError({"nights": message}, code=code)

        @api_view(["POST"])
        def view(request):
            refuse("At most 30 nights.", "exceeds_max")  #= lost
        """
    )
    expect()


def test_a_stock_validator_that_is_given_a_code_is_known_by_it(app, expect):
    app(
        """
        class Paint(serializers.Serializer):
            colour = serializers.CharField(
                validators=[validators.RegexValidator("^#", "Start with a hash.", code="no_hash")]  #= lost
            )
            name = serializers.CharField(
                validators=[validators.RegexValidator("^a", "Start with an a.", code="no_a")]
            )

        @api_view(["POST"])
        def view(request):
            Paint(data=request.data).is_valid(raise_exception=True)
        """,
        '{"colour": "red", "name": "amber"}',
        "{}",
    )
    expect()
