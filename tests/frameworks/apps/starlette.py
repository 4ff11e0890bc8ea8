import json

from starlette import status
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from tests.frameworks.client import ask_asgi


def refuses_in_words(request):
    raise HTTPException(400, "It is too long.")


def refuses_in_json(request):
    return JSONResponse({"code": "too_long"}, status.HTTP_400_BAD_REQUEST)


def refuses_in_a_serialised_body(request):
    return Response(json.dumps({"code": "too_long"}), 422)


def refuses_in_text(request):
    return PlainTextResponse("It is too long.", 400)


def crashes_on_a_dict(request):
    raise HTTPException(400, {"code": "too_long"})


def crashes_on_a_dict_as_text(request):
    return Response({"code": "too_long"}, 400)


def lookalike_not_found(request):
    raise HTTPException(404)


def send(case):
    return ask_asgi(Starlette(routes=[Route("/", case)]))
