"""How a status is tied to an exception class: as an attribute, a default, an argument, or a row of a table."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

import libcst as cst

from guard.conventions import Slot
from guard.conventions.statuses import status_named
from guard.scan.clues import shapes
from guard.scan.clues.lookups import Lookup, dotted_name, lookups_in
from guard.scan.clues.parts import Part, block_of
from guard.scan.sites import status_tables
from guard.scan.syntax.bindings import attribute_assignments, bound_by, parameters, parameters_of, reaching
from guard.scan.syntax.nodes import name_of, walk
from guard.scan.syntax.source import Statement
from guard.scan.values import attributes, classes, instances, scopes
from guard.scan.values.model import Definition, Values, is_class, literals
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
        if spelling.isupper():
            for convention in project.catalog.conventions:
                if convention.status and spelling in convention.status.refusals:
                    return Slot(fixed=spelling, refusals=convention.status.refusals)
        if _OTHER_STATUS.fullmatch(spelling):
            if int(spelling) in project.config.statuses:
                return Slot(fixed=int(spelling))
            found = found or Slot(fixed=int(spelling))
    return found


def may_refuse(project: Project, status: Slot | None) -> bool:
    """False for a status that is always the same, and does not refuse input."""
    return status is None or status.fixed is None or status.fixed in project.catalog.every_refusal


def held_under(project: Project, cls: Definition, name: str) -> tuple[Slot, str]:
    """The status that a class keeps under a name, and the attribute by which the class looks it up, if it does."""
    signature = shapes.signature_of(project, cls)
    for part in _giving(project, cls, name):
        for lookup in lookups_in(part):
            if lookup.holder in ("", "self") and (table := looked_up(cls, lookup)):
                given = signature.slot(name) if name in signature.keywords else Slot()  # `status or STATUSES[code]`
                key = signature.slot(lookup.key).attributes[0]
                return replace(table, keywords=given.keywords, position=given.position), key
    return signature.slot(name), ""


def looked_up(cls: Definition, lookup: Lookup) -> Slot | None:
    """The status that a look-up by one of a class's attributes gives. None if it gives something else."""
    place, project = lookup.place, lookup.place.project
    if lookup.key == shapes.status_name(project, cls) or not shapes.has(project, cls, lookup.key):
        return None
    if lookup.table is None:
        enum = _enum_of(project, cls, lookup.key)
        return Slot(table=classes.dotted_name(project, enum)) if enum else None
    table = dotted_name(place, lookup.table)
    if not table or not fixed_slot(project, status_tables.spellings(status_tables.statuses_of(project, table))):
        return None
    default = fixed_slot(project, literals(place.value_of(lookup.default))) if lookup.default else None
    return Slot(table=table, fixed=default.fixed if default and may_refuse(project, default) else None)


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
    """Whether a table is a dict whose keys are no statuses, as those of a table from statuses to codes are."""
    keys = [node.key for node in place.statement.parents if type(node) is cst.DictElement]
    if not keys or type(keys[0]) is cst.Integer:
        return False
    return not all(name_of(key).startswith("HTTP_") or _is_http_status(key) for key in keys)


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
    function = place.statement.owner
    is_in_init = function is not None and function.name == "__init__"
    for lookup in lookups_in(Part(place)):
        if name_of(lookup.table) != table or not (lookup.holder or is_in_init):
            continue
        for cls in _classes_of(place, lookup.holder or "self"):
            if status := looked_up(cls, lookup):
                yield cls, status, lookup.key


def _is_http_status(key: cst.BaseExpression) -> bool:
    return type(key) is cst.Attribute and name_of(key.value) == "HTTPStatus"


def _giving(project: Project, cls: Definition, name: str) -> Iterator[Part]:
    """The code that gives an attribute its value: an assignment in an `__init__`, or the body of a property."""
    for base in classes.own_lineage(project, cls):
        if init := classes.initializer(project, base):
            for place, value in attributes.set_on_self(Place(project, init), name):
                yield Part(place, value)
        header = base.statement
        for binding in scopes.bindings_of(project, scopes.Variable(header.source, header, name)):
            if binding.statement.keyword == "def":
                for statement in block_of(binding.statement):
                    yield Part(Place(project, statement))


def _enum_of(project: Project, cls: Definition, attribute: str) -> Definition | None:
    """The enum with statuses that an attribute holds a member of, by the annotation of its parameter."""
    init = next(filter(None, (classes.initializer(project, base) for base in classes.own_lineage(project, cls))), None)
    if init is None:
        return None
    names = shapes.signature_of(project, cls).slot(attribute).keywords
    for parameter in parameters(parameters_of(init)):
        if parameter.name.value not in names or parameter.annotation is None:
            continue
        for enum in Place(project, init).value_of(parameter.annotation.annotation):
            if isinstance(enum, Definition) and is_class(enum):
                if fixed_slot(
                    project, literals(status_tables.statuses_of(project, classes.dotted_name(project, enum)))
                ):
                    return enum
    return None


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
        if not positions:
            continue
        for cls in _classes_called(place, call):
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
