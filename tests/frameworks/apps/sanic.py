import asyncio
import socket

import sanic
from sanic import exceptions, response

from tests.frameworks.client import ask_port


class Unreadable(exceptions.SanicException):
    status_code = 422
    message = "It cannot be read."


async def refuses_in_words(request):
    raise exceptions.BadRequest("It is too long.")


async def refuses_with_a_context(request):
    raise exceptions.InvalidUsage("It is too long.", context={"code": "too_long"})


async def refuses_with_an_extra_that_stays_behind(request):
    raise sanic.BadRequest("It is too long.", extra={"code": "too_long"})


async def refuses_with_a_status(request):
    raise sanic.SanicException("It is too long.", 413, context={"reason": "too_long"})


async def refuses_through_a_subclass(request):
    raise Unreadable


async def refuses_in_json(request):
    return response.json({"code": "too_long"}, status=400)


async def refuses_in_text(request):
    return sanic.text("It is too long.", 422)


async def refuses_in_a_serialised_body(request):
    return sanic.HTTPResponse(response.json_dumps({"code": "too_long"}), status=400)


async def refuses_with_no_body(request):
    return response.empty(400)


async def lookalike_server_error(request):
    raise sanic.SanicException("The disk is full.", context={"code": "disk_full"})


async def lookalike_success(request):
    return response.json({"width": 400})


def send(case):
    async def ask():
        listener = socket.create_server(("127.0.0.1", 0))
        server = await app.create_server(sock=listener)
        await server.startup()
        reply = await ask_port(listener.getsockname()[1])
        await server.close()
        return reply

    app = sanic.Sanic(case.__name__, configure_logging=False)
    app.config.update(TOUCHUP=False, MOTD=False, USE_UVLOOP=False)
    app.add_route(case, "/")
    return asyncio.run(ask())
