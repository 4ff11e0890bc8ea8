"""What is taken out of a dict: `del body["code"]`, `body.pop("code")`, `body["code"] = None` and the like."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

import libcst as cst

from guard.conventions.builtin import idiom
from guard.scan.syntax.nodes import name_of
from guard.scan.syntax.source import Statement
from guard.scan.values import strings
from guard.scan.values.model import Collection, Constant, EmptyBranch, Text, Value, Values

Keys = tuple[str, ...]
"""The way to an entry: `("error", "code")` for `body["error"]["code"]`."""


def removed_by(statement: Statement, name: str) -> Iterator[Keys]:
    """The entries that a statement takes out of the dict of that name, or sets to `None`."""
    for node in statement.parents:
        found: list[Keys] = []
        if type(node) is cst.Del:
            targets = [element.value for element in getattr(node.target, "elements", ())] or [node.target]
            found = list(map(_path, targets))
        elif type(node) is cst.Assign and _is_none(node.value):
            found = [_path(each.target) for each in node.targets]
        elif type(node) is cst.Call and type(node.func) is cst.Attribute:
            found = [(*_path(node.func.value), key) for key in _removed_by_method(node)]
        yield from (path[1:] for path in found if len(path) > 1 and path[0] == name)


def without(values: Values, keys: Keys) -> Values:
    """The same dicts, in which one entry may be missing. Its prose stays, since the removal may not run."""
    return tuple(_without(value, keys) if isinstance(value, Collection) else value for value in values)


def overridden(values: Values, keys: Iterable[str]) -> Values:
    """The dicts that `{**body, "code": None}` takes in, less the Reasons that its later keys replace."""
    for key in keys:
        if key in idiom("reason-keys"):
            values = without(values, (key,))
    return values


def _without(collection: Collection, keys: Keys) -> Collection:
    keyed, key = collection.keyed, keys[0]
    if key in keyed and len(keys) > 1:
        keyed = keyed | {key: without(keyed[key], keys[1:])}
    elif key in keyed:
        keyed = keyed | {key: (*(value for value in keyed[key] if not _is_code(value)), EmptyBranch())}
    elif not collection.spread:
        return collection
    return replace(collection, keyed=keyed, spread=without(collection.spread, keys))


def _is_code(value: Value) -> bool:
    return isinstance(value, Constant) or (isinstance(value, Text) and not value.prose)


def _removed_by_method(call: cst.Call) -> list[str]:
    method = name_of(call.func)
    if method == "pop" and call.args:
        return [_key(call.args[0].value)]
    if method != "update":
        return []
    keys = [name_of(argument.keyword) for argument in call.args if _is_none(argument.value)]
    for argument in call.args:
        for element in getattr(argument.value, "elements", ()):
            if type(element) is cst.DictElement and _is_none(element.value):
                keys.append(_key(element.key))
    return keys


def _path(node: cst.BaseExpression) -> Keys:
    """`("body", "code")` for `body["code"]`. A part that is no plain name or literal key is empty."""
    keys = []
    while type(node) is cst.Subscript:
        keys.append(_key(getattr(node.slice[0].slice, "value", None)))
        node = node.value
    return (node.value if type(node) is cst.Name else "", *reversed(keys))


def _key(node: cst.BaseExpression | None) -> str:
    return strings.text_of(node).shape if type(node) is cst.SimpleString else ""


def _is_none(node: cst.BaseExpression) -> bool:
    return type(node) is cst.Name and node.value == "None"
