"""Errors that take their Reason as an argument."""

from __future__ import annotations

import libcst as cst

from guard.fix.model import Edit, Rewrite, Unfixable
from guard.fix.rewrite.bodies import CHANGES_BODY
from guard.fix.rewrite.layout import appended
from guard.fix.rewrite.request import Request
from guard.fix.target import Target
from guard.scan.ecosystems import Slot
from guard.scan.meaning import lineages, names
from guard.scan.meaning.values import Definition, External
from guard.scan.syntax.bindings import parameters, parameters_of
from guard.scan.syntax.source import Statement

_REASON_PARAMETERS = ("code", "error_code", "reason", "translation_key", "error_type")
_TRANSLATED = "the frontend shows the translation of this key in place of the message; add it to strings.json"


def as_argument(request: Request) -> Rewrite:
    return Rewrite(_filled(request, request.target.kind.reason or Slot()))


def as_translation_key(request: Request) -> Rewrite:
    target = request.target
    if isinstance(target.callee, External) and target.callee.name.startswith("voluptuous."):
        raise Unfixable("voluptuous takes no translation_key; import the error from probatio")
    has_domain = names.in_scope(target.place.project, target.source, None, "DOMAIN", None)
    lacks = target.kind.name == "home-assistant" and not target.argument(Slot(("translation_domain",)))
    extra = ["translation_domain=DOMAIN"] if has_domain and lacks else []
    return Rewrite(_filled(request, target.kind.reason or Slot(), *extra), _TRANSLATED)


def through_signature(request: Request) -> Rewrite:
    """A call of a factory, or of a subclass with an `__init__` of its own."""
    target = request.target
    function = _function_called(target)
    if function is None:
        raise Unfixable("it is no call; give it a Reason by hand")
    params = parameters_of(function)
    own = target.kind.reason.keywords if target.kind.reason else ()
    declared = [param.name.value for param in parameters(params)]
    name = next((name for name in (*own, *_REASON_PARAMETERS) if name in declared), None)
    if name is None and target.kind.in_body:
        raise Unfixable(f"{function.qualified_name} takes no Reason; see by hand that the body gets a `code` key")
    if name is None and not (params.star_kwarg and own):
        raise Unfixable(f"{function.qualified_name} takes no Reason; give it a parameter for one")
    ordered = [p.name.value for p in (*params.posonly_params, *params.params) if p.name.value not in ("self", "cls")]
    edits = _filled(request, Slot((name or own[0],), ordered.index(name) if name in ordered else None))
    if target.kind.in_body:
        return Rewrite(edits, CHANGES_BODY)
    if "translation_key" in own:
        return Rewrite(edits, _TRANSLATED)
    passes_on = name is None or _times_read(function, name) == 1
    return Rewrite(edits, None if passes_on else f"{function.qualified_name} may word its message by the Reason")


def _filled(request: Request, slot: Slot, *before: str) -> list[Edit]:
    """Put the Reason in a slot: in the place of an empty one, by keyword, or as the next argument."""
    target = request.target
    if empty := target.argument(slot):
        if not isinstance(empty.node, cst.Name | cst.SimpleString) or empty.text.strip("'\" ") not in ("", "None"):
            raise Unfixable("its Reason is an expression that can be empty; make that always give one")
        return empty.replaced(request.reason)
    given = getattr(target.whole.node, "args", ())
    if any(argument.star for argument in given):
        raise Unfixable("`*` or `**` may already pass a Reason; give it one by hand")
    if slot.keywords:
        return appended(target.whole, *before, f"{slot.keywords[0]}={request.reason}")
    if slot.position == len(given) and not any(argument.keyword for argument in given):
        return appended(target.whole, request.reason)
    raise Unfixable("the arguments before its Reason are missing; give its `keyword` under [errors]")


def _function_called(target: Target) -> Statement | None:
    callee, project = target.callee, target.place.project
    if not isinstance(callee, Definition):
        return None
    if callee.statement.keyword == "def":
        return callee.statement
    bases = (base for base in lineages.lineage(project, callee) if isinstance(base, Definition))
    return next(filter(None, (lineages.initializer(project, base) for base in bases)), None)


def _times_read(function: Statement, name: str) -> int:
    """How often a function's body uses a parameter, as against naming a keyword or an attribute so."""
    source = function.source
    offsets = (offset for offset in source.offsets(name, function) if offset > function.end)
    return sum(source.masked[at - 1] != "." and source.masked[at + len(name)] != "=" for at in offsets)
