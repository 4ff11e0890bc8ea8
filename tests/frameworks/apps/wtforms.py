import wtforms
from wtforms.validators import StopValidation

from tests.frameworks.client import Reply


def refuses_in_words(form, field):
    raise wtforms.ValidationError("It is too long.")


def refuses_and_stops(form, field):
    raise StopValidation("It is too long.")


def lookalike_stop(form, field):
    raise StopValidation


def send(case):
    class NameForm(wtforms.Form):
        name = wtforms.StringField(validators=[case])

    form = NameForm(name="Ada")
    form.validate()
    return Reply(None, form.errors or None)
