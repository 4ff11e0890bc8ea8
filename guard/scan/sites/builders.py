"""Which nodes of a statement build an error: calls of classes, factories and methods, and returned tuples."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import libcst as cst

from guard.conventions.builtin import idiom
from guard.scan.filters import terms
from guard.scan.sites import afterwards, direct, exits, factories, subclasses, tuples
from guard.scan.sites.arguments import Arguments, Invocation, arguments_of
from guard.scan.sites.model import BuiltError, Found
from guard.scan.syntax.nodes import name_of
from guard.scan.syntax.source import Statement
from guard.scan.values import classes, receivers
from guard.scan.values.instances import is_refusal
from guard.scan.values.model import Definition, Error, Unknown, Value, all_are, is_function
from guard.scan.values.project import Place, Project

Nodes = set[cst.CSTNode]


def errors_in(place: Place, *, every_raise: bool = False, statuses: frozenset[str] = frozenset()) -> Iterator[Found]:
    """Each error that a statement builds, whether its status refuses input or a caller decides that.

    Only the calls that the file's leads point at are looked up, and with `every_raise` whatever is raised.
    `statuses` are more names that may hold a status.
    """
    statement, leads = place.statement, place.leads
    around_status = _nodes_around(statement, leads.statuses_in(statement, statuses))
    for node, above in statement.parents.items():
        is_raised = type(above) is cst.Raise and node is above.exc
        error = None
        if type(node) is cst.Call:
            name = name_of(node.func)
            if name and (leads.matters(name) or node in around_status or (is_raised and every_raise)):
                error = _called(place, node, around_status)
        elif is_raised and (type(node) is cst.Name or type(node) is cst.Attribute):
            if leads.matters(name_of(node)) or every_raise:
                error = _raised_class(place, node)
        elif type(node) is cst.Tuple and tuples.is_returned(statement, node):
            error = tuples.returned_response(place, node)
        if error and error.convention.form == "exit" and not error.indirect:
            error = exits.with_what_is_printed(place, error)
        if error and (not error.convention.signs or error.indirect or _has_sign(place, error)):
            assert isinstance(node, cst.BaseExpression)
            yield Found(node, error)
    if leads.may_set_status(statement, statuses):
        yield from afterwards.statuses_set(place)


def templates_of(project: Project, function: Statement, statuses: frozenset[str] = frozenset()) -> list[BuiltError]:
    """The errors that make a function a factory, in terms of its parameters. `statuses` are those given a status."""

    def work_out() -> list[BuiltError]:
        leads = project.leads(function.source)
        names = leads.with_local_aliases(statuses, function)
        found = []
        for statement in leads.templates(function, names):
            for _, error in errors_in(Place(project, statement), statuses=names):
                if factories.factory_of(Place(project, statement), error) is function:
                    found.append(error)
        return found

    return project.remember(("templates", function, statuses), work_out, [])


def refuses_unasked(project: Project, value: Value) -> bool:
    """Whether calling it can refuse input without being given a status, so that its name has to be searched for."""
    if isinstance(value, Definition) and is_function(value) and not classes.convention_of(project, value):
        errors = templates_of(project, value.statement)
    else:
        errors = list(filter(None, [_built_by(project, value, Arguments())]))
    if any(error.convention.form == "value-error" for error in errors):  # its subclasses count only in validators
        return classes.convention_of(project, value) is not None
    return any(is_refusal(project, error.convention, error.status) for error in errors)


def _has_sign(place: Place, error: BuiltError) -> bool:
    return place.project.has_sign(place.statement.source, error.convention.signs)


def _nodes_around(statement: Statement, words: set[str]) -> Nodes:
    """The nodes that are or hold one of some words. Helpers are found so, since `json` or `render` is in every file."""
    around: Nodes = set()
    if not words:
        return around
    for node in statement.parents:
        if _as_word(node) in words:
            above: cst.CSTNode | None = node
            while above is not None and above not in around:
                around.add(above)
                above = statement.parents[above]
    return around


def _as_word(node: cst.CSTNode) -> str:
    if type(node) is cst.SimpleString:
        return terms.QUOTED + node.value[1:4]
    return node.value if type(node) is cst.Name or type(node) is cst.Integer else ""


def _raised_class(place: Place, node: cst.BaseExpression) -> BuiltError | None:
    """`raise Refused`"""
    for cls in place.value_of(node):
        if error := subclasses.built_by(place.project, cls, Arguments()):
            return error
    return None


def _called(place: Place, call: cst.Call, around_status: Nodes) -> BuiltError | None:
    project = place.project
    callees = place.value_of(call.func)
    for callee in callees:
        error = None
        if classes.inherited_convention(project, callee):
            error = _built_by(project, callee, _arguments(place, call))
        elif isinstance(callee, Definition) and is_function(callee):
            error = _built_by_factory(place, call, callee.statement, around_status)
        if error:
            return afterwards.with_neighbouring_message(place, call, error)
    if all_are(callees, Unknown, Error) and (convention := receivers.guessed_convention(place, call)):
        if error := direct.built_from(project, convention, convention.short_name, arguments_of(place, call)):
            return afterwards.with_neighbouring_message(place, call, error)
    return None


def _arguments(place: Place, call: cst.Call) -> Arguments:
    """Flask's `make_response((body, 400))` is `make_response(body, 400)`."""
    if (
        name_of(call.func) in idiom("takes-tuple")
        and len(call.args) == 1
        and type(pair := call.args[0].value) is cst.Tuple
    ):
        return Arguments([partial(place.value_of, element.value) for element in pair.elements])
    return arguments_of(place, call)


def _built_by(project: Project, callee: Value, given: Arguments) -> BuiltError | None:
    if isinstance(callee, Definition) and is_function(callee):
        convention = classes.convention_of(project, callee)
        return direct.built_from(project, convention, callee.short_name, given) if convention else None
    return subclasses.built_by(project, callee, given)


def _built_by_factory(place: Place, call: cst.Call, function: Statement, around_status: Nodes) -> BuiltError | None:
    invocation = factories.invocation_of(place, call, function)
    templates = templates_of(place.project, function, _given_a_status(call, invocation, around_status))
    if not templates:
        return factories.by_opaque_helper(place, call, invocation)
    for template in templates:
        if error := factories.at_call(place.project, template, invocation):
            return error
    return None


def _given_a_status(call: cst.Call, invocation: Invocation, around_status: Nodes) -> frozenset[str]:
    """The parameters to which a call may give a status."""
    by_position = {slot.position: name for name, slot in invocation.slots.items()}
    found = set()
    for position, argument in enumerate(call.args):
        if argument not in around_status:
            continue
        name = name_of(argument.keyword) if argument.keyword else by_position.get(position)
        found.update([name] if name in invocation.slots and not argument.star else invocation.every_parameter)
    return frozenset(filter(None, found))
