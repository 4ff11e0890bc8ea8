from typing import Annotated

from fastapi import FastAPI, Query
from pydantic import AfterValidator, BaseModel, field_validator, model_validator
from pydantic_core import PydanticCustomError

from tests.frameworks.client import ask_asgi

STOCK_CODES = {"value_error", "assertion_error"}


class RefusesInWords(BaseModel):
    name: str

    @field_validator("name")
    @classmethod
    def check(cls, name):
        raise ValueError("It is too long.")


class RefusesByAsserting(BaseModel):
    name: str

    @model_validator(mode="after")
    def check(self):
        assert len(self.name) < 3, "It is too long."


class RefusesWithACode(BaseModel):
    name: str

    @field_validator("name")
    @classmethod
    def check(cls, name):
        raise PydanticCustomError("too_long", "It is too long.")


class RefusesInAnAnnotation(BaseModel):
    def check(name):
        raise ValueError("It is too long.")

    name: Annotated[str, AfterValidator(check)]


class LookalikeBug(BaseModel):
    name: str

    @field_validator("name")
    @classmethod
    def check(cls, name):
        raise TypeError("It is no number.")


def send(case):
    def view(query: Annotated[case, Query()]):
        pass

    app = FastAPI()
    app.get("/")(view)
    return ask_asgi(app, "/?name=Ada")
