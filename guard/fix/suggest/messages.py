"""What a message says about its Reason."""

import re

from guard.fix.model import Clue
from guard.fix.suggest.phrases import PHRASES, REFUSAL

_CONTRACTIONS = re.compile(r"\bcan(?: not|['’]t)|n['’]t\b|(?:\s|\\[nrt])+")  # noqa: RUF001
_HEDGES = re.compile(r"\b(?:exactly one|invalid or|or (?:is )?(?:invalid|you|not|does not|has))\b")
"""A message that names two causes."""
_LONGEST = 400


def clues_in(message: str) -> list[Clue]:
    """A clue for each Reason that the message speaks of, the likeliest first."""
    text = _CONTRACTIONS.sub(_spelt_out, message[:_LONGEST].lower())
    clues: dict[str, Clue] = {}
    for clue, pattern in PHRASES:
        if clue.reason not in clues and pattern.search(text):
            clues[clue.reason] = clue
    refusal, pattern = REFUSAL
    if all(clue.vague for clue in clues.values()) and pattern.search(text):
        clues[refusal.reason] = refusal
    if _HEDGES.search(text):
        return [Clue(reason, vague=True) for reason in clues]
    return list(clues.values())


def _spelt_out(found: re.Match[str]) -> str:
    return {"c": "cannot", "n": " not"}.get(found[0][0], " ")
