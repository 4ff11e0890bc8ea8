"""A piece of evidence for a Reason."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import IntEnum


class Weight(IntEnum):
    VAGUE = 1
    """It fits sites of many kinds, so it can be a guess, and neither confirms nor contradicts another clue."""
    TELLING = 2
    """It is enough if the other side, the condition or the message, points the same way."""
    DECISIVE = 3
    """It is enough alone, so long as nothing speaks against it."""


VAGUE, TELLING, DECISIVE = Weight.VAGUE, Weight.TELLING, Weight.DECISIVE


@dataclass(frozen=True, slots=True)
class Clue:
    reason: str
    """One of `guard.errors.Reason`."""
    weight: Weight = TELLING
    field: str | None = None
    limit: str | None = None
    """An expression that is safe to evaluate a second time."""
    unit: str | None = None


def at_most(weight: Weight, clues: Iterable[Clue]) -> list[Clue]:
    """The same clues, none of them heavier than `weight`."""
    return [replace(clue, weight=min(clue.weight, weight)) for clue in clues]


def clue_for(reason: str, clues: Iterable[Clue]) -> Clue | None:
    return next((clue for clue in clues if clue.reason == reason), None)
