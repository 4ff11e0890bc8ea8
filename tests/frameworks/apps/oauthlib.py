import json

from oauthlib import oauth2
from oauthlib.oauth2.rfc6749 import errors

from tests.frameworks.client import Reply


class TooManyScopes(errors.OAuth2Error):
    error = "too_many_scopes"


def refuses_with_the_code_of_its_class():
    raise oauth2.InvalidScopeError("No such scope.")


def refuses_with_a_code_that_says_little():
    raise errors.MissingClientIdError


def refuses_with_a_code_of_its_own():
    raise errors.CustomOAuth2Error("too_long", "It is too long.")


def refuses_with_no_code():
    raise oauth2.OAuth2Error("It is too long.")


def refuses_through_a_subclass():
    raise TooManyScopes(description="There are too many.")


def lookalike_with_another_status():
    raise oauth2.InvalidGrantError(status_code=401)


def lookalike_client():
    raise oauth2.InvalidClientError


def send(case):
    class Validator(oauth2.RequestValidator):
        def authenticate_client(self, request):
            case()

    server = oauth2.BackendApplicationServer(Validator())
    _, body, status = server.create_token_response("https://localhost/", "POST", "grant_type=client_credentials")
    return Reply(status, json.loads(body))
