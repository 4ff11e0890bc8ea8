import asyncio
import json

from tornado import httpclient, httpserver, testing, web

from tests.frameworks.client import ask_port


class Handler(web.RequestHandler):
    def write_json(self, body):
        self.write(body)


class RefusesInWords(Handler):
    def get(self):
        raise web.HTTPError(400, "It is too long.")


class RefusesWithACodeForTheLog(Handler):
    def get(self):
        raise web.HTTPError(422, json.dumps({"code": "too_long"}))


class RefusesForWantOfAnArgument(Handler):
    def get(self):
        raise web.MissingArgumentError("name")


class RefusesWithTheStockPage(Handler):
    def get(self):
        self.send_error(400, code="too_long")


class RefusesInWhatItWrites(Handler):
    def get(self):
        self.set_status(400)
        self.write({"code": "too_long"})


class RefusesInWhatItFinishesWith(Handler):
    def get(self):
        self.set_status(422)
        return self.finish(json.dumps({"error": {"code": "too_long"}}))


class RefusesAfterWriting(Handler):
    def get(self):
        self.write({"error": "It is too long."})
        self.set_status(400)


class RefusesWithNoBody(Handler):
    def get(self):
        self.set_status(400)


class HidesItsCodeInAMethodOfItsOwn(Handler):
    def get(self):
        self.set_status(400)
        self.write_json({"code": "too_long"})


class LookalikeNotFound(Handler):
    def get(self):
        self.set_status(404)
        self.finish({"code": "no_note"})


class LookalikeUpstream(Handler):
    def get(self):
        raise httpclient.HTTPError(400, "The other server refused.")


def send(case):
    async def ask():
        listener, port = testing.bind_unused_port()
        server = httpserver.HTTPServer(web.Application([("/", case)]))
        server.add_socket(listener)
        reply = await ask_port(port)
        server.stop()
        return reply

    return asyncio.run(ask())
