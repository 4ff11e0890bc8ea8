"""The condition or handler that guards a site, and the clues that it gives."""

from __future__ import annotations

from dataclasses import replace

import libcst as cst

from guard.errors import Reason
from guard.fix.model import Clue
from guard.fix.suggest.conditions import clues_of
from guard.scan.face import Condition

CAUGHT = (
    (("JSONDecodeError", "YAMLError", "SyntaxError", "ParseError", "ParserError", "ParseException", "FormatError"),
     (Clue(Reason.INVALID_FORMAT, decisive=True),)),
    (("DoesNotExist", "NoResultFound"), (Clue(Reason.UNKNOWN_VALUE, decisive=True),)),
    (("KeyError",), (Clue(Reason.UNKNOWN_VALUE), Clue(Reason.REQUIRED))),
    (("LookupError", "NotFound", "NotFoundError"), (Clue(Reason.UNKNOWN_VALUE),)),
    (("ValueError", "InvalidOperation", "DecodeError"), (Clue(Reason.INVALID_FORMAT), Clue(Reason.INVALID_TYPE))),
    (("TypeError",), (Clue(Reason.INVALID_TYPE), Clue(Reason.INVALID_FORMAT))),
    (("IntegrityError",), (Clue(Reason.DUPLICATE),)),
    (("PermissionDenied", "PermissionError"), (Clue(Reason.NOT_ALLOWED),)),
)  # fmt: skip
"""By how the name of the class that is caught ends."""


def clues_around(condition: Condition) -> list[Clue]:
    """The clues of the nearest guard, the likeliest first."""
    if condition.caught:
        return _of_handler(condition.caught)
    if condition.is_default_case:
        return [Clue(Reason.UNKNOWN_VALUE)]
    arms = []
    for test in condition.tests:
        assert isinstance(test.node.syntax, cst.BaseExpression)
        arms.append(clues_of(test.node, test.node.syntax, holds=test.outcome))
    if not arms:
        return []
    clues = arms[0]
    if len(arms) == 1 or all(arm and arm[0].decisive and arm[0].reason == Reason.INVALID_TYPE for arm in arms):
        return clues if condition.is_direct else _weakened(clues)
    return [
        Clue(Reason.UNKNOWN_VALUE if c.reason == Reason.MISMATCH else c.reason, field=c.field, vague=True)
        for c in clues
    ]


def _weakened(clues: list[Clue]) -> list[Clue]:
    return [replace(clue, decisive=False) for clue in clues]


def _of_handler(names: tuple[str, ...]) -> list[Clue]:
    clues = [clue for endings, clues in CAUGHT if any(name.endswith(endings) for name in names) for clue in clues]
    return clues if len(names) == 1 else _weakened(clues)
