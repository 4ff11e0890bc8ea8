import marshmallow

from tests.frameworks.client import Reply


def refuses_in_words(name):
    raise marshmallow.ValidationError("It is too long.")


def refuses_with_a_code_that_is_dropped(name):
    raise marshmallow.ValidationError("It is too long.", code="too_long")


def send(case):
    schema = marshmallow.Schema.from_dict({"name": marshmallow.fields.String(validate=case)})
    return Reply(None, schema().validate({"name": "Ada"}) or None)
