"""The `ValueError`s that never leave their function."""

from __future__ import annotations

import libcst as cst

from guard.scan.syntax.nodes import name_of
from guard.scan.syntax.source import Statement
from guard.scan.values import instances
from guard.scan.values.model import External, Values
from guard.scan.values.project import Place

_CATCH_VALUE_ERRORS = {External(f"builtins.{name}") for name in ("ValueError", "Exception", "BaseException")}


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
