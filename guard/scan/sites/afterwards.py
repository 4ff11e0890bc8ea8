"""What is set on an error or a response after it is built: its Reason, or its status."""

from __future__ import annotations

from collections.abc import Container, Iterator

import libcst as cst

from guard.conventions import Convention, Slot
from guard.conventions.builtin import idiom
from guard.scan.limits import MOST_BINDINGS
from guard.scan.sites import direct
from guard.scan.sites.arguments import arguments_of
from guard.scan.sites.model import BuiltError, Found
from guard.scan.syntax.bindings import attribute_assignments, reaching
from guard.scan.syntax.nodes import name_of
from guard.scan.values import classes, scopes
from guard.scan.values.instances import is_refusal
from guard.scan.values.model import UNKNOWN, Error, ForwardedStatus, Values, union
from guard.scan.values.project import Place


def reason_set_later(place: Place, found: Found) -> Values:
    """The Reason in `error = ValidationError(...)` followed by `error.code = ...`."""
    assignment = place.statement.parents.get(found.node)
    slot = found.error.convention.reason
    if type(assignment) is not cst.Assign or slot is None or slot.attributes:
        return ()
    variable = name_of(assignment.targets[0].target)
    for statement in place.narrowing.next_uses(variable, place.statement):
        for target, value in attribute_assignments(statement):
            if name_of(target.value) == variable and target.attr.value in slot.keywords:
                return place.at(statement).value_of(value)
    return ()


def reasons_set(place: Place) -> Iterator[Found]:
    """`error.code = ...`, where `error` was caught."""
    for target, value in _assigned(place, idiom("reason-attributes")):
        for error in place.value_of(target.value):
            convention = error.convention if isinstance(error, Error) and error.caught else None
            if convention and convention.reason and target.attr.value in convention.reason.keywords:
                reason = place.value_of(value)
                yield Found(target, BuiltError(convention, convention.short_name, reason=reason, indirect=True))
                break


def statuses_set(place: Place) -> Iterator[Found]:
    """`response.status_code = 400`, where the same function built `response`."""
    for convention in place.project.catalog.of_form("status-set"):
        for target, value in _assigned(place, (convention.status or Slot()).attributes):
            status = tuple(each for each in place.value_of(value) if not isinstance(each, ForwardedStatus))
            if type(target.value) is not cst.Name or not direct.may_refuse(place.project, convention, status):
                continue
            if bodies := _bodies_built(place, target.value.value):
                body = _body_set(place, convention, target.value.value) or union(bodies)
                yield Found(target, BuiltError(convention, convention.short_name, body, status=status, indirect=True))


def _assigned(place: Place, attributes: Container[str]) -> Iterator[tuple[cst.Attribute, cst.BaseExpression]]:
    for target, value in attribute_assignments(place.statement):
        if target.attr.value in attributes and name_of(target.value) != "self":
            yield target, value


def _bodies_built(place: Place, name: str) -> list[Values]:
    """The bodies of the responses that a local name may hold."""
    statement = place.statement
    bindings = scopes.bindings_of(place.project, scopes.Variable(statement.source, statement.owner, name))
    bodies: list[Values] = []
    for binding, surely_ran in reaching(bindings, statement):
        if binding.how == "assigned" and type(binding.value) is cst.Call:
            bodies += _bodies(place.at(binding.statement), binding.value)
        if surely_ran or len(bodies) >= MOST_BINDINGS:
            break
    return bodies


def _bodies(place: Place, call: cst.Call) -> Iterator[Values]:
    """The body of the response that a call builds, unless the call is a site already."""
    if name_of(call.func) in idiom("makes-response"):
        yield place.value_of(call)
    for callee in place.value_of(call.func):
        convention = classes.inherited_convention(place.project, callee)
        if convention and convention.form == "response" and not direct.fixed(convention.status):
            given = arguments_of(place, call)
            if not is_refusal(place.project, convention, given.get(convention.status)):
                yield given.get(convention.message)


def _body_set(place: Place, convention: Convention, name: str) -> Values:
    """What the statements that set up a response, right before and after this one, make of its body."""
    attributes = convention.message.attributes
    found: list[Values] = []
    for statement, attribute in place.narrowing.adjacent_uses(name, place.statement):
        if attribute in attributes or attribute in idiom("writes-body"):
            there = place.at(statement)
            found.append(union(there.value_of(value) for _, value in _assigned(there, attributes)) or UNKNOWN)
    return union(found)
