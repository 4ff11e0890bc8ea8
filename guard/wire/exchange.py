"""The record of one request: which sites ran, which errors were built or handled, and what the client got."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from types import FrameType

_FRAMES_KEPT = 6
"""Enough to get from a response's `__init__` through its bases and a shortcut such as `render` to the caller."""


@dataclass(frozen=True, slots=True)
class Place:
    file: str
    line: int


@dataclass(frozen=True, slots=True)
class Response:
    status: int
    headers: dict[str, str]
    """By their names in lower case."""
    body: bytes


@dataclass(eq=False, slots=True)
class Hit:
    """One run of a site."""

    site: int
    while_handling: BaseException | None
    raised: BaseException | None = None
    """What its statement raised. A site that is returned or collected raises nothing."""


@dataclass(frozen=True, eq=False, slots=True)
class Built:
    """A framework's validation error or error response, as it was built."""

    error: BaseException | None
    """None for a response."""
    callers: tuple[Place, ...]
    """The nearest first."""
    while_handling: BaseException | None


@dataclass(frozen=True, slots=True)
class Handled:
    """An exception that was turned into a response."""

    error: BaseException
    raised_at: Place


@dataclass
class Exchange:
    endpoint: str
    events: list[Hit | Built] = field(default_factory=list)
    """In the order in which they happened."""
    handled: list[Handled] = field(default_factory=list)
    offered: set[str] = field(default_factory=set)
    """The codes that an adapter of `guard.errors` left out, and would send to a client that asked for them."""
    is_over: bool = False

    @property
    def hits(self) -> list[Hit]:
        return [event for event in self.events if isinstance(event, Hit)]

    @property
    def built(self) -> list[Built]:
        return [event for event in self.events if isinstance(event, Built)]

    def note_built(self, error: BaseException | None, frame: FrameType | None) -> None:
        """Record an error or a response that `frame` is building."""
        callers: list[Place] = []
        while frame and len(callers) < _FRAMES_KEPT:
            if frame.f_code.co_name != "__init__":  # a subclass that passes its arguments on
                callers.append(Place(frame.f_code.co_filename, frame.f_lineno))
            frame = frame.f_back
        self.events.append(Built(error, tuple(callers), sys.exception()))

    def note_handled(self, error: BaseException | None) -> None:
        """Record an exception now, since Starlette clears its traceback once the response is sent."""
        if error is None or error.__traceback__ is None:
            return
        innermost = error.__traceback__
        while innermost.tb_next:
            innermost = innermost.tb_next
        self.handled.append(Handled(error, Place(innermost.tb_frame.f_code.co_filename, innermost.tb_lineno)))


_current: ContextVar[Exchange | None] = ContextVar("guard_wire_exchange", default=None)


def current() -> Exchange | None:
    """The request that this thread or task is serving. A background task that outlives its request has none."""
    exchange = _current.get()
    if exchange is None or exchange.is_over:
        return None
    return exchange


@contextmanager
def serving(endpoint: str) -> Iterator[Exchange]:
    exchange = Exchange(endpoint)
    token = _current.set(exchange)
    try:
        yield exchange
    finally:
        exchange.is_over = True
        _current.reset(token)
