import bottle
from bottle import response

from tests.frameworks.client import ask_wsgi


def refuses_in_words():
    bottle.abort(400, "It is too long.")


def refuses_with_a_dict_that_becomes_a_page():
    raise bottle.HTTPError(422, {"code": "too_long"})


def refuses_with_a_response():
    return bottle.HTTPResponse({"code": "too_long"}, status=400)


def refuses_in_what_it_returns():
    response.status = 400
    return {"code": "too_long"}


def lookalike_not_found():
    bottle.abort(404, "No such note.")


def send(case):
    app = bottle.Bottle()
    app.get("/")(case)
    return ask_wsgi(app)
