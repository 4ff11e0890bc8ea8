"""Errors whose message may be a list or a dict of texts, as in Django and DRF."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import libcst as cst

from guard.conventions.builtin import idiom
from guard.fix.model import Edit, Rewrite, Target, Unfixable
from guard.fix.rewrite.arguments import as_argument
from guard.fix.rewrite.gathering import is_list_of_texts, texts_in
from guard.fix.rewrite.layout import surrounded
from guard.fix.rewrite.request import Request
from guard.scan.face import Call, Node, condition_of

_MAY_BE_IGNORED = "its message may be a list or dict, for which Django ignores the code"
_CATCH_ALL = {"Exception", "BaseException"}


def separate_texts(call: Call, at_least: int = 2) -> list[Node]:
    """The texts of a site that can each have a Reason of their own, if it has so many."""
    if call.convention.body not in ("errors", "details") or call.site.indirect or not call.site.can_carry:
        return []
    try:
        texts = texts_in(call.message) if call.message else []
    except Unfixable:
        return []
    return texts if len(texts) >= at_least else []


def in_django(request: Request) -> Rewrite:
    """Django reads `code=` only beside a single text. In a dict, a list or `add_error`, each text needs an error."""
    call = request.call
    if call.message is None and call.callee and call.callee.convention:
        raise Unfixable("Django's ValidationError needs a message; give it one first")
    if call.message and isinstance(call.message.syntax, cst.Attribute) and call.message.syntax.attr.value == "errors":
        raise Unfixable("a form's `errors` has no codes; pass `errors.as_data()`, which keeps each error's own")
    contents = call.message.contents() if call.message else None
    if call.convention.reason is None or (contents and "collection" in contents.sorts):
        return _each_in_an_error(request)
    rewrite = as_argument(request)
    if contents and not contents.is_only("text", "exception"):
        return replace(rewrite, doubt=_MAY_BE_IGNORED)
    return rewrite


def in_drf(request: Request) -> Rewrite:
    """DRF gives its `code=` to every text. Texts with different Reasons each become an `ErrorDetail`."""
    if len({spelling.code for spelling in request.spellings}) == 1:
        return as_argument(request)
    module, _, name = idiom("coded-text")[0].rpartition(".")
    return _surround_each(request, separate_texts(request.call), request.naming.of_library(module, name))


def _each_in_an_error(request: Request) -> Rewrite:
    message = request.call.message
    texts = texts_in(message) if message else []
    if not texts:
        raise Unfixable("its message is out of sight; give it a Reason by hand")
    rewrite = _surround_each(request, texts, _error_class(request))
    if not all(text.contents().is_only("text", "exception") or is_list_of_texts(text) for text in texts):
        rewrite = replace(rewrite, doubt=_MAY_BE_IGNORED)
    if request.call.convention.form == "error":
        edits = [*rewrite.edits, *_without_ignored_code(request)]
        rewrite = replace(rewrite, edits=edits, effect=_effect_on_readers_of_args(request))
    return rewrite


def _without_ignored_code(request: Request) -> list[Edit]:
    """Take out the `code=` beside a dict or list, once that very code stands where it counts."""
    call = request.call
    for before, argument in pairwise(call.arguments):
        is_moved = argument.name and argument.value == call.reason and argument.value.text == request.reason
        if is_moved and "#" not in call.node.file.text[before.value.end : argument.whole.start]:
            return [Edit(before.value.end, argument.value.end, "")]
    return []


def _surround_each(request: Request, texts: Sequence[Node], wrapper: str) -> Rewrite:
    spellings = request.spellings if len(request.spellings) > 1 else [*request.spellings] * len(texts)
    edits, targets = [], []
    for text, spelling in zip(texts, spellings, strict=True):
        code = f"code={request.naming.reason(spelling)}"
        if is_list_of_texts(text):
            edits += surrounded(text, f"[{wrapper}(text, {code}) for text in ", "]")
        else:
            edits += surrounded(text, f"{wrapper}(", f", {code})")
        targets.append(Target(text.start, text.end, spelling.code))
    return Rewrite(edits, targets=tuple(targets))


def _error_class(request: Request) -> str:
    """Django's own class, by the name that the site calls it if it does."""
    call = request.call
    is_djangos_own = call.callee is not None and call.callee.convention and call.convention.form == "error"
    if is_djangos_own and isinstance(call.node.syntax, cst.Call):
        return call.node.at(call.node.syntax.func).text
    (module, _, name), *others = (dotted.rpartition(".") for dotted in idiom("coded-error"))
    return request.naming.of_library(module, name, *(other[0] for other in others))


def _effect_on_readers_of_args(request: Request) -> str | None:
    """A handler that reads `error.args[0]` may get errors in place of texts. Raises `Unfixable` if one would."""
    scope = request.call.node.scope
    name = scope.name if scope else ""
    effect = None
    for reader in request.surroundings.readers_of_args:
        where = f"{reader.file.path}:{reader.file.line_of(reader.statement_span[0])}"
        caught = condition_of(reader).caught
        calls_site = reader.scope is not None and reader.scope.mentions(name)
        if reader.contents().is_only("error") or (calls_site and _CATCH_ALL.intersection(caught)):
            if calls_site and name != "clean":
                raise Unfixable(f"{where} reads its `args`, and would get errors in place of texts; change that first")
            effect = f"{where} reads the `args` of such an error, and would get errors in place of this one's texts"
    return effect
