from flask import Flask
from webargs.flaskparser import abort
from werkzeug.exceptions import HTTPException

from tests.frameworks.client import ask_wsgi


def refuses_in_words():
    abort(422, messages=["It is too long."])


def refuses_with_a_code_that_needs_a_handler():
    abort(400, code="too_long")


def send(case):
    return ask_wsgi(app_for(case))


def send_with_handler(case):
    app = app_for(case)
    app.register_error_handler(HTTPException, lambda error: (error.data, error.code))
    return ask_wsgi(app)


def app_for(case):
    app = Flask(__name__)
    app.get("/")(case)
    return app
