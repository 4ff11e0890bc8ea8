"""The results of a run, and the lines that end it."""

from __future__ import annotations

import pickle
from dataclasses import dataclass, field

from guard.wire.judging import Observation, Outcome
from guard.wire.plan import Plan
from guard.words import count, joined

_ENDPOINTS_SHOWN = 3


@dataclass
class Results:
    responses: int = 0
    seen: dict[Observation, dict[str, str]] = field(default_factory=dict)
    """For each observation, the endpoints at which it was made, each with a test that shows it."""
    unwatched: set[str] = field(default_factory=set)
    """The files that ran without probes."""
    faults: dict[str, str] = field(default_factory=dict)
    """Tracebacks of the plugin's own, each with its test."""

    @property
    def fails(self) -> bool:
        return any(observation.outcome == "lost" for observation in self.seen)

    def add(self, observation: Observation, endpoint: str, test: str) -> None:
        tests = self.seen.setdefault(observation, {})
        tests[endpoint] = min(test, tests.get(endpoint, test))  # the same one, in whatever order the tests run

    def merge(self, other: Results) -> None:
        self.responses += other.responses
        self.unwatched |= other.unwatched
        self.faults |= other.faults
        for observation, tests in other.seen.items():
            for endpoint, test in tests.items():
                self.add(observation, endpoint, test)

    def dumps(self) -> bytes:
        return pickle.dumps(self)

    @staticmethod
    def loads(dumped: bytes) -> Results:
        results: Results = pickle.loads(dumped)
        return results


@dataclass(frozen=True)
class _Group:
    outcome: Outcome
    heading: str
    cure: str


_ADAPTER = "install the adapter of guard.errors for your framework"
_GROUPS = (
    _Group(
        "no-site",
        "Validation responses that came from no known site",
        "The scan has missed a convention. Declare the class or helper under [errors] in sites.toml.",
    ),
    _Group(
        "not-json",
        "Codes that are missing from a response that is not JSON",
        f"A page for people needs none. For an API, answer in JSON, or {_ADAPTER}.",
    ),
    _Group(
        "other-status",
        "Codes that are missing from a response with another status",
        "Put the code in the body. To have such a response fail the run, add its status to `statuses` in sites.toml.",
    ),
    _Group(
        "on-request",
        "Codes that are sent only on request",
        "The adapter left the body as it was. A client gets the code with `Accept: application/problem+json`.",
    ),
    _Group(
        "lost",
        "FAILED: codes that did not reach the client",
        f"Have the error handler, or the `except` that catches the error, pass the code on, or {_ADAPTER}.",
    ),
)
"""The failures come last, where they stay in sight."""


def lines(plan: Plan, results: Results) -> list[str]:
    found = [*_totals(plan, results), *_gaps(plan, results)]
    for group in _GROUPS:
        observations = [observation for observation in results.seen if observation.outcome == group.outcome]
        if observations:
            found += ["", f"{group.heading}:"]
            for observation in sorted(observations, key=lambda one: (one.site or 0, one.origin, one.status)):
                found += _entry(plan, observation, results.seen[observation])
            found.append(f"  {group.cure}")
    return joined(found).splitlines()


def _totals(plan: Plan, results: Results) -> list[str]:
    if not results.responses:
        return ["No request was seen. The plugin watches Django, DRF, Starlette, FastAPI and Flask applications."]
    reached = {observation.site for observation in results.seen if observation.site is not None}
    arrived = {observation.site for observation in results.seen if observation.outcome == "arrived"}
    reasoned = {number for number, site in enumerate(plan.sites) if site.verdict == "reasoned"}
    totals = [
        f"Watched {count(results.responses, 'response')}. They reached {len(reached):,} of "
        f"{count(len(plan.sites), 'site')}; {len(plan.sites) - len(reached):,} not reached.",
        f"Reasoned sites: {len(reasoned):,} in all, {len(reached & reasoned):,} reached, "
        f"{len(arrived):,} seen to deliver their code.",
    ]
    if computed := sum(not plan.codes[number] for number in reached & reasoned):
        totals.append(f"Not judged: {count(computed, 'site')} whose code is computed at run time.")
    return totals


def _gaps(plan: Plan, results: Results) -> list[str]:
    """What the plugin could not watch."""
    gaps = [f"Not watched: {path}, which cannot be scanned; `guard audit` says why." for path in plan.unreadable]
    for path in sorted(results.unwatched):
        gaps.append(f"Not watched: {path}, which ran without probes. Was it imported before the plugin started?")
    for fault, test in results.faults.items():
        gaps += [f"Not judged: a response in {test}, because of a fault in the plugin.", *fault.splitlines()]
    return gaps


def _entry(plan: Plan, observation: Observation, tests: dict[str, str]) -> list[str]:
    if observation.site is None:
        entry = [f"  {observation.origin or 'Where it was built is not known'}"]
    else:
        site = plan.sites[observation.site]
        entry = [f"  {site.path}:{site.line}: {' or '.join(plan.codes[observation.site])}"]
    for endpoint, test in sorted(tests.items())[:_ENDPOINTS_SHOWN]:
        entry.append(f"    {endpoint} -> {observation.status}  ({test or 'outside any test'})")
    if len(tests) > _ENDPOINTS_SHOWN:
        entry.append(f"    ... and {len(tests) - _ENDPOINTS_SHOWN:,} more")
    return entry
