"""A dict that gives the status for each code, such as `{Code.TOO_LONG: 400, Code.GONE: 404}`.

An enum whose members hold a status, as `TOO_LONG = 400, "too_long"` does, is such a table too.
"""

from __future__ import annotations

from collections.abc import Iterator

import libcst as cst

from guard.scan.syntax.nodes import name_of, walk
from guard.scan.syntax.source import Statement
from guard.scan.values import imports, scopes
from guard.scan.values.model import Constant, External, Module, Named, Text, Values, literals, only, union
from guard.scan.values.project import Place, Project


def status_for(project: Project, table: str, reason: Values) -> Values:
    """The statuses that a table, given by its dotted name, has for a Reason."""
    rows = _rows(project, table)
    return union(rows.get(spelling, ()) for spelling in spellings(reason))


def statuses_of(project: Project, table: str) -> Values:
    """The numbers and names in all the rows of a table."""
    return union(_rows(project, table).values())


def spellings(values: Values) -> list[str]:
    """What a code goes by: its value, and the name of its constant."""
    found = literals(values)
    for value in values:
        if isinstance(value, Text | Constant) and value.symbol:
            found.append(value.symbol.name)
        elif isinstance(value, Named):
            found.append(value.short_name)
    return found


def rows_in(place: Place) -> Iterator[tuple[Values, Values]]:
    """The key of each row of the dicts in a statement, and the numbers and names in its value that may be statuses."""
    for node in place.statement.parents:
        if type(node) is cst.DictElement:
            key = node.key
            if type(key) is cst.Call and len(key.args) == 1:  # `Code.Name(TOO_LONG)`
                key = key.args[0].value
            yield place.value_of(key), statuses_in(place, node.value)


def statuses_in(place: Place, node: cst.CSTNode) -> Values:
    """The numbers and the constants in an expression, at any depth: the 400 of `Spec(status=400)`."""
    found = []
    for inner, above in walk(node):
        is_constant = type(inner) is cst.Integer or (name_of(inner).isupper() and type(above) is not cst.Attribute)
        if is_constant and isinstance(inner, cst.BaseExpression):
            found.append(only(place.value_of(inner), Constant, External))
        elif type(inner) is cst.Attribute and inner.attr.value == "value" and name_of(inner.value).isupper():
            found.append(only(place.value_of(inner.value), Constant, External))
    return union(found)


def _rows(project: Project, table: str) -> dict[str, Values]:
    return project.remember(("status table", table), lambda: _rows_by_code(project, table), dict[str, Values]())


def _rows_by_code(project: Project, table: str) -> dict[str, Values]:
    rows: dict[str, Values] = {}
    for statement in _definitions(project, table):
        if statement.keyword == "class":
            project.depend_on(statement.source, f"{statement.qualified_name}.*")
            for member in statement.block():
                if member.keyword.isupper():
                    rows[member.keyword] = only(statuses_in(Place(project, member), member.node), Constant)
        for key, statuses in rows_in(Place(project, statement)):
            rows |= dict.fromkeys(spellings(key), statuses)
    return rows


def _definitions(project: Project, table: str) -> Iterator[Statement]:
    module_name, _, name = table.rpartition(".")
    for path in project.find("", module_name):
        if source := imports.source_of(project, Module(path)):
            for binding in scopes.bindings_of(project, scopes.Variable(source, None, name)):
                yield binding.statement
