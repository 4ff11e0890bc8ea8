"""Django reads `code=` only beside a single text, so in a dict, a list or `add_error` each text gets its own error."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import libcst as cst

from guard.fix.model import Rewrite, Unfixable
from guard.fix.pieces import Piece
from guard.fix.rewrite.arguments import as_argument
from guard.fix.rewrite.request import Request
from guard.fix.target import Target
from guard.scan.meaning import lineages
from guard.scan.meaning.values import Error, Foreign, Group, Text, leaves
from guard.scan.model import SEPARATOR
from guard.scan.syntax.nodes import name_of

_UNREAD = "its message may be a list or dict, for which Django ignores the code"


def as_code(request: Request) -> Rewrite:
    target = request.target
    message = target.argument(target.kind.message)
    if message is None and target.callee and lineages.kind_of(target.place.project, target.callee):
        raise Unfixable("Django's ValidationError needs a message; give it one first")
    values = target.values(message) if message else ()
    if message and any(isinstance(value, Group) for value in values):
        return nested(request)
    rewrite = as_argument(request)
    return rewrite if all(isinstance(value, Text | Foreign) for value in values) else replace(rewrite, effect=_UNREAD)


def nested(request: Request) -> Rewrite:
    target = request.target
    message = target.argument(target.kind.message)
    texts = list(_texts(target, message)) if message else []
    if not texts:
        raise Unfixable("its message is out of sight; give it a Reason by hand")
    error = _error_class(request)
    edits = [edit for text in texts for edit in text.wrapped(f"{error}(", f", code={request.reason})")]
    plain = all(isinstance(value, Text | Foreign) for text in texts for value in target.values(text))
    several = SEPARATOR in target.site.text
    return Rewrite(edits, _UNREAD if not plain else "each of its messages would get this Reason" if several else None)


def _texts(target: Target, piece: Piece) -> Iterator[Piece]:
    """The parts of a message that are not yet errors."""
    node, values = piece.node, target.values(piece)
    if all(isinstance(value, Error) for value in leaves(values)):
        return
    is_dict = isinstance(node, cst.Call) and name_of(node.func) == "dict"
    if is_dict or isinstance(node, cst.Dict | cst.List | cst.ListComp | cst.DictComp):
        for part in piece.parts():
            yield from _texts(target, part)
    elif any(isinstance(value, Group) for value in values):
        raise Unfixable("its texts are gathered elsewhere; wrap each there in ValidationError(..., code=...)")
    else:
        yield piece


def _error_class(request: Request) -> str:
    """Django's own class, by the name that the site calls it if it does."""
    target = request.target
    own = target.callee and lineages.kind_of(target.place.project, target.callee)
    if own and own.form == "error":
        return target.source.text[target.whole.start : target.whole.brackets[0]].strip()
    return request.naming.outside("django.core.exceptions", "ValidationError")
