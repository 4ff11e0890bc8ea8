"""The table of forms: how a Reason is written in each ecosystem."""

from collections.abc import Callable

from guard.fix.model import Clue, Fix, Rewrite, Unfixable
from guard.fix.rewrite import arguments, bodies, conversions, django
from guard.fix.rewrite.naming import ImportGraph, Naming
from guard.fix.rewrite.request import Request
from guard.fix.spelling import Spelling
from guard.scan.face import Call, Rules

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


def write(call: Call, spelling: Spelling, clue: Clue, graph: ImportGraph) -> Fix:
    """The edits that give a site a Reason. Raises `Unfixable`."""
    request = Request(call, spelling, clue, Naming(call.node, graph))
    rewrite = _form(call.rules, indirect=call.site.indirect)(request)
    edits, imports = tuple(rewrite.edits), tuple(request.naming.imports)
    return Fix(call.site, call.node.start, call.node.end, spelling.code, edits, imports, rewrite.effect)


def _form(kind: Rules, *, indirect: bool) -> Form:
    if indirect and kind.can_carry:
        return arguments.through_signature
    if kind.name in FORMS:
        return FORMS[kind.name]
    if not kind.can_carry:
        raise Unfixable("its framework has no place for a Reason; raise `violate(...)` or a declared error instead")
    if kind.is_method:
        raise Unfixable("its Reason also selects its message; give it one by hand")
    if kind.placeholder:
        return conversions.for_placeholder
    return bodies.as_key if kind.reason_in_body else arguments.as_argument
