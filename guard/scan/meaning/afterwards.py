"""What is set on an error or a response after it is built: its Reason, or its status."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Container, Iterator

import libcst as cst

from guard.scan.ecosystems import REASON_ATTRIBUTES, SERIALISERS, STATUS_ATTRIBUTES, STATUS_SET
from guard.scan.limits import MOST_BINDINGS
from guard.scan.meaning import classes, lineages, names, verdicts
from guard.scan.meaning.arguments import arguments_of
from guard.scan.meaning.evaluate import value_of
from guard.scan.meaning.project import Place
from guard.scan.meaning.values import OPAQUE, Error, StatusCode, Values, union
from guard.scan.meaning.verdicts import Build
from guard.scan.syntax.bindings import attribute_assignments, reaching
from guard.scan.syntax.nodes import name_of

_BODIES = ("data", "content", "body", "text")
_CHANGES_BODY = re.compile(rf"\.(?:{'|'.join(_BODIES)}|set_data|write)\b")


def reason_given(place: Place, node: cst.BaseExpression, build: Build) -> Values:
    """The Reason in `error = ValidationError(...)` followed by `error.code = ...`."""
    above = place.statement.parents[node]
    if not isinstance(above, cst.Assign) or build.kind.reason is None or build.kind.default:
        return ()
    variable = name_of(above.targets[0].target)
    source = place.statement.source
    offsets = source.offsets(variable) if variable else []
    for n in range(bisect_left(offsets, place.statement.end), len(offsets)):
        statement = source.at(offsets[n])
        if statement.parent is not place.statement.parent or not statement.code.startswith(f"{variable}."):
            break
        for target, value in attribute_assignments(statement):
            if name_of(target.value) == variable and target.attr.value in build.kind.reason.keywords:
                return value_of(place.at(statement), value)
    return ()


def reasons_set(place: Place) -> Iterator[tuple[cst.Attribute, Build]]:
    """`error.code = ...`, where `error` was caught."""
    for target, value in _assigned(place, REASON_ATTRIBUTES):
        for error in value_of(place, target.value):
            if isinstance(error, Error) and error.caught and error.kind and error.kind.reason:
                if target.attr.value in error.kind.reason.keywords:
                    yield target, Build(error.kind, error.kind.names[0], reason=value_of(place, value), indirect=True)
                    break


def statuses_set(place: Place) -> Iterator[tuple[cst.Attribute, Build]]:
    """`response.status_code = 400`, where the same function built `response`."""
    for target, value in _assigned(place, STATUS_ATTRIBUTES):
        status = tuple(held for held in value_of(place, value) if not isinstance(held, StatusCode))
        if isinstance(target.value, cst.Name) and classes.may_count(place.project, STATUS_SET, status):
            if bodies := _bodies_built(place, target.value.value):
                body = _body_set(place, target.value.value) or union(bodies)
                yield target, Build(STATUS_SET, "response", body, status=status, indirect=True)


def _assigned(place: Place, attributes: Container[str]) -> Iterator[tuple[cst.Attribute, cst.BaseExpression]]:
    assignments = attribute_assignments(place.statement)
    return ((t, value) for t, value in assignments if t.attr.value in attributes and name_of(t.value) != "self")


def _bodies_built(place: Place, name: str) -> list[Values]:
    """Those of the responses that a local name may hold."""
    project, statement = place
    bodies: list[Values] = []
    for binding, sure in reaching(names.bindings_of(project, statement.source, statement.owner, name), statement):
        if binding.how == "assigned" and isinstance(binding.value, cst.Call):
            bodies += _bodies(place.at(binding.statement), binding.value)
        if sure or len(bodies) >= MOST_BINDINGS:
            break
    return bodies


def _bodies(place: Place, call: cst.Call) -> Iterator[Values]:
    """That of the response that a call builds, unless the call is a site already."""
    if name_of(call.func) in SERIALISERS:
        yield value_of(place, call)
    for callee in value_of(place, call.func):
        kind = lineages.inherited_kind(place.project, callee)
        if kind and kind.form == "response" and not isinstance(kind.status, int):
            given = arguments_of(place, call)
            if not verdicts.is_among(given.get(kind.status), place.project.config.statuses):
                yield given.get(kind.message)


def _body_set(place: Place, name: str) -> Values:
    """What the statements that set up a response, right before and after this one, make of its body."""
    source, here = place.statement.source, place.statement
    found: list[Values] = []
    for step in (-1, 1):
        for index in range(here.index + step, here.index + step * MOST_BINDINGS, step):
            if not 0 <= index < len(source) or not source[index].code.startswith(f"{name}."):
                break
            if _CHANGES_BODY.match(source[index].code, len(name)):
                there = place.at(source[index])
                found.append(union(value_of(there, value) for _, value in _assigned(there, _BODIES)) or OPAQUE)
    return union(found)
