import enum

import ariadne
import graphene
import graphql
import strawberry
from graphql import GraphQLError
from strawberry.exceptions import StrawberryGraphQLError

from tests.frameworks.client import Reply

NOTES = {}
IS_DISK_FULL = True


class Code(enum.Enum):
    TOO_LONG = "too_long"


PublicCode = graphene.Enum.from_enum(Code)


class TooLong(GraphQLError):
    def __init__(self, name):
        super().__init__(f"The {name} is too long.", extensions={"code": "TOO_LONG"})


class Overwritten(GraphQLError):
    extensions = {"code": "TOO_LONG"}  # noqa: RUF012


def refuses_in_words(root, info, name):
    if len(name) > 2:
        raise GraphQLError("It is too long.")


def refuses_with_a_code(root, info, name):
    if len(name) > 2:
        raise GraphQLError("It is too long.", extensions={"code": "TOO_LONG", "limit": 2})


def refuses_with_extensions_that_have_no_code(root, info, name):
    if len(name) > 2:
        raise graphql.GraphQLError("It is too long.", extensions={"limit": 2})


def refuses_with_a_wrapped_enum(root, info, name):
    if len(name) > 2:
        raise GraphQLError("It is too long.", extensions={"code": PublicCode.TOO_LONG.value})


def refuses_through_a_subclass(root, info, name):
    if len(name) > 2:
        raise TooLong("name")


def refuses_with_a_class_attribute_that_is_overwritten(root, info, name):
    if len(name) > 2:
        raise Overwritten("It is too long.")


def refuses_as_strawberry_does(root, info, name):
    if len(name) > 2:
        raise StrawberryGraphQLError("It is too long.", extensions={"code": "TOO_LONG"})


def lookalike_not_found(root, info, name):
    if name not in NOTES:
        raise GraphQLError("Note not found.")


def lookalike_forbidden(root, info, name):
    if name != "admin":
        raise GraphQLError("Ask the owner.", extensions={"code": "FORBIDDEN"})


def lookalike_internal(root, info, name):
    if IS_DISK_FULL:
        raise GraphQLError("The disk is full.")


def send(case):
    """Each of the three libraries must send the same errors."""
    query = '{ note(name: "Ada") }'

    class GrapheneQuery(graphene.ObjectType):
        note = graphene.String(name_=graphene.String(name="name"), resolver=lambda r, i, name_: case(r, i, name_))

    @strawberry.type
    class StrawberryQuery:
        @strawberry.field
        def note(self, name: str) -> str | None:
            return case(self, None, name)

    ariadne_query = ariadne.QueryType()
    ariadne_query.set_field("note", case)
    ariadne_schema = ariadne.make_executable_schema("type Query { note(name: String): String }", ariadne_query)

    _, result = ariadne.graphql_sync(ariadne_schema, {"query": query})
    for other in (
        graphene.Schema(GrapheneQuery).execute(query),
        strawberry.Schema(StrawberryQuery).execute_sync(query),
    ):
        assert [error.formatted for error in other.errors] == result["errors"]
    return Reply(None, result["errors"])
