"""Functions that build an error whose Reason or status their callers decide."""

from __future__ import annotations

from dataclasses import replace

import libcst as cst

from guard.scan.sites import direct, verdicts
from guard.scan.sites.arguments import Invocation, arguments_of
from guard.scan.sites.model import BuiltError
from guard.scan.sites.reasons import reasons_of
from guard.scan.syntax.bindings import takes_self
from guard.scan.syntax.nodes import name_of
from guard.scan.syntax.source import Statement
from guard.scan.values.instances import is_refusal
from guard.scan.values.model import TEXT, Parameter, Unknown, Values
from guard.scan.values.project import Place, Project


def factory_of(project: Project, error: BuiltError) -> Statement | None:
    """The function whose callers decide this error's Reason, or whether its status refuses input."""
    if not is_refusal(project, error.convention, error.status):
        return _function_of(error.status)
    judgement = verdicts.judge(error)
    return _function_of(judgement.reasons) if judgement.verdict else None


def _function_of(values: Values) -> Statement | None:
    for value in values:
        if isinstance(value, Parameter):
            return value.function
    return None


def invocation_of(place: Place, call: cst.Call, function: Statement) -> Invocation:
    return Invocation(function, arguments_of(place, call), skips_self=takes_self(function) and not _passes_self(call))


def at_call(project: Project, inner: BuiltError, invocation: Invocation) -> BuiltError | None:
    """The error in a factory's body, as one call builds it. None if its status cannot refuse input."""
    status = invocation.at_call(inner.status)
    if not direct.may_refuse(project, inner.convention, status):
        return None
    invocation.hidden.clear()
    reason = invocation.at_call(inner.reason)
    hides_reason = bool(invocation.hidden)
    message = invocation.at_call(inner.message)
    error = replace(
        inner,
        message=message,
        reason=reason,
        status=status,
        field=invocation.at_call(inner.field),
        arguments=invocation.given.all_but(inner.convention.reason),
        hides_reason=hides_reason,
        hides_message=bool(invocation.hidden),
        hides_limit=True,
        indirect=True,
    )
    if _encodes_its_body(inner) and invocation.given.positional:
        with_first_argument = replace(error, message=invocation.given.positional[0]())
        if reasons_of(with_first_argument):
            return with_first_argument
    return error


def _encodes_its_body(inner: BuiltError) -> bool:
    """True for `Response(encode(body), status=status)`, whose body is then taken to be the helper's first argument."""
    is_unread = all(isinstance(value, Unknown) or value in TEXT for value in inner.message)
    return is_unread and inner.convention.form == "response"


def _passes_self(call: cst.Call) -> bool:
    """Whether a method is called as `Class.method(self, ...)` or `type(self).method(self, ...)`."""
    if type(call.func) is not cst.Attribute or not call.args or name_of(call.args[0].value) != "self":
        return False
    receiver = call.func.value
    return name_of(receiver)[:1].isupper() or (type(receiver) is cst.Call and name_of(receiver.func) == "type")
