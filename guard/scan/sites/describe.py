"""From an error and its verdict to the `Site` that the rest of the guard sees."""

from __future__ import annotations

import re

import libcst as cst

from guard.conventions import library
from guard.conventions.codes import is_generic
from guard.scan.model import SEPARATOR, Site
from guard.scan.sites.model import BuiltError, Found
from guard.scan.sites.status_tables import spellings
from guard.scan.sites.verdicts import Judgement
from guard.scan.syntax.conditions import condition_of
from guard.scan.syntax.nodes import chain, last_name
from guard.scan.syntax.source import Statement
from guard.scan.values.model import (
    NONE,
    Collection,
    External,
    Text,
    Values,
    collections_in,
    literals,
    not_empty,
    words_of,
)
from guard.scan.values.project import Place
from guard.scan.values.strings import for_ledger, printable

_FIELD_HOOK = re.compile(r".+\.(?:clean|validate)_(\w+)")


def site_of(place: Place, found: Found, judgement: Judgement) -> Site:
    statement, source = place.statement, place.statement.source
    error, convention = found.error, found.error.convention
    start, end = span(statement, found.node)
    codes = _codes(error, judgement.reasons)
    verdict = judgement.verdict or "bare"
    if _is_generic(judgement.reasons, (*place.project.config.generic, *convention.generic, *error.catch_all)):
        verdict = "generic"
    return Site(
        source.path,
        *source.position(start),
        *source.position(end),
        scope=statement.scope,
        error=error.name,
        verdict=verdict,
        kind=convention.kind,
        convention=convention.name,
        reasons=codes,
        text=_text(error, judgement.reasons),
        can_carry=convention.can_carry,
        optional=convention.optional,
        indirect=error.indirect,
        own_keyword=error.own_keyword,
        lacks_limit=_lacks_limit(error, codes),
        closed=convention.closed,
        condition=condition_of(statement),
        symbol=_symbol(judgement.reasons),
        field=_field(statement, error),
        status=_status(place, error),
        messages=_messages(error, judgement.reasons),
        message_lines=_message_lines(statement, error),
        needs_handler=convention.framework if _stops_at_handler(error, judgement.reasons) else "",
        why_bare=judgement.rule.why_bare,
    )


def span(statement: Statement, node: cst.BaseExpression) -> tuple[int, int]:
    """The offsets at which a site's node starts and ends."""
    source = statement.source
    if statement.keyword == "assert" and any(getattr(above, "test", None) is node for above in statement.parents):
        return statement.start, statement.end
    named = node.func if type(node) is cst.Call else node
    last = last_name(named)
    if last is None:  # what a `return` gives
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
    if error.convention.reason_in_body or error.convention.body == "details":
        texts = [text for text in texts if text not in reasons or text in error.reason]
    shapes = {for_ledger(text.shape) for text in texts} - {""}
    if not shapes:
        shapes = {for_ledger(text.shape) for text in error.arguments if isinstance(text, Text) and text.prose} - {""}
    return SEPARATOR.join(sorted(shapes))


def _codes(error: BuiltError, reasons: Values) -> tuple[str, ...]:
    """The Reasons whose value the source gives, as clients get them."""
    found = []
    for value in reasons:
        by_name = error.convention.reason is not None and error.convention.reason.by_name
        found += spellings((value,))[-1:] if by_name else literals((value,))
    return tuple(sorted(set(map(printable, found))))


def _is_generic(reasons: Values, generic: tuple[str, ...]) -> bool:
    """A number goes by the name of its constant too: `INVALID_PARAMETERS = 107` is generic."""
    for value in reasons:
        names = literals((value,)) if isinstance(value, Text) and value.value else spellings((value,))
        if any(is_generic(name, generic) for name in names):
            return True
    return False


def _symbol(reasons: Values) -> str:
    names = [value.name for value in reasons if isinstance(value, External)]
    names += [value.symbol.name for value in reasons if isinstance(value, Text) and value.symbol and not value.value]
    return SEPARATOR.join(sorted(names))


def _status(place: Place, error: BuiltError) -> int | str | None:
    """The flag in MCP's `is_error=True` is none."""
    for spelling in spellings(not_empty(error.status)):
        if place.project.catalog.is_refusal(error.convention, spelling):
            first_word = spelling.partition(" ")[0]
            return int(first_word) if first_word.isdecimal() else first_word
    return error.convention.sent_as


def _messages(error: BuiltError, reasons: Values) -> tuple[str, ...]:
    texts = [value for value in (*error.contents, *error.arguments) if isinstance(value, Text) and value not in reasons]
    return tuple(sorted({for_ledger(words_of(text)) for text in texts} - {""}))


def _message_lines(statement: Statement, error: BuiltError) -> tuple[int, ...]:
    gathered_in = (each for collection in collections_in(error.message) for each in collection.gathered_in)
    starts = {each.start for each in gathered_in if statement.owner and each.owner is statement.owner}
    return tuple(map(statement.source.line, sorted(starts)))


def _stops_at_handler(error: BuiltError, reasons: Values) -> bool:
    """A code that DRF is given as a key of the details is sent with them."""
    convention = error.convention
    is_in_details = convention.body == "details" and any(value in error.contents for value in reasons)
    return bool(reasons and convention.needs_handler) and not is_in_details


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
