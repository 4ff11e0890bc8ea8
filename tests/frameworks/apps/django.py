import json

from django.core.exceptions import BadRequest
from django.http import HttpResponse, HttpResponseBadRequest, HttpResponseNotFound, JsonResponse
from django.shortcuts import render

from tests.frameworks.django_client import ask_django


def refuses_in_json(request):
    return JsonResponse({"code": "too_long"}, status=400)


def refuses_under_another_key(request):
    return JsonResponse({"errorCode": "too_long"}, status=422)


def refuses_in_a_serialised_body(request):
    return HttpResponse(json.dumps({"error_code": "too_long"}), status=400)


def refuses_with_a_dict_that_is_run_together(request):
    return HttpResponseBadRequest({"code": "too_long"})


def refuses_with_the_status_as_a_code(request):
    return JsonResponse({"code": 400, "error": "It is too long."}, status=400)


def refuses_afterwards(request):
    response = JsonResponse({"code": "too_long"})
    response.status_code = 400
    return response


def refuses_with_a_page(request):
    return render(request, "page.html", {"error": "It is too long."}, status=400)


def refuses_with_an_exception(request):
    raise BadRequest("It is too long.")


def lookalike_not_found(request):
    return HttpResponseNotFound("No such note.")


def send(case):
    return ask_django(case)
