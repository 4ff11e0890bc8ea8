"""Which nodes of a statement build an error: calls of classes, factories and methods, and returned tuples."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

import libcst as cst

from guard.scan.ecosystems import RETURNED_TUPLE, Kind, Slot
from guard.scan.meaning import afterwards, classes, factories, lineages, verdicts
from guard.scan.meaning.arguments import Arguments, arguments_of
from guard.scan.meaning.evaluate import is_opaque, value_of
from guard.scan.meaning.project import Place, Project
from guard.scan.meaning.values import (
    Definition,
    Error,
    External,
    Group,
    Instance,
    StatusCode,
    Text,
    Value,
    guessed,
)
from guard.scan.meaning.verdicts import Build
from guard.scan.syntax.nodes import name_of
from guard.scan.syntax.source import Statement


def built_in(place: Place, *, every_raise: bool = False) -> Iterator[tuple[cst.BaseExpression, Build]]:
    """Each error that a statement builds, whatever its status, and the node that builds it."""
    matters = place.leads.matters
    given_status = _given_status(place)
    for node, above in place.statement.parents.items():
        raised = type(above) is cst.Raise and node is above.exc
        build = None
        if type(node) is cst.Call:
            if (name := name_of(node.func)) and (matters(name) or node in given_status or (raised and every_raise)):
                build = _called(place, node)
        elif raised and (name := name_of(node)) and (matters(name) or every_raise):
            assert isinstance(node, cst.BaseExpression)
            found = (classes.built_by(place.project, cls, Arguments()) for cls in value_of(place, node))
            build = next(filter(None, found), None)
        elif type(node) is cst.Tuple and _is_returned(place.statement, node):
            build = _returned_tuple(place, node)
        if build:
            assert isinstance(node, cst.BaseExpression)
            yield node, build
    if "status" in place.statement.code:
        yield from afterwards.statuses_set(place)


def _given_status(place: Place) -> set[cst.CSTNode]:
    """The nodes around each word that may be a status. A helper that builds a response is found by these.

    Its own name, such as `json` or `render`, would be found in too many files.
    """
    statement, around = place.statement, set()
    if words := place.leads.statuses_in(statement):
        for node in statement.parents:
            if type(node) in (cst.Name, cst.Integer) and getattr(node, "value", None) in words:
                above = statement.parents[node]
                while above is not None and above not in around:
                    around.add(above)
                    above = statement.parents[above]
    return around


def can_build(project: Project, value: Value) -> bool:
    """Whether calling it builds a validation error."""
    if not isinstance(value, Definition | External):
        return False
    if isinstance(value, Definition) and value.statement.keyword == "def":
        return bool(lineages.kind_of(project, value) or factories.template(project, value.statement))
    return bool(
        lineages.kind_of(project, value) or lineages.error_kind(project, value) or _is_http_class(project, value)
    )


def _is_http_class(project: Project, value: Value) -> bool:
    """Whether it is a class of HTTP errors, or one of responses that can have a status that counts."""
    kind = lineages.inherited_kind(project, value)
    if kind is None or kind.status is None or not isinstance(value, Definition):
        return False
    return kind.form == "error" or not lineages.fixed_status(project, value) or lineages.status_counts(project, value)


def _called(place: Place, call: cst.Call) -> Build | None:
    project = place.project
    callees = value_of(place, call.func)
    for callee in callees:
        if isinstance(callee, Definition) and callee.statement.keyword == "def":
            build = factories.called(place, call, callee)
        elif lineages.inherited_kind(project, callee):
            build = classes.built_by(project, callee, arguments_of(place, call))
        else:
            continue
        if build:
            return build
    if is_opaque(callees) and isinstance(call.func, cst.Attribute):
        kind = next((kind for kind in project.kinds.get(name_of(call.func), ()) if kind.receiver), None)
        if kind and _seems_to_receive(place, kind, call.func.value) and len(call.args) > _first_needed(kind):
            return classes.of_row(project, kind, kind.names[0], arguments_of(place, call))
    return None


def _first_needed(kind: Kind) -> int:
    """The position of the argument without which a method is some namesake."""
    return (kind.status if isinstance(kind.status, Slot) else kind.message).position or 0


def _is_returned(statement: Statement, node: cst.CSTNode) -> bool:
    above = statement.parents[node]
    return type(above) is cst.Return or (type(above) is cst.IfExp and _is_returned(statement, above))


def _returned_tuple(place: Place, node: cst.Tuple) -> Build | None:
    """Flask's `return body, status`."""
    if len(node.elements) not in (2, 3):
        return None
    body, status = (element.value for element in node.elements[:2])
    if isinstance(status, cst.Call) and name_of(status.func) not in ("int", "HTTPStatus"):
        return None
    build = Build(
        RETURNED_TUPLE,
        "response",
        status=tuple(v for v in value_of(place, status) if type(v) not in (StatusCode, Text)),
    )
    if not verdicts.counts(build, place.project.config.statuses):
        return None
    message = value_of(place, body)
    plainly = isinstance(body, cst.Dict) or (isinstance(body, cst.Call) and name_of(body.func) == "jsonify")
    keyed = any(isinstance(value, Group) and value.keyed for value in message)
    in_flask = any(place.statement.source.offsets(package) for package in ("flask", "quart"))
    is_view = place.statement.owner is not None and any(place.statement.owner.decorators())
    told = any(isinstance(value, Text | Group | Error) for value in guessed(message))
    sure = plainly or keyed or (in_flask and (told or (is_view and is_opaque(guessed(message)))))
    return replace(build, message=message) if sure else None


def _seems_to_receive(place: Place, kind: Kind, receiver: cst.BaseExpression) -> bool:
    """Whether something whose class is out of sight is a form, say: by its name, or by how it is used."""
    told = [name_of(receiver.value if isinstance(receiver, cst.Subscript) else receiver)]
    mixin = False
    for value in guessed(value_of(place, receiver)):
        if isinstance(value, Instance):
            line = lineages.lineage(place.project, value.of)
            told += map(lineages.short_name, line)
            mixin = name_of(receiver) == "self" and "Mixin" in lineages.short_name(value.of)
        elif isinstance(value, Text | Group):
            return False
    source, function = place.statement.source, place.statement.owner
    return (
        any(re.search(kind.receiver, name) for name in told)
        or (mixin and any(source.offsets(package) for package in kind.packages))
        or any(source.offsets(word, function) for word in kind.companions)
    )
