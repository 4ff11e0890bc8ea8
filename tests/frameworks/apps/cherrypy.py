import cherrypy

from tests.frameworks.client import ask_wsgi


def refuses_in_words():
    raise cherrypy.HTTPError(400, "It is too long.")


def refuses_in_what_it_returns():
    cherrypy.response.status = 422
    return {"code": "too_long"}


def lookalike_not_found():
    raise cherrypy.HTTPError(404, "No such note.")


def send(case):
    class Root:
        index = staticmethod(cherrypy.expose(case))

    cherrypy.log.screen = False
    return ask_wsgi(cherrypy.Application(Root(), config={"/": {"tools.json_out.on": True}}))
