"""Which way of writing a Reason works for a site."""

from collections.abc import Callable

from guard.fix.model import Rewrite, Unfixable
from guard.fix.rewrite import arguments, bodies, commands, plain_text, texts, translations, value_errors, violations
from guard.fix.rewrite.request import Request
from guard.fix.signatures import what_to_add
from guard.scan.face import Call

Form = Callable[[Request], Rewrite]

BY_KIND: dict[str, Form] = {
    "django-add-error": texts.in_django,
    "fastapi-request": bodies.as_error_list,
    "guard-invalid": violations.as_violation,
    "guard-violate": violations.for_placeholder,
    "home-assistant": translations.in_home_assistant,
    "value-error": value_errors.from_value_error,
    "voluptuous": translations.in_voluptuous,
}
"""The conventions that have a form of their own."""

BY_BODY: dict[str, Form] = {
    "text": arguments.as_argument,
    "errors": texts.in_django,
    "details": texts.in_drf,
    "json": bodies.as_key,
    "raw": plain_text.as_json,
    "keywords": bodies.as_keyword,
}
"""The form of any other follows from what its message may be."""


def form_for(call: Call) -> Form:
    """Raises `Unfixable` if there is none."""
    convention = call.convention
    own_form = BY_KIND.get(convention.kind)
    if (
        call.site.indirect
        and convention.can_carry
        and (own_form is None or convention.reason_in_body or convention.limit)
    ):
        return arguments.as_argument
    if own_form:
        return own_form
    if convention.adapter:
        return commands.as_raised_violation
    if not convention.can_carry and not convention.framework:
        raise Unfixable(what_to_add(call))
    if not convention.can_carry:
        raise Unfixable("its framework has no place for a Reason; raise `violate(...)` or a declared error instead")
    if convention.form == "method" and convention.framework and not convention.message.is_argument:
        raise Unfixable("its Reason also selects its message; give it one by hand")
    return BY_BODY[convention.body]
