"""The table of forms: how a Reason is written in each ecosystem."""

from collections.abc import Callable

from guard.fix.model import Clue, Fix, Rewrite, Unfixable
from guard.fix.rewrite import arguments, bodies, conversions, django
from guard.fix.rewrite.naming import Naming
from guard.fix.rewrite.request import Request
from guard.fix.spelling import Spelling
from guard.fix.target import Target
from guard.scan.ecosystems import Kind

Form = Callable[[Request], Rewrite]

FORMS: dict[str, Form] = {
    "django": django.as_code,
    "django-add-error": django.nested,
    "home-assistant": arguments.as_translation_key,
    "voluptuous": arguments.as_translation_key,
    "flask-rest-abort": bodies.as_keyword,
    "fastapi-request": bodies.as_error_list,
    "value-error": conversions.from_value_error,
    "guard-invalid": conversions.as_violation,
}
"""By the name of a row. The form of any other row follows from where it keeps its Reason."""


def write(target: Target, spelling: Spelling, shown: Clue) -> Fix:
    """The edits that give a site a Reason. Raises `Unfixable`."""
    request = Request(target, spelling, shown, Naming(target))
    rewrite = _form(target.kind, indirect=target.site.indirect)(request)
    whole, edits, imports = target.whole, tuple(rewrite.edits), tuple(request.naming.imports)
    return Fix(target.site, whole.source, whole.start, whole.end, spelling.code, edits, imports, rewrite.effect)


def _form(kind: Kind, *, indirect: bool) -> Form:
    if indirect and kind.can_carry:
        return arguments.through_signature
    if kind.name in FORMS:
        return FORMS[kind.name]
    if not kind.can_carry:
        raise Unfixable("its framework has no place for a Reason; raise `violate(...)` or a declared error instead")
    if kind.form == "method":
        raise Unfixable("its Reason also selects its message; give it one by hand")
    if kind.placeholder:
        return conversions.for_placeholder
    return bodies.as_key if kind.in_body else arguments.as_argument
