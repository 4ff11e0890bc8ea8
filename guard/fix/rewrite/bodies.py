"""HTTP errors and responses, whose Reason is a key of the body."""

from __future__ import annotations

import libcst as cst

from guard.fix.model import Edit, Rewrite, Unfixable
from guard.fix.rewrite.layout import appended, replaced, surrounded
from guard.fix.rewrite.request import Request
from guard.scan.face import BODY_KEYS, SERIALISERS, Call, Node, name_of

CHANGES_BODY = "it changes the body that clients read"


def as_key(request: Request) -> Rewrite:
    return Rewrite(_edits(request), CHANGES_BODY)


def as_keyword(request: Request) -> Rewrite:
    """`abort` of the Flask REST libraries, which sends its keywords. `code` is the status to one of them."""
    taken = [argument.name for argument in request.call.arguments]
    return Rewrite(appended(request.call.node, f"{_free_key(['code', *taken])}={request.reason}"), CHANGES_BODY)


def as_error_list(request: Request) -> Rewrite:
    """FastAPI's `RequestValidationError`, which takes a list in the shape of pydantic's errors."""
    body = request.call.message
    if body is None:
        raise Unfixable("its errors are out of sight; give each a `type` by hand")
    if isinstance(body.syntax, cst.List):
        edits = [edit for item in body.parts() for edit in _keyed(request, item.value, ("type",)) or ()]
        if not edits:
            raise Unfixable("its errors are not written as dicts; give each a `type` by hand")
        return Rewrite(edits, CHANGES_BODY)
    before = f"[{{{request.quoted('type')}: {request.reason}, {request.quoted('loc')}: (), {request.quoted('msg')}: "
    return Rewrite(surrounded(body, before, "}]"), CHANGES_BODY)


def _edits(request: Request) -> list[Edit]:
    call = request.call
    body = call.message
    while body and isinstance(body.syntax, cst.Call) and name_of(body.syntax.func) in SERIALISERS:
        parts = body.parts()
        if not parts or parts[0].name or parts[0].is_starred:
            break
        inner = parts[0].value
        if not isinstance(inner.syntax, cst.Dict | cst.Call):
            return _wrapped(request, inner)
        body = inner
    if body and (edits := _keyed(request, body, BODY_KEYS)):
        return edits
    if not _takes_dict(call):
        raise Unfixable("its body is sent as plain text; send JSON with a `code` key")
    if body is not None:
        return _wrapped(request, body)
    return appended(call.node, f"{call.rules.message_keywords[0]}={{{request.quoted('code')}: {request.reason}}}")


def _keyed(request: Request, body: Node, keys: tuple[str, ...]) -> list[Edit] | None:
    """One more key for a body that is written as a dict."""
    if not isinstance(body.syntax, cst.Dict) and name_of(getattr(body.syntax, "func", None)) not in ("dict", "jsonify"):
        return None
    taken = [part.name for part in body.parts()]
    for part in body.parts():
        if part.name in keys and part.value.text in ("None", '""', "''"):
            return replaced(part.value, request.reason)
    key = _free_key(taken, keys)
    is_dict = isinstance(body.syntax, cst.Dict)
    return appended(body, f"{request.quoted(key)}: {request.reason}" if is_dict else f"{key}={request.reason}")


def _wrapped(request: Request, body: Node) -> list[Edit]:
    code = f"{request.quoted('code')}: {request.reason}"
    if "collection" in body.contents().sorts:
        raise Unfixable("its body is not one dict that is written here; give it a `code` key by hand")
    return surrounded(body, f"{{{code}, {request.quoted('message')}: ", "}")


def _free_key(taken: list[str | None], keys: tuple[str, ...] = BODY_KEYS) -> str:
    for key in keys:
        if key not in taken:
            return key
    raise Unfixable("each key that could hold its Reason is taken; make one of them a code by hand")


def _takes_dict(call: Call) -> bool:
    if call.rules.name == "starlette":  # Starlette alone sends the detail as plain text, and FastAPI as JSON
        return call.node.file.has_word("fastapi")
    return call.rules.sends_json
