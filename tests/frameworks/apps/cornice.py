from cornice import Service
from pyramid.config import Configurator

from tests.frameworks.client import ask_wsgi


def refuses_in_words(request, **options):
    request.errors.add("body", "name", "It is too long.")


def refuses_with_a_code(request, **options):
    request.errors.add("querystring", name="name", description="It is too long.", code="too_long")


def lookalike_set(request, **options):
    errors = set()
    errors.add("name")


def send(case):
    service = Service("notes", "/")
    service.get(validators=[case])(lambda request: {})
    config = Configurator()
    config.include("cornice")
    config.add_cornice_service(service)
    return ask_wsgi(config.make_wsgi_app())
