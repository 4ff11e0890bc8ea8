import json

import flask
from flask import abort, jsonify, make_response
from werkzeug.exceptions import BadRequest, HTTPException, UnprocessableEntity

from tests.frameworks.client import ask_wsgi


class TooLong(HTTPException):
    code = 413
    description = "It is too long."


def refuses_in_words():
    abort(400, "It is too long.")


def refuses_with_a_dict_that_needs_a_handler():
    abort(422, {"code": "too_long"})


def refuses_with_an_exception():
    raise BadRequest({"code": "too_long"})


def refuses_with_the_class_alone():
    raise UnprocessableEntity


def refuses_through_a_subclass():
    raise TooLong


def refuses_with_a_pair():
    return {"code": "too_long"}, 400


def refuses_with_a_pair_in_words():
    return "It is too long.", 400


def refuses_with_a_made_response():
    return make_response(jsonify(code="too_long"), 400)


def refuses_with_a_response_made_of_a_pair():
    return make_response(({"code": "too_long"}, 400))


def refuses_by_aborting_with_a_response():
    abort(make_response({"code": "too_long"}, 400))


def refuses_in_a_serialised_body():
    return flask.Response(json.dumps({"code": "too_long"}), 400)


def refuses_with_a_dict_that_is_run_together():
    return flask.Response({"code": "too_long"}, 400)


def refuses_afterwards():
    response = jsonify(code="too_long")
    response.status_code = 400
    return response


def lookalike_not_found():
    abort(404, {"code": "no_note"})


def send(case):
    return ask_wsgi(app_for(case))


def send_with_handler(case):
    app = app_for(case)
    app.register_error_handler(HTTPException, lambda error: (jsonify(error.description), error.code))
    return ask_wsgi(app)


def app_for(case):
    app = flask.Flask(__name__)
    app.get("/")(case)
    return app
