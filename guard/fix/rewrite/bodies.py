"""HTTP errors and responses, whose Reason is a key of the body."""

from __future__ import annotations

import libcst as cst

from guard.fix.model import Edit, Rewrite, Unfixable
from guard.fix.pieces import Piece
from guard.fix.rewrite.layout import appended
from guard.fix.rewrite.request import Request
from guard.fix.target import Target
from guard.scan.ecosystems import BODY_KEYS, SERIALISERS, Slot
from guard.scan.meaning.values import Group
from guard.scan.syntax.nodes import name_of

CHANGES_BODY = "it changes the body that clients read"


def as_key(request: Request) -> Rewrite:
    return Rewrite(_edits(request), CHANGES_BODY)


def as_keyword(request: Request) -> Rewrite:
    """`abort` of the Flask REST libraries, which sends its keywords. `code` is the status to one of them."""
    taken = [name_of(argument.keyword) for argument in getattr(request.target.whole.node, "args", ())]
    return Rewrite(appended(request.target.whole, f"{_free_key(['code', *taken])}={request.reason}"), CHANGES_BODY)


def as_error_list(request: Request) -> Rewrite:
    """FastAPI's `RequestValidationError`, which takes a list in the shape of pydantic's errors."""
    body = request.target.argument(request.target.kind.message)
    if body is None:
        raise Unfixable("its errors are out of sight; give each a `type` by hand")
    if isinstance(body.node, cst.List):
        edits = [edit for item in body.parts() for edit in _keyed(request, item, ("type",)) or ()]
        if not edits:
            raise Unfixable("its errors are not written as dicts; give each a `type` by hand")
        return Rewrite(edits, CHANGES_BODY)
    before = f"[{{{request.quoted('type')}: {request.reason}, {request.quoted('loc')}: (), {request.quoted('msg')}: "
    return Rewrite(body.wrapped(before, "}]"), CHANGES_BODY)


def _edits(request: Request) -> list[Edit]:
    target = request.target
    body = target.argument(target.kind.message)
    while body and isinstance(body.node, cst.Call) and name_of(body.node.func) in SERIALISERS:
        if (inner := target.argument(Slot(position=0), body)) is None:
            break
        if not isinstance(inner.node, cst.Dict | cst.Call):
            return _wrapped(request, inner)
        body = inner
    if body and (edits := _keyed(request, body, BODY_KEYS)):
        return edits
    if not _takes_dict(target):
        raise Unfixable("its body is sent as plain text; send JSON with a `code` key")
    if body is not None:
        return _wrapped(request, body)
    return appended(target.whole, f"{target.kind.message.keywords[0]}={{{request.quoted('code')}: {request.reason}}}")


def _keyed(request: Request, body: Piece, keys: tuple[str, ...]) -> list[Edit] | None:
    """One more key for a body that is written as a dict."""
    match body.node:
        case cst.Dict(elements):
            taken = [getattr(getattr(element, "key", None), "evaluated_value", None) for element in elements]
        case cst.Call(func, args) if name_of(func) in ("dict", "jsonify"):
            taken = [name_of(argument.keyword) for argument in args]
        case _:
            return None
    for key, value in zip(taken, body.parts(), strict=True):
        if key in keys and value.text in ("None", '""', "''"):
            return value.replaced(request.reason)
    key = _free_key(taken, keys)
    is_dict = isinstance(body.node, cst.Dict)
    return appended(body, f"{request.quoted(key)}: {request.reason}" if is_dict else f"{key}={request.reason}")


def _wrapped(request: Request, body: Piece) -> list[Edit]:
    code = f"{request.quoted('code')}: {request.reason}"
    if any(isinstance(value, Group) for value in request.target.values(body)):
        raise Unfixable("its body is not one dict that is written here; give it a `code` key by hand")
    return body.wrapped(f"{{{code}, {request.quoted('message')}: ", "}")


def _free_key(taken: list[object] | list[str], keys: tuple[str, ...] = BODY_KEYS) -> str:
    for key in keys:
        if key not in taken:
            return key
    raise Unfixable("each key that could hold its Reason is taken; make one of them a code by hand")


def _takes_dict(target: Target) -> bool:
    if target.kind.name == "starlette":  # Starlette alone sends the detail as plain text, and FastAPI as JSON
        return bool(target.source.offsets("fastapi"))
    return target.kind.sends_json
