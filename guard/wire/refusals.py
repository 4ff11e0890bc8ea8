"""Whether a site that ran is what refused the request. It may have been overruled, as `check_email` is here:

try:
    check_email(login)
except ValidationError:
    check_phone(login)
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from guard.wire.contents import Contents
from guard.wire.evidence import Evidence
from guard.wire.exchange import Built, Hit


def _replaced_by_another_code(evidence: Evidence, hit: Hit) -> bool:
    """`except Refusal: raise Refusal(code="other")`, where the client gets `other`."""
    return evidence.was_caught_by_project(hit) and _another_code_arrived(evidence, hit)


def _overruled_in_the_same_words(evidence: Evidence, hit: Hit) -> bool:
    """A second site has the message of the first, so finding it in the response says nothing of the first."""
    if not evidence.was_caught_by_project(hit):
        return False
    written = evidence.written_messages(hit.site)
    own = Contents(frozenset(written), "\n".join(written))
    for other in evidence.hits:
        theirs = evidence.written_messages(other.site)
        if (own.has_message(theirs) or own.values.intersection(theirs)) and _overrules(evidence, other, hit):
            return True
    return False


def _request_succeeded(evidence: Evidence, hit: Hit) -> bool:
    return evidence.response.status < 400


def _another_code_arrived(evidence: Evidence, hit: Hit) -> bool:
    """As with a handler that sends only the first of several errors."""
    others = (other for other in evidence.hits if other is not hit)
    return any(evidence.needs_to_arrive(other) and evidence.has_code_of(other) for other in others)


def _shows_a_library_error(evidence: Evidence, hit: Hit) -> bool:
    """As when one member of a pydantic union fails, and the request is refused for a missing field."""
    return evidence.contents.has_message(Contents.of_errors(evidence.library_errors).values)


def _raised_to_the_framework(evidence: Evidence, hit: Hit) -> bool:
    return hit.raised is not None and not evidence.was_caught_by_project(hit)


def _overruled(evidence: Evidence, hit: Hit) -> bool:
    return any(_overrules(evidence, event, hit) for event in evidence.exchange.events)


def _overrules(evidence: Evidence, event: Hit | Built, hit: Hit) -> bool:
    """Whether another site or a library's error refused the request, and not because of `hit`."""
    if hit.raised is not None and event.while_handling is hit.raised:
        return False
    if isinstance(event, Built):
        return event.error is not None and evidence.is_by_library(event) and evidence.came_after(event, hit)
    if event.site == hit.site:
        return False
    if hit.raised is not None and event.raised is hit.raised:  # a call of a helper, and the `raise` inside it
        return False
    return evidence.came_after(event, hit) or evidence.has_message_of(event)


@dataclass(frozen=True)
class _Rule:
    applies: Callable[[Evidence, Hit], bool]
    refused: bool


_RULES = (
    _Rule(_replaced_by_another_code, refused=False),
    _Rule(_overruled_in_the_same_words, refused=False),
    _Rule(Evidence.has_message_of, refused=True),
    _Rule(_request_succeeded, refused=False),
    _Rule(_another_code_arrived, refused=False),
    _Rule(_shows_a_library_error, refused=False),
    _Rule(_raised_to_the_framework, refused=True),
    _Rule(_overruled, refused=False),
)
"""The first that applies decides. If none does, nothing but the site explains the response."""


def refused_the_request(evidence: Evidence, hit: Hit) -> bool:
    for rule in _RULES:
        if rule.applies(evidence, hit):
            return rule.refused
    return True
