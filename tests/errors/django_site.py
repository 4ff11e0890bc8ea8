"""The URLs and views for the tests of Django, which is configured before this is imported."""

from django.db import connection
from django.urls import path
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.response import Response
from rest_framework.views import exception_handler


class Member(serializers.Serializer):
    name = serializers.CharField(max_length=3)


class Order(serializers.Serializer):
    user = serializers.CharField()
    count = serializers.IntegerField(max_value=5, required=False)
    size = serializers.ChoiceField(["s", "m"], required=False)
    tags = serializers.ListField(child=serializers.IntegerField(), required=False)
    pair = serializers.ListField(max_length=2, required=False)
    members = Member(many=True, required=False)

    def validate(self, attrs):
        raise serializers.ValidationError("No good", code="sold_out" if attrs["user"] == "coded" else None)


def fail(request):
    with connection.cursor() as cursor:
        cursor.execute("insert into writes values (1)")
    raise request.META["error"]


@api_view(["POST"])
def raised(request):
    Order(data=request.data).is_valid(raise_exception=True)


@api_view(["POST"])
def returned(request):
    order = Order(data=request.data)
    order.is_valid()
    return Response(order.errors, status=400)


def gate(get_response):
    return lambda request: fail(request) if request.path == "/gate" else get_response(request)


def nested_errors(exc, context):
    response = exception_handler(exc, context)
    response.data = {"errors": response.data}
    return response


def run(request, **_):
    """Do what the test has put in the request."""
    return request.META["action"](request)


urlpatterns = [
    path("run", run),
    path("api/run", api_view(["GET", "POST", "DELETE"])(run)),
    path("api/run/<slug>", api_view(["POST"])(run)),
    path("plain", fail),
    path("api", api_view(["GET"])(fail)),
    path("raised", raised),
    path("returned", returned),
]
