"""Errors that have no place for a Reason, and become ones that do."""

from __future__ import annotations

import re

import libcst as cst

from guard.errors import Location, Reason
from guard.fix.model import Edit, Rewrite, Unfixable
from guard.fix.rewrite.layout import appended, rewritten
from guard.fix.rewrite.request import Request
from guard.fix.spelling import LIBRARY, Member, Spelling
from guard.fix.target import Target
from guard.scan.ecosystems import BOUNDS
from guard.scan.meaning.evaluate import value_of
from guard.scan.meaning.values import Definition, External, Text
from guard.scan.syntax.nodes import name_of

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
    target = request.target
    if target.site.error != "ValueError":
        raise Unfixable(f"handlers may rely on its class, {target.site.error}; give it a Reason by hand")
    return _custom_error(request) if _in_pydantic_validator(target) else as_violation(request)


def as_violation(request: Request) -> Rewrite:
    target, naming = request.target, request.naming
    guard = next(target.place.statement.ancestors(), None)
    location = next(
        (place for place, read in _LOCATIONS.items() if guard and re.search(read, guard.code)), Location.BODY
    )
    field = request.quoted(request.shown.field or _field_validated(target) or "request")
    arguments = [field, f"{naming.outside('guard.errors', 'Location')}.{location.name}", _registered(request)]
    edits = rewritten(target.whole, naming.outside("guard.errors", "violate"), ", ".join(arguments + _bound(request)))
    return Rewrite(edits, f"{_REWORDS}; check the field and its location{_lacks_limit(request)}")


def for_placeholder(request: Request) -> Rewrite:
    """A call of `violate` whose Reason is `invalid`."""
    target = request.target
    placeholder = target.argument(target.kind.reason)
    if placeholder is None:
        raise Unfixable("its Reason is out of sight; change it by hand")
    if isinstance(placeholder.node, cst.Attribute) and request.spelling.code in set(Reason):
        edits = [
            Edit(placeholder.end - len(name_of(placeholder.node)), placeholder.end, Reason(request.spelling.code).name)
        ]
    else:
        edits = placeholder.replaced(_registered(request))
    if target.argument(target.kind.limit):
        return Rewrite(edits, _REWORDS)
    keywords = [name_of(argument.keyword) for argument in getattr(target.whole.node, "args", ())]
    bound = [argument for argument in _bound(request) if argument.partition("=")[0] not in keywords]
    return Rewrite(edits + (appended(target.whole, *bound) if bound else []), _REWORDS + _lacks_limit(request))


def _registered(request: Request) -> str:
    """`violate` needs a sentence, which only its own Reasons and the members of a `@registry` have."""
    code, member = request.spelling.code, request.spelling.member
    if member and isinstance(member.enum, Definition):
        if any("registry" in decorator.code for decorator in member.enum.statement.decorators()):
            spelt = request.naming.reason(Spelling(code, Member(member.enum, member.name)))
            if spelt.endswith(member.name):
                return spelt
    if code not in set(Reason):
        raise Unfixable(f"`violate` has no sentence for {code}; choose one of guard.errors.Reason, or of a @registry")
    return request.naming.reason(Spelling(code, Member(LIBRARY, Reason(code).name)))


def _bound(request: Request) -> list[str]:
    shown = request.shown
    if request.spelling.code not in BOUNDS or shown.limit is None:
        return []
    return [f"limit={shown.limit}", *([f"unit={request.quoted(shown.unit)}"] if shown.unit else [])]


def _lacks_limit(request: Request) -> str:
    return ", and add its `limit`" if request.spelling.code in BOUNDS and request.shown.limit is None else ""


def _field_validated(target: Target) -> str | None:
    """The field that a validator's decorator names, as pydantic's and attrs' do."""
    function = target.place.statement.owner
    for decorator in function.decorators() if function else ():
        text = target.source.text[decorator.start : decorator.end]
        if found := re.search(r"""@(\w+)\.validator$|validator\(\s*["'](\w+)["']""", text):
            return found[1] or found[2]
    return None


def _in_pydantic_validator(target: Target) -> bool:
    function = target.place.statement.owner
    for decorator in function.decorators() if function else ():
        called = cst.ensure_type(decorator.node, cst.Decorator).decorator
        values = value_of(target.place.at(decorator), called.func) if isinstance(called, cst.Call) else ()
        if any(isinstance(value, External) and _PYDANTIC_2.fullmatch(value.name) for value in values):
            return True
    return False


def _custom_error(request: Request) -> Rewrite:
    """pydantic reports the first argument of its own error as the `type`, where its clients look for a Reason."""
    target = request.target
    error, whole = request.naming.outside("pydantic_core", "PydanticCustomError"), target.whole
    effect = 'pydantic no longer puts "Value error, " before the message, and its `type` is the Reason'
    if not target.arguments:
        message = request.quoted(request.spelling.code.replace("_", " "))
        return Rewrite(rewritten(whole, error, f"{request.reason}, {message}"), effect)
    if len(target.arguments) > 1 or target.argument(target.kind.message) is None:
        raise Unfixable("it has more than a message; turn it into a PydanticCustomError by hand")
    text = target.arguments[0]
    edits = [Edit(whole.start, whole.brackets[0], error), Edit(text.start, text.start, f"{request.reason}, ")]
    is_text = all(isinstance(value, Text) for value in target.values(text)) and not isinstance(text.node, cst.Call)
    return Rewrite(edits if is_text else edits + text.wrapped("str(", ")"), effect)
