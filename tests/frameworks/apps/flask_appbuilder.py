from flask import Flask
from flask_appbuilder.api import BaseApi

from tests.frameworks.client import ask_wsgi


class NotesApi(BaseApi):
    pass


class RefusesInWords(NotesApi):
    def get(self):
        return self.response_400(message="It is too long.")


class RefusesWithNoMessage(NotesApi):
    def get(self):
        return self.response_400()


class RefusesWithADict(NotesApi):
    def get(self):
        return self.response_422({"code": "too_long"})


class RefusesWithKeywords(NotesApi):
    def get(self):
        return self.response(400, message="It is too long.", reason="too_long")


class CrashesOnTheKeywordCode(NotesApi):
    def get(self):
        return self.response(400, code="too_long")


class LookalikeNotFound(NotesApi):
    def get(self):
        return self.response_404()


class LookalikeSuccess(NotesApi):
    def get(self):
        return self.response(200, width=400)


def send(case):
    app = Flask(__name__)
    app.add_url_rule("/", view_func=case().get)
    return ask_wsgi(app)
