from django import forms
from django.core.exceptions import ValidationError
from django.http import JsonResponse

from tests.frameworks.django_client import ask_django


class NameForm(forms.Form):
    name = forms.CharField()


class RefusesInWords(NameForm):
    def clean_name(self):
        raise ValidationError("It is too long.")


class RefusesWithACode(NameForm):
    def clean_name(self):
        raise forms.ValidationError("It is too long.", "too_long")


class RefusesWithADictThatDropsTheCode(NameForm):
    def clean(self):
        raise ValidationError({"name": "It is too long."}, code="too_long")


class RefusesWithAListThatDropsTheCode(NameForm):
    def clean(self):
        raise ValidationError(["It is too long."], code="too_long")


class RefusesWithADictOfErrors(NameForm):
    def clean(self):
        raise ValidationError({"name": ValidationError("It is too long.", code="too_long")})


class RefusesByAddingWords(NameForm):
    def clean(self):
        self.add_error("name", "It is too long.")


class RefusesByAddingAnError(NameForm):
    def clean(self):
        self.add_error("name", ValidationError("It is too long.", code="too_long"))


class RefusesWithTheTextsOfAnotherForm(NameForm):
    def clean(self):
        inner_form = RefusesWithACode(self.data)
        raise ValidationError(inner_form.errors)


def send(case):
    def view(request):
        form = case({"name": "Ada"})
        return JsonResponse(form.errors.get_json_data(), status=400 if form.errors else 200)

    return ask_django(view)
