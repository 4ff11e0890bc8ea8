"""What one exchange shows about its sites and errors. `refusals` and `origins` draw the conclusions."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from guard.wire.contents import Contents
from guard.wire.exchange import Built, Exchange, Hit, Response
from guard.wire.imports import Importer
from guard.wire.plan import Plan
from guard.words import messages_of


@dataclass(frozen=True)
class Evidence:
    plan: Plan
    importer: Importer
    exchange: Exchange
    response: Response

    @cached_property
    def contents(self) -> Contents:
        return Contents.of_response(self.response)

    @cached_property
    def hits(self) -> list[Hit]:
        """The last run of each site that ran, and a hit for each declared site that was used."""
        last_runs = {hit.site: hit for hit in self.exchange.hits}
        return [*last_runs.values(), *(Hit(site, None) for site in self._declared_sites_used())]

    @cached_property
    def library_errors(self) -> list[BaseException]:
        """The validation errors that a library built itself, without those that it built around a site's own."""
        raised = {id(hit.raised) for hit in self.exchange.hits if hit.raised is not None}
        found = []
        for built in self.exchange.built:
            if built.error is not None and self.is_by_library(built):
                if raised.isdisjoint([id(built.error), id(built.while_handling)]):
                    found.append(built.error)
        return found

    def is_by_library(self, built: Built) -> bool:
        return not self.importer.is_project(built.callers[0].file)

    def needs_to_arrive(self, hit: Hit) -> bool:
        """Whether a hit is of a reasoned site, whose code the source gives."""
        return self.plan.sites[hit.site].verdict == "reasoned" and bool(self.plan.codes[hit.site])

    def has_code_of(self, hit: Hit) -> bool:
        return self.contents.has_code(self.plan.codes[hit.site])

    def has_message_of(self, hit: Hit) -> bool:
        """Whether the response holds a site's message, as it is written or as its error has it once translated."""
        written = self.written_messages(hit.site)
        if not self.contents.values.isdisjoint(written) or self.contents.has_message(written):
            return True
        return hit.raised is not None and self.contents.has_message(Contents.of_errors([hit.raised]).values)

    def written_messages(self, site: int) -> list[str]:
        return messages_of(self.plan.sites[site])

    def came_after(self, event: Hit | Built, hit: Hit) -> bool:
        """False for a declared site, since it is not known when that was used."""
        return hit in self._order and self._order.get(event, -1) > self._order[hit]

    def was_caught_by_project(self, hit: Hit) -> bool:
        """Whether an `except` of the project stopped a site's error, and did not build the response from it."""
        error = hit.raised
        if error is None or error.__traceback__ is None:
            return False
        was_replaced = any(other.while_handling is error and other.raised for other in self.hits)
        if not was_replaced and any(handled.error is error for handled in self.exchange.handled):
            return False
        outermost = error.__traceback__
        # A frame that did not run on after the error let it out, to compiled code such as pydantic's.
        ran_on = outermost.tb_frame.f_lasti != outermost.tb_lasti
        return ran_on and self.importer.is_project(outermost.tb_frame.f_code.co_filename)

    @cached_property
    def _order(self) -> dict[Hit | Built, int]:
        return {event: index for index, event in enumerate(self.exchange.events)}

    def _declared_sites_used(self) -> Iterator[int]:
        """A site that runs on import, such as `RegexValidator(code="hex")`, is known by its code and its message."""
        errors = [built.error for built in self.exchange.built if built.error is not None]
        errors += [handled.error for handled in self.exchange.handled]
        if not errors:
            return
        places = (Contents.of_errors(errors), self.contents)
        for site in self.importer.declared:
            codes, messages = self.plan.codes[site], self.written_messages(site)
            code_fits = not codes or any(place.has_code(codes) for place in places)
            message_fits = not messages or any(place.has_message(messages) for place in places)
            if (codes or messages) and code_fits and message_fits:
                yield site
