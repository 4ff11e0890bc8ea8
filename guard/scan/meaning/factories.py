"""Functions that build an error whose Reason or status their callers decide."""

from __future__ import annotations

from dataclasses import replace

import libcst as cst

from guard.scan.ecosystems import RETURNED_TUPLE
from guard.scan.meaning import builds, classes, lineages, names, verdicts
from guard.scan.meaning.arguments import Passing, arguments_of
from guard.scan.meaning.project import Place, Project
from guard.scan.meaning.values import (
    Definition,
    Opaque,
    Parameter,
    Text,
    Values,
    union,
)
from guard.scan.meaning.verdicts import Build
from guard.scan.statuses import STATUS_PARAMETER
from guard.scan.syntax.nodes import name_of
from guard.scan.syntax.source import Statement


def factory_of(build: Build, statuses: tuple[int, ...]) -> Statement | None:
    """The function whose callers decide this error's Reason, or whether its status counts."""
    deciding: Values = ()
    open_status = any(isinstance(value, Parameter) for value in build.status)
    if verdicts.counts(build, statuses) or open_status:
        passed_on = any(isinstance(value, Parameter) for value in build.reasons)
        deciding = build.reasons if passed_on and verdicts.verdict_of(build) else ()
    if open_status and not verdicts.counts(build, statuses):
        named = (v for v in build.status if isinstance(v, Parameter) and STATUS_PARAMETER.fullmatch(v.name))
        deciding += build.status if build.kind.form == "error" else tuple(named)
    return next((value.function for value in deciding if isinstance(value, Parameter)), None)


def is_found_by_name(build: Build) -> bool:
    """Whether the calls of its factory can be sites without being given a status."""
    return build.kind.form != "response" or any(isinstance(value, Parameter) for value in build.reasons)


def called(place: Place, call: cst.Call, callee: Definition) -> Build | None:
    """The error that a call of one of the project's functions builds, if that is a factory or is declared."""
    function = callee.statement
    if kind := lineages.kind_of(place.project, callee):
        return classes.of_row(place.project, kind, function.name, arguments_of(place, call))
    inner = template(place.project, function)
    if inner is None:
        return None
    passing = Passing(function, arguments_of(place, call), bound=names.takes_self(function) and not _passes_self(call))
    status = passing(inner.status)
    if not classes.may_count(place.project, inner.kind, status):
        return None
    passing.hidden.clear()
    reason = passing(inner.reason)
    hides_reason = bool(passing.hidden)
    message = passing(inner.message)
    said = union(lazy() for lazy in passing.given.every(but=inner.kind.reason))
    build = replace(
        inner,
        message=message,
        reason=reason,
        said=said,
        status=status,
        hides_reason=hides_reason,
        hides_message=bool(passing.hidden),
        hides_limit=True,
        indirect=True,
    )
    untold = all(isinstance(value, Opaque) or value == Text() for value in inner.message)
    if untold and inner.kind.form == "response" and passing.given.positional:  # as in `msg = encode(body)`
        given = replace(build, message=passing.given.positional[0]())
        return given if given.reasons else build
    return build


def _passes_self(call: cst.Call) -> bool:
    """Whether a method is called as `Class.method(self, ...)`."""
    receiver = call.func.value if isinstance(call.func, cst.Attribute) else None
    is_class = name_of(receiver)[:1].isupper() or (isinstance(receiver, cst.Call) and name_of(receiver.func) == "type")
    return is_class and bool(call.args) and name_of(call.args[0].value) == "self"


def template(project: Project, function: Statement) -> Build | None:
    """The error in a factory's body, in terms of the factory's parameters."""

    def work_out() -> Build | None:
        for statement in project.leads(function.source).templates(function):
            for _, build in builds.built_in(Place(project, statement)):
                if build.kind is RETURNED_TUPLE and not verdicts.counts(build, project.config.statuses):
                    continue
                if factory_of(build, project.config.statuses) is function:
                    return build
        return None

    return project.remember(("template", function), work_out, None)
