from fastapi import FastAPI, HTTPException, Response, status
from fastapi.exceptions import RequestValidationError

from tests.frameworks.client import ask_asgi


def refuses_in_words():
    raise HTTPException(400, "It is too long.")


def refuses_with_a_dict():
    raise HTTPException(status.HTTP_400_BAD_REQUEST, detail={"code": "too_long"})


def refuses_with_entries():
    raise RequestValidationError([{"type": "too_long", "loc": ["query", "name"], "msg": "It is too long."}])


def refuses_in_what_it_returns(response: Response):
    response.status_code = 422
    return {"code": "too_long"}


def lookalike_conflict():
    raise HTTPException(409, {"code": "is_taken"})


def send(case):
    app = FastAPI()
    app.get("/")(case)
    return ask_asgi(app)
