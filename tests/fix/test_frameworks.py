"""Fixed code, run under the real frameworks. Each runs in its own process, since Django is configured only once."""

import json
import subprocess
import sys

import pytest

SETUP = """
import json, django
from django.conf import settings
settings.configure(INSTALLED_APPS=["django.contrib.contenttypes"])
django.setup()
from app import *
"""

FORM = """
    from django import forms

    def no_spaces(value):
        if " " in value:
            raise forms.ValidationError("A name without spaces is required.")

    class Signup(forms.Form):
        name = forms.CharField(validators=[no_spaces])
        age = forms.IntegerField()
        city = forms.CharField(required=False)
        email = forms.CharField(required=False)

        def clean_age(self):
            if self.cleaned_data["age"] > 120:
                raise forms.ValidationError("%(n)s%% unlikely", params={"n": 100})

        def clean(self):
            if not self.cleaned_data["city"]:
                self.add_error("city", "Tell us where: a city is required.")
            raise forms.ValidationError({"email": ["This address is already taken, 100%."]})
"""

MODEL = """
    from django import forms
    from django.core.exceptions import ValidationError
    from django.db import models

    class Shop(models.Model):
        vat = models.CharField(max_length=9, blank=True)

        class Meta:
            app_label = "app"

        def clean(self):
            if not self.vat:
                raise ValidationError({"vat": "A VAT number is required in the EU."})

    class ShopForm(forms.ModelForm):
        class Meta:
            model = Shop
            fields = ["vat"]
"""


def evaluated(folder, expression):
    program = f"{SETUP}print(json.dumps({expression}))"
    done = subprocess.run([sys.executable, "-B", "-c", program], cwd=folder.root, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_django_reads_each_code_and_no_message_changes(folder):
    errors = 'Signup({"name": "a b", "age": 121}).errors.get_json_data()'
    folder.write("app.py", FORM)
    before = evaluated(folder, errors)
    folder.run()
    codes = {"name": "", "age": "exceeds_max", "city": "required", "email": "duplicate"}
    assert evaluated(folder, errors) == {field: [{**before[field][0], "code": code}] for field, code in codes.items()}


def test_a_model_form_would_swap_the_message_so_the_code_waits_to_be_chosen(folder):
    errors = 'ShopForm({}).errors["vat"][0]'
    assert "error_messages" in folder.suggestion(MODEL).doubt
    folder.run()
    assert evaluated(folder, errors) == "A VAT number is required in the EU."
    folder.run("required")
    assert evaluated(folder, errors) == "This field is required."


@pytest.mark.parametrize(
    "declared",
    ['CharField(error_messages={"too_long": "Shorter!"})', 'field.error_messages["too_long"] = "Shorter!"'],
)
def test_the_projects_own_error_messages_count_too(folder, declared):
    folder.write("forms.py", declared + "\n")
    source = 'from django.forms import ValidationError\ndef check(v):\n    raise ValidationError("too long")\n'
    assert "error_messages" in folder.suggestion(source).doubt


def test_drf_reads_the_code_and_sends_the_same_body(folder):
    folder.fixed("""
        from rest_framework import serializers

        class Order(serializers.Serializer):
            ids = serializers.ListField()

            def validate(self, data):
                if len(set(data["ids"])) != len(data["ids"]):
                    raise serializers.ValidationError({"ids": ["once each"]})

        order = Order(data={"ids": [1, 1]})
        order.is_valid()
    """)
    assert evaluated(folder, '[order.errors, order.errors["ids"][0].code]') == [{"ids": ["once each"]}, "duplicate"]


@pytest.mark.parametrize(
    ("given", "message"), [('f"{v} is {{old}}"', "121 is {old}"), ("v", "121"), ("", "exceeds max")]
)
def test_pydantic_reports_the_reason_as_the_type(folder, given, message):
    source = f"""
        import pydantic

        class Person(pydantic.BaseModel):
            age: int

            @pydantic.field_validator("age")
            def young(cls, v):
                if v > 120:
                    raise ValueError({given})

        try:
            Person(age=121)
        except pydantic.ValidationError as error:
            (found,) = error.errors()
    """
    folder.fixed(source, "exceeds_max")
    assert evaluated(folder, '[found["type"], found["msg"]]') == ["exceeds_max", message]


def test_a_violation_is_still_a_value_error(folder):
    source = """
        def check(ttl):
            if ttl > 60:
                raise ValueError("no")

        try:
            check(61)
        except ValueError as error:
            (found,) = error.violations
    """
    folder.fixed(source, "exceeds_max")
    assert evaluated(folder, "[found.field, found.reason, found.limit]") == ["ttl", "exceeds_max", 60]


def test_a_model_is_no_form_whatever_its_name(folder):
    source = MODEL.replace("Shop(", "ConsentForm(").replace("model = Shop", "model = ConsentForm")
    folder.fixed(source)
    assert evaluated(folder, 'ShopForm({}).errors["vat"][0]') == "A VAT number is required in the EU."


def test_error_messages_in_a_constant_keep_a_validators_message(folder):
    folder.write("texts.py", 'MESSAGES = {"too_long": "Shorter!"}\n')
    folder.fixed("""
        from django import forms
        from texts import MESSAGES

        def short(value):
            raise forms.ValidationError("It is too long.")

        class Note(forms.Form):
            text = forms.CharField(validators=[short], error_messages=MESSAGES)
    """)
    assert evaluated(folder, 'Note({"text": "x"}).errors["text"][0]') == "It is too long."


@pytest.mark.parametrize("call", ['check("x")', "check_all()"])
def test_a_caller_that_reads_the_args_of_a_dict_error_keeps_its_texts(folder, call):
    source = """
        from django.core.exceptions import ValidationError
        from rest_framework import serializers

        def check(name):
            raise ValidationError({"name": "Name is too long"})

        def check_all():
            check("x")

        def detail():
            try:
                {}
            except ValidationError as error:
                return serializers.ValidationError(error.args[0]).detail
    """
    folder.fixed(source.replace("{}", call))
    assert evaluated(folder, "detail()") == {"name": "Name is too long"}
