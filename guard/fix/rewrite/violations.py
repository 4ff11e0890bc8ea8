"""Errors that have no place for a Reason, and become a `violate(...)` of `guard.errors`."""

from __future__ import annotations

import re

import libcst as cst

from guard.conventions import library
from guard.errors import Location, Reason
from guard.fix.model import Edit, Rewrite, Unfixable
from guard.fix.rewrite.layout import appended, call_in_place_of, replaced
from guard.fix.rewrite.request import Request
from guard.scan.face import Call, condition_of, name_of

_REWORDS = "`violate` words the message itself"
_LOCATIONS = {
    Location.HEADER: r"\bheaders\b",
    Location.COOKIE: r"(?i)\bcookies\b",
    Location.QUERY: r"\b(?:query_params|request\.(?:args|GET|query))\b",
    Location.FORM: r"\brequest\.(?:form|POST|FILES|files)\b",
}
"""What a condition reads when its field does not travel in the body."""
_VALIDATED_FIELD = re.compile(r"""^(\w+)\.validator$|validator\(\s*["'](\w+)["']""")


def as_violation(request: Request) -> Rewrite:
    """`ValueError("text")` becomes `violate("tag", Location.BODY, Reason.TOO_LONG, limit=64)`."""
    call = request.call
    field = request.clue.field or call.site.field or _field_validated(call) or "request"
    arguments = arguments_of_violate(request, field, _location(call))
    edits = call_in_place_of(call.node, from_library(request, "violate"), arguments)
    return Rewrite(edits, f"{_REWORDS}; check the field and its location{_lacks_limit(request)}")


def for_placeholder(request: Request) -> Rewrite:
    """A call of `violate` whose Reason is `invalid`."""
    call = request.call
    placeholder = call.reason
    if placeholder is None:
        raise Unfixable("its Reason is out of sight; change it by hand")
    if isinstance(placeholder.syntax, cst.Attribute) and request.code in set(Reason):
        start = placeholder.end - len(name_of(placeholder.syntax))
        edits = [Edit(start, placeholder.end, _member(request, Reason(request.code)))]
    else:
        edits = replaced(placeholder, _registered_reason(request))
    if call.limit:
        return Rewrite(edits, _REWORDS)
    given = [argument.name for argument in call.arguments]
    if bound := [argument for argument in _bound(request) if argument.partition("=")[0] not in given]:
        edits += appended(call.node, *bound)
    return Rewrite(edits, _REWORDS + _lacks_limit(request))


def arguments_of_violate(request: Request, field: str, location: Location) -> list[str]:
    place = f"{from_library(request, 'Location')}.{_member(request, location)}"
    return [request.quoted(field), place, _registered_reason(request), *_bound(request)]


def from_library(request: Request, name: str, module: str = "") -> str:
    """A name of `guard.errors` or of one of its modules, from the project's own copy if it has one."""
    return request.naming.of_library(request.surroundings.library + module, name, library.PACKAGE + module)


def _member(request: Request, member: Reason | Location) -> str:
    if not request.surroundings.library_has(member.name):
        raise Unfixable(f"{request.surroundings.library} has no {member.name}; copy a newer guard/errors over it")
    return member.name


def _registered_reason(request: Request) -> str:
    """`violate` needs a sentence, which only its own Reasons and the members of a `@registry` have."""
    member = request.spellings[0].member
    if member and "registry" in member.enum.decorator_names() and (enum := request.naming.of_symbol(member.enum)):
        return f"{enum}.{member.name}"
    if request.code not in set(Reason):
        choices = "choose one of guard.errors.Reason, or of a @registry"
        raise Unfixable(f"`violate` has no sentence for {request.code}; {choices}")
    return f"{from_library(request, 'Reason')}.{_member(request, Reason(request.code))}"


def _bound(request: Request) -> list[str]:
    clue = request.clue
    if request.code not in library.NEED_A_LIMIT or clue.limit is None:
        return []
    if clue.unit:
        return [f"limit={clue.limit}", f"unit={request.quoted(clue.unit)}"]
    return [f"limit={clue.limit}"]


def _lacks_limit(request: Request) -> str:
    if request.code in library.NEED_A_LIMIT and request.clue.limit is None:
        return ", and add its `limit`"
    return ""


def _location(call: Call) -> Location:
    tested = " ".join(test.node.text for test in condition_of(call.node).tests)
    for location, pattern in _LOCATIONS.items():
        if re.search(pattern, tested):
            return location
    return Location.BODY


def _field_validated(call: Call) -> str | None:
    """The field that a validator's decorator names, as pydantic's and attrs' do."""
    for decorator in call.node.scope_decorators():
        if found := _VALIDATED_FIELD.search(decorator.text):
            return found[1] or found[2]
    return None
