"""What an `except` clause does: it may end a `ValueError` in its own function, or answer for a whole application."""

from __future__ import annotations

import re

import libcst as cst

from guard.scan.syntax.bindings import positional_names
from guard.scan.syntax.conditions import first_clause
from guard.scan.syntax.nodes import name_of
from guard.scan.syntax.source import Statement
from guard.scan.values import instances, scopes
from guard.scan.values.model import External, Values
from guard.scan.values.project import Place

NAMES_OF_AN_ERROR = frozenset({"e", "ex", "exc", "err", "error", "exception"})
_CATCH_VALUE_ERRORS = {External(f"builtins.{name}") for name in ("ValueError", "Exception", "BaseException")}
_NAME_OF_A_DISPATCHER = re.compile(
    r"_*(?:main|cli|dispatch\w*|__call__|\w*middleware\w*|\w*(?:exception|error)s?_?\w*)"
)
_RUNS_ANY_VIEW = frozenset({"get_response", "call_next", "dispatch", "dispatch_request", "app", "application", "func"})
_LONGEST_TRY = 12


def is_caught(place: Place) -> bool:
    """Whether a `ValueError` that is raised here is handled by the same function."""
    if place.statement.keyword == "return":
        return False
    for header in place.statement.ancestors():
        if header.keyword == "with" and _suppresses(place.at(header)):
            return True
        if header.keyword == "try" and _handles(place.at(header)):
            return True
    return False


def is_swallowed(raised: Statement) -> bool:
    """Whether the nearest `try` begins its handlers with an `except Exception:` that goes on with the work."""
    attempt = next((header for header in raised.ancestors() if header.keyword == "try"), None)
    handler = attempt and next(attempt.following(), None)
    if raised.keyword != "raise" or not handler or handler.words() != ["except", "Exception"]:
        return False
    return not any(handler.source.offsets(word, handler) for word in ("raise", "return", "exit", "abort"))


def _suppresses(header: Place) -> bool:
    """`with suppress(ValueError):`"""
    if not header.statement.has_word("suppress"):
        return False
    for item in cst.ensure_type(header.statement.node, cst.With).items:
        if type(call := item.item) is cst.Call and name_of(call.func) == "suppress":
            if any(_catch_value_errors(header.value_of(argument.value)) for argument in call.args):
                return True
    return False


def _handles(attempt: Place) -> bool:
    """Whether a `try` has an `except ValueError:` that does not end by raising it again."""
    for handler in attempt.statement.following():
        if handler.keyword != "except":
            break
        if _catch_value_errors(instances.classes_caught(attempt.at(handler), getattr(handler.node, "type", None))):
            return not _ends_in_bare_raise(handler)
    return False


def _ends_in_bare_raise(handler: Statement) -> bool:
    last = handler.source[handler.stop - 1]
    return last.parent is handler and last.words() == ["raise"]


def _catch_value_errors(caught: Values) -> bool:
    return not _CATCH_VALUE_ERRORS.isdisjoint(caught)


def is_general(clause: Place) -> bool:
    """Whether a clause answers for whatever a view raises, as against one call that its own function makes."""
    header, function = clause.statement, clause.statement.owner
    if function is None or _NAME_OF_A_DISPATCHER.fullmatch(function.name.lower()):
        return True
    if header.keyword != "except":  # an `isinstance` test of an error that the function is given
        return not errors_given_to(function).isdisjoint(header.words())
    attempt = first_clause(header)
    inside = range(attempt.index + 1, attempt.stop)
    return len(inside) <= _LONGEST_TRY and any(_runs_any_code(clause.at(header.source[index])) for index in inside)


def errors_given_to(function: Statement) -> frozenset[str]:
    """The parameters of a function that are named as exceptions are, or the second of a hook for `sys.excepthook`."""
    if function.keyword == "def" and function.name.endswith("excepthook"):
        return frozenset(positional_names(function)[1:2])
    if function.keyword != "def" or NAMES_OF_AN_ERROR.isdisjoint(function.words()):
        return frozenset()
    return NAMES_OF_AN_ERROR.intersection(positional_names(function))


def _runs_any_code(place: Place) -> bool:
    """True for `yield`, for `await self.app(...)`, and for a call of a function that is a parameter."""
    statement = place.statement
    if statement.keyword == "yield":
        return True
    for node in statement.parents:
        if type(node) is cst.Call and (name_of(node.func) in _RUNS_ANY_VIEW or _is_variable(place, node.func)):
            return True
    return False


def _is_variable(place: Place, node: cst.BaseExpression) -> bool:
    function = place.statement.owner
    while type(node) is cst.Name and function and function.keyword == "def":
        bindings = scopes.bindings_of(place.project, scopes.Variable(function.source, function, node.value))
        if bindings:
            return all(binding.how in ("parameter", "assigned") for binding in bindings)
        function = function.owner
    return False
