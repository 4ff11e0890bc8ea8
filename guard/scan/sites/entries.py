"""Errors that are one entry of a collection: `errors.append({"type": "late"})`, or text that a validator adds."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

import libcst as cst

from guard.conventions import Convention
from guard.scan.filters import flow
from guard.scan.sites.model import BuiltError, Found
from guard.scan.sites.reasons import has_reason_key
from guard.scan.sites.roles import COLLECTS, Role
from guard.scan.syntax.source import Source, Statement
from guard.scan.values import additions, names
from guard.scan.values.model import Collection, Error, Parameter, Text, Value, Values, any_is, collections_in, flatten
from guard.scan.values.project import Place, Project

_VALIDATES = re.compile("valid|check|clean|verif|schema|forms|serializ", re.IGNORECASE)


def split_off_entries(place: Place, found: Found) -> list[tuple[Place, Found]]:
    """An error, and before it each entry with a key for a Reason that its function collected for it.

    What is left of the error holds those as errors, so it is an aggregate unless it has text of its own.
    """
    error = found.error
    if not error.convention.reason_in_body:
        return [(place, found)]
    by_addition: dict[tuple[Statement, cst.BaseExpression], list[Collection]] = {}
    for entry in collections_in(error.message):
        if entry.added_by and entry.added_by[0].owner is place.statement.owner and has_reason_key(error, entry):
            by_addition.setdefault(entry.added_by, []).append(entry)
    entries = {entry for added in by_addition.values() for entry in added}
    split_off = [
        (place.at(statement), Found(node, replace(error, message=tuple(added), indirect=True)))
        for (statement, node), added in by_addition.items()
    ]

    def without_entries(values: Values) -> Values:
        return tuple(map(without_entry, values))

    def without_entry(value: Value) -> Value:
        if not isinstance(value, Collection):
            return value
        return Error() if value in entries else value.map(without_entries)

    if entries:
        found = Found(found.node, replace(error, message=without_entries(error.message), arguments=()))
    return [*split_off, (place, found)]


def collectors_in(project: Project, source: Source) -> Iterator[Role]:
    """The functions that seem to validate, by their name or their file's, and that have a parameter like `errors`."""
    for convention in project.catalog.of_form("collector"):
        if not project.leads(source).has_parameter(convention.short_name):
            continue
        project.depend_on(source, f"+{convention.short_name}")
        for function in flow.functions_with_parameter(source, convention.short_name):
            if _VALIDATES.search(f"{source.path.rpartition('/')[2]} {function.qualified_name}"):
                yield Role(function, COLLECTS, frozenset([convention.short_name]))


def added_to_parameter(project: Project, role: Role) -> Iterator[tuple[Place, Found]]:
    """Each statement of a function that adds prose, or an entry, to the errors that it was given."""
    convention = project.catalog.of_form("collector")[0]
    for name in sorted(role.parameters or ()):
        if not _is_parameter(project, role.function, name):
            continue
        for statement in project.narrowing(role.function.source).fillers(name, role.function):
            place = Place(project, statement)
            added = tuple(additions.added_by(place, name))
            if any(isinstance(value, Text) and value.prose for value in flatten(added)):
                yield place, Found(_mention(statement, name), _added_error(convention, added))


def _is_parameter(project: Project, function: Statement, name: str) -> bool:
    return any_is(names.lookup(Place(project, function.source[function.index + 1]), name), Parameter)


def _added_error(convention: Convention, added: Values) -> BuiltError:
    """The key in `errors["code"] = "Too long"` is a field's name, so only an entry may hold a Reason."""
    entries = tuple(collection for collection in collections_in(added) if collection.added_by)
    texts = tuple(value for value in flatten(added) if isinstance(value, Text))
    return BuiltError(convention, convention.short_name, entries or texts, indirect=True)


def _mention(statement: Statement, name: str) -> cst.BaseExpression:
    """The call that adds, or else the collection's name."""
    calls = (node for node in statement.parents if type(node) is cst.Call)
    if additions.is_method_call(statement, name) and (call := next(calls, None)):
        return call
    return next(node for node in statement.parents if type(node) is cst.Name and node.value == name)
