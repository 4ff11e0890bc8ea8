"""What a call gives back."""

from __future__ import annotations

import libcst as cst

from guard.scan.meaning import evaluate, idioms, lineages, members, names
from guard.scan.meaning.project import Place, Project
from guard.scan.meaning.values import (
    OPAQUE,
    TEXT,
    Constant,
    Definition,
    Error,
    External,
    Foreign,
    Instance,
    Opaque,
    Text,
    Value,
    Values,
    data,
    leaves,
    union,
)
from guard.scan.syntax.nodes import name_of

DEEPEST = 2
"""How many calls in a row are followed into the functions that they call. Without a bound it is the whole project."""

_UNTOLD: Values = (Opaque(called=True),)


def result_of(place: Place, call: cst.Call) -> Values:
    if (idiom := idioms.result_of(place, call)) is not None:
        return idiom
    results = _returned_by_callee(place, call)
    told = list(leaves(results))
    if any(isinstance(value, Error | Foreign) for value in results) or any(_is_plain_text(value) for value in told):
        return results
    with place.project.at_depth(DEEPEST):
        given = [value for argument in call.args for value in leaves(evaluate.value_of(place, argument.value))]
    if error := next((value for value in given if isinstance(value, Error)), None):
        return (error,)
    if all(isinstance(value, Opaque | Instance) for value in results):
        name = name_of(call.func)
        if any(isinstance(value, Foreign) for value in given) and "code" not in name:
            return TEXT
        if evaluate.is_opaque(results) and (named := names.by_name(name)) != OPAQUE:
            return named
    return results


def _is_plain_text(value: Value) -> bool:
    return isinstance(value, Text) and not value.code


def _returned_by_callee(place: Place, call: cst.Call) -> Values:
    project = place.project
    if project.depth < DEEPEST:
        return union(_returned(project, callee) for callee in evaluate.value_of(place, call.func))
    return (Error(),) if members.holds_errors(name_of(call.func)) else errors_of_class(place, call.func) or _UNTOLD


def errors_of_class(place: Place, node: cst.BaseExpression) -> Values:
    """An instance of what a name stands for, if that is an error. No file is opened for any other name."""
    name = name_of(node)
    classes = evaluate.value_of(place, node) if name and place.leads.matters(name) else ()
    errors = tuple(Error(kind) for cls in classes if (kind := lineages.error_kind(place.project, cls)))
    return errors or ((Foreign(),) if name.endswith(("Error", "Exception")) else ())


def _returned(project: Project, callee: Value) -> Values:
    if isinstance(callee, Error | Text):  # a method of one
        return (callee,)
    if isinstance(callee, Definition) and callee.statement.keyword == "def" and not lineages.kind_of(project, callee):
        function = Place(project, callee.statement)
        return project.remember(("returned", callee, project.depth), lambda: _returns(function), ()) or _UNTOLD
    made = lineages.instance_of(project, callee)
    if isinstance(callee, External) and made == (Instance(callee),) and not lineages.short_name(callee)[0].isupper():
        return _UNTOLD
    return made or _UNTOLD


def _returns(function: Place) -> Values:
    header = function.statement
    statements = (s for s in function.narrowing.mentions("return", header) if s.owner is header)
    returns = [(s, node.value) for s in statements for node in s.parents if type(node) is cst.Return and node.value]
    with function.project.at_depth(function.project.depth + 1):
        returned = data(
            union(evaluate.value_of(function.at(statement), node) for statement, node in returns), exact=True
        )
    found = tuple(value for value in returned if value != Constant(None))
    if evaluate.is_opaque(found):
        return names.annotated(function, cst.ensure_type(header.node, cst.FunctionDef).returns)
    return found
