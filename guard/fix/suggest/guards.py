"""The clues in the `if`, `else`, `except` or `case` that leads to a site."""

from dataclasses import dataclass, replace

from guard.errors import Reason
from guard.fix.suggest.clues import DECISIVE, TELLING, VAGUE, Clue, at_most
from guard.fix.suggest.conditions import clues_in_test
from guard.scan.face import Condition


@dataclass(frozen=True)
class Caught:
    endings: str
    """How the name of the class may end."""
    clues: tuple[Clue, ...]


CAUGHT = (
    Caught(
        "JSONDecodeError YAMLError SyntaxError ParseError ParserError ParseException FormatError",
        (Clue(Reason.INVALID_FORMAT, DECISIVE),),
    ),
    Caught("DoesNotExist NoResultFound", (Clue(Reason.UNKNOWN_VALUE, DECISIVE),)),
    Caught("KeyError", (Clue(Reason.UNKNOWN_VALUE), Clue(Reason.REQUIRED))),
    Caught("LookupError NotFound NotFoundError", (Clue(Reason.UNKNOWN_VALUE),)),
    Caught("ValueError InvalidOperation DecodeError", (Clue(Reason.INVALID_FORMAT), Clue(Reason.INVALID_TYPE))),
    Caught("TypeError", (Clue(Reason.INVALID_TYPE), Clue(Reason.INVALID_FORMAT))),
    Caught("IntegrityError AlreadyExists AlreadyExistsError UniqueViolation", (Clue(Reason.DUPLICATE),)),
    Caught("MultipleObjectsReturned MultipleResultsFound", (Clue(Reason.TOO_MANY),)),
    Caught("PermissionDenied PermissionError", (Clue(Reason.NOT_ALLOWED),)),
)


def clues_in_guard(condition: Condition) -> list[Clue]:
    """The likeliest first."""
    if condition.caught:
        return _clues_in_handler(condition.caught)
    if condition.is_default_case:
        return [Clue(Reason.UNKNOWN_VALUE)]
    arms = [clues_in_test(test.node, holds=test.outcome) for test in condition.tests]
    if not arms:
        return []
    if len(arms) > 1 and not all(map(_tests_a_type, arms)):
        return _clues_after_several_arms(arms)
    if not condition.is_direct:
        return at_most(TELLING, arms[0])
    return arms[0]


def _tests_a_type(clues: list[Clue]) -> bool:
    return bool(clues) and clues[0].reason == Reason.INVALID_TYPE and clues[0].weight == DECISIVE


def _clues_after_several_arms(arms: list[list[Clue]]) -> list[Clue]:
    """The `else` of `if x == "a" ... elif x == "b"` refuses an unknown value. Of other chains it tells little."""
    one_of_several = (Reason.MISMATCH, Reason.UNKNOWN_VALUE)
    if all(arm and arm[0].reason in one_of_several for arm in arms):
        return [Clue(Reason.UNKNOWN_VALUE, TELLING, arms[0][0].field)]
    if all(arm and arm[0].reason == Reason.REQUIRED for arm in arms):
        return [Clue(Reason.REQUIRED)]
    return [replace(clue, weight=VAGUE, limit=None) for clue in arms[0]]


def _clues_in_handler(names: tuple[str, ...]) -> list[Clue]:
    clues: list[Clue] = []
    for caught in CAUGHT:
        if any(name.endswith(tuple(caught.endings.split())) for name in names):
            clues += caught.clues
    if len(names) > 1:
        return at_most(TELLING, clues)
    return clues
