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
    app = quart.Quart(__name__)
    app.get("/")(case)
    return ask_asgi(app)
