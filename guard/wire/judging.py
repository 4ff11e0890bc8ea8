"""What one exchange shows: which codes arrived, which were lost, and whether an unknown convention refused it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from guard.wire.contents import Contents
from guard.wire.exchange import Built, Exchange, Hit, Place, Response
from guard.wire.imports import Importer
from guard.wire.plan import Plan

Outcome = Literal["reached", "arrived", "lost", "on-request", "not-json", "other-status", "no-site"]


@dataclass(frozen=True, slots=True)
class Observation:
    outcome: Outcome
    site: int | None
    """None for a response that came from no site."""
    status: int
    origin: str = ""
    """Where a response that came from no site was raised or built, if that is known."""


@dataclass(frozen=True)
class Judge:
    plan: Plan
    importer: Importer
    exchange: Exchange
    response: Response

    def observations(self) -> Iterator[Observation]:
        status = self.response.status
        for hit in self._hits:
            yield Observation(self._outcome(hit), hit.site, status)
        if status in self.plan.statuses and not self._hits and not self._came_from_a_library():
            yield Observation("no-site", None, status, self._origin())

    def _outcome(self, hit: Hit) -> Outcome:
        codes = self.plan.codes[hit.site]
        if self.plan.sites[hit.site].verdict != "reasoned" or not codes:
            return "reached"
        if self._contents.has_code(codes):
            return "arrived"
        if not self._refused_the_request(hit):
            return "reached"
        if self.exchange.offered.intersection(codes):
            return "on-request"
        if not self._contents.is_json:
            return "not-json"
        if self.response.status not in self.plan.statuses:
            return "other-status"
        return "lost"

    def _refused_the_request(self, hit: Hit) -> bool:
        """Whether the response is a site's doing. A site may run and be overruled:

        try:
            check_email(login)
        except ValidationError:
            check_phone(login)
        """
        if self._another_code_arrived(besides=hit) and self._was_caught_by_project(hit):
            return False
        if self._shows(hit):
            return not self._shown_by_another_site(hit)
        if self.response.status < 400 or self._another_code_arrived(besides=hit) or self._shows_a_library_error():
            return False
        if hit.raised is not None and not self._was_caught_by_project(hit):
            return True
        return not any(self._overrules(event, hit) for event in self.exchange.events)

    def _another_code_arrived(self, besides: Hit) -> bool:
        """Whether the project gave the client another site's code, which may be its translation of this one."""
        for hit in self._hits:
            if hit.site != besides.site and self.plan.sites[hit.site].verdict == "reasoned":
                if self._contents.has_code(self.plan.codes[hit.site]):
                    return True
        return False

    def _shown_by_another_site(self, hit: Hit) -> bool:
        """Whether a site that overruled this one has the same words, so that they prove nothing."""
        if not self._was_caught_by_project(hit):
            return False
        own = Contents(frozenset(), "\n".join(self._messages(hit)))
        return any(self._overrules(other, hit) and own.has_message(self._written(other.site)) for other in self._hits)

    def _overrules(self, event: Hit | Built, hit: Hit) -> bool:
        """Whether something else refused the request, and not because of `hit`."""
        if event is hit:
            return False
        if hit.raised is not None and event.while_handling is hit.raised:
            return False
        is_later = self._order(event) > self._order(hit) >= 0
        if isinstance(event, Built):
            return is_later and event.error is not None and self._is_by_library(event)
        if hit.raised is not None and event.raised is hit.raised:  # a call of a helper, and the `raise` inside it
            return False
        return is_later or self._shows(event)

    def _order(self, event: Hit | Built) -> int:
        return self._positions.get(id(event), -1)

    def _was_caught_by_project(self, hit: Hit) -> bool:
        """Whether the project's own `except` stopped a site's error, and did not build the response from it."""
        error = hit.raised
        if error is None or error.__traceback__ is None:
            return False
        has_successor = any(other.while_handling is error and other.raised for other in self._hits)
        if not has_successor and any(handled.error is error for handled in self.exchange.handled):
            return False
        outermost = error.__traceback__
        ran_on = outermost.tb_frame.f_lasti != outermost.tb_lasti  # otherwise compiled code caught it, as pydantic does
        return ran_on and self.importer.is_project(outermost.tb_frame.f_code.co_filename)

    def _shows(self, hit: Hit) -> bool:
        return self._contents.has_message(self._messages(hit))

    def _messages(self, hit: Hit) -> list[str]:
        """A site's messages as they are written, and as its error holds them once they are translated."""
        if hit.raised is None:
            return self._written(hit.site)
        return [*self._written(hit.site), *Contents.of_errors([hit.raised]).values]

    def _written(self, number: int) -> list[str]:
        site = self.plan.sites[number]
        return list(site.messages or site.text.split(" | "))

    def _shows_a_library_error(self) -> bool:
        return self._contents.has_message(Contents.of_errors(self._library_errors).values)

    def _came_from_a_library(self) -> bool:
        if self.exchange.handled and not self.importer.is_project(self.exchange.handled[-1].raised_at.file):
            return True
        if self._library_errors:
            return True
        responses = [built for built in self.exchange.built if built.error is None]
        return not self.exchange.handled and bool(responses) and self._project_caller(responses[0]) is None

    def _origin(self) -> str:
        for handled in reversed(self.exchange.handled):
            return f"{self._shown(handled.raised_at)} raised {type(handled.error).__name__}"
        for built in self.exchange.built:
            if place := self._project_caller(built):
                return f"{self._shown(place)} built the response"
        return ""

    def _project_caller(self, built: Built) -> Place | None:
        return next((place for place in built.callers if self.importer.is_project(place.file)), None)

    def _is_by_library(self, built: Built) -> bool:
        return not self.importer.is_project(built.callers[0].file)

    def _shown(self, place: Place) -> str:
        file = Path(place.file)
        if file.is_relative_to(self.plan.root):
            file = file.relative_to(self.plan.root)
        return f"{file.as_posix()}:{place.line}"

    @cached_property
    def _contents(self) -> Contents:
        return Contents.of_response(self.response)

    @cached_property
    def _positions(self) -> dict[int, int]:
        return {id(event): index for index, event in enumerate(self.exchange.events)}

    @cached_property
    def _library_errors(self) -> list[BaseException]:
        """The validation errors that a library built itself, without those that it built around a site's own."""
        raised = {id(hit.raised) for hit in self.exchange.hits if hit.raised is not None}
        found = []
        for built in self.exchange.built:
            if built.error is not None and self._is_by_library(built):
                if raised.isdisjoint([id(built.error), id(built.while_handling)]):
                    found.append(built.error)
        return found

    @cached_property
    def _hits(self) -> list[Hit]:
        """The last run of each site that ran, and the declared sites that were used."""
        last_runs = {hit.site: hit for hit in self.exchange.hits}
        return [*last_runs.values(), *(Hit(site, None) for site in self._declared_sites_used())]

    def _declared_sites_used(self) -> Iterator[int]:
        """The sites that run on import, such as `RegexValidator(code="hex")`, are known by their code and message."""
        errors = [built.error for built in self.exchange.built if built.error is not None]
        errors += [handled.error for handled in self.exchange.handled]
        if not errors:
            return
        in_errors = Contents.of_errors(errors)
        for number in self.importer.declared:
            codes, messages = self.plan.codes[number], list(filter(None, self._written(number)))
            if codes and not (in_errors.has_code(codes) or self._contents.has_code(codes)):
                continue
            if in_errors.has_message(messages) or self._contents.has_message(messages) or (codes and not messages):
                yield number
