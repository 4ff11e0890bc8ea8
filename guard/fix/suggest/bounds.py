"""The clues in a comparison by size, such as `len(name) > 64` or `age < MIN_AGE`."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

import libcst as cst

from guard.errors import Reason
from guard.fix.suggest.clues import DECISIVE, TELLING, VAGUE, Clue
from guard.fix.suggest.operands import argument_of, field_of, is_limit, limit_of, unit_of
from guard.scan.face import Node, name_of

CEILINGS = (Reason.TOO_LONG, Reason.TOO_MANY, Reason.TOO_LARGE, Reason.EXCEEDS_MAX)
FLOORS = (Reason.TOO_SHORT, Reason.TOO_FEW, Reason.BELOW_MIN, Reason.NOT_POSITIVE)

_TOO_MUCH = {"chars": Reason.TOO_LONG, "count": Reason.TOO_MANY, "bytes": Reason.TOO_LARGE}
_TOO_LITTLE = {"chars": Reason.TOO_SHORT, "count": Reason.TOO_FEW, "bytes": Reason.TOO_SHORT}
_NAME_OF_COUNT = re.compile(r"(?i)(?<![a-z])(?:len|length|count|total|num|size|bytes|bytesize|chars)(?![a-z])")


@dataclass(frozen=True)
class Bound:
    """`subject operator bound`, which is true at the site."""

    subject: Node
    operator: str
    bound: cst.BaseExpression

    @property
    def is_ceiling(self) -> bool:
        return ">" in self.operator

    @property
    def measured(self) -> Node:
        """The `len(x)` of `n > 5` after `n = len(x)`."""
        return self.subject.assigned_value()

    def reads(self, *texts: str) -> bool:
        """Whether its operator and bound are one of these, such as `<= 0`."""
        return f"{self.operator} {limit_of(self.bound)}" in texts

    def clue(self, reason: str) -> Clue:
        """With the field, and with the limit where that is itself allowed."""
        field = field_of(argument_of(self.measured.syntax, "len") or self.subject.syntax)
        return Clue(reason, TELLING, field, limit_of(self.bound) if len(self.operator) == 1 else None)

    def clue_of_size(self, unit: str) -> Clue:
        reasons = _TOO_MUCH if self.is_ceiling else _TOO_LITTLE
        return replace(self.clue(reasons[unit]), unit=unit)

    def clue_of_value(self) -> Clue:
        return self.clue(Reason.EXCEEDS_MAX if self.is_ceiling else Reason.BELOW_MIN)


def _length(bound: Bound) -> list[Clue] | None:
    """`len(tags) > 5`, `rows.count() < 2`"""
    measured = bound.measured
    sized = argument_of(measured.syntax, "len")
    if sized is None and not (isinstance(measured.syntax, cst.Call) and name_of(measured.syntax.func) == "count"):
        return None
    if bound.reads("> 0", ">= 1"):  # there are some, which is no matter of size
        return []
    if bound.reads("< 1", "<= 0"):
        return [Clue(Reason.REQUIRED, TELLING, bound.clue("").field), bound.clue(Reason.TOO_FEW)]
    unit = unit_of(measured.at(sized)) if sized else "count"
    clues = [bound.clue_of_size(each) for each in _TOO_MUCH if unit in (each, None)]
    if len(bound.operator) == 2 and isinstance(bound.bound, cst.Integer):
        step = -1 if bound.is_ceiling else 1
        clues = [replace(clue, limit=str(bound.bound.evaluated_value + step)) for clue in clues]
    counts_the_input = sized is not None and not _is_call(measured.at(sized)) and not bound.reads("> 1", ">= 2", "< 2")
    if unit and is_limit(bound.bound) and (counts_the_input or unit != "count"):
        return [replace(clues[0], weight=DECISIVE)]
    return clues


def _is_call(node: Node) -> bool:
    """Whether a value is the result of a call, such as the parts of `name.split(".")`, rather than the input itself."""
    syntax = node.assigned_value().syntax
    return isinstance(syntax, cst.Call) and name_of(syntax.func) not in ("get", "getlist", "pop", "int", "float")


def _file_size(bound: Bound) -> list[Clue] | None:
    """`upload.size > MAX_BYTES`"""
    syntax = bound.measured.syntax
    if bound.is_ceiling and isinstance(syntax, cst.Attribute) and name_of(syntax) in ("size", "content_length"):
        return [bound.clue_of_size("bytes"), replace(bound.clue_of_value(), weight=VAGUE)]
    return None


def _not_positive(bound: Bound) -> list[Clue] | None:
    """`n <= 0`, `n < 1`"""
    if not bound.reads("<= 0", "< 1"):
        return None
    clue = bound.clue_of_value()
    weight = DECISIVE if bound.operator == "<=" else TELLING
    return [Clue(Reason.NOT_POSITIVE, weight, clue.field), clue]


def _out_of_order(bound: Bound) -> list[Clue] | None:
    """`start > end`: of two values out of order, either may be the wrong one."""
    if is_limit(bound.bound) and not is_limit(bound.subject.syntax):
        return None
    other_way = Reason.BELOW_MIN if bound.is_ceiling else Reason.EXCEEDS_MAX
    clues = [bound.clue_of_value(), Clue(other_way, field=field_of(bound.bound)), Clue(Reason.OUT_OF_RANGE)]
    return [replace(clue, weight=VAGUE) for clue in clues]


def _derived(bound: Bound) -> list[Clue] | None:
    """`end - start > MAX_SPAN`, `balance > 0`, `text.find("x") > -1`: the subject is no value of the client's own."""
    if isinstance(bound.measured.syntax, cst.BinaryOperation) or _is_call(bound.subject) or bound.reads("> 0"):
        return [bound.clue_of_value()]
    return None


def _count(bound: Bound) -> list[Clue] | None:
    """`total > MAX_COUNT`"""
    if _NAME_OF_COUNT.search(f"{name_of(bound.subject.syntax)} {name_of(bound.bound)}"):
        return [bound.clue_of_value(), *map(bound.clue_of_size, _TOO_MUCH)]
    return None


RULES: tuple[Callable[[Bound], list[Clue] | None], ...] = (
    _length,
    _file_size,
    _not_positive,
    _out_of_order,
    _count,
    _derived,
)
"""The first that does not answer None decides."""


def clues_in_bound(bound: Bound) -> list[Clue]:
    for rule in RULES:
        if (clues := rule(bound)) is not None:
            return clues
    return [replace(bound.clue_of_value(), weight=DECISIVE)]
