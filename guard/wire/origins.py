"""Where a validation response came from, when no site ran."""

from __future__ import annotations

from pathlib import Path

from guard.wire.evidence import Evidence
from guard.wire.exchange import Built, Place


def came_from_a_library(evidence: Evidence) -> bool:
    """True for the framework's own checks, such as that of a required field, and for a third party's."""
    if evidence.library_errors:
        return True
    if handled := evidence.exchange.handled:
        return not evidence.importer.is_project(handled[-1].raised_at.file)
    responses = [built for built in evidence.exchange.built if built.error is None]
    return bool(responses) and _caller_in_project(evidence, responses[0]) is None


def origin_of(evidence: Evidence) -> str:
    """Such as `api.py:12 raised Refusal`. Empty if it is not known."""
    if handled := evidence.exchange.handled:
        return f"{_shown(evidence, handled[-1].raised_at)} raised {type(handled[-1].error).__name__}"
    for built in evidence.exchange.built:
        if place := _caller_in_project(evidence, built):
            return f"{_shown(evidence, place)} built the response"
    return ""


def _caller_in_project(evidence: Evidence, built: Built) -> Place | None:
    for place in built.callers:
        if evidence.importer.is_project(place.file):
            return place
    return None


def _shown(evidence: Evidence, place: Place) -> str:
    file = Path(place.file)
    if file.is_relative_to(evidence.plan.root):
        file = file.relative_to(evidence.plan.root)
    return f"{file.as_posix()}:{place.line}"
