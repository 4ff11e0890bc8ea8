import voluptuous

from tests.frameworks.client import Reply


def refuses_in_words(name):
    raise voluptuous.Invalid("It is too long.")


def refuses_with_a_subclass(name):
    raise voluptuous.LengthInvalid("It is too long.")


def send(case):
    try:
        voluptuous.Schema({"name": case})({"name": "Ada"})
    except voluptuous.MultipleInvalid as error:
        return Reply(None, [each.msg for each in error.errors])
    return Reply(None, None)
