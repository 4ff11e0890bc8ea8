"""Django reads `code=` only beside a single text, so in a dict, a list or `add_error` each text gets its own error."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import libcst as cst

from guard.fix.model import Rewrite, Unfixable
from guard.fix.rewrite.arguments import as_argument
from guard.fix.rewrite.layout import surrounded
from guard.fix.rewrite.request import Request
from guard.scan.face import Node, name_of
from guard.scan.model import SEPARATOR

_UNREAD = "its message may be a list or dict, for which Django ignores the code"


def as_code(request: Request) -> Rewrite:
    call = request.call
    if call.message is None and call.callee and call.callee.convention:
        raise Unfixable("Django's ValidationError needs a message; give it one first")
    if call.message and "collection" in call.message.contents().sorts:
        return nested(request)
    rewrite = as_argument(request)
    if call.message and not call.message.contents().is_only("text", "exception"):
        return replace(rewrite, effect=_UNREAD)
    return rewrite


def nested(request: Request) -> Rewrite:
    call = request.call
    texts = list(_texts(call.message)) if call.message else []
    if not texts:
        raise Unfixable("its message is out of sight; give it a Reason by hand")
    error = _error_class(request)
    edits = [edit for text in texts for edit in surrounded(text, f"{error}(", f", code={request.reason})")]
    if not all(text.contents().is_only("text", "exception") for text in texts):
        return Rewrite(edits, _UNREAD)
    if SEPARATOR in call.site.text:
        return Rewrite(edits, "each of its messages would get this Reason")
    return Rewrite(edits)


def _texts(message: Node) -> Iterator[Node]:
    """The parts of a message that are not yet errors."""
    syntax, contents = message.syntax, message.contents()
    if contents.inner_sorts <= {"error"}:
        return
    is_dict = isinstance(syntax, cst.Call) and name_of(syntax.func) == "dict"
    if is_dict or isinstance(syntax, cst.Dict | cst.List | cst.ListComp | cst.DictComp):
        for part in message.parts():
            yield from _texts(part.value)
    elif "collection" in contents.sorts:
        raise Unfixable("its texts are gathered elsewhere; wrap each there in ValidationError(..., code=...)")
    else:
        yield message


def _error_class(request: Request) -> str:
    """Django's own class, by the name that the site calls it if it does."""
    call = request.call
    if call.callee and call.callee.convention and not call.rules.is_method and isinstance(call.node.syntax, cst.Call):
        return call.node.at(call.node.syntax.func).text
    return request.naming.of_library("django.core.exceptions", "ValidationError", "django.forms")
