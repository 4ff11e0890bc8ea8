"""What is set on an error or a response after it is built: its Reason, or its status."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator

import libcst as cst

from guard.scan.ecosystems import REASON_ATTRIBUTES, SERIALISERS, STATUS_ATTRIBUTES, STATUS_SET
from guard.scan.meaning import lineages, names, verdicts
from guard.scan.meaning.arguments import arguments_of
from guard.scan.meaning.evaluate import value_of
from guard.scan.meaning.project import Place
from guard.scan.meaning.values import Error, StatusCode, Values, union
from guard.scan.meaning.verdicts import Build
from guard.scan.syntax.bindings import attribute_assignments, reaching
from guard.scan.syntax.nodes import name_of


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


def set_in(place: Place) -> Iterator[tuple[cst.Attribute, Build]]:
    """The assignments of a statement that are sites themselves."""
    for target, value in attribute_assignments(place.statement):
        read = _READERS.get(target.attr.value)
        if read and name_of(target.value) != "self" and (build := read(place, target, value)):
            yield target, build


def _reason_set(place: Place, target: cst.Attribute, value: cst.BaseExpression) -> Build | None:
    """`error.code = ...`, where `error` was caught."""
    for error in value_of(place, target.value):
        if isinstance(error, Error) and error.caught and error.kind and error.kind.reason:
            if target.attr.value in error.kind.reason.keywords:
                return Build(error.kind, error.kind.names[0], reason=value_of(place, value), indirect=True)
    return None


def _status_set(place: Place, target: cst.Attribute, value: cst.BaseExpression) -> Build | None:
    """`response.status_code = 400`, where the same function built `response`."""
    project, statement = place
    status = tuple(held for held in value_of(place, value) if not isinstance(held, StatusCode))
    if not isinstance(target.value, cst.Name) or not verdicts.is_among(status, project.config.statuses):
        return None
    bodies: list[Values] = []
    bindings = names.bindings_of(project, statement.source, statement.owner, target.value.value)
    for binding, sure in reaching(bindings, statement):
        if binding.how == "assigned" and isinstance(binding.value, cst.Call):
            bodies += _bodies(place.at(binding.statement), binding.value)
        if sure:
            break
    return Build(STATUS_SET, "response", union(bodies), status=status, indirect=True) if bodies else None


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


_READERS = dict.fromkeys(REASON_ATTRIBUTES, _reason_set) | dict.fromkeys(STATUS_ATTRIBUTES, _status_set)
