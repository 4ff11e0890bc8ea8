"""Set the clues of a condition against those of the message."""

import re
from dataclasses import replace

from guard.errors import Reason
from guard.fix.model import Clue
from guard.fix.suggest.messages import clues_in
from guard.scan.model import SEPARATOR

_BETWEEN_TEXTS = re.compile(f"{re.escape(SEPARATOR)}| / ")


def weigh(guarding: list[Clue], text: str, *, caught: bool = False) -> Clue | None:
    """The likeliest Reason. It is decisive when both sides agree, or one is decisive and the other does not object.

    With `caught`, the site stands in an `except` block, where "cannot" reports a failure more often than a refusal.
    """
    choices = [_weigh(guarding, clues_in(message)) for message in _BETWEEN_TEXTS.split(text)]
    best = next(filter(None, choices), None)
    agreed = all(best and choice and choice.decisive and choice.reason == best.reason for choice in choices)
    if best and caught and best.reason == Reason.NOT_ALLOWED and not _find(guarding, best.reason):
        agreed = False
    return best and replace(best, decisive=agreed)


def _weigh(guarding: list[Clue], said: list[Clue]) -> Clue | None:
    firm = next((clue for clue in guarding if clue.decisive), None)
    stated = [clue for clue in said if clue.decisive]
    if stated:
        same = _find(guarding, stated[0].reason)
        objects = len(stated) > 1 or (same is None and (firm is not None or said[0] is not stated[0]))
        return replace(same or stated[0], decisive=not objects)
    telling = [clue for clue in said if not clue.vague]
    if firm:
        return replace(firm, decisive=not telling or _find(said, firm.reason) is not None)
    for clue in telling:
        if same := _find(guarding, clue.reason):
            return replace(same, decisive=not same.vague and clue is telling[0])
    if said and guarding and not telling and guarding[0].reason == said[0].reason == Reason.NOT_ALLOWED:
        return replace(guarding[0], decisive=not guarding[0].vague)
    return next(iter([*said, *guarding]), None)


def _find(clues: list[Clue], reason: str) -> Clue | None:
    return next((clue for clue in clues if clue.reason == reason), None)
