"""The error that a call builds when its arguments stand where its convention says."""

from __future__ import annotations

from guard.conventions import Convention, Slot
from guard.scan.sites.arguments import Arguments
from guard.scan.sites.model import BuiltError
from guard.scan.values.instances import is_refusal
from guard.scan.values.model import Collection, Constant, Parameter, Values, any_is, literal
from guard.scan.values.project import Project


def may_refuse(project: Project, convention: Convention, status: Values) -> bool:
    """Whether a status refuses input, or a caller decides. Most do not, and their bodies lead through many files."""
    return any_is(status, Parameter) or is_refusal(project, convention, status)


def fixed(slot: Slot | None) -> Values:
    if slot is None or slot.fixed is None:
        return ()
    if isinstance(slot.fixed, int):
        return (Constant(slot.fixed),)
    return (literal(slot.fixed),)


def status_given(convention: Convention, given: Arguments) -> Values:
    if convention.body == "keywords" and given.positional:  # then a keyword such as `code` is part of the body
        return given.positional[0]()
    return given.get(convention.status)


def built_from(
    project: Project, convention: Convention, name: str, given: Arguments, status: Values = ()
) -> BuiltError | None:
    """None if its status cannot refuse input."""
    status = status or status_given(convention, given) or fixed(convention.status)
    if not may_refuse(project, convention, status):
        return None
    return BuiltError(
        convention,
        name,
        message=_message(convention, given),
        reason=given.get(convention.reason) or fixed(convention.reason),
        status=status,
        field=given.get(convention.field),
        limit=given.get(convention.limit),
        hides_reason=given.may_hide(convention.reason),
        hides_message=given.may_hide(convention.message),
        hides_limit=given.may_hide(convention.limit),
    )


def _message(convention: Convention, given: Arguments) -> Values:
    message = given.get(convention.message)
    if convention.body != "keywords":
        return message
    keywords = dict(given.keywords)
    if convention.status and not given.positional:
        for name in convention.status.keywords:
            keywords.pop(name, None)
    return (Collection(message, {name: lazy() for name, lazy in keywords.items()}),)
