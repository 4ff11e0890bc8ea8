from django import forms

from .errors import OutOfStock

MAX_COPIES = 20


class OrderForm(forms.Form):
    def clean_isbns(self):
        isbns = self.cleaned_data["isbns"]
        if len(set(isbns)) != len(isbns):
            raise forms.ValidationError("List each book once.")
        return isbns

    def clean_copies(self):
        copies = self.cleaned_data["copies"]
        if copies > MAX_COPIES:
            raise forms.ValidationError(f"You can order at most {MAX_COPIES} copies.")
        return copies

    def clean(self):
        errors = [OutOfStock(book.title) for book in self.books if not book.in_stock]
        if errors:
            raise forms.ValidationError(errors)
        if self.cleaned_data["gift"] and not self.cleaned_data["address"]:
            raise forms.ValidationError({"address": "A gift has to go somewhere."}, code="required")
