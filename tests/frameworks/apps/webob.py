import json

import webob
from webob import exc
from webob.dec import wsgify

from tests.frameworks.client import ask_wsgi


class Unreadable(exc.HTTPClientError):
    code = 422


class Missing(exc.HTTPClientError):
    code = 404


def refuses_in_words(request):
    raise exc.HTTPBadRequest("It is too long.")


def refuses_with_a_dict_that_becomes_text(request):
    raise exc.HTTPBadRequest({"code": "too_long"})


def refuses_in_json(request):
    raise exc.HTTPUnprocessableEntity(json={"code": "too_long"})


def refuses_in_a_serialised_body(request):
    return exc.HTTPClientError(text=json.dumps({"error": {"code": "too_long"}}))


def refuses_in_json_without_a_code(request):
    raise exc.HTTPBadRequest(json_body={"error": "It is too long."})


def refuses_through_a_subclass(request):
    raise Unreadable("It is too long.")


def refuses_with_a_response(request):
    return webob.Response(json={"code": "too_long"}, status=400)


def refuses_with_a_response_in_words(request):
    return webob.Response("It is too long.", 400)


def refuses_in_one_word(request):
    raise exc.HTTPBadRequest(text="Nope")


def refuses_in_words_from_elsewhere(request):
    raise exc.HTTPBadRequest(text=str(request.method) + "?")


def lookalike_conflict(request):
    raise exc.HTTPConflict(json={"code": "is_taken"})


def lookalike_subclass(request):
    raise Missing("No such note.")


def send(case):
    return ask_wsgi(wsgify(case))
