"""The places where a project answers for its exceptions: handlers, middleware, decorators and `except` clauses."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import libcst as cst

from guard.scan.clues.answers import Answer, answer_of
from guard.scan.clues.parts import Part, after, block_of, parts_of
from guard.scan.sites.catching import NAMES_OF_AN_ERROR, is_general
from guard.scan.syntax.bindings import bound_by, parameters, parameters_of
from guard.scan.syntax.nodes import name_of
from guard.scan.syntax.source import Statement
from guard.scan.values import classes, instances
from guard.scan.values.model import Definition, Values, union
from guard.scan.values.project import Place, Project

_PLAIN_EXCEPTIONS = frozenset({"Exception", "BaseException", "ValueError", "KeyError", "TypeError"})


@dataclass(frozen=True)
class Handler:
    """The code that runs for some exception classes."""

    kind: Literal["registered", "annotated", "isinstance", "except"]
    place: Place
    """Where it names the classes."""
    classes: Values
    parts: tuple[Part, ...]
    error: str
    """The name that the exception has in those parts."""
    shared: tuple[Part, ...] = ()
    """What runs after a branch, for other classes too. It may build the body, but its statuses are not the branch's."""
    given: Mapping[str, Part] = field(default_factory=dict)
    """What a factory or a loop has put into its names."""

    @property
    def statements(self) -> list[Statement]:
        return [part.place.statement for part in self.parts]

    @property
    def is_function(self) -> bool:
        """Whether the handler is a whole function, as against a clause."""
        return self.kind in ("registered", "annotated")

    @property
    def answers_all(self) -> bool:
        """Whether the handler answers wherever its classes are raised, and not for one call."""
        return self.is_function or is_general(self.place)

    @cached_property
    def answer(self) -> Answer:
        own = answer_of(self.parts, self.error, self.given)
        if not self.shared:
            return own
        whole = answer_of(self.parts + self.shared, self.error, self.given)
        return replace(whole, statuses=own.statuses, attributes=own.attributes, lookups=own.lookups)


def body_of(project: Project, function: Statement, error: str, caught: Values) -> tuple[Part, ...]:
    """A handler's statements, less those that run only for other classes, or only for some subclasses."""
    return _for_all(project, block_of(function), error, caught)


def by_annotation(project: Project, function: Statement) -> Iterator[Handler]:
    """`def refusal_handler(request, error: Refused)`, however it is registered."""
    if function.keyword != "def" or NAMES_OF_AN_ERROR.isdisjoint(function.words()):
        return
    place = Place(project, function)
    for parameter in parameters(parameters_of(function)):
        name = parameter.name.value
        if parameter.annotation and name in NAMES_OF_AN_ERROR:
            caught = place.value_of(parameter.annotation.annotation)
            yield Handler("annotated", place, caught, body_of(project, function, name, caught), name)


def may_be_clause(header: Statement) -> bool:
    return header.keyword == "except" or _may_be_branch(header)


def clauses_at(project: Project, header: Statement) -> Iterator[Handler]:
    """An `except Refused as error:`, an `if isinstance(error, Refused):`, or what follows an `if not isinstance`."""
    place = Place(project, header)
    if header.keyword == "except":
        yield from _except_clause(place)
    elif is_general(place):
        yield from _branches(place)


def _except_clause(place: Place) -> Iterator[Handler]:
    header = place.statement
    words = header.words()
    if _PLAIN_EXCEPTIONS.issuperset(words[1:2]) and len(words) <= len(("except", "Exception", "as", "error")):
        return  # as most are, and they need not be parsed
    node = header.node
    assert isinstance(node, cst.ExceptHandler | cst.ExceptStarHandler)
    name = name_of(node.name.name) if node.name else ""
    caught = instances.classes_caught(place, node.type)
    yield Handler("except", place, caught, parts_of(place.project, block_of(header)), name)


def _branches(place: Place) -> Iterator[Handler]:
    project, header = place.project, place.statement
    test = cst.ensure_type(header.node, cst.If).test
    is_negated = type(test) is cst.UnaryOperation and type(test.operator) is cst.Not
    if is_negated and not _leaves(header):
        return
    for error, named in _class_tests(cst.ensure_type(test, cst.UnaryOperation).expression if is_negated else test):
        own = after(header) if is_negated else block_of(header)
        caught = instances.classes_caught(place, named)
        shared: tuple[Part, ...] = ()
        if not is_negated and not _leaves(header) and not _rebinds(own, error):
            shared = _for_all(project, _after_the_chain(header), error, caught)
        yield Handler("isinstance", place, caught, _for_all(project, own, error, caught), error, shared)


def _class_tests(test: cst.BaseExpression) -> Iterator[tuple[str, cst.BaseExpression]]:
    """The name and the classes of each `isinstance` in a condition, on either side of an `and` or an `or`."""
    if type(test) is cst.BooleanOperation:
        yield from _class_tests(test.left)
        yield from _class_tests(test.right)
    elif type(test) is cst.Call and name_of(test.func) == "isinstance" and len(test.args) == 2:
        yield name_of(test.args[0].value), test.args[1].value


def _may_be_branch(header: Statement) -> bool:
    return header.keyword in ("if", "elif") and header.has_word("isinstance")


def _for_all(project: Project, statements: list[Statement], error: str, caught: Values) -> tuple[Part, ...]:
    """Some statements, less the block of each `if isinstance(error, ...)` that not all the classes enter."""
    found, stop = [], 0
    for statement in statements:
        if statement.index >= stop:
            found.append(statement)
            if _may_be_branch(statement) and _is_for_others(Place(project, statement), error, caught):
                stop = statement.stop
    return parts_of(project, found)


def _is_for_others(branch: Place, error: str, caught: Values) -> bool:
    test = cst.ensure_type(branch.statement.node, cst.If).test
    tested = union(instances.classes_caught(branch, named) for name, named in _class_tests(test) if name == error)
    own = [cls for cls in caught if isinstance(cls, Definition)]
    return bool(tested) and any(set(tested).isdisjoint(classes.lineage(branch.project, cls)) for cls in own)


def _after_the_chain(header: Statement) -> list[Statement]:
    """What follows an `if` and its `elif` and `else` clauses."""
    last = header
    for statement in header.following():
        if statement.keyword not in ("elif", "else"):
            break
        last = statement
    return after(last)


def _leaves(header: Statement) -> bool:
    return list(header.block())[-1].keyword in ("return", "raise")


def _rebinds(statements: list[Statement], error: str) -> bool:
    """True for `error = ValidationError(error.text)`, after which the name stands for another exception."""
    beginning = [statement for statement in statements if statement.keyword == error]
    return any(binding.name == error for statement in beginning for binding in bound_by(statement))
