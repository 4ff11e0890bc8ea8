import cerberus

from tests.frameworks.client import Reply


class RefusesInWords(cerberus.Validator):
    def _check_with_name(self, field, value):
        self._error(field, "It is too long.")


def send(case):
    validator = case({"name": {"check_with": "name"}})
    validator.validate({"name": "Ada"})
    return Reply(None, validator.errors or None)
