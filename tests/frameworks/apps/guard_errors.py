from fastapi import FastAPI

from guard.errors import Catalog, Invalid, Location, Reason, violate
from guard.errors.fastapi import install
from tests.frameworks.client import ask_asgi

STOCK_CODES = {"validation_failed"}
catalog = Catalog()


def refuses_in_words():
    raise Invalid("It is too long.")


def refuses_with_a_reason():
    raise violate("name", Location.QUERY, Reason.TOO_LONG, limit=2)


def refuses_with_a_declared_code():
    cart_empty = catalog.declare("cart_empty", 422, "The cart is empty.")
    raise cart_empty()


def send(case):
    app = FastAPI()
    install(app)
    app.get("/")(case)
    return ask_asgi(app)
