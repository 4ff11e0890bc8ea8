import quart

from tests.frameworks.client import ask_asgi


async def refuses_in_words():
    quart.abort(400, "It is too long.")


async def refuses_with_a_pair():
    return quart.jsonify(code="too_long"), 400


async def refuses_with_a_made_response():
    return await quart.make_response({"code": "too_long"}, 422)


async def lookalike_not_found():
    quart.abort(404)


def send(case):
    return ask_asgi(app_for(case))


def send_with_handler(case):
    app = app_for(case)
    app.register_error_handler(400, lambda error: ({"error": error.description}, 400))
    return ask_asgi(app)


def app_for(case):
    app = quart.Quart(__name__)
    app.get("/")(case)
    return app
