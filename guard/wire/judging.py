"""What became of each site's code in one exchange, and whether an unknown convention refused the request."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from guard.wire.evidence import Evidence
from guard.wire.exchange import Hit
from guard.wire.origins import came_from_a_library, origin_of
from guard.wire.refusals import refused_the_request

Outcome = Literal["reached", "arrived", "lost", "on-request", "not-json", "other-status", "no-site"]


@dataclass(frozen=True, slots=True)
class Observation:
    outcome: Outcome
    site: int | None
    """None for a response that came from no site."""
    status: int
    origin: str = ""
    """Where a response that came from no site was raised or built, if that is known."""


def observations_of(evidence: Evidence) -> list[Observation]:
    status = evidence.response.status
    if status in evidence.plan.statuses and not evidence.hits and not came_from_a_library(evidence):
        return [Observation("no-site", None, status, origin_of(evidence))]
    return [Observation(_outcome(evidence, hit), hit.site, status) for hit in evidence.hits]


def _outcome(evidence: Evidence, hit: Hit) -> Outcome:
    if not evidence.needs_to_arrive(hit):
        return "reached"
    if evidence.has_code_of(hit):
        return "arrived"
    if not refused_the_request(evidence, hit):
        return "reached"
    if evidence.exchange.offered.intersection(evidence.plan.codes[hit.site]):
        return "on-request"
    if not evidence.contents.is_json:
        return "not-json"
    if evidence.response.status not in evidence.plan.statuses:
        return "other-status"
    return "lost"
