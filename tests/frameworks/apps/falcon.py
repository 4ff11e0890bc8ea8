import falcon

from tests.frameworks.client import ask_wsgi


class TooLong(falcon.HTTPBadRequest):
    def __init__(self, name):
        super().__init__(description=f"The {name} is too long.", code="too_long")


def refuses_in_words(req, resp):
    raise falcon.HTTPBadRequest(title="Bad name", description="It is too long.")


def refuses_with_the_class_alone(req, resp):
    raise falcon.HTTPUnprocessableEntity


def refuses_with_a_code(req, resp):
    raise falcon.HTTPBadRequest(description="It is too long.", code="too_long")


def refuses_with_a_number(req, resp):
    raise falcon.HTTPContentTooLarge(description="It is too long.", code=1042)


def refuses_with_a_status(req, resp):
    raise falcon.HTTPError(falcon.HTTP_422, description="It is too long.", code="too_long")


def refuses_with_a_named_status(req, resp):
    raise falcon.HTTPError(falcon.HTTP_BAD_REQUEST, title="It is too long.")


def refuses_through_a_subclass(req, resp):
    raise TooLong("name")


def refuses_a_parameter(req, resp):
    raise falcon.HTTPInvalidParam("It is too long.", "name", code="too_long")


def refuses_a_header(req, resp):
    raise falcon.HTTPInvalidHeader("It is too long.", "Name")


def refuses_for_want_of_a_parameter(req, resp):
    raise falcon.HTTPMissingParam("name", code="no_name")


def refuses_in_the_media(req, resp):
    resp.status = falcon.HTTP_400
    resp.media = {"code": "too_long"}


def refuses_in_the_text(req, resp):
    resp.text = "It is too long."
    resp.status = 422


def lookalike_not_found(req, resp):
    raise falcon.HTTPNotFound(description="No such note.", code="no_note")


def lookalike_created(req, resp):
    resp.status = falcon.HTTP_201
    resp.media = {"width": 400}


def send(case):
    app = falcon.App()
    app.add_sink(case)
    return ask_wsgi(app)
