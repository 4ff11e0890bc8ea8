from litestar import Litestar, Response, get
from litestar.exceptions import ClientException, HTTPException, NotFoundException, ValidationException
from litestar.status_codes import HTTP_400_BAD_REQUEST, HTTP_422_UNPROCESSABLE_ENTITY

from tests.frameworks.client import ask_asgi


class Unreadable(HTTPException):
    status_code = HTTP_422_UNPROCESSABLE_ENTITY


async def refuses_in_words() -> None:
    raise ValidationException("It is too long.")


async def refuses_with_an_extra() -> None:
    raise ClientException(detail="It is too long.", extra={"code": "too_long"})


async def refuses_with_a_list_of_entries() -> None:
    raise HTTPException(status_code=422, extra=[{"key": "name", "code": "too_long"}])


async def refuses_with_an_extra_that_has_no_code() -> None:
    raise ValidationException(extra=[{"key": "name", "message": "It is too long."}])


async def refuses_through_a_subclass() -> None:
    raise Unreadable("It is too long.", extra={"code": "too_long"})


async def refuses_with_a_response() -> Response:
    return Response({"code": "too_long"}, status_code=HTTP_400_BAD_REQUEST)


async def lookalike_not_found() -> None:
    raise NotFoundException("No such note.")


async def lookalike_with_another_status() -> None:
    raise ClientException("It is taken.", status_code=409)


async def lookalike_with_no_status() -> None:
    raise HTTPException("The disk is full.")


def send(case):
    return ask_asgi(Litestar([get("/")(case)]))
