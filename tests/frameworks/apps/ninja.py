from tests.frameworks.django_client import ask_django  # Ninja reads the settings when it is imported

# isort: split
from ninja import NinjaAPI, Status
from ninja.errors import HttpError, ValidationError
from ninja.responses import Response

api = NinjaAPI()


def refuses_in_words(request):
    raise HttpError(400, "It is too long.")


def crashes_on_a_dict(request):
    raise HttpError(422, {"code": "too_long"})


def refuses_with_entries(request):
    raise ValidationError([{"type": "too_long", "loc": ["query", "name"], "msg": "It is too long."}])


def refuses_with_a_pair(request):
    return 400, {"code": "too_long"}


def refuses_with_a_pair_in_words(request):
    return 422, {"message": "It is too long."}


def refuses_with_a_status(request):
    return Status(400, {"code": "too_long"})


def refuses_with_a_response(request):
    return Response({"code": "too_long"}, status=400)


def refuses_through_the_api(request):
    return api.create_response(request, {"code": "too_long"}, status=422)


def lookalike_not_found(request):
    return 404, {"code": "no_note"}


def send(case):
    one_view = NinjaAPI(urls_namespace=case.__name__)
    one_view.get("/", response={400: dict, 404: dict, 422: dict})(case)
    return ask_django(one_view.urls)
