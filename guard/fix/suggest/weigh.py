"""Set the clues of a condition against those of the message."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from guard.errors import Reason
from guard.fix.suggest.bounds import CEILINGS, FLOORS
from guard.fix.suggest.clues import DECISIVE, TELLING, VAGUE, Clue, clue_for
from guard.fix.suggest.guards import clues_in_guard
from guard.fix.suggest.messages import clues_in_message, plain
from guard.fix.suggest.phrases import SAYS_ONLY_INVALID
from guard.scan.face import Condition

_NEED_A_TEST = (Reason.NOT_ALLOWED, Reason.REQUIRED, Reason.WRONG_STATE)
"""In an `except` block, "cannot" tends to report a failure, and "is required" to say what would have parsed."""

_CONFUSED_WITH: dict[str, tuple[str, ...]] = {
    Reason.UNKNOWN_VALUE: (Reason.REQUIRED,),
    Reason.REQUIRED: (Reason.WRONG_STATE, Reason.MISMATCH, Reason.INVALID_FORMAT),
    Reason.NOT_ALLOWED: (Reason.WRONG_STATE, Reason.MUTUALLY_EXCLUSIVE, Reason.INVALID_CHARSET, *CEILINGS, *FLOORS),
    Reason.DUPLICATE: (Reason.WRONG_STATE, Reason.TOO_MANY),
    Reason.INVALID_FORMAT: (Reason.UNKNOWN_VALUE, Reason.REQUIRED),
    Reason.MUTUALLY_EXCLUSIVE: (Reason.REQUIRED, Reason.UNKNOWN_VALUE),
    Reason.TOO_SHORT: (Reason.REQUIRED,),
}
"""What a message says, and what a condition may show it to mean: "url not found" under `"url" not in data`."""


@dataclass(frozen=True)
class Guess:
    clue: Clue
    is_sure: bool
    alternatives: tuple[str, ...] = ()


@dataclass(frozen=True)
class Evidence:
    condition: Condition
    tested: list[Clue]
    """The clues of the condition."""
    text: str
    said: list[Clue]
    """The clues of the message."""

    @property
    def telling(self) -> list[Clue]:
        """The clues of the message that are more than a guess."""
        return [clue for clue in self.said if clue.weight >= TELLING]

    def condition_objects_to(self, reason: str) -> bool:
        for clue in self.tested:
            if reason == Reason.OUT_OF_RANGE and clue.unit:  # a length, which has no Reason for both of its ends
                return True
            if clue.weight == DECISIVE or (clue.weight == TELLING and clue.reason in _CONFUSED_WITH.get(reason, ())):
                return True
        return False


def _message_decides(evidence: Evidence) -> Guess | None:
    """A message such as "is too long" is sure, unless it says something else too, or the condition objects."""
    stated = [clue for clue in evidence.said if clue.weight == DECISIVE]
    if not stated:
        return None
    clue, is_alone = stated[0], len(stated) == 1
    confirmed = clue_for(clue.reason, evidence.tested)
    if confirmed and (confirmed.weight > VAGUE or clue.reason != Reason.NOT_ALLOWED):
        return Guess(confirmed, is_sure=is_alone)
    if clue.reason == Reason.NOT_ALLOWED and any(not test.outcome for test in evidence.condition.tests):
        return Guess(clue, is_sure=False)  # in an `else`, "cannot" tends to report a failure
    is_first = evidence.said[0] is clue
    return Guess(confirmed or clue, is_sure=is_alone and is_first and not evidence.condition_objects_to(clue.reason))


def _condition_decides(evidence: Evidence) -> Guess | None:
    """`age > MAX_AGE` is sure, unless the message speaks first of something else."""
    for clue in evidence.tested:
        if clue.weight != DECISIVE:
            continue
        if clue.reason == Reason.INVALID_TYPE and not _is_confirmed_type_test(evidence):
            return Guess(clue, is_sure=False)
        said = evidence.telling
        if clue.reason == Reason.UNKNOWN_VALUE:  # a value that is not in a set may be forbidden rather than unknown
            said = evidence.said
        if clue.reason in (Reason.EXCEEDS_MAX, Reason.BELOW_MIN):  # "at most 20 copies" is about a number here
            said = [each for each in said if each.reason not in (Reason.TOO_MANY, Reason.TOO_FEW)]
        return Guess(clue, is_sure=not said or said[0].reason == clue.reason)
    return None


def _is_confirmed_type_test(evidence: Evidence) -> bool:
    """The `else` of a test of types, or one without any message, often refuses whatever else went wrong."""
    is_else = any(not test.outcome for test in evidence.condition.tests)
    return bool(evidence.telling) or (bool(evidence.text) and not is_else)


def _both_agree(evidence: Evidence) -> Guess | None:
    """`not name` and "Please provide a name" are sure together."""
    for clue in evidence.telling:
        if confirmed := clue_for(clue.reason, evidence.tested):
            return Guess(confirmed, is_sure=confirmed.weight > VAGUE and clue is evidence.telling[0])
    return None


def _message_confirms(evidence: Evidence) -> Guess | None:
    """`colour not in COLOURS` and "Invalid colour" are sure together, and so is a pattern that does not match."""
    names_a_missing_key = evidence.condition.caught == ("KeyError",) and "{}" in evidence.text
    if evidence.condition.caught and not names_a_missing_key:
        return None
    if evidence.said or not SAYS_ONLY_INVALID.search(evidence.text):
        return None
    for clue in evidence.tested[:1]:
        if clue.weight == TELLING and clue.reason in (Reason.UNKNOWN_VALUE, Reason.INVALID_FORMAT):
            return Guess(clue, is_sure=True)
    return None


def _first_clue(evidence: Evidence) -> Guess | None:
    for clue in (*evidence.said, *evidence.tested):
        return Guess(clue, is_sure=False)
    return None


RULES: tuple[Callable[[Evidence], Guess | None], ...] = (
    _message_decides,
    _condition_decides,
    _both_agree,
    _message_confirms,
    _first_clue,
)
"""The first that gives a guess decides."""


def guess(condition: Condition, texts: Sequence[str], *, is_one_of_several: bool = False) -> Guess | None:
    """The likeliest Reason for a site with these texts. It is sure only if it is so for each of them.

    A condition cannot decide alone for a message that `is_one_of_several` that it leads to.
    """
    tested = clues_in_guard(condition)
    evidence = [Evidence(condition, tested, text, clues_in_message(text)) for text in map(plain, texts or [""])]
    guesses = [_weigh(each) for each in evidence]
    best = next(filter(None, guesses), None)
    if best is None:
        return None
    reason = best.clue.reason
    is_sure = all(each and each.is_sure and each.clue.reason == reason for each in guesses)
    if condition.caught and reason in _NEED_A_TEST and not clue_for(reason, tested):
        is_sure = False
    if is_one_of_several and not all(clue_for(reason, each.said) for each in evidence):
        is_sure = False
    every = [*(clue for each in evidence for clue in each.said), *tested]
    alternatives = dict.fromkeys(clue.reason for clue in every if clue.reason != reason)
    return replace(best, is_sure=is_sure, alternatives=tuple(alternatives))


def _weigh(evidence: Evidence) -> Guess | None:
    for rule in RULES:
        if found := rule(evidence):
            return found
    return None
