"""Flask-RESTful, Flask-RESTX, flask-smorest and webargs."""

import flask_restful
import flask_restx
import flask_smorest
import pytest
from flask import Flask, got_request_exception
from flask_restful import reqparse
from marshmallow import Schema, ValidationError, fields, validate
from webargs.flaskparser import use_args

from guard.errors import envelope
from guard.errors.flask import install

PROBLEM = {"Accept": "application/problem+json"}


def resource_client(library, action, install_first=True):
    app = Flask(__name__)
    if install_first:
        install(app)
    api = library.Api(app)
    api.add_resource(type("Item", (library.Resource,), {"post": lambda _: action()}), "/item")
    if not install_first:
        install(app)
    return app.test_client()


@pytest.mark.parametrize("install_first", [True, False])
@pytest.mark.parametrize("library", [flask_restful, flask_restx])
def test_our_error_is_the_envelope_and_no_crash_in_either_order(library, install_first, ttl_error):
    def action():
        raise ttl_error

    crashes = []
    with got_request_exception.connected_to(lambda _, exception, **__: crashes.append(exception)):
        response = resource_client(library, action, install_first).post("/item")
    assert ((response.status_code, response.json), crashes) == (envelope(ttl_error), [])


@pytest.mark.parametrize("install_first", [True, False])
@pytest.mark.parametrize("library", [flask_restful, flask_restx])
def test_the_keywords_of_abort(library, install_first):
    api = resource_client(library, lambda: library.abort(400, message="None left.", reason="sold_out"), install_first)
    violation = {"field": "request", "location": "body", "reason": "sold_out", "message": "None left."}
    assert api.post("/item").json == {"message": "None left.", "reason": "sold_out", "violations": [violation]}


@pytest.mark.parametrize("library", [flask_restful, flask_restx])
@pytest.mark.parametrize(
    ("query", "found"), [("", "required"), ("n=hunter2", "invalid_format"), ("n=7", "unknown_value")]
)
def test_reqparse(library, query, found, brief):
    parser = (reqparse if library is flask_restful else flask_restx.reqparse).RequestParser()
    parser.add_argument("n", type=int, required=True, choices=[1], location="args")
    body = resource_client(library, parser.parse_args).post(f"/item?{query}").json
    assert (brief(body), "hunter2" in repr(body["violations"])) == ([("n", found)], False)


def test_a_restx_model(brief):
    app = Flask(__name__)
    install(app)
    api = flask_restx.Api(app)
    types = flask_restx.fields
    model = api.model(
        "M", {"a": types.String(required=True), "n": types.Integer(max=5), "l": types.List(types.Integer)}
    )

    @api.route("/item")
    class Item(flask_restx.Resource):
        @api.expect(model, validate=True)
        def post(self): ...

    body = app.test_client().post("/item", json={"n": 6, "l": [1, "x"]}).json
    assert sorted(brief(body)) == [("a", "required"), ("l[1]", "invalid_type"), ("n", "exceeds_max", 5)]


def refuse(_):
    raise ValidationError("hunter2 is too common")


class Member(Schema):
    name = fields.String(validate=validate.Length(max=3), data_key="fullName")


class Order(Schema):
    user = fields.String(required=True, error_messages={"required": "Who are you?"})
    count = fields.Integer(validate=validate.Range(1, 5))
    note = fields.String(validate=validate.Length(2, 3, error="Two or three."))
    size = fields.String(validate=validate.OneOf(["s"]))
    email = fields.Email()
    tags = fields.List(fields.Integer(), validate=validate.Length(max=2))
    members = fields.List(fields.Nested(Member))
    word = fields.String(validate=refuse)


@pytest.fixture
def smorest():
    app = Flask(__name__)
    app.config.update(API_TITLE="t", API_VERSION="1", OPENAPI_VERSION="3.0.2")
    install(app)
    blueprint = flask_smorest.Blueprint("orders", __name__)

    @blueprint.route("/orders", methods=["POST"])
    @blueprint.arguments(Order)
    def order(_): ...

    flask_smorest.Api(app).register_blueprint(blueprint)
    return app.test_client()


@pytest.mark.parametrize(
    ("sent", "found"),
    [
        ({"user": None}, ("user", "required")),
        ({"user": 1}, ("user", "invalid_type")),
        ({"count": "hunter2"}, ("count", "invalid_format")),
        ({"count": 6}, ("count", "exceeds_max", 5)),
        ({"count": "0"}, ("count", "below_min", 1)),
        ({"note": "long"}, ("note", "too_long", 3)),
        ({"note": "a"}, ("note", "too_short", 2)),
        ({"size": "hunter2"}, ("size", "unknown_value")),
        ({"email": "hunter2"}, ("email", "invalid_format")),
        ({"tags": [1, 2, 3]}, ("tags", "too_many", 2)),
        ({"tags": [1, "x"]}, ("tags[1]", "invalid_format")),
        ({"members": [{}, {"fullName": "long"}]}, ("members[1].fullName", "too_long", 3)),
        ({"other": 1}, ("other", "not_allowed")),
        ({"word": "hunter2"}, ("word", "invalid")),
    ],
)
def test_the_field_errors_of_smorest(smorest, brief, sent, found):
    response = smorest.post("/orders", json={"user": "u"} | sent)
    assert (response.status_code, brief(response.json)) == (422, [found])
    assert response.json.keys() == {"code", "status", "errors", "violations"}
    assert "hunter2" not in repr(response.json["violations"])


def test_a_schemas_own_messages_are_kept(smorest):
    violations = smorest.post("/orders", json={"note": "a"}).json["violations"]
    assert {each["reason"]: each["message"] for each in violations} == {
        "required": "Who are you?",
        "too_short": "Two or three.",
    }


def test_a_body_that_is_not_json(smorest, brief):
    response = smorest.post("/orders", data="{", content_type="application/json")
    assert brief(response.json) == [("body", "invalid_format")]


def test_webargs_with_no_error_handler_sends_a_problem_on_request(problem):
    app = Flask(__name__)
    install(app)
    app.get("/")(use_args({"page": fields.Integer(validate=validate.Range(min=1))}, location="query")(lambda _: ""))
    response = app.test_client().get("/?page=0", headers=PROBLEM)
    assert (problem(response, 422), response.json["violations"][0]["location"]) == ([("page", "below_min", 1)], "query")
    assert app.test_client().get("/?page=0").mimetype == "text/html"
