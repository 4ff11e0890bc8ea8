"""What a function is to its framework: a validator, a tool, a command, or a helper of one of those."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import libcst as cst

from guard.conventions import Convention
from guard.conventions.schema import MARKS_FUNCTIONS
from guard.scan.filters import flow
from guard.scan.filters.terms import Mark
from guard.scan.sites import inputs
from guard.scan.syntax.bindings import positional_names
from guard.scan.syntax.nodes import chain, name_of, walk
from guard.scan.syntax.source import Source, Statement
from guard.scan.values import classes, scopes
from guard.scan.values.model import Definition, Value, is_function
from guard.scan.values.project import Place, Project

COLLECTS = "collector"
_FARTHEST_HELPER = 2


class Role(NamedTuple):
    function: Statement
    name: str
    """The form of the convention that gives it: `validator`, `tool`, `command` or `collector`."""
    parameters: frozenset[str] | None = None
    """Those that hold input, or that collect errors. None for all."""
    distance: int = 0


def marks_functions(project: Project, value: Value) -> bool:
    """Whether it is a decorator such as pydantic's `field_validator`."""
    convention = classes.convention_of(project, value)
    return convention is not None and convention.form in MARKS_FUNCTIONS


def roles_in(project: Project, source: Source) -> Iterator[Role]:
    """The roles of a file's functions: by their decorators, by what they call, and by what is done with them."""
    leads = project.leads(source)
    for function in leads.decorated():
        for decorator in function.decorators():
            if leads.matters(decorator.called_name.rpartition(".")[2]):
                node = cst.ensure_type(decorator.node, cst.Decorator).decorator
                if convention := _marking(Place(project, decorator), node):
                    yield Role(function, convention.form)
    for convention in (*project.catalog.of_form("command"), *project.catalog.of_form("tool")):
        if (
            convention.companions
            and leads.matters(convention.short_name)
            and project.has_sign(source, convention.signs)
        ):
            yield from _by_companions(project, source, convention)
    for mark in project.marks(source):
        project.depend_on(source, f"+{mark.function.rpartition('.')[2]}")
        given = frozenset(mark.parameters.split(",")) if mark.parameters else None
        for function in filter(_is_function, flow.definitions_named(source, mark.function)):
            yield Role(function, mark.role, given, int(mark.distance))


def registered_in(place: Place) -> Iterator[Mark]:
    """The functions that a statement hands to a framework: `AfterValidator(even)`, `server.tool()(search)`."""
    for node in place.statement.parents:
        if type(node) is not cst.Call or not node.args:
            continue
        callee = node.func.func if type(node.func) is cst.Call else node.func
        if name_of(callee) in place.project.catalog.marking_names and (convention := _marking(place, callee)):
            for value in place.value_of(node.args[0].value):
                if isinstance(value, Definition) and is_function(value):
                    yield _mark(value.statement, convention.form)


def helpers_of(project: Project, role: Role) -> Iterator[Mark]:
    """The project's functions to which a tool or a command passes its input."""
    if role.distance >= _FARTHEST_HELPER:
        return
    function = role.function
    names = inputs.input_names(Place(project, function), function, role.parameters)
    for statement in flow.calls_that_mention(function, names):
        for helper, given in _calls_given(Place(project, statement), names):
            yield _mark(helper, role.name)._replace(parameters=",".join(given), distance=str(role.distance + 1))


def collectors_of(place: Place, name: str) -> Iterator[Mark]:
    """The functions that are given a collection of errors to add to, as in `check_dates(event, errors)`."""
    function = place.statement.owner
    if function is None or function.keyword != "def":
        return
    for statement in flow.calls_that_mention(function, {name}):
        if statement.index < place.statement.index:
            for helper, given in _calls_given(place.at(statement), {name}, only_whole=True):
                yield _mark(helper, COLLECTS)._replace(parameters=",".join(given))


def _by_companions(project: Project, source: Source, convention: Convention) -> Iterator[Role]:
    """A function that calls `parse_args` is a command, and one that takes an MCP `Context` is a tool."""
    for word in convention.companions:
        project.depend_on(source, f"+{word}")
        for statement in project.narrowing(source).mentions(word):
            if convention.form == "tool" and statement.keyword == "def":
                yield Role(statement, convention.form)
            elif convention.form == "command" and statement.owner and _is_function(statement.owner):
                yield Role(statement.owner, convention.form, frozenset())


def _is_function(statement: Statement | None) -> bool:
    return statement is not None and statement.keyword == "def"


def _mark(function: Statement, role: str) -> Mark:
    return Mark(function.source.path, function.qualified_name, role)


def _marking(place: Place, node: cst.BaseExpression) -> Convention | None:
    """The convention of a decorator, or of a function that registers another."""
    if type(node) is cst.Call:
        node = node.func
    project = place.project
    for convention in project.catalog.named(name_of(node)):
        if convention.form in MARKS_FUNCTIONS and convention.receiver and type(node) is cst.Attribute:
            if _has_its_receiver(place, convention, node.value):
                return convention
    for value in place.value_of(node):
        if marks_functions(project, value):
            return classes.convention_of(project, value)
    return None


def _has_its_receiver(place: Place, convention: Convention, receiver: cst.BaseExpression) -> bool:
    """A tool may be registered on any object. attrs' `@size.validator` needs `size` to be a field of the same class."""
    statement = place.statement
    if convention.form != "validator":
        return not convention.signs or place.project.has_sign(statement.source, convention.signs)
    if type(receiver) is not cst.Name or statement.owner is None:
        return False
    return bool(scopes.bindings_of(place.project, scopes.Variable(statement.source, statement.owner, receiver.value)))


def _calls_given(place: Place, names: set[str], *, only_whole: bool = False) -> Iterator[tuple[Statement, list[str]]]:
    """Each function of the project that a statement calls with one of some names, and the parameters that get one."""
    for call in place.statement.parents:
        if type(call) is not cst.Call or name_of(chain(call.func)[0]) in names:  # a method of the input is no helper
            continue
        given = [_holds(argument.value, names, only_whole=only_whole) for argument in call.args]
        if not any(given):
            continue
        for callee in place.value_of(call.func):
            if isinstance(callee, Definition) and is_function(callee):
                if parameters := _parameters_given(call, callee.statement, given):
                    yield callee.statement, parameters


def _holds(argument: cst.BaseExpression, names: set[str], *, only_whole: bool) -> bool:
    nodes = [argument] if only_whole else [node for node, _ in walk(argument)]
    return any(type(node) is cst.Name and node.value in names for node in nodes)


def _parameters_given(call: cst.Call, function: Statement, given: list[bool]) -> list[str]:
    by_position = dict(enumerate(positional_names(function)))
    found = set()
    for position, argument in enumerate(call.args):
        if given[position] and not argument.star:
            found.add(name_of(argument.keyword) or by_position.get(position, ""))
    return sorted(found - {""})
