"""The places where a project answers for its exceptions: handlers, middleware, decorators and `except` clauses."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

import libcst as cst

from guard.conventions.builtin import idiom
from guard.scan.clues.answers import block_of
from guard.scan.sites.catching import is_general
from guard.scan.syntax.bindings import parameters, parameters_of, positional_names
from guard.scan.syntax.nodes import name_of
from guard.scan.syntax.source import Source, Statement
from guard.scan.values import instances
from guard.scan.values.model import Definition, Values, is_function
from guard.scan.values.project import Place, Project

_NAMES_OF_AN_ERROR = frozenset({"e", "ex", "exc", "err", "error", "exception"})


class Handler(NamedTuple):
    place: Place
    """Where it names the classes."""
    classes: Values
    statements: list[Statement]
    error: str
    """The name that the exception has in those statements."""
    is_registered: bool = False


def registration_words() -> tuple[str, ...]:
    return (*idiom("registers-handler"), *idiom("decorates-handler"))


def registered_in(project: Project, source: Source, words: frozenset[str]) -> Iterator[Handler]:
    """`@app.exception_handler(Refused)`, `app.add_error_handler(Refused, answer)` and `handlers={Refused: answer}`."""
    for word in sorted(words.intersection(registration_words())):
        for statement in project.narrowing(source).mentions(word):
            if statement.defines or statement.keyword in ("from", "import"):
                continue
            place = Place(project, statement)
            for caught, function in _registrations(place, word):
                names = [name for name in positional_names(function) if not re.match("_*(?:req|resp|ctx|conn)", name)]
                error = next((name for name in names if name != "_"), "")
                yield Handler(place, instances.classes_caught(place, caught), block_of(function), error, True)


def by_annotation(project: Project, function: Statement) -> Iterator[Handler]:
    """`def refusal_handler(request, error: Refused)`, however it is registered."""
    if function.keyword != "def" or _NAMES_OF_AN_ERROR.isdisjoint(function.words()):
        return
    place = Place(project, function)
    for parameter in parameters(parameters_of(function)):
        if parameter.annotation and parameter.name.value in _NAMES_OF_AN_ERROR:
            caught = place.value_of(parameter.annotation.annotation)
            yield Handler(place, caught, block_of(function), parameter.name.value, is_registered=True)


def clause_at(project: Project, header: Statement) -> Handler | None:
    """An `except Refused as error:`, or an `if isinstance(error, Refused):`."""
    place = Place(project, header)
    if header.keyword == "except":
        if set(header.words()[1:2]) <= {"Exception", "BaseException", "ValueError", "KeyError", "TypeError"}:
            if len(header.words()) <= len(("except", "Exception", "as", "error")):
                return None  # as most are, and they need not be parsed
        node = header.node
        assert isinstance(node, cst.ExceptHandler | cst.ExceptStarHandler)
        name = name_of(node.name.name) if node.name else ""
        return Handler(place, instances.classes_caught(place, node.type), block_of(header), name)
    if header.keyword in ("if", "elif") and header.words()[1:2] == ["isinstance"] and is_general(place):
        test = cst.ensure_type(header.node, cst.If).test
        if type(test) is cst.Call and len(test.args) == 2:
            error, caught = (argument.value for argument in test.args)
            return Handler(place, instances.classes_caught(place, caught), block_of(header), name_of(error))
    return None


def _registrations(place: Place, word: str) -> Iterator[tuple[cst.BaseExpression, Statement]]:
    statement = place.statement
    for node in statement.parents:
        if type(node) is cst.DictElement:
            yield from ((node.key, function) for function in _functions(place, node.value))
        if type(node) is not cst.Call or name_of(node.func) != word or not node.args:
            continue
        if statement.keyword == "@":
            function = next(after for after in statement.following() if after.keyword != "@")
            yield from ((argument.value, function) for argument in node.args if function.keyword == "def")
            continue
        above = statement.parents[node]
        given = above.args if type(above) is cst.Call and above.func is node else node.args[1:]
        for argument in given[:1]:
            yield from ((node.args[0].value, function) for function in _functions(place, argument.value))


def _functions(place: Place, node: cst.BaseExpression) -> list[Statement]:
    if type(node) is not cst.Name and type(node) is not cst.Attribute:
        return []
    return [value.statement for value in place.value_of(node) if isinstance(value, Definition) and is_function(value)]
