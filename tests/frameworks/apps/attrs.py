import attrs

from tests.frameworks.client import Reply


@attrs.define
class RefusesInWords:
    name: str = attrs.field()

    @name.validator
    def check(self, attribute, value):
        raise ValueError("It is too long.")


def send(case):
    try:
        case("Ada")
    except ValueError as error:
        return Reply(None, str(error))
    return Reply(None, None)
