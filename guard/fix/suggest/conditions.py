"""What a test says about the Reason of the error that it guards."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

import libcst as cst

from guard.errors import Reason
from guard.fix.suggest.bounds import CEILINGS, FLOORS, Bound, clues_in_bound
from guard.fix.suggest.clues import DECISIVE, TELLING, VAGUE, Clue, at_most, clue_for
from guard.fix.suggest.operands import argument_of, code_of, field_of, is_limit
from guard.fix.suggest.phrases import STATES
from guard.scan.face import Node, name_of

_OPERATORS: dict[type, str] = {
    cst.GreaterThan: ">", cst.GreaterThanEqual: ">=", cst.LessThan: "<", cst.LessThanEqual: "<=", cst.Equal: "==",
    cst.NotEqual: "!=", cst.In: "in", cst.NotIn: "not in", cst.Is: "==", cst.IsNot: "!=",
}  # fmt: skip
_OPPOSITE = {">": "<=", ">=": "<", "==": "!=", "in": "not in"}
_OPPOSITE |= {second: first for first, second in _OPPOSITE.items()}
_MIRRORED = {">": "<", ">=": "<=", "<": ">", "<=": ">="}

_READS_A_VALUE = ("get", "getlist", "getattr", "strip", "len", "any", "all")
_NAME_OF_FLAG = re.compile(r"^(?:is|can|has|valid)_|(?:ed|able|valid|active)$")
_NAME_OF_STATE = re.compile(r"(?:^|_)(?:state|status)$")
_NAME_OF_STATE_FLAG = re.compile(rf"(?:^|_)(?:{STATES}|immutable|editable|readonly)(?:_|$)")
_NAME_OF_FIXED_SET = re.compile(r"^[A-Z_]+$|required|mandatory|expected")
_PLAIN_TYPE = re.compile(r"\b(?:str|bytes|bool|int|float|list|tuple|set|dict|Mapping|Sequence|Iterable)\b")
_NOTHING = ("None", '""', "''", "[]", "{}")


@dataclass(frozen=True)
class Predicate:
    name: str
    """A pattern for the name of a function or method."""
    result: bool
    clue: Clue


PREDICATES = (
    Predicate(r"isinstance", False, Clue(Reason.INVALID_TYPE, DECISIVE)),
    Predicate(r"issubset|issuperset", False, Clue(Reason.UNKNOWN_VALUE, DECISIVE)),
    Predicate(r"has_perms?|has_permission", False, Clue(Reason.NOT_ALLOWED, DECISIVE)),
    Predicate(r"check_password|constant_time_compare|compare_digest", False, Clue(Reason.MISMATCH, DECISIVE)),
    Predicate(r"islower", False, Clue(Reason.UPPERCASE)),
    Predicate(r"isalnum|isalpha|isascii|isprintable", False, Clue(Reason.INVALID_CHARSET)),
    Predicate(r"(?:full)?match|(?:starts|ends)with", False, Clue(Reason.INVALID_FORMAT)),
    Predicate(r"is(?:digit|decimal|numeric|identifier)", False, Clue(Reason.INVALID_FORMAT)),
    Predicate(r"is_valid_?(?:uuid|url|email)?", False, Clue(Reason.INVALID_FORMAT, VAGUE)),
    Predicate(r"can_\w+|allow\w*|\w+_(?:allowed|permitted)", False, Clue(Reason.NOT_ALLOWED)),
    Predicate(r"exists", False, Clue(Reason.UNKNOWN_VALUE)),
    Predicate(r"exists", True, Clue(Reason.DUPLICATE)),
)


def clues_in_test(test: Node, *, holds: bool) -> list[Clue]:
    """The clues in a test that came out as `holds`, the likeliest first."""
    match test.syntax:
        case cst.UnaryOperation(cst.Not(), operand):
            return clues_in_test(test.at(operand), holds=not holds)
        case cst.BooleanOperation(left, operator, right):
            sides = [clues_in_test(test.at(side), holds=holds) for side in (left, right)]
            return _all_of(sides) if isinstance(operator, cst.And) == holds else _any_of(sides)
        case cst.Comparison(left, comparisons):
            sides = []
            for comparison in comparisons:
                symbol = _OPERATORS[type(comparison.operator)]
                sides.append(_compared(test, left, symbol if holds else _OPPOSITE[symbol], comparison.comparator))
                left = comparison.comparator
            return _all_of(sides) if holds else _any_of(sides)
        case cst.Call(cst.Name("any" | "all" as name), [cst.Arg(cst.GeneratorExp(item))]) if holds == (name == "any"):
            return clues_in_test(test.at(item), holds=holds)  # of one item at least
    called = test.assigned_value().syntax
    if isinstance(called, cst.Call) and (clues := _clues_in_call(called, holds=holds)):
        return clues
    return _clues_in_truth(test.syntax, holds=holds)


def _all_of(sides: list[list[Clue]]) -> list[Clue]:
    """Every side is true. The last tends to be the fault, and the others say when it matters."""
    *others, last = sides
    if others and all(clue_for(Reason.NOT_ALLOWED, side) and side[0].weight == VAGUE for side in sides):
        return [Clue(Reason.MUTUALLY_EXCLUSIVE), *last]  # `a and b`
    clues = list(last)
    for side in reversed(others):
        clues += at_most(TELLING, side)
    return clues


def _any_of(sides: list[list[Clue]]) -> list[Clue]:
    """One side is true, so one Reason is right only if all give it."""
    clues = [clue for side in sides for clue in side]
    if len(sides) == 1:
        return clues
    likeliest = [side[0] for side in sides if side]
    if len(likeliest) < len(sides):
        return at_most(VAGUE, clues)
    weight = min(clue.weight for clue in likeliest)
    if len({clue.reason for clue in likeliest}) == 1:
        return [Clue(clue.reason, min(clue.weight, weight), clue.field) for clue in clues]
    if _is_range(likeliest):
        return [Clue(Reason.OUT_OF_RANGE, weight, likeliest[0].field), *at_most(VAGUE, clues)]
    return at_most(VAGUE, clues)


def _is_range(sides: list[Clue]) -> bool:
    """`n < 1 or n > 10`. A length has no Reason for both of its ends."""
    reasons = {clue.reason for clue in sides}
    is_one_number = len({clue.field for clue in sides}) == 1 and not any(clue.unit for clue in sides)
    return len(sides) == 2 and is_one_number and not reasons.isdisjoint(FLOORS) and not reasons.isdisjoint(CEILINGS)


def _clues_in_call(call: cst.Call, *, holds: bool) -> list[Clue]:
    if not holds and name_of(call.func) == "isinstance" and not _names_plain_types(call):
        return [Clue(Reason.INVALID_TYPE, TELLING, field_of(call))]
    if not holds and _asks_for_fixed_items(call):
        return [Clue(Reason.REQUIRED)]
    for predicate in PREDICATES:
        if predicate.result == holds and re.fullmatch(predicate.name, name_of(call.func)):
            return [replace(predicate.clue, field=_field_looked_at(call))]
    return []


def _names_plain_types(call: cst.Call) -> bool:
    """A client sends a `list` or a `str`. A test for `IPv6Network` is about what the input was parsed into."""
    return bool(call.args) and bool(_PLAIN_TYPE.search(code_of(call.args[-1].value)))


def _asks_for_fixed_items(call: cst.Call) -> bool:
    """`REQUIRED.issubset(given)` asks the opposite of `given.issubset(KNOWN)`."""
    match call:
        case cst.Call(cst.Attribute(smaller, cst.Name("issubset"))):
            pass
        case cst.Call(cst.Attribute(attr=cst.Name("issuperset")), [cst.Arg(smaller)]):
            pass
        case _:
            return False
    return isinstance(smaller, cst.Set) or bool(_NAME_OF_FIXED_SET.search(name_of(smaller)))


def _field_looked_at(call: cst.Call) -> str | None:
    name = name_of(call.func)
    if name in ("match", "fullmatch", "issuperset") and call.args:
        return field_of(call.args[-1].value)
    return None if name == "exists" else field_of(call)


def _clues_in_truth(value: cst.CSTNode, *, holds: bool) -> list[Clue]:
    """`if name:`, `if not name:` and `if order.is_paid():`"""
    if _NAME_OF_STATE_FLAG.search(name_of(value.func if isinstance(value, cst.Call) else value)):
        return [Clue(Reason.WRONG_STATE)]
    if isinstance(value, cst.Call) and name_of(value.func) not in _READS_A_VALUE:
        return []
    if holds:
        return [Clue(Reason.NOT_ALLOWED, VAGUE, field_of(value))]
    if _NAME_OF_FLAG.search(name_of(value)) or name_of(value).isupper():  # the second is a setting
        return []
    return _clues_in_absence(field_of(value))


def _clues_in_absence(field: str | None) -> list[Clue]:
    return [Clue(Reason.REQUIRED, TELLING, field), Clue(Reason.UNKNOWN_VALUE, VAGUE, field)]


def _compared(test: Node, left: cst.BaseExpression, operator: str, right: cst.BaseExpression) -> list[Clue]:
    if (repeated := _repeated(left, operator, right)) is not None:
        return [Clue(Reason.DUPLICATE, DECISIVE, field_of(repeated))]
    if is_limit(left) and not is_limit(right) and "in" not in operator:
        left, operator, right = right, _MIRRORED.get(operator, operator), left
    field = field_of(left)
    if (
        operator == ">" and argument_of(left, "set") and not _NAME_OF_FIXED_SET.search(field or "")
    ):  # `not set(x) <= ALLOWED`
        return [Clue(Reason.UNKNOWN_VALUE, DECISIVE, field)]
    if operator in _MIRRORED:
        return clues_in_bound(Bound(test.at(left), operator, right))
    if code_of(right) in _NOTHING or (code_of(right) == "0" and argument_of(left, "len")):
        return _clues_in_absence(field) if operator == "==" else [Clue(Reason.NOT_ALLOWED, VAGUE, field)]
    if isinstance(left, cst.Attribute) and _NAME_OF_STATE.search(name_of(left)):
        return [Clue(Reason.WRONG_STATE), Clue(Reason.UNKNOWN_VALUE, VAGUE, field)]
    match operator:
        case "!=" | "not in" if argument_of(left, "type") and not argument_of(right, "type"):
            return [Clue(Reason.INVALID_TYPE, TELLING, field)]
        case "!=" if _is_lowered(left, right) or _is_lowered(right, left):
            return [Clue(Reason.UPPERCASE, DECISIVE, field)]
        case "!=":
            return [Clue(Reason.MISMATCH, TELLING, field)]
        case "not in" if isinstance(left, cst.SimpleString):
            return [Clue(Reason.REQUIRED if field else Reason.INVALID_FORMAT, TELLING, field)]
        case "not in":
            return [Clue(Reason.UNKNOWN_VALUE, TELLING, field), Clue(Reason.REQUIRED, VAGUE, field)]
        case "in" if isinstance(left, cst.SimpleString) and len(left.evaluated_value) == 1:
            return [Clue(Reason.INVALID_CHARSET, TELLING, field_of(right)), Clue(Reason.INVALID_FORMAT, VAGUE)]
        case "in":
            return [Clue(Reason.NOT_ALLOWED, VAGUE, field), Clue(Reason.DUPLICATE, TELLING, field)]
    return []


def _repeated(left: cst.BaseExpression, operator: str, right: cst.BaseExpression) -> cst.BaseExpression | None:
    """The `x` of `len(set(x)) != len(x)`."""
    for distinct, every, fewer in ((left, right, "<"), (right, left, ">")):
        in_set = argument_of(argument_of(distinct, "len"), "set", "frozenset")
        whole = argument_of(every, "len")
        if in_set and whole and operator in ("!=", fewer) and code_of(in_set) == code_of(whole):
            return whole
    return None


def _is_lowered(plain: cst.BaseExpression, other: cst.BaseExpression) -> bool:
    return code_of(other) == f"{code_of(plain)}.lower()"
