import asyncio
import json

from aiohttp import test_utils, web

from tests.frameworks.client import ask_port


async def refuses_in_words(request):
    raise web.HTTPBadRequest(text="It is too long.")


async def refuses_in_a_serialised_body(request):
    raise web.HTTPUnprocessableEntity(text=json.dumps({"code": "too_long"}))


async def refuses_in_json(request):
    return web.json_response({"code": "too_long"}, status=400)


async def refuses_with_a_response(request):
    return web.Response(text=json.dumps({"code": "too_long"}), status=400)


async def crashes_on_a_dict(request):
    raise web.HTTPBadRequest(text={"code": "too_long"})


async def lookalike_not_found(request):
    raise web.HTTPNotFound


def send(case):
    async def ask():
        app = web.Application()
        app.router.add_get("/", case)
        async with test_utils.TestServer(app, host="127.0.0.1") as server:
            return await ask_port(server.port)

    return asyncio.run(ask())
