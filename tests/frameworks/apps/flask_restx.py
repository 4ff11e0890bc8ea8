from flask import Flask
from flask_restx import Api, Namespace, Resource, abort

from tests.frameworks.client import ask_wsgi

api = Api()
ns = Namespace("notes")


def refuses_in_words(resource):
    abort(400, "It is too long.")


def refuses_with_a_reason(resource):
    abort(400, "It is too long.", reason="too_long")


def refuses_through_a_namespace(resource):
    ns.abort(code=422, message="It is too long.", error_code="too_long")


def crashes_on_the_keyword_code(resource):
    abort(400, "It is too long.", code="too_long")


def lookalike_not_found(resource):
    ns.abort(404, reason="no_note")


def lookalike_documentation(resource):
    @api.response(400, "It is too long.")
    def get(self):
        pass


def send(case):
    app = Flask(__name__)
    Api(app, doc=False, prefix="/api").add_resource(type("Notes", (Resource,), {"get": case}), "/notes")
    return ask_wsgi(app, "/api/notes")
