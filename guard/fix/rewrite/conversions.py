"""Errors that have no place for a Reason, and become ones that do."""

from __future__ import annotations

import re

import libcst as cst

from guard.errors import Location, Reason
from guard.fix.model import Edit, Rewrite, Unfixable
from guard.fix.rewrite.layout import appended, call_in_place_of, replaced, surrounded
from guard.fix.rewrite.request import Request
from guard.scan.face import BOUNDS, Call, condition_of, name_of

_LOCATIONS = {
    Location.HEADER: r"\bheaders\b",
    Location.COOKIE: r"(?i)\bcookies\b",
    Location.QUERY: r"\b(?:query_params|request\.(?:args|GET|query))\b",
    Location.FORM: r"\brequest\.(?:form|POST|FILES|files)\b",
}
"""What a guarding condition reads when its field does not travel in the body."""
_PYDANTIC_2 = re.compile(r"pydantic\.(?:\w+\.)?(?:field|model)_validator")
_REWORDS = "`violate` words the message itself"


def from_value_error(request: Request) -> Rewrite:
    call = request.call
    if call.site.error != "ValueError":
        raise Unfixable(f"handlers may rely on its class, {call.site.error}; give it a Reason by hand")
    return _custom_error(request) if _in_pydantic_validator(call) else as_violation(request)


def as_violation(request: Request) -> Rewrite:
    call, naming = request.call, request.naming
    tested = " ".join(test.node.text for test in condition_of(call.node).tests)
    location = next((place for place, read in _LOCATIONS.items() if re.search(read, tested)), Location.BODY)
    field = request.quoted(request.clue.field or _field_validated(call) or "request")
    arguments = [field, f"{naming.of_library('guard.errors', 'Location')}.{location.name}", _registered(request)]
    edits = call_in_place_of(
        call.node, naming.of_library("guard.errors", "violate"), ", ".join(arguments + _bound(request))
    )
    return Rewrite(edits, f"{_REWORDS}; check the field and its location{_lacks_limit(request)}")


def for_placeholder(request: Request) -> Rewrite:
    """A call of `violate` whose Reason is `invalid`."""
    call = request.call
    placeholder = call.reason
    if placeholder is None:
        raise Unfixable("its Reason is out of sight; change it by hand")
    if isinstance(placeholder.syntax, cst.Attribute) and request.spelling.code in set(Reason):
        edits = [
            Edit(
                placeholder.end - len(name_of(placeholder.syntax)), placeholder.end, Reason(request.spelling.code).name
            )
        ]
    else:
        edits = replaced(placeholder, _registered(request))
    if call.limit:
        return Rewrite(edits, _REWORDS)
    keywords = [name_of(argument.keyword) for argument in getattr(call.node.syntax, "args", ())]
    bound = [argument for argument in _bound(request) if argument.partition("=")[0] not in keywords]
    return Rewrite(edits + (appended(call.node, *bound) if bound else []), _REWORDS + _lacks_limit(request))


def _registered(request: Request) -> str:
    """`violate` needs a sentence, which only its own Reasons and the members of a `@registry` have."""
    code, member = request.spelling.code, request.spelling.member
    if member and "registry" in member.enum.decorator_names() and (enum := request.naming.of_symbol(member.enum)):
        return f"{enum}.{member.name}"
    if code not in set(Reason):
        raise Unfixable(f"`violate` has no sentence for {code}; choose one of guard.errors.Reason, or of a @registry")
    return f"{request.naming.of_library('guard.errors', 'Reason')}.{Reason(code).name}"


def _bound(request: Request) -> list[str]:
    shown = request.clue
    if request.spelling.code not in BOUNDS or shown.limit is None:
        return []
    return [f"limit={shown.limit}", *([f"unit={request.quoted(shown.unit)}"] if shown.unit else [])]


def _lacks_limit(request: Request) -> str:
    return ", and add its `limit`" if request.spelling.code in BOUNDS and request.clue.limit is None else ""


def _field_validated(call: Call) -> str | None:
    """The field that a validator's decorator names, as pydantic's and attrs' do."""
    for decorator in call.node.scope_decorators():
        if found := re.search(r"""^(\w+)\.validator$|validator\(\s*["'](\w+)["']""", decorator.text):
            return found[1] or found[2]
    return None


def _in_pydantic_validator(call: Call) -> bool:
    for decorator in call.node.scope_decorators():
        if not isinstance(decorator.syntax, cst.Call):
            continue
        if any(_PYDANTIC_2.fullmatch(each.qualified_name) for each in decorator.at(decorator.syntax.func).symbols()):
            return True
    return False


def _custom_error(request: Request) -> Rewrite:
    """pydantic reports the first argument of its own error as the `type`, where its clients look for a Reason."""
    call = request.call
    error, whole = request.naming.of_library("pydantic_core", "PydanticCustomError"), call.node
    effect = 'pydantic no longer puts "Value error, " before the message, and its `type` is the Reason'
    if not call.arguments:
        message = request.quoted(request.spelling.code.replace("_", " "))
        return Rewrite(call_in_place_of(whole, error, f"{request.reason}, {message}"), effect)
    if len(call.arguments) > 1 or call.message is None:
        raise Unfixable("it has more than a message; turn it into a PydanticCustomError by hand")
    text = call.arguments[0].value
    edits = [Edit(whole.start, whole.brackets[0], error), Edit(text.start, text.start, f"{request.reason}, ")]
    is_text = text.contents().is_only("text") and not isinstance(text.syntax, cst.Call)
    return Rewrite(edits if is_text else edits + surrounded(text, "str(", ")"), effect)
