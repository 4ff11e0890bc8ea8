"""The client's side of the applications in `apps/`.

`python -m tests.frameworks.client tests.frameworks.apps.falcon` prints the reply to each case.
"""

import asyncio
import importlib
import json
import sys
from dataclasses import asdict, dataclass

import httpx

CASE_PREFIXES = ("refuses", "hides", "crashes", "lookalike")
JSON = {"Accept": "application/json"}


@dataclass(frozen=True)
class Reply:
    """What the client gets.

    The status is None where there is none, as in GraphQL, and then so is the body of a success.
    """

    status: int | str | None
    body: object

    @property
    def values(self):
        """Each text and number that stands by itself in the body. A code inside a page is of no use to a client."""
        return _values_in(self.body)


def _values_in(body):
    if isinstance(body, dict):
        return _values_in(list(body.values()))
    if isinstance(body, list):
        return set().union(*map(_values_in, body))
    return {str(body)}


def is_case(name):
    return name.lower().startswith(CASE_PREFIXES)


def parsed(body):
    """A body is parsed if it is JSON, whatever type it claims."""
    try:
        return json.loads(body)
    except ValueError:
        return body


def http_reply(response):
    return Reply(response.status_code, parsed(response.text))


def command_reply(exit_code, output):
    """A command that succeeds has refused nothing, whatever it printed."""
    if exit_code == 0:
        return Reply(None, None)
    return Reply(None, parsed(output))


def ask_wsgi(app, path="/"):
    with httpx.Client(transport=httpx.WSGITransport(app, raise_app_exceptions=False)) as client:
        return http_reply(client.get(f"http://localhost{path}", headers=JSON))


def ask_asgi(app, path="/"):
    async def ask():
        async with httpx.AsyncClient(transport=httpx.ASGITransport(app, raise_app_exceptions=False)) as client:
            return http_reply(await client.get(f"http://localhost{path}", headers=JSON))

    return asyncio.run(ask())


async def ask_port(port):
    """For a framework that has to be its own server, which the application has started on the loopback address."""
    async with httpx.AsyncClient(trust_env=False) as client:
        return http_reply(await client.get(f"http://127.0.0.1:{port}/", headers=JSON))


def replies_of(app):
    """For each case, the reply under each of the application's `send` functions."""
    senders = {name: function for name, function in vars(app).items() if name in ("send", "send_with_handler")}
    replies = {}
    for name, case in list(vars(app).items()):
        if is_case(name):
            replies[name] = {how: asdict(send(case)) for how, send in senders.items()}
    return replies


if __name__ == "__main__":
    print(json.dumps(replies_of(importlib.import_module(sys.argv[1]))))
