"""When a `ValueError` is a validation error, and when it never leaves its function."""

from __future__ import annotations

import libcst as cst

from guard.scan.ecosystems import VALIDATORS
from guard.scan.meaning import names
from guard.scan.meaning.evaluate import value_of
from guard.scan.meaning.project import Place
from guard.scan.meaning.values import External, Value, Values
from guard.scan.syntax.nodes import name_of
from guard.scan.syntax.source import Statement

_CATCH_IT = {External(f"builtins.{name}") for name in ("ValueError", "Exception", "BaseException")}


def is_validator_decorator(value: Value) -> bool:
    return isinstance(value, External) and value.name.startswith("pydantic.") and value.name.endswith(VALIDATORS)


def is_validator(function: Place) -> bool:
    for decorator in function.statement.decorators():
        node = cst.ensure_type(decorator.node, cst.Decorator).decorator if _may_validate(function, decorator) else None
        if isinstance(node, cst.Attribute) and node.attr.value == "validator" and isinstance(node.value, cst.Name):
            if decorator.owner and function.narrowing.binders(node.value.value, decorator.owner):
                return True  # attrs: `@field.validator`
        node = node.func if isinstance(node, cst.Call) else node
        if node is not None and any(map(is_validator_decorator, value_of(function.at(decorator), node))):
            return True
    return False


def _may_validate(function: Place, decorator: Statement) -> bool:
    return function.leads.matters(decorator.code.partition("(")[0].strip("@ \t").rpartition(".")[2])


def is_caught(place: Place) -> bool:
    """Whether a `ValueError` raised here is handled by the same function."""
    for block in place.statement.ancestors() if place.statement.keyword != "return" else ():
        if block.keyword == "with" and "suppress" in block.code:
            calls = (item.item for item in cst.ensure_type(block.node, cst.With).items)
            for call in calls:
                if isinstance(call, cst.Call) and name_of(call.func) == "suppress":
                    if any(_catches(value_of(place.at(block), argument.value)) for argument in call.args):
                        return True
        for handler in block.following() if block.keyword == "try" else ():
            if handler.keyword != "except":
                break
            node = handler.node
            assert isinstance(node, cst.ExceptHandler | cst.ExceptStarHandler)
            if _catches(names.classes_caught(place.at(handler), node.type)):
                last = handler.source[handler.stop - 1]
                if last.parent is handler and last.code == "raise":
                    break
                return True
    return False


def _catches(classes: Values) -> bool:
    return not _CATCH_IT.isdisjoint(classes)
