"""From an error and its verdict to the `Site` that the rest of the guard sees."""

from __future__ import annotations

import re

import libcst as cst

from guard.conventions import library
from guard.scan.model import SEPARATOR, Site
from guard.scan.sites.model import BuiltError, Found
from guard.scan.sites.verdicts import Judgement
from guard.scan.syntax.conditions import condition_of
from guard.scan.syntax.nodes import chain, last_name
from guard.scan.syntax.source import Statement
from guard.scan.values.model import NONE, Collection, Constant, External, Text, Values, literals
from guard.scan.values.project import Place
from guard.scan.values.strings import for_ledger, printable

_FIELD_HOOK = re.compile(r".+\.(?:clean|validate)_(\w+)")


def site_of(place: Place, found: Found, judgement: Judgement) -> Site:
    statement, source = place.statement, place.statement.source
    error, convention = found.error, found.error.convention
    start, end = span(statement, found.node)
    codes = tuple(sorted(set(map(printable, literals(judgement.reasons)))))
    verdict = judgement.verdict or "bare"
    if codes and {code.lower() for code in codes} <= set(place.project.config.generic):
        verdict = "generic"
    return Site(
        source.path,
        *source.position(start),
        *source.position(end),
        scope=statement.scope,
        error=error.name,
        verdict=verdict,
        kind=convention.kind,
        reasons=codes,
        text=_text(error, judgement.reasons),
        can_carry=convention.can_carry,
        optional=convention.optional,
        indirect=error.indirect,
        lacks_limit=_lacks_limit(error, codes),
        closed=convention.closed,
        condition=condition_of(statement),
        symbol=SEPARATOR.join(sorted(value.name for value in judgement.reasons if isinstance(value, External))),
        field=_field(statement, error),
        status=next((value.value for value in error.status if isinstance(value, Constant)), None),
        why_bare=judgement.rule.why_bare,
    )


def span(statement: Statement, node: cst.BaseExpression) -> tuple[int, int]:
    """The offsets at which a site's node starts and ends."""
    source = statement.source
    named = node.func if type(node) is cst.Call else node
    last = last_name(named)
    if last is None:  # a returned tuple
        return statement.start_of_returned(), statement.end
    first = chain(named)[0]
    while isinstance(first, cst.Call | cst.Subscript):
        first = chain(first.func if isinstance(first, cst.Call) else first.value)[0]
    start = source.locate(statement, first if type(first) is cst.Name else last)
    end = source.locate(statement, last) + len(last.value)
    if type(node) is cst.Call:
        end = source.closing(end)
    return start, end


def _text(error: BuiltError, reasons: Values) -> str:
    """Its literal text, which is the same with and without a Reason."""
    texts = [value for value in error.contents if isinstance(value, Text)]
    if error.convention.reason_in_body:
        texts = [text for text in texts if text not in reasons]
    shapes = {for_ledger(text.shape) for text in texts} - {""}
    if not shapes:
        shapes = {for_ledger(text.shape) for text in error.arguments if isinstance(text, Text) and text.prose} - {""}
    return SEPARATOR.join(sorted(shapes))


def _field(statement: Statement, error: BuiltError) -> str | None:
    """From its argument for one, else the one key of its message, else a method's name such as `clean_title`."""
    if given := literals(error.field):
        return given[0]
    keys = [key for value in error.message if isinstance(value, Collection) for key in value.keyed]
    if len(keys) == 1 and not error.convention.reason_in_body:
        return keys[0]
    hook = _FIELD_HOOK.fullmatch(statement.scope)
    return hook[1] if hook else None


def _lacks_limit(error: BuiltError, codes: tuple[str, ...]) -> bool:
    """True for `violate("name", "body", Reason.TOO_LONG)`, which does not say how long."""
    if not codes or error.convention.limit is None or error.hides_limit:
        return False
    return library.NEED_A_LIMIT.issuperset(codes) and all(value == NONE for value in error.limit)
