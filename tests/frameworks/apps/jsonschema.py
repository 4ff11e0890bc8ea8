import jsonschema

from tests.frameworks.client import Reply


def refuses_in_words(validator, limit, instance, schema):
    yield jsonschema.ValidationError("It is too long.")


def send(case):
    validator = jsonschema.validators.extend(jsonschema.Draft202012Validator, {"limit": case})({"limit": 2})
    return Reply(None, [error.message for error in validator.iter_errors("Ada")] or None)
