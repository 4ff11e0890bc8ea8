"""The condition or handler that guards a site, and the clues that it gives."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import libcst as cst

from guard.errors import Reason
from guard.fix.model import Clue
from guard.fix.suggest.conditions import clues_of
from guard.scan.meaning.project import Place
from guard.scan.syntax.nodes import name_of
from guard.scan.syntax.source import Statement

_MOST_ARMS = 8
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


def clues_around(place: Place) -> list[Clue]:
    """The clues of the nearest guard, the likeliest first."""
    for header in place.statement.ancestors():
        node = header.node
        if isinstance(node, cst.If):
            clues = clues_of(place.at(header), node.test)
            return clues if _leads_straight(header, place.statement) else _weakened(clues)
        if isinstance(node, cst.ExceptHandler):
            return _of_handler(node)
        if header.keyword == "else":
            return _of_else(place, header)
        if header.keyword == "case":
            return [Clue(Reason.UNKNOWN_VALUE)] if header.code.split() == ["case", "_:"] else []
    return []


def _leads_straight(header: Statement, statement: Statement) -> bool:
    """Whether no other test, between a header and a statement of its block, has a say in reaching it."""
    firsts = (header.source.offsets(word, header)[:1] for word in ("return", "continue", "break", "try"))
    return not any(header.end <= offset < statement.start for first in firsts for offset in first)


def _weakened(clues: list[Clue]) -> list[Clue]:
    return [replace(clue, decisive=False) for clue in clues]


def _of_handler(handler: cst.ExceptHandler) -> list[Clue]:
    caught = (
        [element.value for element in handler.type.elements] if isinstance(handler.type, cst.Tuple) else [handler.type]
    )
    names = [name_of(cls) for cls in caught]
    clues = [clue for endings, clues in CAUGHT if any(name.endswith(endings) for name in names) for clue in clues]
    return clues if len(names) == 1 else _weakened(clues)


def _of_else(place: Place, header: Statement) -> list[Clue]:
    """An `else` is guarded by the failure of each test before it."""
    arms = [clues_of(place.at(arm), test, holds=False) for arm, test in islice(_tests_before(header), _MOST_ARMS)]
    if not arms:
        return []
    clues = arms[0]
    if len(arms) == 1 or all(arm and arm[0].decisive and arm[0].reason == Reason.INVALID_TYPE for arm in arms):
        return clues if _leads_straight(header, place.statement) else _weakened(clues)
    return [
        Clue(Reason.UNKNOWN_VALUE if c.reason == Reason.MISMATCH else c.reason, field=c.field, vague=True)
        for c in clues
    ]


def _tests_before(arm: Statement) -> Iterator[tuple[Statement, cst.BaseExpression]]:
    """Those of the `elif` and `if` that an `else` belongs to, the nearest first."""
    while arm.keyword != "if":
        last = arm.source[arm.index - 1]
        arm = next(above for above in last.ancestors() if above.parent is arm.parent)
        if not isinstance(arm.node, cst.If):
            return
        yield arm, arm.node.test
