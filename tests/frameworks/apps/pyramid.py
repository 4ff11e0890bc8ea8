from pyramid import httpexceptions
from pyramid.config import Configurator
from pyramid.httpexceptions import HTTPBadRequest, exception_response
from pyramid.response import Response

from tests.frameworks.client import ask_wsgi


def refuses_in_words(request):
    raise HTTPBadRequest(detail="It is too long.")


def refuses_with_a_dict_that_becomes_text(request):
    raise HTTPBadRequest(detail={"code": "too_long"})


def refuses_in_json(request):
    return httpexceptions.HTTPBadRequest(json_body={"code": "too_long"})


def refuses_by_number(request):
    raise exception_response(422, json={"errors": [{"code": "too_long"}]})


def refuses_with_a_response(request):
    return Response(json_body={"code": "too_long"}, status_int=400)


def refuses_in_what_it_returns(request):
    request.response.status = 400
    return {"code": "too_long"}


def lookalike_by_number(request):
    raise exception_response(404)


def lookalike_redirect(request):
    return httpexceptions.HTTPFound("/400")


def send(case):
    config = Configurator()
    config.add_view(case, renderer="json")
    return ask_wsgi(config.make_wsgi_app())
