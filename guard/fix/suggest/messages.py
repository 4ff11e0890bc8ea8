"""What a message says about its Reason."""

import re

from guard.fix.suggest.clues import VAGUE, Clue, at_most
from guard.fix.suggest.phrases import CIRCUMSTANCE, PHRASES, REFUSAL, TWO_CAUSES

_LONGEST = 400
_SPELT_OUT = (
    (re.compile(r"(?:\s|\\[nrt])+"), " "),
    (re.compile(r"\bcan(?: not|['\u2019]t)"), "cannot"),
    (re.compile(r"n['\u2019]t\b"), " not"),
    (re.compile(r"\{[^{}]*\}|%(?:\(\w+\))?[sdr]"), "{}"),
    (re.compile(r"""[`"]|(?<!\w)'|'(?!\w)"""), ""),
)


def plain(message: str) -> str:
    """A message as the phrases expect it: `Can't find "%(name)s"` becomes `cannot find {}`."""
    text = message[:_LONGEST].lower().strip()
    for pattern, replacement in _SPELT_OUT:
        text = pattern.sub(replacement, text)
    return text


def clues_in_message(text: str) -> list[Clue]:
    """A clue for each Reason that a plain message speaks of, the likeliest first."""
    clues: dict[str, Clue] = {}
    rest = text
    for phrase in PHRASES:
        if phrase.clue.reason not in clues and (found := phrase.pattern.search(rest)):
            clues[phrase.clue.reason] = phrase.clue
            if phrase.takes_its_words:
                rest = f"{rest[: found.start()]}~{rest[found.end() :]}"
    says_no_more = all(clue.weight == VAGUE for clue in clues.values()) and not CIRCUMSTANCE.search(text)
    if says_no_more and REFUSAL.pattern.search(text):
        clues[REFUSAL.clue.reason] = REFUSAL.clue
    if TWO_CAUSES.search(text):
        return at_most(VAGUE, clues.values())
    return list(clues.values())
