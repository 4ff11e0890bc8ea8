"""The terms that can lead to a site in any project, before its own names are known."""

from guard.conventions import Convention
from guard.conventions.catalog import catalog_for
from guard.conventions.statuses import spellings
from guard.scan.filters import terms
from guard.scan.model import Config

_WITHOUT_A_NAME = ("returned-tuple", "status-set")


def seeds(config: Config) -> frozenset[str]:
    catalog = catalog_for(config.errors, config.statuses)
    found = {terms.UNREADABLE}
    for status in catalog.every_refusal:
        found |= spellings(status) if isinstance(status, int) else {status}
    for convention in catalog.conventions:
        found.update(_terms_of(convention))
    return frozenset(found)


def _terms_of(convention: Convention) -> list[str]:
    """A convention that has to be given its status needs none: `abort(400)` is found by its `400`."""
    name, status = convention.short_name, convention.status
    if convention.form == "validator":
        return [terms.decorator(name)]
    is_found_by_status = status is not None and status.fixed is None and bool(convention.packages)
    if convention.form in _WITHOUT_A_NAME or is_found_by_status:
        return []
    if convention.form != "error":
        return [name]
    # An import builds nothing. But if a file that imports an error class is broken, it has to be named.
    return [name, *(terms.imported(package.partition(".")[0], name) for package in convention.packages)]
