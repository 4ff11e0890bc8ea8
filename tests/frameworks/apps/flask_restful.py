from flask import Flask
from flask_restful import Api, Resource, abort

from tests.frameworks.client import ask_wsgi


def refuses_in_words(resource):
    abort(400, message="It is too long.")


def refuses_with_a_code(resource):
    abort(400, message="It is too long.", code="too_long")


def lookalike_not_found(resource):
    abort(404, code="no_note")


def send(case):
    app = Flask(__name__)
    Api(app).add_resource(type("Notes", (Resource,), {"get": case}), "/")
    return ask_wsgi(app)
