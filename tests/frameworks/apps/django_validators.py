from tests.frameworks.django_client import ask_django  # a model needs the settings

# isort: split
from django.core import validators
from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.db import models
from django.forms.utils import ErrorList
from django.http import JsonResponse


class Note(models.Model):
    size = models.IntegerField()

    class Meta:
        app_label = "notes"


def refuses_by_a_pattern():
    validators.RegexValidator("^.?$", "It is too long.", "too_long")("Ada")


def refuses_by_a_pattern_in_words():
    validators.RegexValidator("^.?$", message="It is too long.")("Ada")


def refuses_an_address():
    validators.EmailValidator("It is no address.", "no_address")("Ada")


def refuses_a_link():
    validators.URLValidator(code="no_link")("Ada")


def refuses_a_small_number():
    validators.MinValueValidator(2, "It is too small.")(1)


def refuses_a_large_number():
    validators.MaxValueValidator(2, "It is too large.")(3)


def refuses_a_short_text():
    validators.MinLengthValidator(4, message="It is too short.")("Ada")


def refuses_a_long_text():
    validators.MaxLengthValidator(2, message="It is too long.")("Ada")


def refuses_a_file():
    validators.FileExtensionValidator(["txt"], "It is no text.")(ContentFile("", "note.pdf"))


def refuses_a_file_with_a_code():
    validators.FileExtensionValidator(["txt"], "It is no text.", "no_text")(ContentFile("", "note.pdf"))


def refuses_by_a_constraint():
    constraint = models.CheckConstraint(condition=models.Q(size__lt=3), name="small", violation_error_code="too_large")
    constraint.validate(Note, Note(size=3))


def refuses_by_a_constraint_in_words():
    constraint = models.CheckConstraint(condition=models.Q(size__lt=3), name="small", violation_error_message="No.")
    constraint.validate(Note, Note(size=3))


def lookalike_with_no_words_of_its_own():
    validators.MaxLengthValidator(4)("Ada")


def send(case):
    def view(request):
        try:
            case()
        except ValidationError as error:
            return JsonResponse({"errors": ErrorList([error]).get_json_data()}, status=400)
        return JsonResponse({})

    return ask_django(view)
