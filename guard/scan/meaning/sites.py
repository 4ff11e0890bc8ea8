"""The sites of one file, and the names through which it lets other files build validation errors."""

from __future__ import annotations

import re
from dataclasses import replace

import libcst as cst

from guard.scan.ecosystems import REASON_ATTRIBUTES, VALUE_ERROR
from guard.scan.meaning import afterwards, builds, factories, lineages, names, value_errors, verdicts
from guard.scan.meaning.evaluate import value_of
from guard.scan.meaning.project import Place, Project
from guard.scan.meaning.values import Constant, Error, External, Group, Value, union
from guard.scan.meaning.verdicts import Build
from guard.scan.model import Site, Verdict
from guard.scan.syntax.bindings import attribute_assignments, bound_by
from guard.scan.syntax.conditions import condition_of
from guard.scan.syntax.narrow import in_order
from guard.scan.syntax.nodes import chain, last_name, name_of
from guard.scan.syntax.source import Source, Statement

_LOOKS_LIKE_AN_ERROR = re.compile(r"\w*(?:Error|Exception|Response)|abort")
_AFTER_RETURN = re.compile(r"\breturn\b[\s(]*")
_OTHER = replace(VALUE_ERROR, name="other")


def sites_of(project: Project, source: Source) -> tuple[list[Site], set[str]]:
    """A file's sites, and the names of its factories."""
    narrowing, leads = project.narrow(source), project.leads(source)
    validators = {f for f in in_order(set(leads.decorated())) if value_errors.is_validator(Place(project, f))}
    raises = {statement for function in validators for statement in narrowing.mentions("raise", function)}
    sites: list[Site] = []
    plain: list[tuple[Site, Statement | None]] = []
    validating: set[Statement | None] = set()
    helpers = set()
    for statement in in_order({*leads.builders, *raises}):
        place = Place(project, statement)
        for node, build in builds.built_in(place, every_raise=statement in raises):
            if build.kind is VALUE_ERROR:
                if (build.error == "ValueError" or statement in raises) and not value_errors.is_caught(place):
                    site = _site(statement, node, build, "bare")
                    if statement in raises:
                        sites.append(site)
                    else:
                        plain.append((site, statement.owner))
                continue
            if (factory := factories.factory_of(build, project.config.statuses)) and factories.is_found_by_name(build):
                helpers.add(factory.name)
            if not verdicts.counts(build, project.config.statuses):
                continue
            if not build.reasons and (later := afterwards.reason_given(place, node, build)):
                build = replace(build, reason=later)
            if verdict := verdicts.verdict_of(build):
                sites.append(_site(statement, node, build, verdict))
            if verdict or build.kind.form == "error":
                validating.add(statement.owner)
    for statement in narrowing.setters_of_any(REASON_ATTRIBUTES):
        for node, build in afterwards.reasons_set(Place(project, statement)):
            sites.append(_site(statement, node, build, "reasoned" if build.reasons else "bare"))
            validating.add(statement.owner)
    validating = {function for function in validating if function and function.keyword == "def"} | validators
    sites += [site if function in validating else replace(site, latent=True) for site, function in plain]
    sites = [_graded(site, project.config.generic) for site in sites]
    return sorted(sites, key=lambda site: (site.line, site.column, site.error)), helpers


def aliases_of(project: Project, source: Source) -> set[str]:
    """The subclasses and other names that the file gives to validation errors and their statuses."""

    def worth_exporting(value: Value, *, is_status_code: bool) -> bool:
        if isinstance(value, Constant):
            return value.value in project.config.statuses and not is_status_code
        return builds.can_build(project, value) or value_errors.is_validator_decorator(value)

    found = set()
    for name, statements in project.leads(source).aliases.items():
        for statement in dict.fromkeys(statements):
            place = Place(project, statement)
            local = statement.owner is not None and statement.owner.keyword == "def"
            values = [names.held(project, b) for b in (() if local else bound_by(statement)) if b.name == name]
            if "self" in statement.code and not statement.is_header:
                values += [
                    value_of(place, v) for target, v in attribute_assignments(statement) if name_of(target) == name
                ]
            is_status_code = name == "status_code" and statement.owner is not None
            if any(worth_exporting(value, is_status_code=is_status_code) for value in union(values)):
                found.add(name)
    return found


def other_errors(project: Project, source: Source) -> list[Site]:
    """Whatever the file raises, or builds under a name like an error's. It shows what a lost site has become."""
    found = []
    for index in range(len(source)):
        statement = source[index]
        if "raise" not in statement.code and not _LOOKS_LIKE_AN_ERROR.search(statement.code):
            continue
        place = Place(project, statement)
        for node, above in statement.parents.items():
            raised = type(above) is cst.Raise and node is above.exc
            name = name_of(node.func) if isinstance(node, cst.Call) else name_of(node) if raised else ""
            called = isinstance(node, cst.Call)
            if (raised and (called or name[:1].isupper())) or (called and _LOOKS_LIKE_AN_ERROR.fullmatch(name)):
                assert isinstance(node, cst.BaseExpression)
                if name and not _is_validation_error(place, node):
                    given = union(value_of(place, argument.value) for argument in getattr(node, "args", ()))
                    found.append(_site(statement, node, Build(_OTHER, name, given), "bare"))
    return found


def _is_validation_error(place: Place, node: cst.BaseExpression) -> bool:
    """Whether it is one whatever its status: a site, an aggregate, or what a factory returns."""
    callees = value_of(place, getattr(node, "func", node))
    if any(kind and kind.status is not None for kind in (lineages.inherited_kind(place.project, c) for c in callees)):
        return False
    return any(isinstance(value, Error) for value in value_of(place, node))


def _site(statement: Statement, node: cst.BaseExpression, build: Build, verdict: Verdict) -> Site:
    source, kind = statement.source, build.kind
    start, end = span(statement, node)
    reasoned = verdict == "reasoned"
    statuses = [value.value for value in build.status if isinstance(value, Constant)]
    return Site(
        source.path,
        *source.position(start),
        *source.position(end),
        scope=statement.scope,
        error=build.error,
        verdict=verdict,
        kind=kind.name,
        reasons=verdicts.codes_of(build) if reasoned else (),
        text=verdicts.text_of(build),
        can_carry=kind.can_carry,
        optional=kind.optional,
        indirect=build.indirect,
        fragile=reasoned and verdicts.is_fragile(build),
        lacks_limit=reasoned and verdicts.lacks_limit(build),
        closed=kind.closed,
        condition=condition_of(statement),
        symbol=" | ".join(sorted(value.name for value in build.reasons if isinstance(value, External))),
        field=_field(statement, build),
        status=statuses[0] if statuses else None,
    )


def _field(statement: Statement, build: Build) -> str | None:
    keys = [key for value in build.message if isinstance(value, Group) for key in value.keyed]
    if len(keys) == 1 and not build.kind.in_body:
        return keys[0]
    hook = re.fullmatch(r"(?:clean|validate)_(\w+)", statement.scope.rpartition(".")[2])
    return hook[1] if hook and "." in statement.scope else None


def _graded(site: Site, generic: tuple[str, ...]) -> Site:
    if site.verdict == "reasoned" and site.reasons and {code.lower() for code in site.reasons} <= set(generic):
        return replace(site, verdict="generic")
    return site


def span(statement: Statement, node: cst.BaseExpression) -> tuple[int, int]:
    """The offsets at which a site's node starts and ends."""
    source = statement.source
    named = node.func if isinstance(node, cst.Call) else node
    last = last_name(named)
    if last is None:
        returned = _AFTER_RETURN.search(source.masked, statement.start, statement.end)
        return (returned.end() if returned else statement.start), statement.end
    first = chain(named)[0]
    while isinstance(first, cst.Call | cst.Subscript):
        first = chain(first.func if isinstance(first, cst.Call) else first.value)[0]
    end = source.locate(statement, last) + len(last.value)
    start = source.locate(statement, first if isinstance(first, cst.Name) else last)
    return start, source.closing(end) if isinstance(node, cst.Call) else end
