"""The names through which a file lets other files build validation errors. They join the vocabulary."""

from __future__ import annotations

from guard.scan.filters import terms
from guard.scan.sites import builders, overrides, roles
from guard.scan.syntax.bindings import attribute_assignments, bound_by
from guard.scan.syntax.nodes import name_of
from guard.scan.syntax.source import Source
from guard.scan.values import names
from guard.scan.values.model import Constant, Definition, External, Value, Values, is_class, union
from guard.scan.values.project import Place, Project


def exports_of(project: Project, source: Source) -> set[str]:
    """Its subclasses of validation errors, and the other names that it gives to those and to their statuses."""
    found = set()
    for name, statement in project.leads(source).visible_aliases:
        place = Place(project, statement)
        for value in _given_to(place, name):
            if roles.marks_functions(project, value):
                found.add(terms.decorator(name))
            elif (
                _is_status(place, name, value)
                or builders.refuses_unasked(project, value)
                or _passes_on_errors(project, value)
            ):
                found.add(name)
    return found


def _passes_on_errors(project: Project, value: Value) -> bool:
    """Whether it is a class whose subclasses may set the Reason of an error that it inherits."""
    return isinstance(value, Definition) and is_class(value) and bool(overrides.inherited_errors(project, value))


def _given_to(place: Place, name: str) -> Values:
    """What a statement gives to a name that other files can see: a global, a class attribute or `self.name`."""
    statement = place.statement
    values = []
    if statement.owner is None or statement.owner.keyword == "class":
        bindings = [binding for binding in bound_by(statement) if binding.name == name]
        values += [names.bound_value(place.project, binding, name, 0) for binding in bindings]
    if not statement.is_header and statement.has_word("self"):
        values += [place.value_of(v) for target, v in attribute_assignments(statement) if name_of(target) == name]
    return union(values)


def _is_status(place: Place, name: str, value: Value) -> bool:
    """True for `REFUSED = 400`. An attribute such as `status_code = 400` is found through its class instead."""
    catalog = place.project.catalog
    if place.statement.owner is not None and name in catalog.status_attributes:
        return False
    if isinstance(value, Constant):
        return value.value in catalog.every_refusal
    return isinstance(value, External) and value.short_name in catalog.every_refusal
