"""Responses whose body is sent as it is. To carry a Reason they have to send JSON."""

from __future__ import annotations

import libcst as cst

from guard.conventions import Slot
from guard.fix.model import Edit, Rewrite, Unfixable
from guard.fix.rewrite import bodies
from guard.fix.rewrite.layout import appended, as_text, call_in_place_of, is_plain_string, replaced
from guard.fix.rewrite.request import Request
from guard.scan.face import Node

_BECOMES_JSON = "clients get a JSON object with `code` and `message` where they got plain text"
_JSON = "application/json"


def as_json(request: Request) -> Rewrite:
    call = request.call
    body = call.message
    if body and bodies.serialised(body):
        return Rewrite(*bodies.in_body(request, body))
    if any(argument.is_starred for argument in call.arguments):
        raise Unfixable("`*` or `**` may pass its body; send JSON with a `code` key by hand")
    if body and ("collection" in body.contents().sorts or _is_bytes(body) or _is_typed_as_json(request)):
        raise Unfixable("its body is not plain text; send JSON with a `code` key by hand")
    is_frameworks_own = call.callee is not None and call.callee.path is None
    if call.convention.as_json and is_frameworks_own and not _other_arguments(request):
        return Rewrite(_in_json_class(request), _BECOMES_JSON)
    if call.convention.content_type:
        return Rewrite(_with_dumps(request), _BECOMES_JSON)
    raise Unfixable("its body is sent as plain text; send JSON with a `code` key by hand")


def _in_json_class(request: Request) -> list[Edit]:
    """`HttpResponseBadRequest("text")` becomes `JsonResponse({"code": ..., "message": "text"}, status=400)`."""
    call = request.call
    module, _, name = call.convention.as_json.rpartition(".")
    json_class = request.naming.of_library(module, name)
    status = call.status.text if call.status else str(call.site.status)
    status_keyword = (call.convention.status or Slot()).keywords[0]
    body = f"{request.quoted('code')}: {request.reason}"
    if call.message:
        body += f", {request.quoted('message')}: {as_text(call.message)}"
    return call_in_place_of(call.node, json_class, [f"{{{body}}}", f"{status_keyword}={status}"])


def _with_dumps(request: Request) -> list[Edit]:
    """`HTTPBadRequest(text=json.dumps({"code": ..., "message": "text"}), content_type="application/json")`"""
    call = request.call
    dumps = request.naming.of_module("json") + ".dumps("
    edits: list[Edit] = []
    added = []
    if call.message:
        edits += bodies.with_message(
            request, call.message, as_text=not is_plain_string(call.message), before=dumps, after=")"
        )
    else:
        added.append(f"{call.convention.message.keywords[0]}={dumps}{{{request.quoted('code')}: {request.reason}}})")
    if content_type := call.argument(Slot(call.convention.content_type)):
        edits += replaced(content_type, request.quoted(_JSON))
    else:
        added.append(f"{call.convention.content_type[0]}={request.quoted(_JSON)}")
    return edits + appended(call.node, *added) if added else edits


def _other_arguments(request: Request) -> list[Node]:
    call = request.call
    known = (call.message, call.status, call.argument(Slot(call.convention.content_type)))
    return [argument.value for argument in call.arguments if argument.value not in known]


def _is_bytes(body: Node) -> bool:
    match body.assigned_value().syntax:
        case cst.SimpleString(prefix=prefix) | cst.ConcatenatedString(left=cst.SimpleString(prefix=prefix)):
            return "b" in prefix
        case cst.Call(cst.Attribute(attr=cst.Name("encode"))):
            return True
    return False


def _is_typed_as_json(request: Request) -> bool:
    """Such a body was serialised somewhere else."""
    content_type = request.call.argument(Slot(request.call.convention.content_type))
    return content_type is not None and "json" in content_type.text.lower()
