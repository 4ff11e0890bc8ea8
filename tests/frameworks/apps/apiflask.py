from apiflask import APIFlask, HTTPError, abort

from tests.frameworks.client import ask_wsgi


class TooLong(HTTPError):
    status_code = 422
    message = "It is too long."
    extra_data = {"code": "too_long"}  # noqa: RUF012


def refuses_in_words():
    abort(400, "It is too long.")


def refuses_with_a_detail():
    abort(400, "It is too long.", {"code": "too_long"})


def refuses_with_extra_data():
    raise HTTPError(422, "It is too long.", extra_data={"code": "too_long"})


def refuses_through_a_subclass():
    raise TooLong


def lookalike_not_found():
    abort(404, extra_data={"code": "no_note"})


def send(case):
    app = APIFlask(__name__)
    app.get("/")(case)
    return ask_wsgi(app)
