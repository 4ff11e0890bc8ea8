from tests.frameworks.django_client import ask_django  # DRF reads the settings when it is imported

# isort: split
from django.core.exceptions import ValidationError as DjangoValidationError
from rest_framework import exceptions, serializers, status, views
from rest_framework.exceptions import ErrorDetail, ValidationError
from rest_framework.response import Response


class TooLong(exceptions.APIException):
    status_code = 422
    default_detail = "It is too long."
    default_code = "too_long"


class Taken(exceptions.APIException):
    status_code = 409
    default_code = "is_taken"


def refuses_in_words():
    raise ValidationError("It is too long.")


def refuses_with_a_code():
    raise serializers.ValidationError("It is too long.", code="too_long")


def refuses_with_a_code_for_a_dict():
    raise ValidationError({"name": "It is too long."}, "too_long")


def refuses_with_a_status_as_the_code():
    raise ValidationError("It is too long.", status.HTTP_400_BAD_REQUEST)


def refuses_with_an_error_detail():
    raise ValidationError({"name": [ErrorDetail("It is too long.", "too_long")]})


def refuses_with_a_body_of_its_own():
    raise ValidationError({"code": "too_long", "message": "It is too long."})


def refuses_around_a_django_error():
    try:
        check_name()
    except DjangoValidationError as error:
        raise ValidationError(error) from error


def refuses_with_a_parse_error():
    raise exceptions.ParseError("It is too long.", code="too_long")


def refuses_through_a_subclass():
    raise TooLong


def refuses_through_a_field():
    field = serializers.CharField(error_messages={"too_long": "It is too long."})
    field.fail("too_long")


def refuses_with_a_response():
    return Response({"code": "too_long"}, status.HTTP_400_BAD_REQUEST)


def lookalike_subclass():
    raise Taken


def lookalike_not_found():
    raise exceptions.NotFound(code="no_note")


def send(case, handler=views.exception_handler):
    class View(views.APIView):
        def get(self, request):
            return case()

        def get_exception_handler(self):
            return handler

    return ask_django(View.as_view())


def send_with_handler(case):
    return send(case, lambda error, context: Response(error.get_full_details(), error.status_code))


def check_name():
    raise DjangoValidationError({"name": DjangoValidationError("It is too long.", code="too_long")})
