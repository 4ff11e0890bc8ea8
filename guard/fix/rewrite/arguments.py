"""Errors that take their Reason as an argument."""

from __future__ import annotations

import libcst as cst

from guard.fix.model import Edit, Rewrite, Unfixable
from guard.fix.rewrite.bodies import CHANGES_BODY
from guard.fix.rewrite.layout import appended, replaced
from guard.fix.rewrite.request import Request
from guard.scan.face import Call, Signature

_REASON_PARAMETERS = ("code", "error_code", "reason", "translation_key", "error_type")
_TRANSLATED = "the frontend shows the translation of this key in place of the message; add it to strings.json"


def as_argument(request: Request) -> Rewrite:
    rules = request.call.rules
    return Rewrite(_filled(request, rules.reason_keywords, rules.reason_position))


def as_translation_key(request: Request) -> Rewrite:
    call = request.call
    if call.callee and call.callee.qualified_name.startswith("voluptuous."):
        raise Unfixable("voluptuous takes no translation_key; import the error from probatio")
    lacks = call.rules.name == "home-assistant" and not call.argument(("translation_domain",))
    extra = ["translation_domain=DOMAIN"] if lacks and call.node.is_global("DOMAIN") else []
    return Rewrite(_filled(request, call.rules.reason_keywords, None, *extra), _TRANSLATED)


def through_signature(request: Request) -> Rewrite:
    """A call of a factory, or of a subclass with an `__init__` of its own."""
    call = request.call
    signature = _signature(call)
    if signature is None:
        raise Unfixable("it is no call; give it a Reason by hand")
    own = call.rules.reason_keywords
    name = next((name for name in (*own, *_REASON_PARAMETERS) if name in signature.parameters), None)
    if name is None and call.rules.reason_in_body:
        raise Unfixable(f"{signature.function} takes no Reason; see by hand that the body gets a `code` key")
    if name is None and not (signature.takes_any_keyword and own):
        raise Unfixable(f"{signature.function} takes no Reason; give it a parameter for one")
    edits = _filled(request, (name or own[0],), signature.parameters[name].position if name else None)
    if call.rules.reason_in_body:
        return Rewrite(edits, CHANGES_BODY)
    if "translation_key" in own:
        return Rewrite(edits, _TRANSLATED)
    passes_on = name is None or signature.parameters[name].reads == 1
    return Rewrite(edits, None if passes_on else f"{signature.function} may word its message by the Reason")


def _filled(request: Request, keywords: tuple[str, ...], position: int | None, *before: str) -> list[Edit]:
    """Put the Reason in a slot: in the place of an empty one, by keyword, or as the next argument."""
    call = request.call
    if empty := call.argument(keywords, position):
        if not isinstance(empty.syntax, cst.Name | cst.SimpleString) or empty.text.strip("'\" ") not in ("", "None"):
            raise Unfixable("its Reason is an expression that can be empty; make that always give one")
        return replaced(empty, request.reason)
    if any(argument.is_starred for argument in call.arguments):
        raise Unfixable("`*` or `**` may already pass a Reason; give it one by hand")
    if keywords:
        return appended(call.node, *before, f"{keywords[0]}={request.reason}")
    if position == len(call.arguments) and not any(argument.name for argument in call.arguments):
        return appended(call.node, request.reason)
    raise Unfixable("the arguments before its Reason are missing; give its `keyword` under [errors]")


def _signature(call: Call) -> Signature | None:
    for symbol in call.callee.lineage() if call.callee else []:
        if signature := symbol.signature():
            return signature
    return None
