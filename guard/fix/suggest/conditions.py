"""What a condition says about the Reason of the error that it guards."""

from __future__ import annotations

import re
from dataclasses import replace

import libcst as cst

from guard.errors import Reason
from guard.fix.model import Clue
from guard.fix.suggest.operands import argument_of, assigned_to, code_of, field_of, is_limit, limit_of, unit_of
from guard.scan.face import Node, name_of

_OPERATORS: dict[type, str] = {
    cst.GreaterThan: ">", cst.GreaterThanEqual: ">=", cst.LessThan: "<", cst.LessThanEqual: "<=", cst.Equal: "==",
    cst.NotEqual: "!=", cst.In: "in", cst.NotIn: "not in", cst.Is: "==", cst.IsNot: "!=",
}  # fmt: skip
_OPPOSITE = {">": "<=", ">=": "<", "==": "!=", "in": "not in"}
_OPPOSITE |= {second: first for first, second in _OPPOSITE.items()}
_MIRRORED = {">": "<", ">=": "<=", "<": ">", "<=": ">="}

PREDICATES = (
    (False, r"isinstance", Clue(Reason.INVALID_TYPE, decisive=True)),
    (False, r"issubset|issuperset", Clue(Reason.UNKNOWN_VALUE, decisive=True)),
    (False, r"has_perms?|has_permission", Clue(Reason.NOT_ALLOWED, decisive=True)),
    (False, r"islower", Clue(Reason.UPPERCASE)),
    (False, r"isalnum|isalpha|isascii|isprintable", Clue(Reason.INVALID_CHARSET)),
    (False, r"(?:full)?match|(?:starts|ends)with|is(?:digit|decimal|numeric|identifier)", Clue(Reason.INVALID_FORMAT)),
    (False, r"check_password|constant_time_compare|compare_digest", Clue(Reason.MISMATCH, decisive=True)),
    (False, r"exists", Clue(Reason.UNKNOWN_VALUE)),
    (False, r"can_\w+|allow\w*|\w+_(?:allowed|permitted)", Clue(Reason.NOT_ALLOWED)),
    (True, r"exists", Clue(Reason.DUPLICATE)),
)
"""By whether a function's result is true, and the pattern of its name."""

_LENGTHS = {
    "chars": (Reason.TOO_LONG, Reason.TOO_SHORT),
    "count": (Reason.TOO_MANY, Reason.TOO_FEW),
    "bytes": (Reason.TOO_LARGE, Reason.TOO_SHORT),
}
_COUNTS = re.compile(r"(?i)(?<![a-z])(?:len|length|count|total|num|size|bytes|chars)(?![a-z])")
_READS = ("get", "getlist", "getattr", "strip", "len", "any", "all")
_NAMES_FLAG = re.compile(r"^(?:is|can|has)_|(?:ed|able|valid|active)$")
_NOTHING = ("None", '""', "''", "[]", "{}")


def clues_of(place: Node, test: cst.BaseExpression, *, holds: bool = True) -> list[Clue]:
    """The clues in a test that came out as `holds`, the likeliest first."""
    match test:
        case cst.UnaryOperation(cst.Not(), operand):
            return clues_of(place, operand, holds=not holds)
        case cst.BooleanOperation(left, operator, right):
            sides = [clues_of(place, side, holds=holds) for side in (left, right)]
            return _all_of(sides) if isinstance(operator, cst.And) == holds else _any_of(sides)
        case cst.Comparison(left, comparisons):
            sides = []
            for comparison in comparisons:
                spelt = _OPERATORS[type(comparison.operator)]
                sides.append(_compared(place, left, spelt if holds else _OPPOSITE[spelt], comparison.comparator))
                left = comparison.comparator
            return _all_of(sides) if holds else _any_of(sides)
    called = assigned_to(place, test)
    if isinstance(called, cst.Call):
        if not holds and _lacks_fixed_items(called):
            return [Clue(Reason.REQUIRED)]
        for outcome, pattern, clue in PREDICATES:
            if outcome == holds and re.fullmatch(pattern, name_of(called.func)):
                return [replace(clue, field=_subject(called))]
    asks = isinstance(test, cst.Call) and name_of(test.func) not in _READS
    if holds or asks or _NAMES_FLAG.search(name_of(test)):
        return []
    return [Clue(Reason.REQUIRED, field=field_of(test)), Clue(Reason.UNKNOWN_VALUE, vague=True)]


def _lacks_fixed_items(call: cst.Call) -> bool:
    """`REQUIRED.issubset(given)` asks the opposite of `given.issubset(KNOWN)`."""
    if (
        not isinstance(call.func, cst.Attribute)
        or name_of(call.func) not in ("issubset", "issuperset")
        or not call.args
    ):
        return False
    smaller = call.func.value if name_of(call.func) == "issubset" else call.args[0].value
    name = name_of(smaller)
    return isinstance(smaller, cst.Set) or name.isupper() or bool(re.search("required|mandatory|expected", name))


def _subject(call: cst.Call) -> str | None:
    """The field that a predicate looks at."""
    if name_of(call.func) in ("match", "fullmatch", "issuperset") and call.args:
        return field_of(call.args[-1].value)
    return field_of(call) if name_of(call.func) != "exists" else None


def _all_of(sides: list[list[Clue]]) -> list[Clue]:
    """Every side is true. The last tends to be the fault, and the others say when it matters."""
    last, *others = reversed(sides)
    return [*last, *(replace(clue, decisive=False) for side in others for clue in side)]


def _any_of(sides: list[list[Clue]]) -> list[Clue]:
    """One side is true, so one Reason is right only if all give it."""
    clues = [clue for side in sides for clue in side]
    if len(sides) == 1:
        return clues
    if all(sides) and len({side[0].reason for side in sides}) == 1:
        decisive = all(side[0].decisive for side in sides)
        return [Clue(clue.reason, decisive and clue.decisive, clue.field, vague=clue.vague) for clue in clues]
    return [replace(clue, decisive=False, vague=True) for clue in clues]


def _compared(place: Node, left: cst.BaseExpression, operator: str, right: cst.BaseExpression) -> list[Clue]:
    if (repeated := _repeated(left, operator, right)) is not None:
        return [Clue(Reason.DUPLICATE, decisive=True, field=field_of(repeated))]
    if is_limit(left) and not is_limit(right) and "in" not in operator:
        left, operator, right = right, _MIRRORED.get(operator, operator), left
    field = field_of(left)
    if operator in _MIRRORED:
        if argument_of(left, "set") and operator == ">":  # `not set(x) <= ALLOWED`
            return [Clue(Reason.UNKNOWN_VALUE, decisive=True, field=field)]
        return _bounded(place, left, operator, right)
    absent = code_of(right) in _NOTHING or (code_of(right) == "0" and argument_of(left, "len") is not None)
    match operator:
        case "==" if absent:
            return [Clue(Reason.REQUIRED, field=field), Clue(Reason.UNKNOWN_VALUE, field=field, vague=True)]
        case "!=" | "not in" if argument_of(left, "type") and not argument_of(right, "type"):
            return [Clue(Reason.INVALID_TYPE, field=field)]
        case "!=" if _lowered(left, right) or _lowered(right, left):
            return [Clue(Reason.UPPERCASE, decisive=True, field=field)]
        case "!=" if not absent:
            return [Clue(Reason.MISMATCH, field=field)]
        case "not in" if isinstance(left, cst.SimpleString):
            return [Clue(Reason.REQUIRED if field else Reason.INVALID_FORMAT, field=field)]
        case "not in":
            return [Clue(Reason.UNKNOWN_VALUE, field=field), Clue(Reason.REQUIRED, field=field, vague=True)]
        case "in":
            return [Clue(Reason.NOT_ALLOWED, field=field, vague=True), Clue(Reason.DUPLICATE, field=field)]
    return []


def _repeated(left: cst.BaseExpression, operator: str, right: cst.BaseExpression) -> cst.BaseExpression | None:
    """The `x` of `len(set(x)) != len(x)`."""
    for distinct, every, fewer in ((left, right, "<"), (right, left, ">")):
        inner, whole = argument_of(argument_of(distinct, "len"), "set", "frozenset"), argument_of(every, "len")
        if inner and whole and operator in ("!=", fewer) and code_of(inner) == code_of(whole):
            return whole
    return None


def _lowered(plain: cst.BaseExpression, other: cst.BaseExpression) -> bool:
    return code_of(other) == f"{code_of(plain)}.lower()"


def _bounded(place: Node, subject: cst.BaseExpression, operator: str, bound: cst.BaseExpression) -> list[Clue]:
    measured = assigned_to(place, subject)
    sized = argument_of(measured, "len")
    over, fixed, limit = ">" in operator, is_limit(bound), limit_of(bound)
    clue = Clue("", fixed, field_of(sized or subject), limit if len(operator) == 1 else None)
    counted = isinstance(measured, cst.Call) and name_of(measured.func) == "count"
    if sized or counted:
        if (operator, limit) in ((">", "0"), (">=", "1")):  # there are some, which is no matter of size
            return []
        if (operator, limit) in (("<", "1"), ("<=", "0")):
            return [Clue(Reason.REQUIRED, field=clue.field), replace(clue, reason=Reason.TOO_FEW, decisive=False)]
        if len(operator) == 2 and isinstance(bound, cst.Integer):
            clue = replace(clue, limit=str(bound.evaluated_value + (-1 if over else 1)))
        unit = unit_of(place, sized) if sized else "count"
        decisive = fixed and unit is not None and not counted and limit != "1"
        return [
            replace(clue, reason=_LENGTHS[u][not over], unit=u, decisive=decisive)
            for u in ([unit] if unit else _LENGTHS)
        ]
    if over and isinstance(measured, cst.Attribute) and measured.attr.value in ("size", "content_length"):
        return [
            replace(clue, reason=Reason.TOO_LARGE, unit="bytes", decisive=False),
            replace(clue, reason=Reason.EXCEEDS_MAX, decisive=False, vague=True),
        ]
    if (operator, limit) in (("<=", "0"), ("<", "1")):
        return [
            Clue(Reason.NOT_POSITIVE, operator == "<=", clue.field),
            replace(clue, reason=Reason.BELOW_MIN, decisive=False),
        ]
    clue = replace(clue, vague=not fixed)  # of two values out of order, either may be the wrong one
    plain = replace(clue, reason=Reason.EXCEEDS_MAX if over else Reason.BELOW_MIN)
    derived = isinstance(subject, cst.BinaryOperation) or is_limit(subject)  # no value of the client's own
    if derived or (over and limit == "0"):
        return [replace(plain, decisive=False)]
    if _COUNTS.search(f"{name_of(subject)} {name_of(bound)}"):
        sizes = [replace(clue, reason=reasons[not over], unit=unit) for unit, reasons in _LENGTHS.items()]
        return [replace(each, decisive=False) for each in (plain, *sizes)]
    other_way = Clue(Reason.BELOW_MIN if over else Reason.EXCEEDS_MAX, field=field_of(bound), vague=True)
    return [plain] if fixed else [plain, other_way]
