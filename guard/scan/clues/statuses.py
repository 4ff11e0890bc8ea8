"""How a status is tied to an exception class: as an attribute, a default, an argument, or a row of a table."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

import libcst as cst

from guard.conventions import Slot
from guard.conventions.statuses import status_named
from guard.scan.clues import shapes
from guard.scan.sites import status_tables
from guard.scan.syntax.bindings import attribute_assignments, bound_by, parameters, parameters_of, reaching
from guard.scan.syntax.nodes import name_of, walk
from guard.scan.syntax.source import Statement
from guard.scan.values import classes, instances, scopes
from guard.scan.values.model import Definition, Values
from guard.scan.values.project import DEEPEST, Place, Project

_NAME_OF_A_TABLE = re.compile(r"\w*(?:status|http|error|exc|code|fault)\w*", re.IGNORECASE)
_OTHER_STATUS = re.compile(r"[45]\d\d")


def is_spelling(project: Project, word: str) -> bool:
    """Whether a word is a status that refuses input: `400`, `HTTP_400_BAD_REQUEST` or `INVALID_ARGUMENT`."""
    status = int(word) if word.isdecimal() else status_named(word) or word
    return status in project.catalog.every_refusal


def fixed_slot(project: Project, spellings: Iterable[str]) -> Slot | None:
    """The status among some numbers and names. One that refuses input comes before any other."""
    found = None
    for spelling in spellings:
        for convention in project.catalog.conventions if spelling.isupper() else ():
            if convention.status and spelling in convention.status.refusals:
                return Slot(fixed=spelling, refusals=convention.status.refusals)
        if _OTHER_STATUS.fullmatch(spelling):
            if int(spelling) in project.config.statuses:
                return Slot(fixed=int(spelling))
            found = found or Slot(fixed=int(spelling))
    return found


def shallow_value(place: Place, node: cst.BaseExpression) -> Values:
    """What an argument holds, without following any call."""
    return place.at_depth(DEEPEST).value_of(node)


def carriers(place: Place, word: str) -> Iterator[tuple[Definition, str]]:
    """Each exception class to which a statement gives a status, with the name that it goes under.

    class Late(Refused): status = 400
    def __init__(self, status=400):          self.status = 400          super().__init__(text, 400)
    raise Refused(400, text)
    """
    project = place.project
    for cls, name in (*_set_up_with(place, word), *_called_with(place, word)):
        if shapes.NAME_OF_A_STATUS.fullmatch(name) and shapes.is_own_exception(project, cls):
            yield cls, name


def table_name(statement: Statement) -> str:
    """The name of a global such as `ERROR_STATUSES` that a statement binds. Empty if it binds none."""
    if statement.owner is not None or statement.is_header or not _NAME_OF_A_TABLE.fullmatch(statement.keyword):
        return ""
    return statement.keyword


def is_keyed_by_code(place: Place) -> bool:
    """Whether a table is a dict whose keys are no numbers, as those of a table from statuses to codes are."""
    keys = [node.key for node in place.statement.parents if type(node) is cst.DictElement]
    return bool(keys) and type(keys[0]) is not cst.Integer


def classes_in_table(place: Place) -> Iterator[tuple[Definition, Values]]:
    """The rows of `{Refused: 400, Gone: 404}` or `[(Refused, 400), (Gone, 404)]`."""
    for node in place.statement.parents:
        if type(node) is cst.DictElement:
            key, rest = node.key, node.value
        elif type(node) is cst.Tuple and len(node.elements) > 1:
            key, rest = node.elements[0].value, node
        else:
            continue
        name = name_of(key)
        if name[:1].isupper() and not name.isupper():
            for cls in place.value_of(key):
                if isinstance(cls, Definition) and shapes.is_own_exception(place.project, cls):
                    yield cls, status_tables.statuses_in(place, rest)


def looked_up_in_table(place: Place, table: str) -> Iterator[tuple[Definition, Slot, str]]:
    """For `STATUSES[error.code]` or `STATUSES.get(self.code)`: the class, its status, and its Reason's attribute."""
    for node in place.statement.parents:
        if type(node) is cst.Subscript and name_of(node.value) == table:
            named, key = node.value, getattr(node.slice[0].slice, "value", None)
        elif type(node) is cst.Call and type(node.func) is cst.Attribute and name_of(node.func.value) == table:
            named, key = node.func.value, node.args[0].value if node.args else None
        else:
            continue
        if type(key) is cst.Attribute and type(key.value) is cst.Name and (dotted := _dotted_name(place, named)):
            for cls in _classes_of(place, key.value.value):
                yield cls, Slot(table=dotted), key.attr.value


def _holds(node: cst.CSTNode | None, word: str) -> bool:
    """Whether an expression is a status: `400`, `HTTPStatus.BAD_REQUEST.value` or `int(400)`, but no dict of some."""
    if node is None or isinstance(node, cst.Dict | cst.List | cst.Tuple | cst.Set | cst.Comparison | cst.Subscript):
        return False
    return any(getattr(inner, "value", None) == word for inner, _ in walk(node))


def _set_up_with(place: Place, word: str) -> Iterator[tuple[Definition, str]]:
    statement, owner = place.statement, place.statement.owner
    if owner is None:
        return
    if owner.keyword == "class" and statement.name == "__init__" and statement.keyword == "def":
        given = [each.name.value for each in parameters(parameters_of(statement)) if _holds(each.default, word)]
        yield from ((Definition(owner), name) for name in given)
    elif owner.keyword == "class" and not statement.is_header:
        yield from ((Definition(owner), each.name) for each in bound_by(statement) if _holds(each.value, word))
    elif owner.name == "__init__" and owner.owner:
        given = [target.attr.value for target, value in attribute_assignments(statement) if _holds(value, word)]
        yield from ((Definition(owner.owner), name) for name in given)


def _called_with(place: Place, word: str) -> Iterator[tuple[Definition, str]]:
    project = place.project
    for call in place.statement.parents:
        if type(call) is not cst.Call:
            continue
        positions = [position for position, argument in enumerate(call.args) if _holds(argument.value, word)]
        for cls in _classes_called(place, call) if positions else ():
            names = dict(enumerate(shapes.signature_of(project, cls).positional))
            for position in positions:
                yield cls, name_of(call.args[position].keyword) or names.get(position, "")


def _classes_called(place: Place, call: cst.Call) -> list[Definition]:
    """The class that a call builds. For `super().__init__(...)`, the base class."""
    name, function = name_of(call.func), place.statement.owner
    if name == "__init__" and function and function.owner and function.owner.keyword == "class":
        called = classes.own_lineage(place.project, Definition(function.owner))[1:2]
    elif name[:1].isupper() or name == "cls":
        called = [value for value in place.value_of(call.func) if isinstance(value, Definition)]
    else:
        return []
    return [cls for cls in called if shapes.is_own_exception(place.project, cls)]


def _classes_of(place: Place, name: str) -> list[Definition]:
    """The exception classes of `self`, of a name that an `except` binds, or of an annotated parameter."""
    project, statement, function = place.project, place.statement, place.statement.owner
    if function is None:
        return []
    values: Values = (Definition(function.owner),) if name == "self" and function.owner else ()
    for binding, _ in reaching(
        scopes.bindings_of(project, scopes.Variable(statement.source, function, name)), statement
    ):
        if binding.how == "caught":
            values += instances.classes_caught(place.at(binding.statement), binding.value)
        elif binding.annotation:
            values += place.at(binding.statement).value_of(binding.annotation.annotation)
    return [cls for cls in values if isinstance(cls, Definition) and shapes.is_own_exception(project, cls)]


def _dotted_name(place: Place, table: cst.BaseExpression) -> str:
    """The dotted name of a global of this module, or of one that it imports by name."""
    project, source, name = place.project, place.statement.source, name_of(table)
    for binding in scopes.bindings_of(project, scopes.Variable(source, None, name)):
        paths: Iterable[str] = [source.path]
        if origin := binding.origin:
            folder = source.path[: source.path.rfind("/") + 1]
            paths = project.find(folder, "." * origin.level + ".".join(origin.module))
        for path in paths:
            return f"{project.modules.name_of(path + '__init__.py' if path.endswith('/') else path)}.{name}"
    return ""
