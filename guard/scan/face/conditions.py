"""The test or the handler that leads to a node."""

from dataclasses import dataclass
from itertools import takewhile

import libcst as cst

from guard.scan.face.nodes import Node
from guard.scan.syntax.nodes import name_of
from guard.scan.syntax.source import Statement

_MOST_ARMS = 8
_BRANCHING_WORDS = ("return", "continue", "break", "try")


@dataclass(frozen=True)
class Test:
    node: Node
    outcome: bool
    """How it came out on the way to the node: false for the `if` that an `else` belongs to."""


@dataclass(frozen=True)
class Condition:
    """The nearest `if`, `else`, `except` or `case` above a node, or the `assert` that the node is part of."""

    tests: tuple[Test, ...] = ()
    """One for an `if`. For an `else`, one for each arm before it, the nearest first."""
    caught: tuple[str, ...] = ()
    """The classes that an `except` names."""
    is_default_case: bool = False
    is_direct: bool = True
    """No other test between the header and the node has a say in reaching it."""
    handlers_around: tuple[str, ...] = ()
    """The classes that each `try` around the node catches. A bare `except` gives an empty name."""
    start: int | None = None
    """The offset of the `if` or `try` at which the condition begins."""


def condition_of(node: Node) -> Condition:
    headers = list(node.statement.ancestors())
    handlers = tuple(name for header in headers for name in _caught_by_try(header))
    for header in headers:
        if header.keyword not in ("if", "elif", "else", "except", "case"):
            continue
        arms = _arms_up_to(header)
        return Condition(
            tests=_tests(node, arms),
            caught=_caught(header),
            is_default_case=_is_default_case(header),
            is_direct=_leads_directly(header, node.statement),
            handlers_around=handlers,
            start=arms[-1].start,
        )
    return Condition(handlers_around=handlers)


def _arms_up_to(header: Statement) -> list[Statement]:
    """A header and the earlier arms of its compound statement, the nearest first."""
    arms = [header]
    while arms[-1].keyword in ("elif", "else", "except") and len(arms) <= _MOST_ARMS:
        last_of_earlier_arm = header.source[arms[-1].index - 1]
        arms.append(next(above for above in last_of_earlier_arm.ancestors() if above.parent is header.parent))
    return arms


def _tests(node: Node, arms: list[Statement]) -> tuple[Test, ...]:
    header, *earlier = arms
    if isinstance(header.node, cst.If):
        return (Test(node.at(header.node.test, header), outcome=True),)
    tests = []
    for arm in earlier:
        if isinstance(arm.node, cst.If):
            tests.append(Test(node.at(arm.node.test, arm), outcome=False))
    return tuple(tests)


def _caught(header: Statement) -> tuple[str, ...]:
    if not isinstance(header.node, cst.ExceptHandler):
        return ()
    if isinstance(header.node.type, cst.Tuple):
        return tuple(name_of(element.value) for element in header.node.type.elements)
    return (name_of(header.node.type),)


def _caught_by_try(header: Statement) -> list[str]:
    names: list[str] = []
    if header.keyword == "try":
        for arm in takewhile(lambda arm: arm.keyword == "except", header.following()):
            names += _caught(arm)
    return names


def _is_default_case(header: Statement) -> bool:
    match header.node:
        case cst.MatchCase(pattern=cst.MatchAs(pattern=None), guard=None):
            return True
    return False


def _leads_directly(header: Statement, statement: Statement) -> bool:
    for word in _BRANCHING_WORDS:
        offsets = header.source.offsets(word, header)
        if offsets and header.end <= offsets[0] < statement.start:
            return False
    return True
