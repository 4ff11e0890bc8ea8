"""The sites of one file."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from guard.conventions.builtin import idiom
from guard.scan.filters.narrow import in_order
from guard.scan.model import Site
from guard.scan.sites import afterwards, builders, factories, validators, verdicts
from guard.scan.sites.describe import site_of
from guard.scan.sites.model import Found
from guard.scan.sites.reasons import reasons_of
from guard.scan.syntax.source import Source, Statement
from guard.scan.values.instances import is_refusal
from guard.scan.values.project import Place, Project


@dataclass
class FileSites:
    sites: list[Site] = field(default_factory=list)
    factories: set[str] = field(default_factory=set)
    """The names of its functions whose calls are sites too."""


def sites_of(project: Project, source: Source) -> FileSites:
    return _Finder(project, source).find()


class _Finder:
    def __init__(self, project: Project, source: Source) -> None:
        self._project = project
        self._source = source
        self._found = FileSites()
        self._plain_value_errors: list[tuple[Site, Statement | None]] = []
        """Each with its function, since it counts if that builds another validation error."""
        self._validating: set[Statement | None] = set()

    def find(self) -> FileSites:
        project = self._project
        narrowing, leads = project.narrowing(self._source), project.leads(self._source)
        in_validators: set[Statement] = set()
        for function in leads.decorated():
            if validators.is_validator(Place(project, function)):
                self._validating.add(function)
                in_validators.update(narrowing.mentions("raise", function))
        for statement in in_order({*leads.builders, *in_validators}):
            self._read(Place(project, statement), in_validator=statement in in_validators)
        for statement in leads.setters_in_handlers(idiom("reason-attributes")):
            place = Place(project, statement)
            for found in afterwards.reasons_set(place):
                self._add(place, found)
        for site, owner in self._plain_value_errors:
            counts = owner is not None and owner.keyword == "def" and owner in self._validating
            self._found.sites.append(replace(site, latent=not counts))
        self._found.sites.sort(key=lambda site: (site.line, site.column, site.error))
        return self._found

    def _read(self, place: Place, *, in_validator: bool) -> None:
        for found in builders.errors_in(place, every_raise=in_validator):
            error = found.error
            if error.convention.form == "value-error":
                self._add_value_error(place, found, in_validator=in_validator)
            elif is_refusal(self._project, error.convention, error.status):
                if factory := factories.factory_of(self._project, error):
                    self._found.factories.add(factory.name)
                if not reasons_of(error) and (reason := afterwards.reason_set_later(place, found)):
                    found = Found(found.node, replace(error, reason=reason))
                self._add(place, found)

    def _add(self, place: Place, found: Found) -> None:
        judgement = verdicts.judge(found.error)
        if judgement.verdict:
            self._found.sites.append(site_of(place, found, judgement))
        if judgement.verdict or found.error.convention.form == "error":
            self._validating.add(place.statement.owner)

    def _add_value_error(self, place: Place, found: Found, *, in_validator: bool) -> None:
        """A subclass of `ValueError` counts only in a validator."""
        is_plain = found.error.name == found.error.convention.short_name
        if not (is_plain or in_validator) or validators.is_caught(place):
            return
        site = site_of(place, found, verdicts.judge(found.error))
        if in_validator:
            self._found.sites.append(site)
        else:
            self._plain_value_errors.append((site, place.statement.owner))
