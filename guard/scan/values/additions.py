"""What is put into a collection after it is bound to a name: `errors["name"].append(...)` and the like."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import libcst as cst

from guard.conventions.builtin import idiom
from guard.grouping import grouped
from guard.scan.limits import MOST_ADDITIONS
from guard.scan.syntax.nodes import name_of
from guard.scan.syntax.source import Statement
from guard.scan.values import containers
from guard.scan.values.model import (
    UNKNOWN,
    UNKNOWN_RESULT,
    Collection,
    Error,
    OtherException,
    Parameter,
    Text,
    Unknown,
    Value,
    Values,
    anonymous,
    any_is,
    flatten,
    from_outside,
    is_empty,
    union,
)
from guard.scan.values.project import Place

_ADDS = ("append", "appendleft", "add", "insert", "setdefault")
_MERGES = ("extend", "update")
_SUPPOSED_ERROR = Error(supposed=True)

FILLABLE = (Collection, Parameter, Error, Unknown)
"""The values that may be collections."""


def added_by(place: Place, name: str) -> list[Collection]:
    """What one statement puts into the collection of that name, which may be `self.name`."""

    def work_out() -> list[Collection]:
        found = list(_additions(place, name))
        if any_is(flatten(tuple(found)), Text):
            return [replace(addition, gathered_in=(place.statement,)) for addition in found]
        return found

    return place.project.remember(("added", place.statement, name, place.depth), work_out, [])


def added_by_operator(values: Values, statement: Statement) -> Values:
    """What `errors += [{"type": "late"}]` adds. Only a list that is written out there has its entries there."""
    for node in statement.parents:
        if type(node) is cst.AugAssign and _is_written_out(node.value):
            return _with_entries(values, statement, node.target)
    return values


def _is_written_out(node: cst.BaseExpression) -> bool:
    return isinstance(node, cst.List | cst.Tuple | cst.ListComp | cst.GeneratorExp)


def is_method_call(statement: Statement, name: str) -> bool:
    """Whether a statement adds to a collection by a call, as `errors[key].append(text)` does."""
    call = next((node for node in statement.parents if type(node) is cst.Call), None)
    return call is not None and type(call.func) is cst.Attribute and _collection_name(call.func.value) == name


def with_additions(start: Values, additions: list[Collection]) -> Values:
    """The collections among `start`, with the additions in them."""
    fillable = [value for value in start if isinstance(value, FILLABLE)]
    if all(isinstance(value, Collection) and not value.members for value in fillable):
        # A collection that starts empty is there to gather errors, so what callees put in it is taken for some.
        additions = list(map(_suppose_errors, additions)) or [Collection((_SUPPOSED_ERROR,))]
    if not additions:
        return start
    return tuple(_merged(value, additions) if isinstance(value, FILLABLE) else value for value in start)


def in_attribute(place: Place, cls: Statement, name: str) -> Values:
    """`self.name` as a collection, if a method of the class puts text into it."""

    def work_out() -> Values:
        place.project.depend_on(cls.source, f"+{name}")
        additions: list[Collection] = []
        for statement in place.narrowing.fillers(name, cls):
            additions += added_by(place.at(statement), f"self.{name}")
        if not any_is(flatten(tuple(additions)), Text):
            return ()
        if len(additions) > MOST_ADDITIONS:
            return summary(tuple(additions))
        return from_outside((Collection(spread=tuple(additions)),))

    return place.project.remember(("added to self", cls, name, place.depth), work_out, ())


def summary(values: Values) -> Values:
    """For thousands of additions, one small collection with the same sorts of things in it, and without their text."""
    collections = [value for value in values if isinstance(value, Collection)]
    for collection in collections:
        collections += [inner for inner in collection.spread if isinstance(inner, Collection)]
    codes = {}
    for key in idiom("reason-keys"):
        given = union(collection.keyed.get(key, ()) for collection in collections)
        if sorts := union(map(sort_of, flatten(given))):
            codes[key] = sorts
    return (Collection(union(map(sort_of, flatten(values))), codes),)


def sort_of(value: Value) -> Values:
    """Any text for a text, any error for an error, and so on."""
    if isinstance(value, Text | Error | OtherException):
        return anonymous((value,))
    if is_empty(value):
        return ()
    return UNKNOWN


def _suppose_errors(addition: Collection) -> Collection:
    def supposed(values: Values) -> Values:
        return tuple(_SUPPOSED_ERROR if value in UNKNOWN_RESULT else value for value in values)

    return replace(addition, items=supposed(addition.items), spread=supposed(addition.spread))


def _merged(start: Value, additions: list[Collection]) -> Collection:
    if not isinstance(start, Collection):
        start = Collection(spread=(start,))
    parts = [start, *additions]
    entries = grouped((entry for part in parts for entry in part.keyed.items()), lambda entry: entry[0])
    keyed = {key: union(values for _, values in given) for key, given in entries.items()}
    gathered_in = tuple(statement for part in parts for statement in part.gathered_in)
    items, spread = union(part.items for part in parts), union(part.spread for part in parts)
    return Collection(items, keyed, spread, gathered_in=gathered_in)


def _additions(place: Place, name: str) -> Iterator[Collection]:
    for node in place.statement.parents:
        if type(node) is cst.Assign:
            for target in node.targets:
                yield from _stored(place, name, target.target, node.value)
        elif type(node) is cst.AugAssign:
            yield from _stored(place, name, node.target, node.value)
        elif type(node) is cst.Call and type(node.func) is cst.Attribute and _collection_name(node.func.value) == name:
            yield from _given_to_method(place, node)


def _given_to_method(place: Place, call: cst.Call) -> Iterator[Collection]:
    method = name_of(call.func)
    if method in _MERGES:
        merged = containers.of_arguments(place, call)
        if call.args and _is_written_out(call.args[0].value):
            merged = replace(merged, spread=_with_entries(merged.spread, place.statement, call))
        yield merged
    elif method == "setdefault" and len(call.args) == 2:
        yield containers.entry(place, call.args[0].value, call.args[1].value)
    elif method in _ADDS and call.args:
        yield Collection(_as_entries(place.value_of(call.args[-1].value), place.statement, call))


def _with_entries(lists: Values, statement: Statement, node: cst.BaseExpression) -> Values:
    """The same lists, whose dicts are entries that `node` adds, unless they were added to the list itself."""
    found = []
    for value in lists:
        if isinstance(value, Collection) and not any(getattr(item, "added_by", None) for item in value.items):
            value = replace(value, items=_as_entries(value.items, statement, node))
        found.append(value)
    return tuple(found)


def _as_entries(values: Values, statement: Statement, node: cst.BaseExpression) -> Values:
    return tuple(
        replace(value, added_by=(statement, node)) if isinstance(value, Collection) and value.keyed else value
        for value in values
    )


def _stored(place: Place, name: str, target: cst.BaseExpression, value: cst.BaseExpression) -> Iterator[Collection]:
    """`name[key] = value`"""
    if type(target) is cst.Subscript and _collection_name(target) == name:
        yield containers.entry(place, getattr(target.slice[0].slice, "value", None), value)


def _collection_name(node: cst.BaseExpression) -> str:
    """The `errors` of `errors["a"]` or `errors.setdefault("a", [])`."""
    while True:
        if type(node) is cst.Subscript:
            node = node.value
        elif type(node) is cst.Call and type(node.func) is cst.Attribute and node.func.attr.value == "setdefault":
            node = node.func.value
        elif type(node) is cst.Attribute and name_of(node.value) == "self":
            return f"self.{node.attr.value}"
        elif type(node) is cst.Name:
            return node.value
        else:
            return ""
