import json

import connexion
from connexion.exceptions import BadRequestProblem, ClientProblem, ProblemException
from connexion.lifecycle import ConnexionResponse

from tests.frameworks.client import ask_asgi


def refuses_in_words():
    raise BadRequestProblem("It is too long.")


def refuses_as_a_client_problem():
    raise ClientProblem(detail="It is too long.")


def refuses_with_a_type():
    raise ProblemException(status=422, title="Bad name", type="urn:shop:too-long")


def refuses_with_a_type_beside_an_extension():
    raise ProblemException(status=422, type="https://shop.example/too-long", ext={"limit": 2})


def refuses_with_the_blank_type():
    raise ProblemException(status=400, title="Bad name", type="about:blank")


def refuses_with_an_extension():
    raise ProblemException(status=400, detail="It is too long.", ext={"code": "too_long"})


def refuses_with_a_problem():
    return connexion.problem(400, "Bad name", "It is too long.", ext={"code": "too_long"})


def refuses_with_a_problem_in_words():
    return connexion.problem(400, "Bad name", "It is too long.")


def refuses_with_a_response():
    return ConnexionResponse(400, body=json.dumps({"code": "too_long"}))


def refuses_with_a_pair():
    return {"code": "too_long"}, 400


def lookalike_with_no_status():
    raise ProblemException(detail="The disk is full.")


def lookalike_not_found():
    return connexion.problem(404, "Not found", "No such note.")


def send(case):
    operation = {"operationId": "case", "responses": {"default": {"description": "Any reply."}}}
    app = connexion.FlaskApp(__name__)
    app.add_api(
        {"openapi": "3.0.0", "info": {"title": "Notes", "version": "1"}, "paths": {"/": {"get": operation}}},
        resolver=connexion.Resolver(lambda name: case),
    )
    return ask_asgi(app)
