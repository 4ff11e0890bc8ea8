"""A status that is looked up from an error's code: in a dict, or in the enum that the code is a member of."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import libcst as cst

from guard.scan.clues.parts import Part
from guard.scan.syntax.nodes import name_of
from guard.scan.values import scopes
from guard.scan.values.project import Place


@dataclass(frozen=True)
class Lookup:
    """`STATUSES[error.code]`, `STATUSES.get(code, 400)`, or `error.code.status`."""

    place: Place
    holder: str
    """The `error` of `error.code`. Empty if the key is a plain name."""
    key: str
    table: cst.BaseExpression | None = None
    """None where the status is an attribute of the key."""
    default: cst.BaseExpression | None = None


def lookups_in(part: Part) -> Iterator[Lookup]:
    """Whatever has the shape of a look-up. Whether it gives a status is not checked."""
    for node in part.parents:
        table = default = None
        if type(node) is cst.Subscript:
            table, key = node.value, getattr(node.slice[0].slice, "value", None)
        elif type(node) is cst.Call and type(node.func) is cst.Attribute and name_of(node.func) == "get" and node.args:
            table, key = node.func.value, node.args[0].value
            default = node.args[1].value if len(node.args) > 1 else None
        elif type(node) is cst.Attribute and ("status" in node.attr.value or "http" in node.attr.value):
            key = node.value
        else:
            continue
        if type(key) is cst.Attribute and name_of(key) == "value":
            key = key.value
        if type(key) is cst.Name:
            yield Lookup(part.place, "", key.value, table, default)
        elif type(key) is cst.Attribute and type(key.value) is cst.Name:
            yield Lookup(part.place, key.value.value, key.attr.value, table, default)


def dotted_name(place: Place, table: cst.BaseExpression) -> str:
    """The dotted name of a global of this module, or of one that it imports by name. Empty if it is neither."""
    project, source, name = place.project, place.statement.source, name_of(table)
    for binding in scopes.bindings_of(project, scopes.Variable(source, None, name)):
        paths: Iterable[str] = [source.path]
        if origin := binding.origin:
            folder = source.path[: source.path.rfind("/") + 1]
            paths = project.find(folder, "." * origin.level + ".".join(origin.module))
        for path in paths:
            return f"{project.modules.name_of(path + '__init__.py' if path.endswith('/') else path)}.{name}"
    return ""
