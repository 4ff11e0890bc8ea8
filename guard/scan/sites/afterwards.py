"""What is set on an error or a response after it is built: its Reason, or its status."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from dataclasses import replace
from itertools import islice

import libcst as cst

from guard.conventions import Convention, Slot
from guard.conventions.builtin import idiom
from guard.scan.filters import flow
from guard.scan.limits import MOST_BINDINGS
from guard.scan.sites import direct
from guard.scan.sites.arguments import arguments_of
from guard.scan.sites.model import BuiltError, Found
from guard.scan.syntax.bindings import attribute_assignments, reaching
from guard.scan.syntax.nodes import name_of
from guard.scan.syntax.source import Statement
from guard.scan.values import classes, scopes
from guard.scan.values.instances import is_refusal
from guard.scan.values.model import (
    UNKNOWN,
    Collection,
    Error,
    External,
    ForwardedStatus,
    Parameter,
    Values,
    all_are,
    any_is,
    as_json,
    union,
)
from guard.scan.values.project import Place

_NEIGHBOURS = 6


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
    """`response.status_code = 400`, where the same function built `response`, or a framework gave it."""
    for convention in place.project.catalog.of_form("status-set"):
        for target, value in _assigned(place, (convention.status or Slot()).attributes):
            status = tuple(each for each in place.value_of(value) if not isinstance(each, ForwardedStatus))
            if not direct.may_refuse(place.project, convention, status):
                continue
            body = _body(place, convention, target.value)
            if body is not None:
                yield Found(target, BuiltError(convention, convention.short_name, body, status=status, indirect=True))


def has_other_status_set(place: Place, found: Found) -> bool:
    """True for `request.errors.add(...)` followed by `request.errors.status = 415`."""
    convention, called = found.error.convention, getattr(found.node, "func", None)
    if convention.form != "method" or convention.status is None or type(called) is not cst.Attribute:
        return False
    for statement in islice(place.statement.following(), 1):
        for target, value in _assigned(place.at(statement), convention.status.attributes):
            if name_of(target.value) == name_of(called.value):
                return not is_refusal(place.project, convention, place.at(statement).value_of(value))
    return False


def with_neighbouring_message(place: Place, call: cst.Call, error: BuiltError) -> BuiltError:
    """Tornado's `self.set_status(400)`, with the body that `self.write(body)` gives it."""
    methods = error.convention.message.methods
    if not methods or error.message or error.indirect or type(call.func) is not cst.Attribute:
        return error
    receiver = name_of(call.func.value)
    for statement in _neighbours(place.statement):
        if not statement.has_word(receiver):
            continue
        for node in statement.parents:
            if type(node) is cst.Call and name_of(node.func) in methods and node.args:
                return replace(error, message=place.at(statement).value_of(node.args[0].value))
    message = _returned_next(place)
    if not message and error.convention.reason_in_body and _is_written_elsewhere(place, receiver, error):
        message = UNKNOWN
    return replace(error, message=message)


def _is_written_elsewhere(place: Place, receiver: str, error: BuiltError) -> bool:
    """True in a helper that is given the status, and beside a call such as `self.write_json(body)`."""
    if any_is(error.status, Parameter):
        return True
    for statement in _neighbours(place.statement):
        if statement.index > place.statement.index and statement.has_word(receiver):
            arguments = [node.value for node in statement.parents if type(node) is cst.Arg]
            if any_is(union(map(place.at(statement).value_of, arguments)), Collection):
                return True
    return False


def _neighbours(statement: Statement) -> list[Statement]:
    """The few statements after one, with their blocks, and then the few before it."""
    stop = min(statement.parent.stop if statement.parent else statement.stop, statement.stop + _NEIGHBOURS)
    after = [statement.source[index] for index in range(statement.stop, stop)]
    return after + flow.statements_before(statement, _NEIGHBOURS)


def _body(place: Place, convention: Convention, response: cst.BaseExpression) -> Values | None:
    """The body of a response whose status is set. None if it may be no response, or is a site already."""
    name = name_of(response)
    if type(response) is cst.Name and (bodies := _bodies_built(place, name)):
        return _body_set(place, convention, name) or union(bodies)
    is_given = type(response) is cst.Attribute or all_are(place.value_of(response), Parameter, External)
    if not is_given or not re.search(convention.receiver, name):
        return None
    found = []
    for statement in _neighbours(place.statement):
        if statement.has_word(name):
            there = place.at(statement)
            found += [_as_sent(there, *each) for each in _assigned(there, convention.message.attributes)]
    return union(found) or _returned_next(place)


def _returned_next(place: Place) -> Values:
    """What a function returns after it has set a status. FastAPI, Pyramid and Bottle send that as the body."""
    for statement in islice(place.statement.following(), _NEIGHBOURS):
        if statement.keyword == "return":
            nodes = [node.value for node in statement.parents if type(node) is cst.Return and node.value]
            return as_json(union(map(place.at(statement).value_of, nodes)))
    return ()


def _as_sent(place: Place, target: cst.Attribute, value: cst.BaseExpression) -> Values:
    """A dict that is set as `response.media` is sent as JSON, and one that is set as `response.text` is not."""
    values = place.value_of(value)
    return as_json(values) if target.attr.value in idiom("json-attributes") else values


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
                body = given.get(convention.message)
                yield as_json(body) if convention.body == "json" else body


def _body_set(place: Place, convention: Convention, name: str) -> Values:
    """What the statements that set up a response, right before and after this one, make of its body."""
    attributes = convention.message.attributes
    found: list[Values] = []
    for statement, attribute in place.narrowing.adjacent_uses(name, place.statement):
        if attribute in attributes or attribute in idiom("writes-body"):
            there = place.at(statement)
            found.append(union(_as_sent(there, *each) for each in _assigned(there, attributes)) or UNKNOWN)
    return union(found)
