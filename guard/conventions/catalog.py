"""The conventions in force for one project, and how a name finds its own."""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property

from guard.conventions.builtin import frameworks, one_for_each_name
from guard.conventions.schema import MARKS_FUNCTIONS, Convention, Form, Status
from guard.grouping import grouped


class Catalog:
    def __init__(self, declared: Iterable[Convention], statuses: Sequence[int], built_in: Iterable[Convention]) -> None:
        """`declared` are a ledger's, and come before the built-in ones. `statuses` are HTTP's that refuse input."""
        self._statuses = tuple(statuses)
        own = list(one_for_each_name(each for each in declared if not each.ignore))
        self.conventions = [*own, *filter(self._may_refuse, one_for_each_name(built_in))]
        self.exact = [convention for convention in own if not convention.packages]
        """The conventions that go by one dotted name, which is looked up in the project as an import is."""
        named = [
            status for each in self.conventions if each.status and not each.signs for status in each.status.refusals
        ]
        self._any_protocols = tuple(dict.fromkeys([*statuses, *named]))
        self._by_name = grouped(self.conventions, lambda convention: convention.short_name)
        self._by_form = grouped(self.conventions, lambda convention: convention.form)

    @cached_property
    def every_refusal(self) -> frozenset[Status]:
        """The statuses with which any convention refuses input."""
        return frozenset(status for each in self.conventions if not each.signs for status in self.refusals(each))

    @cached_property
    def status_attributes(self) -> frozenset[str]:
        """The attributes through which any class may give its status."""
        slots = [convention.status for convention in self.conventions if convention.status]
        return frozenset(name for slot in slots for name in slot.attributes)

    @cached_property
    def project_signs(self) -> frozenset[str]:
        """The texts whose presence anywhere in a project changes what clients get."""
        return frozenset(sign for each in self.conventions for sign in (*each.json_with, *each.needs_handler))

    @cached_property
    def marking_names(self) -> frozenset[str]:
        """The names of all that may make a function a validator, a tool or a command."""
        return frozenset(each.short_name for each in self.conventions if each.form in MARKS_FUNCTIONS)

    def named(self, short_name: str) -> Sequence[Convention]:
        """The conventions for anything called `abort`, say."""
        return self._by_name.get(short_name, ())

    def of_form(self, form: Form) -> Sequence[Convention]:
        return self._by_form.get(form, ())

    def matching(self, dotted_name: str) -> Convention | None:
        """The convention for `django.forms.ValidationError`, say: by its last part, and the package that it is in."""
        for convention in self.named(dotted_name.rpartition(".")[2]):
            for package in convention.packages:
                if dotted_name.startswith(f"{package}."):
                    return convention
        return None

    def refusals(self, convention: Convention) -> tuple[Status, ...]:
        """The statuses with which a convention refuses input."""
        if convention.status and convention.status.refusals:
            return convention.status.refusals
        if not convention.packages:  # a project's own class may be given any protocol's status
            return self._any_protocols
        return self._statuses

    def is_refusal(self, convention: Convention, status: Status) -> bool:
        """Whether a status refuses input. It may be given as `400`, `"400 Bad Request"` or `"INVALID_ARGUMENT"`."""
        first_word = str(status).partition(" ")[0]
        return any(first_word == str(refusal) for refusal in self.refusals(convention))

    def _may_refuse(self, convention: Convention) -> bool:
        """False for `NotFound`, whose status is fixed and is no refusal."""
        status = convention.status
        return (
            status is None
            or status.fixed is None
            or convention.form == "exit"
            or self.is_refusal(convention, status.fixed)
        )


@cache
def catalog_for(declared: tuple[Convention, ...], statuses: tuple[int, ...]) -> Catalog:
    return Catalog(declared, statuses, frameworks().conventions)
