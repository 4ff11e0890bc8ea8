import pytest
from flask import Flask, abort, request
from werkzeug.exceptions import BadRequest, Forbidden, HTTPException, NotFound, Unauthorized

from guard.errors import Invalid, envelope
from guard.errors.flask import install


def make_app(error=None, json_errors=False):
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = 10

    @app.get("/fail")
    def fail():
        raise error

    @app.post("/echo/")
    def echo():
        return request.get_data() + request.args["name"].encode()

    if json_errors:
        app.register_error_handler(HTTPException, lambda exc: ({"problem": exc.name}, exc.code))
    return app


def client(app, **options):
    install(app, **options)
    return app.test_client()


def test_our_errors_are_the_envelope(ttl_error, catalog):
    for error in (ttl_error, Invalid("row 7"), catalog["name_taken"](), ExceptionGroup("", [ttl_error])):
        app = make_app(error)
        app.register_error_handler(Exception, lambda exc: (str(exc), 500))
        response = client(app).get("/fail", headers={"X-Request-ID": "r1"})
        assert (response.status_code, response.json) == envelope(error, "r1")


def test_a_crash_is_opaque_and_can_be_found_in_the_log(caplog):
    response = client(make_app(ValueError("row 7"))).get("/fail")
    assert (response.status_code, "row 7" in response.text) == (500, False)
    assert response.json["request_id"] in caplog.text


def test_a_crash_keeps_the_apps_own_json_and_a_browsers_page():
    assert client(make_app(KeyError(), json_errors=True)).get("/fail").json == {"problem": "Internal Server Error"}
    assert client(make_app(KeyError())).get("/fail", headers={"Accept": "text/html"}).mimetype == "text/html"


@pytest.mark.parametrize("json_errors", [False, True])
@pytest.mark.parametrize("error", [Unauthorized(), Forbidden(), NotFound()])
def test_other_responses_are_byte_identical(error, json_errors):
    before = make_app(error, json_errors).test_client().get("/fail")
    after = client(make_app(error, json_errors), replace=True).get("/fail")
    assert (after.status, after.headers, after.data) == (before.status, before.headers, before.data)


def test_a_redirect_and_an_html_400_are_left_alone():
    api = client(make_app(BadRequest("No good")))
    assert api.post("/echo").status_code == 308
    assert api.get("/fail").text == BadRequest("No good").get_body()


def test_flasks_own_errors_gain_violations_in_a_json_body(brief):
    api = client(make_app(BadRequest("No good"), json_errors=True))
    assert api.get("/fail").json["problem"] == "Bad Request"
    assert brief(api.get("/fail").json) == [("request", "invalid")]
    assert brief(api.post("/echo/").json) == [("name", "required")]


def test_an_abort_from_our_error_keeps_its_violations(ttl_error):
    error = BadRequest()
    error.__cause__ = ttl_error
    assert client(make_app(error), replace=True).get("/fail").json == envelope(ttl_error)[1]


def test_the_body_can_be_replaced(brief):
    response = client(make_app(), replace=True).post("/echo/", data="x" * 11)
    assert (response.status_code, brief(response.json)) == (413, [("body", "too_large", 10)])


def test_a_stock_hint_replaces_a_page(catalog):
    catalog.guide(401, hint="Sign in.")
    response = client(make_app(Unauthorized()), catalog=catalog).get("/fail")
    assert response.status_code == 401
    assert response.json == {"code": "unauthorized", "message": "Unauthorized", "hint": "Sign in."}


PROBLEM = {"Accept": "application/problem+json"}


@pytest.mark.parametrize(
    ("answer", "status", "found", "detail"),
    [
        (lambda: abort(400, "Can't do <that>."), 400, "invalid", "Can't do <that>."),
        (lambda: abort(422, {"code": "sold_out", "message": "None left."}), 422, "sold_out", "None left."),
        (lambda: ("No good.", 400), 400, "invalid", "No good."),
        (lambda: (["No good."], 400), 400, "invalid", "No good."),
        (lambda: ({"error": "No good."}, 400), 400, "invalid", "No good."),
        (lambda: (iter(["No good."]), 400), 400, "invalid", "the request was invalid"),
    ],
)
def test_one_shape_on_request_and_the_same_bytes_otherwise(problem, answer, status, found, detail):
    plain, app = Flask(__name__), Flask(__name__)
    plain.get("/")(answer)
    app.get("/")(answer)
    api = client(app)
    response = api.get("/", headers=PROBLEM)
    assert (problem(response, status), response.json["detail"]) == ([("request", found)], detail)
    assert api.get("/").data == plain.test_client().get("/").data


def test_a_description_that_the_apps_handler_withholds_stays_out_of_a_problem_and_the_log(caplog):
    response = client(make_app(BadRequest("Not in row 7"), json_errors=True)).get("/fail", headers=PROBLEM)
    assert "row 7" not in response.text + caplog.text


def test_a_body_that_is_not_json(problem):
    app = Flask(__name__)
    app.post("/")(lambda: request.json)
    response = client(app).post("/", data="{", content_type="application/json", headers=PROBLEM)
    assert problem(response, 400) == [("body", "invalid_format")]


def test_a_projects_exception_is_given_violations(ttl_error):
    error = LookupError()
    error.__cause__ = ttl_error
    app = make_app(error)
    app.register_error_handler(LookupError, lambda _: ({"oops": 1}, 422))
    response = client(app).get("/fail")
    assert (response.status_code, response.json) == (
        422,
        {"oops": 1, "violations": envelope(ttl_error)[1]["violations"]},
    )


def test_functions_before_and_after_the_request(ttl_error):
    app = make_app()

    @app.before_request
    def gate():
        raise ttl_error

    @app.after_request
    def sign(response):
        response.headers["X-Length"] = len(response.data)
        return response

    response = client(app, status=422).get("/fail")
    assert (response.status_code, response.headers["X-Length"]) == (422, str(len(response.data)))
