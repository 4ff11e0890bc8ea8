"""The ways in which a command or a tool refuses input without an error class: it prints and exits, or it returns."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

import libcst as cst

from guard.conventions.builtin import idiom
from guard.conventions.codes import words_in
from guard.scan.filters import flow
from guard.scan.sites.model import BuiltError, Found
from guard.scan.syntax.bindings import positional_names
from guard.scan.syntax.nodes import name_of
from guard.scan.syntax.source import Source, Statement
from guard.scan.values import names
from guard.scan.values.model import (
    Collection,
    Constant,
    OtherException,
    Parameter,
    Text,
    Value,
    Values,
    any_is,
    flatten,
    is_empty,
    only,
    union,
    words_of,
)
from guard.scan.values.project import Place, Project

_STATEMENTS_BEFORE = 3
_READS_AS_AN_ERROR = re.compile(r"\W*(?:error|invalid)\b", re.IGNORECASE)


def with_what_is_printed(place: Place, error: BuiltError) -> BuiltError | None:
    """An exit, with the message that goes with it. None for one that may be 0, and for a status with no message."""
    if any(isinstance(value, Text) and value.prose for value in error.status):  # `sys.exit("Give a name")`
        return replace(error, message=error.status, status=())
    if not error.status or any(is_empty(value) or value == Constant(0) for value in error.status):
        return None
    message = error.message or _printed_before(place, by_helper=_only_exits(place.statement))
    return replace(error, message=message, status=()) if message else None


def _only_exits(statement: Statement) -> bool:
    """Whether an exit ends a function that does little else."""
    function = statement.owner
    if function is None or function.keyword != "def" or statement.parent is not function:
        return False
    return function.stop - function.index <= _STATEMENTS_BEFORE + 2 and not function.decorator_names()


def returned_exits(project: Project, source: Source) -> Iterator[tuple[Place, Found]]:
    """`print("Give a name", file=sys.stderr)` and then `return 2`."""
    for convention in project.catalog.of_form("returned-exit"):
        if not project.leads(source).matters(convention.short_name) or not project.has_sign(source, convention.signs):
            continue
        project.depend_on(source, "+return")
        for statement in flow.returns_of_numbers(project.narrowing(source)):
            place = Place(project, statement)
            if (message := _printed_before(place)) and (node := _returned(statement)):
                yield place, Found(node, BuiltError(convention, convention.short_name, message))


def returned_errors(project: Project, tool: Statement) -> Iterator[tuple[Place, Found]]:
    """`return {"error": "Give a title"}` or `return "Error: give a title"` in a tool."""
    for convention in project.catalog.of_form("returned-error"):
        for statement in flow.returns_that_say_error(project.narrowing(tool.source), tool):
            place, node = Place(project, statement), _returned(statement)
            if node and _is_error_result(result := _result(place, node)):
                yield place, Found(node, BuiltError(convention, convention.short_name, result))


def _returned(statement: Statement) -> cst.BaseExpression | None:
    return next((node.value for node in statement.parents if type(node) is cst.Return), None)


def _result(place: Place, node: cst.BaseExpression) -> Values:
    """What a tool returns. In `[TextContent(text="Error: ...")]`, that is the text."""
    for inner in place.statement.parents:
        if type(inner) is cst.Arg and name_of(inner.keyword) == "text":
            return place.value_of(inner.value)
    return place.value_of(node)


def _is_error_result(result: Values) -> bool:
    for value in result:
        if isinstance(value, Collection) and _says_it_failed(value):
            return True
        if isinstance(value, Text) and _READS_AS_AN_ERROR.match(words_of(value)):
            return True
    return False


def _says_it_failed(result: Collection) -> bool:
    """`{"error": "text"}`, `{"status": "error", ...}` or `{"success": False, "message": "text"}`"""
    if any(result.keyed.get(key) == (Constant(False),) for key in ("success", "ok")):
        if any(isinstance(value, Text) and value.prose for value in result.members):
            return True
    is_labelled = any(isinstance(value, Text) and value.value == "error" for value in result.keyed.get("status", ()))
    return is_labelled or any_is(result.keyed.get("error", ()), Text, Collection)


def _printed_before(place: Place, *, by_helper: bool = False) -> Values:
    printed = []
    for statement in flow.statements_before(place.statement, _STATEMENTS_BEFORE):
        calls = (node for node in statement.parents if type(node) is cst.Call)
        call = next(calls, None)
        if call and any(word in idiom("prints") for word in name_of(call.func).split("_")):
            given = union(place.at(statement).value_of(each.value) for each in call.args if not each.keyword)
            printed.append(tuple(filter(_says_something, flatten(given))))
            if by_helper:
                printed.append(_printed_parameters(place.at(statement), given))
    return union(printed)


def _printed_parameters(place: Place, given: Values) -> Values:
    """The `m` of `print(m)` or `print(f"error: {m}")`, but not a name that a whole sentence mentions."""
    if any(isinstance(value, Text) and len(words_in(words_of(value))) > 1 for value in given):
        return ()
    candidates = positional_names(place.statement.owner) if place.statement.owner else []
    said = [name for name in candidates if place.statement.says(name)]
    return only(union(names.lookup(place, name) for name in said), Parameter)


def _says_something(value: Value) -> bool:
    """False for text that a function made, such as a report."""
    return isinstance(value, OtherException) or (
        isinstance(value, Text) and (value.of_exception or bool(words_of(value)))
    )
