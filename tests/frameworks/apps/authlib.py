from authlib.oauth2 import OAuth2Error
from authlib.oauth2.rfc6749 import errors
from authlib.oauth2.rfc6750 import InvalidTokenError

from tests.frameworks.client import Reply


class TooManyScopes(errors.InvalidScopeError):
    error = "too_many_scopes"


class Locked(OAuth2Error):
    error = "is_locked"
    status_code = 403


def refuses_with_the_code_of_its_class():
    raise errors.InvalidScopeError("No such scope.")


def refuses_with_a_code_that_says_little():
    raise errors.InvalidRequestError("The name is missing.")


def refuses_with_a_code_of_its_own():
    raise OAuth2Error("It is too long.", error="too_long")


def refuses_with_another_code():
    raise errors.InvalidRequestError(error="too_long")


def refuses_with_no_code():
    raise OAuth2Error("It is too long.")


def refuses_through_a_subclass():
    raise TooManyScopes


def lookalike_with_another_status():
    raise errors.InvalidClientError(status_code=401)


def lookalike_subclass():
    raise Locked


def lookalike_token():
    raise InvalidTokenError


def send(case):
    """An authorization server calls the error to get its response."""
    try:
        case()
    except OAuth2Error as error:
        status, body, _ = error()
        return Reply(status, body)
