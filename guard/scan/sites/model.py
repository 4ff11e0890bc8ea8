"""An error as one expression builds it. A site is such an error, with a verdict and a place."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import libcst as cst

from guard.conventions import Convention
from guard.scan.values.model import Value, Values, collections_in, flatten


@dataclass(frozen=True)
class BuiltError:
    """The arguments of `ValidationError("Too long", code="too_long")`, sorted as its convention says."""

    convention: Convention
    name: str
    """Of its class or function."""
    message: Values = ()
    """For an HTTP error, the body."""
    reason: Values = ()
    status: Values = ()
    field: Values = ()
    limit: Values = ()
    arguments: Values = ()
    """What a subclass or factory was given. Its prose names the site when none reaches the message as it is."""
    catch_all: tuple[str, ...] = ()
    """The codes that its factory sends when a caller chooses none."""
    hides_reason: bool = False
    """`*` or `**` may supply the Reason."""
    hides_message: bool = False
    hides_limit: bool = False
    indirect: bool = False
    """It is built through a factory, or a subclass with its own `__init__`."""
    own_keyword: str = ""
    """Its convention's keyword for the Reason, if that factory or `__init__` takes it too."""
    is_given: bool = False
    """The call has an argument for its message or its Reason."""
    sends_json: bool = True
    """False where its body is sent as JSON only by a framework that the project does not use."""

    @property
    def is_gathered(self) -> bool:
        """Whether other statements added text to its message."""
        return any(collection.gathered_in for collection in collections_in(self.message))

    @cached_property
    def contents(self) -> tuple[Value, ...]:
        """All that its message holds, at any depth."""
        return tuple(flatten(self.message))


class Found(NamedTuple):
    node: cst.BaseExpression
    error: BuiltError
