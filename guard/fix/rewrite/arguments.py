"""Errors that take their Reason as an argument."""

from __future__ import annotations

import libcst as cst

from guard.conventions import Slot
from guard.fix.model import Edit, Rewrite, Unfixable
from guard.fix.rewrite.bodies import CHANGES_BODY, reason_keys, with_key
from guard.fix.rewrite.layout import appended, is_blank, replaced
from guard.fix.rewrite.request import Request
from guard.fix.signatures import reason_parameter, reason_slot, signatures_of
from guard.scan.face import Call, Node


def as_argument(request: Request) -> Rewrite:
    """`Refused("text", code="too_long")`, for a framework's class or the project's own class or function."""
    call = request.call
    if call.site.indirect and (generic := _generic_argument(call)):
        return Rewrite(replaced(generic, request.reason))
    slot = reason_slot(call)
    if call.convention.reason and call.convention.reason.keys and not call.site.indirect:
        return Rewrite(_in_dict(request, slot, reason_keys(request)), CHANGES_BODY)
    edits = filled(request, slot)
    if call.convention.reason_in_body:
        return Rewrite(edits, CHANGES_BODY)
    parameter = reason_parameter(call)
    if parameter and parameter.reads > 1:
        return Rewrite(edits, f"{signatures_of(call)[0].function} may word its message by the Reason")
    return Rewrite(edits)


def filled(request: Request, slot: Slot, *before: str) -> list[Edit]:
    """Put the Reason in a slot: in the place of an empty or generic one, by keyword, or as the next argument."""
    call = request.call
    if given := call.argument(slot):
        is_generic = call.site.verdict == "generic" and not isinstance(given.syntax, cst.IfExp)
        if not is_blank(given) and not is_generic:
            raise Unfixable("its Reason is an expression that can be empty or generic; make that always give one")
        return replaced(given, request.reason)
    if any(argument.is_starred for argument in call.arguments):
        raise Unfixable("`*` or `**` may already pass a Reason; give it one by hand")
    if slot.keywords:
        return appended(call.node, *before, f"{slot.keywords[0]}={request.reason}")
    if slot.position == len(call.arguments) and not any(argument.name for argument in call.arguments):
        return appended(call.node, request.reason)
    raise Unfixable("the arguments before its Reason are missing; give its `keyword` under [errors]")


def _generic_argument(call: Call) -> Node | None:
    """The `"invalid"` of `refuse(400, "invalid", "text")`, whatever the helper calls that parameter."""
    for argument in call.arguments:
        if call.site.reasons and argument.value.contents().literals == call.site.reasons:
            return argument.value
    return None


def _in_dict(request: Request, slot: Slot, keys: tuple[str, ...]) -> list[Edit]:
    """`GraphQLError("text", extensions={"code": "too_long"})`"""
    given = request.call.argument(slot)
    if given is None and set(slot.keywords) & set(request.call.convention.message.keywords):
        raise Unfixable("a dict would take the place of its message; give it a JSON body with a `code` by hand")
    if given is None and slot.keywords:
        return appended(request.call.node, f"{slot.keywords[0]}={{{request.quoted(keys[0])}: {request.reason}}}")
    if given and (edits := with_key(request, given, keys)):
        return edits
    raise Unfixable(f"its Reason goes under the key `{keys[0]}` of a dict that is not written here; add it by hand")
