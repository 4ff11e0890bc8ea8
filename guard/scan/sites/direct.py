"""The error that a call builds when its arguments stand where its convention says."""

from __future__ import annotations

from guard.conventions import Convention, Slot
from guard.scan.sites import status_tables
from guard.scan.sites.arguments import Arguments
from guard.scan.sites.model import BuiltError
from guard.scan.values.instances import is_refusal
from guard.scan.values.model import (
    Collection,
    Constant,
    Parameter,
    Values,
    any_is,
    from_outside,
    literal,
    not_empty,
    union,
)
from guard.scan.values.project import Project


def may_refuse(project: Project, convention: Convention, status: Values) -> bool:
    """Whether a status refuses input, or a caller decides. Most do not, and their bodies lead through many files."""
    return any_is(status, Parameter) or is_refusal(project, convention, status)


def fixed(slot: Slot | None) -> Values:
    if slot is None or slot.fixed is None:
        return ()
    if isinstance(slot.fixed, int):
        return (Constant(slot.fixed),)
    return from_outside((literal(slot.fixed),))


def status_given(convention: Convention, given: Arguments) -> Values:
    if convention.body == "keywords" and given.positional:  # `abort(400, code="late")`: the `code` is no status
        return given.positional[0]()
    return given.get(convention.status)


def built_from(
    project: Project, convention: Convention, name: str, given: Arguments, status: Values = (), reason: Values = ()
) -> BuiltError | None:
    """None if its status cannot refuse input. `status` and `reason` are what its class gives, if anything."""
    status = status or status_given(convention, given)
    if not status and convention.status and convention.status.table:
        reason = reason or given.get(convention.reason)
        status = status_tables.status_for(project, convention.status.table, reason)
    status = status or fixed(convention.status)
    if not may_refuse(project, convention, status):
        return None
    message, own_reason = _message(convention, given), _reason(convention, given)
    return BuiltError(
        convention,
        name,
        message=message,
        reason=reason or (own_reason if not_empty(own_reason) else _reason_of_class(convention, name)),
        status=status,
        field=given.get(convention.field),
        limit=given.get(convention.limit),
        hides_reason=given.may_hide(convention.reason),
        hides_message=given.may_hide(convention.message),
        hides_limit=given.may_hide(convention.limit),
        is_given=bool(not_empty(message + own_reason)),
        sends_json=not convention.json_with or project.has_sign_anywhere(convention.json_with),
    )


def _reason(convention: Convention, given: Arguments) -> Values:
    """Where it is a key of an argument, several may be given, as in connexion's `type="urn:late", ext={"days": 2}`."""
    slot = convention.reason
    if slot is None or not slot.keys:
        return given.get(slot)
    by_keyword = union(given.get(Slot((keyword,))) for keyword in slot.keywords)
    return by_keyword or given.get(slot)


def _reason_of_class(convention: Convention, name: str) -> Values:
    if convention.reason and convention.reason.class_name:
        return from_outside((literal(name),))
    return fixed(convention.reason)


def _message(convention: Convention, given: Arguments) -> Values:
    message = given.get(convention.message)
    if convention.body != "keywords":
        return message
    keywords = dict(given.keywords)
    if convention.status:  # beside a status given by position, the call fails
        for name in convention.status.keywords:
            keywords.pop(name, None)
    if convention.keeps:
        keywords = {name: lazy for name, lazy in keywords.items() if name in convention.keeps}
    return (Collection(message, {name: lazy() for name, lazy in keywords.items()}),)
