"""The error that a class builds from some arguments: by its row of the table, or through each `__init__` up to it."""

from __future__ import annotations

from dataclasses import replace
from itertools import product, takewhile

import libcst as cst

from guard.scan.ecosystems import Kind, Slot
from guard.scan.meaning import lineages, members, verdicts
from guard.scan.meaning.arguments import Arguments, Passing, arguments_of
from guard.scan.meaning.project import Place, Project
from guard.scan.meaning.values import (
    Constant,
    Definition,
    Error,
    Group,
    Parameter,
    Text,
    Value,
    Values,
    is_empty,
    leaves,
    union,
)
from guard.scan.meaning.verdicts import Build
from guard.scan.syntax.nodes import name_of


def may_count(project: Project, kind: Kind, status: Values) -> bool:
    """Most responses cannot, and their bodies lead through much of a project."""
    passed_on = any(isinstance(value, Parameter) for value in status)
    return kind.status is None or passed_on or verdicts.is_among(status, project.config.statuses)


def of_row(project: Project, kind: Kind, error: str, given: Arguments, status: Values = ()) -> Build | None:
    """None if its status cannot count."""
    if isinstance(kind.status, int):
        status = given.get(Slot(("status",))) or status or (Constant(kind.status),)
    elif kind.keywords_in_body and given.positional:
        status = given.positional[0]()
    else:
        status = status or given.get(kind.status)
    if not may_count(project, kind, status):
        return None
    message = given.get(kind.message)
    if kind.keywords_in_body and isinstance(kind.status, Slot):
        taken = () if given.positional else kind.status.keywords
        message = (Group(message, {name: lazy() for name, lazy in given.keywords.items() if name not in taken}),)
    return Build(
        kind,
        error,
        message,
        given.get(kind.reason),
        status,
        given.get(kind.limit),
        hides_reason=given.may_hide(kind.reason),
        hides_message=given.may_hide(kind.message),
        hides_limit=given.may_hide(kind.limit),
    )


def built_by(project: Project, cls: Value, given: Arguments) -> Build | None:
    kind = lineages.inherited_kind(project, cls)
    if kind is None or kind.form == "caught" or not isinstance(cls, lineages.Class):
        return None
    if not isinstance(cls, Definition) or lineages.kind_of(project, cls):
        return of_row(project, kind, lineages.short_name(cls), given)
    return _of_subclass(project, kind, cls, given)


def _of_subclass(project: Project, kind: Kind, cls: Definition, given: Arguments) -> Build | None:
    def attribute(*options: str | None) -> Values:
        return next(filter(None, (members.class_attribute(project, cls, name) for name in options if name)), ())

    passings: list[Passing] = []
    handed_over: dict[Passing, int] = {}
    passed = given
    for base in takewhile(lambda base: not lineages.kind_of(project, base), lineages.lineage(project, cls)):
        if isinstance(base, Definition) and (init := lineages.initializer(project, base)):
            passings.append(passing := Passing(init, passed, bound=True, attribute=attribute))
            passed, handed_over[passing] = _passed_up(Place(project, init), passing)

    def set_on_self(*options: str) -> Values:
        """What an `__init__` sets. A framework's own overwrites whatever is set before it is called."""
        for passing, name in product(passings, options):
            since = handed_over[passing] if kind.packages else 0
            assigned = members.set_on_self(Place(project, passing.function), name)
            values = passing(union(values for statement, values in assigned if statement.index >= since))
            if not all(map(is_empty, values)):
                return values
        return ()

    status: Values = ()
    if kind.status is not None and (
        kind.form == "response" or not isinstance(kind.status, Slot) or not passed.get(kind.status)
    ):
        status = set_on_self("status_code") or lineages.fixed_status(project, cls)
    build = of_row(project, kind, cls.statement.name, passed, status)
    if build is None:
        return None
    reason = set_on_self(*kind.reason.keywords) if kind.reason else ()
    if not reason:
        reason = (attribute(kind.default) if all(map(is_empty, build.reason)) else ()) or build.reason
    message = build.message or (attribute(*kind.message.keywords) if kind.in_body else ())
    own = union(lazy() for lazy in given.every(but=kind.reason)) if passings else ()
    if kind.wraps and _are_errors(own):
        message = (Group(own),)  # an aggregate, whatever it makes of them
    hidden = kind.reason is not None and any(passing.hidden for passing in passings)
    return replace(
        build,
        message=message,
        reason=reason,
        said=own,
        hides_reason=build.hides_reason or hidden,
        indirect=bool(passings),
    )


def _are_errors(values: Values) -> bool:
    held = list(leaves(values))
    return any(isinstance(value, Error) for value in held) and not any(isinstance(value, Text) for value in held)


def _passed_up(init: Place, passing: Passing) -> tuple[Arguments, int]:
    """What an `__init__` gives to that of its base class, and the index of the statement that does."""
    for statement in init.narrowing.mentions("__init__", init.statement):
        for node in statement.parents if statement.owner is init.statement else ():
            if isinstance(node, cst.Call) and isinstance(node.func, cst.Attribute) and name_of(node.func) == "__init__":
                found = arguments_of(init.at(statement), node, passing)
                if not isinstance(node.func.value, cst.Call):  # `Base.__init__(self, ...)`
                    del found.positional[:1]
                return found, statement.index
    return Arguments(passing.given.positional[:1]), 0
