"""HTTP errors and responses, whose Reason is a key of a JSON body."""

from __future__ import annotations

import libcst as cst

from guard.conventions.builtin import idiom
from guard.fix.model import Edit, Rewrite, Unfixable
from guard.fix.rewrite.layout import appended, is_blank, replaced, surrounded
from guard.fix.rewrite.request import Request
from guard.scan.face import Call, Node, name_of

CHANGES_BODY = "it changes the body that clients read"
_PREFERRED_KEYS = ("code", "reason")
_ADDS_KEY = "clients get one more key in the body"
_BECOMES_OBJECT = "clients get an object with `code` and `message` where they got the message alone"


def as_key(request: Request) -> Rewrite:
    """`HTTPException(400, {"code": "too_long", "message": "text"})`"""
    call = request.call
    if call.convention.json_with and not request.surroundings.has_any(call.convention.json_with):
        raise Unfixable(
            "its framework sends the body as text and fails on a dict; return a JSON response with a `code`"
        )
    edits, effect = in_body(request, call.message)
    if call.convention.needs_handler and not request.surroundings.has_any(call.convention.needs_handler):
        raise Unfixable("a dict would reach clients inside an HTML page; first add an error handler that sends JSON")
    return Rewrite(edits, effect)


def as_keyword(request: Request) -> Rewrite:
    """`abort(400, message="text", reason="too_long")` of the Flask REST libraries, which send their keywords."""
    call = request.call
    if any(argument.is_starred for argument in call.arguments):
        raise Unfixable("`*` or `**` may already pass a Reason; give it one by hand")
    if edits := _in_place_of_generic(request, call.node, reason_keys(request)):
        return Rewrite(edits, CHANGES_BODY)
    taken = [argument.name for argument in call.arguments]
    if not call.convention.keeps:
        status = call.convention.status.keywords if call.convention.status else ()
        key = _free_key(reason_keys(request), [*status, *taken])
        return Rewrite(appended(call.node, f"{key}={request.reason}"), _ADDS_KEY)
    envelope = next((key for key in idiom("envelope-keys") if key in call.convention.keeps), None)
    if envelope is None or envelope in taken:
        raise Unfixable(f"only {', '.join(call.convention.keeps)} reach its clients; put a `code` key in one by hand")
    return Rewrite(appended(call.node, f"{envelope}={{{_entry(request)}}}"), _ADDS_KEY)


def as_error_list(request: Request) -> Rewrite:
    """FastAPI's `RequestValidationError`, which takes a list in the shape of pydantic's errors."""
    body = request.call.message
    if body and isinstance(body.syntax, cst.List):
        return Rewrite(_in_each(request, body, ("type",)), _ADDS_KEY)
    if body is None or not body.contents().is_only("text"):
        raise Unfixable("its errors are out of sight; give each a `type` by hand")
    before = f"[{{{request.quoted('type')}: {request.reason}, {request.quoted('loc')}: (), {request.quoted('msg')}: "
    return Rewrite(surrounded(body, before, "}]"), CHANGES_BODY)


def is_collected_entry(call: Call) -> bool:
    """`errors.append({...})`, where `errors` is the body of an error that is built later."""
    is_method = isinstance(call.node.syntax, cst.Call) and isinstance(call.node.syntax.func, cst.Attribute)
    return call.site.indirect and call.convention.reason_in_body and call.callee is None and is_method


def as_key_of_entry(request: Request) -> Rewrite:
    for argument in request.call.arguments[-1:]:
        if edits := with_key(request, argument.value, reason_keys(request)):
            return Rewrite(edits, _ADDS_KEY)
    raise Unfixable(
        "it adds a plain text to the errors; make each entry a dict with a `code`, here and where it is read"
    )


def as_key_of_result(request: Request) -> Rewrite:
    """`return {"error": "text", "code": "too_long"}` in a tool. A text has to stay one, as the tool's schema says."""
    result = request.call.node
    if edits := with_key(request, serialised(result) or result, reason_keys(request)):
        return Rewrite(edits, _ADDS_KEY)
    raise Unfixable("it returns its error as text, which counts as success; raise `violate(...)` by hand")


def in_body(request: Request, body: Node | None) -> tuple[list[Edit], str]:
    """The edits that put the Reason into something that is sent as JSON, and what clients will see of them."""
    if body is None:
        keywords, callee = request.call.convention.message.keywords, request.call.callee
        if callee and callee.is_class:
            raise Unfixable(f"a body would replace the message of {callee.name}; put a `code` key in that class's own")
        if not keywords or any(argument.is_starred for argument in request.call.arguments):
            raise Unfixable("its body is out of sight; give it a `code` key by hand")
        return appended(request.call.node, f"{keywords[0]}={{{_entry(request)}}}"), CHANGES_BODY
    inner = serialised(body)
    if inner:
        return in_body(request, inner)
    if edits := with_key(request, body, reason_keys(request)):
        return edits, _ADDS_KEY
    if isinstance(body.syntax, cst.List) and any(isinstance(part.value.syntax, cst.Dict) for part in body.parts()):
        return _in_each(request, body, reason_keys(request)), _ADDS_KEY
    contents = body.contents()
    if contents.is_only("collection") and contents.keys and _is_dict(body):
        return _merged(request, body), _ADDS_KEY
    if request.call.convention.framework == "flask" and body is request.call.message and not _is_data(request, body):
        raise Unfixable("its body may be a whole response; give that a `code` key by hand")
    return with_message(request, body, as_text=contents.is_only("exception")), _BECOMES_OBJECT


def serialised(body: Node) -> Node | None:
    """The `x` of `json.dumps(x)` or `jsonify(x)`."""
    if isinstance(body.syntax, cst.Call) and name_of(body.syntax.func) in (*idiom("serialises"), "jsonable_encoder"):
        for part in body.parts()[:1]:
            if not part.name and not part.is_starred:
                return part.value
    return None


def with_key(request: Request, body: Node, keys: tuple[str, ...]) -> list[Edit] | None:
    """One more key for a body that is written as a dict. None for any other."""
    is_literal = isinstance(body.syntax, cst.Dict)
    is_call = isinstance(body.syntax, cst.Call) and name_of(body.syntax.func) in ("dict", *idiom("makes-response"))
    if not is_literal and not is_call:
        return None
    if edits := _in_place_of_generic(request, body, keys):
        return edits
    key = _free_key(keys, [*(part.name for part in body.parts()), *_keys_spread_into(body)])
    return appended(body, f"{request.quoted(key)}: {request.reason}" if is_literal else f"{key}={request.reason}")


def with_message(request: Request, message: Node, *, as_text: bool, before: str = "", after: str = "") -> list[Edit]:
    """Turn `message` into `{"code": ..., "message": message}`."""
    opening = f"{before}{{{_entry(request)}, {request.quoted('message')}: "
    if as_text:
        return surrounded(message, f"{opening}str(", f")}}{after}")
    return surrounded(message, opening, f"}}{after}")


def reason_keys(request: Request) -> tuple[str, ...]:
    slot = request.call.convention.reason
    if slot and slot.keys and "*" not in slot.keys:
        return slot.keys
    return (*_PREFERRED_KEYS, *idiom("reason-keys"))


def _entry(request: Request) -> str:
    return f"{request.quoted(reason_keys(request)[0])}: {request.reason}"


def _free_key(keys: tuple[str, ...], taken: list[str | None]) -> str:
    for key in keys:
        if key not in taken:
            return key
    raise Unfixable("each key that could hold its Reason is taken; make one of them a code by hand")


def _keys_spread_into(body: Node) -> set[str]:
    keys: set[str] = set()
    for part in body.parts():
        if part.is_starred or (part.name is None and isinstance(body.syntax, cst.Call)):
            keys |= part.value.contents().keys
    return keys


def _in_place_of_generic(request: Request, holder: Node, keys: tuple[str, ...]) -> list[Edit] | None:
    """Replace a code that is empty or says only "bad input", also one inside an envelope such as `"error": {...}`."""
    generic = set(request.call.site.reasons)
    for part in holder.parts():
        literals = part.value.contents().literals
        if part.name in keys and (is_blank(part.value) or (literals and generic.issuperset(literals))):
            return replaced(part.value, request.reason)
    for part in holder.parts():
        if generic and isinstance(part.value.syntax, cst.Dict | cst.List):
            if edits := _in_place_of_generic(request, part.value, keys):
                return edits
    return None


def _in_each(request: Request, entries: Node, keys: tuple[str, ...]) -> list[Edit]:
    edits = []
    for part in entries.parts():
        own = with_key(request, part.value, keys)
        if own is None:
            raise Unfixable(f"its errors are not all written as dicts; give each a `{keys[0]}` by hand")
        edits += own
    return edits


def _is_dict(body: Node) -> bool:
    """Whether a variable surely holds a dict. A list of dicts has keys inside it too."""
    syntax = body.assigned_value().syntax
    return isinstance(syntax, cst.Dict) or (isinstance(syntax, cst.Call) and name_of(syntax.func) == "dict")


def _merged(request: Request, body: Node) -> list[Edit]:
    """`{**body, "code": "too_long"}`, which leaves the variable as it is for any other use."""
    keys = reason_keys(request)
    held = body.contents().keys
    generic = [key for key in keys if key in held and request.call.site.verdict == "generic"]
    key = generic[0] if generic else _free_key(keys, list(held))
    return surrounded(body, "{**", f", {request.quoted(key)}: {request.reason}}}")


def _is_data(request: Request, body: Node) -> bool:
    """Flask takes a response wherever it takes a body, except in an error."""
    return request.call.convention.form == "error" or "other" not in body.contents().sorts
