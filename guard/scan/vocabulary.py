"""The terms that can lead to a site, or to a clue, in any project, before its own names are known."""

from guard.conventions import Convention
from guard.conventions.builtin import idiom
from guard.conventions.catalog import catalog_for
from guard.conventions.learning import NAMES_A_PUBLIC_ERROR, NAMES_BAD_INPUT
from guard.conventions.schema import MARKS_FUNCTIONS
from guard.conventions.statuses import spellings
from guard.scan.facts import Task
from guard.scan.filters import terms

_FOUND_THROUGH_OTHERS = ("returned-tuple", "returned-error", "status-set", "opaque-helper", "codeless")


def seeds(task: Task) -> frozenset[str]:
    catalog = catalog_for(task.config.errors, task.config.statuses)
    found = set()
    for status in catalog.every_refusal:
        found |= spellings(abs(status)) if isinstance(status, int) else {status}
    if task.learns:
        return frozenset(found.union(_terms_of_clues()))
    found.update(map(terms.quoted, task.config.statuses))
    for convention in catalog.conventions:
        found.update(_terms_of(convention))
    return frozenset(found.union([terms.UNREADABLE], map(terms.sign, catalog.project_signs)))


def _terms_of_clues() -> list[str]:
    return [
        terms.class_named(f"{NAMES_BAD_INPUT}|{NAMES_A_PUBLIC_ERROR}"),
        *terms.EXITS,
        *terms.GRAPHQL,
        *map(terms.mention, idiom("registers-handler")),
        *map(terms.decorator, idiom("decorates-handler")),
    ]


def _terms_of(convention: Convention) -> list[str]:
    """A convention that has to be given its status needs none: `abort(400)` is found by its `400`."""
    name, status = convention.short_name, convention.status
    if convention.signs:
        return [terms.sign(sign, name) for sign in convention.signs]
    if convention.form in MARKS_FUNCTIONS and not convention.takes_function:
        return [terms.decorator(name)]
    if convention.form == "collector":
        return [terms.parameter(name)]
    is_found_by_status = status is not None and status.fixed is None and bool(convention.packages)
    if convention.form in _FOUND_THROUGH_OTHERS or (is_found_by_status and convention.form != "exit"):
        return []
    if convention.form != "error":
        return [name]
    # An import builds nothing. But if a file that imports an error class is broken, it has to be named.
    return [name, *(terms.imported(package.partition(".")[0], name) for package in convention.packages)]
