from flask import Flask
from flask_smorest import Api, abort

from tests.frameworks.client import ask_wsgi


def refuses_in_words():
    abort(400, message="It is too long.")


def refuses_with_a_reason_that_is_dropped():
    abort(400, message="It is too long.", reason="too_long")


def refuses_with_errors():
    abort(422, errors={"code": "too_long"})


def refuses_with_messages():
    abort(422, messages=[{"code": "too_long"}])


def lookalike_not_found():
    abort(404, errors={"code": "no_note"})


def send(case):
    app = Flask(__name__)
    app.config.update(API_TITLE="Notes", API_VERSION="1", OPENAPI_VERSION="3.0.2")
    Api(app)
    app.get("/")(case)
    return ask_wsgi(app)
