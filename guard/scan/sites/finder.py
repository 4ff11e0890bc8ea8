"""The sites of one file."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import libcst as cst

from guard.conventions import Convention
from guard.conventions.builtin import idiom
from guard.scan.filters.narrow import in_order
from guard.scan.filters.terms import Mark
from guard.scan.model import Site
from guard.scan.sites import (
    afterwards,
    builders,
    counting,
    entries,
    exits,
    factories,
    inputs,
    overrides,
    roles,
    verdicts,
)
from guard.scan.sites.catching import is_caught
from guard.scan.sites.describe import site_of
from guard.scan.sites.model import BuiltError, Found
from guard.scan.sites.reasons import reasons_of
from guard.scan.sites.roles import Role
from guard.scan.syntax.source import Source, Statement
from guard.scan.values import attributes
from guard.scan.values.instances import is_refusal
from guard.scan.values.model import Definition, Error, any_is
from guard.scan.values.project import Place, Project

ASSERTION = Convention("builtins.AssertionError", kind="assertion", form="value-error")


@dataclass
class FileSites:
    sites: list[Site] = field(default_factory=list)
    names: set[str] = field(default_factory=set)
    """Its factories, whose calls are sites too, and its classes whose subclasses may set a Reason."""
    marks: set[Mark] = field(default_factory=set)
    """What it shows functions to be, in this file and in others."""


def sites_of(project: Project, source: Source) -> FileSites:
    return _Finder(project, source).find()


class _Finder:
    def __init__(self, project: Project, source: Source) -> None:
        self._project = project
        self._source = source
        self._result = FileSites()
        self._registering = [word for word in project.catalog.marking_names if project.leads(source).matters(word)]
        self._sites: dict[tuple[int, int, str], Site] = {}
        """By their place, since two rules may find one site."""
        self._roles: dict[Statement, list[Role]] = {}
        """For each `raise` and `assert`, the roles of the functions that it stands in."""
        self._plain_value_errors: list[tuple[Site, Statement | None]] = []
        """Each with its function, since it counts if that builds another validation error."""
        self._validating: set[Statement | None] = set()

    def find(self) -> FileSites:
        project, source = self._project, self._source
        leads = project.leads(source)
        for role in {*roles.roles_in(project, source), *entries.collectors_in(project, source)}:
            self._read_role(role)
        for statement in in_order({*leads.builders, *self._roles}):
            self._read_statement(Place(project, statement))
        for statement in leads.setters_in_handlers(idiom("reason-attributes")):
            for found in afterwards.reasons_set(Place(project, statement)):
                self._add(Place(project, statement), found)
        for header in leads.classes():
            for place, found in overrides.overrides_in(project, Definition(header)):
                self._add(place, found)
        for place, found in exits.returned_exits(project, source):
            if inputs.refuses_input(place, found.error):
                self._add(place, found)
        for site, owner in self._plain_value_errors:
            counts = owner is not None and owner.keyword == "def" and owner in self._validating
            self._keep(replace(site, latent=not counts))
        self._result.sites = [site for _, site in sorted(self._sites.items())]
        return self._result

    def _read_role(self, role: Role) -> None:
        project = self._project
        narrowing = project.narrowing(self._source)
        if role.name == roles.COLLECTS:
            for place, found in entries.added_to_parameter(project, role):
                self._add(place, found)
            return
        words = ("raise", "assert") if role.name == "validator" else ("raise", "ValueError")
        for statement in {each for word in words for each in narrowing.mentions(word, role.function)}:
            self._roles.setdefault(statement, []).append(role)
        if role.name == "validator":
            self._validating.add(role.function)
        else:
            self._result.marks.update(roles.helpers_of(project, role))
        if role.name == "tool" and role.distance <= 1:  # a tool often returns what its helper does
            for place, found in exits.returned_errors(project, role.function):
                if inputs.refuses_input(place, found.error, role.parameters):
                    self._add(place, found)

    def _read_statement(self, place: Place) -> None:
        if any(map(place.statement.has_word, self._registering)):
            self._result.marks.update(roles.registered_in(place))
        around = self._roles.get(place.statement, [])
        if place.statement.keyword == "assert" and any(role.name == "validator" for role in around):
            self._add_assertion(place)
        for found in builders.errors_in(place, every_raise=bool(around)):
            error = found.error
            if error.convention.form == "value-error":
                self._add_value_error(place, found, around)
            elif is_refusal(self._project, error.convention, error.status):
                self._note_names(place, found)
                if counting.counts(place, found):
                    self._add_refusal(place, found)

    def _note_names(self, place: Place, found: Found) -> None:
        """A helper such as `def fail(message)` may be no site itself, where its calls are."""
        if (factory := factories.factory_of(place, found.error)) and not factory.name.startswith("__"):
            self._result.names.add(factory.name)
        if overrides.attribute_used_as_reason(found) and (cls := attributes.class_of(place.statement)):
            self._result.names.add(cls.short_name)

    def _add_refusal(self, place: Place, found: Found) -> None:
        error = found.error
        if not reasons_of(error) and (reason := afterwards.reason_set_later(place, found)):
            found = Found(found.node, replace(error, reason=reason))
        if error.convention.wraps_errors and (any_is(error.contents, Error) or error.is_gathered):
            for argument in getattr(found.node, "args", ()):
                for name in counting.collection_names(argument.value):
                    self._result.marks.update(roles.collectors_of(place, name))
        for there, each in entries.split_off_entries(place, found):
            self._add(there, each)

    def _add(self, place: Place, found: Found) -> None:
        convention = found.error.convention
        judgement = verdicts.judge(found.error)
        if judgement.verdict:
            self._keep(site_of(place, found, judgement))
        if convention.counts == "always" and (judgement.verdict or convention.form == "error"):
            self._validating.add(place.statement.owner)

    def _add_assertion(self, place: Place) -> None:
        node = next(node for node in place.statement.parents if type(node) is cst.Assert)
        error = BuiltError(ASSERTION, ASSERTION.short_name, place.value_of(node.msg) if node.msg else ())
        self._keep(site_of(place, Found(node.test, error), verdicts.judge(error)))

    def _add_value_error(self, place: Place, found: Found, around: list[Role]) -> None:
        """A subclass of `ValueError` counts only in a validator, a tool or a command."""
        error = found.error
        is_plain = error.name == error.convention.short_name
        if not is_plain and not around:
            return
        site = site_of(place, found, verdicts.judge(error))
        refusing = {role.name for role in around if role.name != "validator" and _refuses(place, error, role)}
        if any(role.name == "validator" for role in around):
            if not is_caught(place):
                self._keep(site)
        elif refusing:
            self._keep(replace(site, optional=refusing == {"command"}))
        elif is_plain and not is_caught(place):
            self._plain_value_errors.append((site, place.statement.owner))

    def _keep(self, site: Site) -> None:
        self._sites.setdefault((site.line, site.column, site.error), site)


def _refuses(place: Place, error: BuiltError, role: Role) -> bool:
    return inputs.refuses_input(place, error, role.parameters)
