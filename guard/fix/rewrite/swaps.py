"""Where a code would change a message: Django swaps in a field's own when the code is a key of its `error_messages`."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property

import libcst as cst

from guard.conventions.builtin import idiom
from guard.fix.surroundings import Surroundings
from guard.scan.face import Call, Node, Symbol, name_of

_ANY_KEY = "*"
_NON_FIELD = "__all__"


@dataclass(frozen=True)
class Reach:
    """The methods of a sort of class whose errors pass through no `error_messages`."""

    base: str
    """A pattern for the dotted name of a library's class that it inherits from."""
    safe_methods: str


OUT_OF_REACH = (
    Reach(r"^django\.forms\..*Field$", r"clean|to_python|validate"),
    Reach(r"Field$", r""),
    Reach(r"(?:Form|FormSet)(?:Mixin|Base)?$", r"_?clean(?:_\w+)?|save"),
    Reach(r"(?:Serializer|View|ViewSet)(?:Mixin|Base)?$", r"\w+"),
)
"""The first row that fits decides. A class's own name says nothing: a model may be called `ConsentForm`."""


class Swaps:
    def __init__(self, surroundings: Surroundings) -> None:
        self._surroundings = surroundings

    def may_swap(self, call: Call, code: str) -> bool:
        """Whether the site could lose its message by gaining this code."""
        if call.convention.kind != "django" or self._is_out_of_reach(call):
            return False
        return code in idiom("stock-message-keys") or not self._own_keys.isdisjoint((code, _ANY_KEY))

    def _is_out_of_reach(self, call: Call) -> bool:
        """Fields swap what their validators raise, and a `ModelForm` what its model raises under a field's name."""
        function = call.node.scope
        if function is None or function.owner is None or not function.owner.is_class:
            return False
        bases = _library_bases(function.owner)
        for reach in OUT_OF_REACH:
            if any(re.search(reach.base, base) for base in bases):
                return bool(re.fullmatch(reach.safe_methods, function.name))
        names_a_field = call.message is None or "collection" in call.message.contents().sorts
        return function.name == "clean" and not names_a_field and _NON_FIELD not in self._own_keys

    @cached_property
    def _own_keys(self) -> set[str]:
        keys: set[str] = set()
        for node in self._surroundings.names("error_messages") + self._surroundings.names("default_error_messages"):
            keys |= _keys_given_to(node)
            if re.search("NON_FIELD_ERRORS|__all__", node.statement_text):
                keys.add(_NON_FIELD)
        if self._surroundings.files_with("HStoreField"):  # the one stock field that has this key
            keys.add("invalid_format")
        return keys


def _library_bases(cls: Symbol) -> list[str]:
    """A mixin that inherits from nothing has only its own name to go by."""
    bases = [base.qualified_name for base in cls.lineage() if base.path is None and not base.is_builtin]
    if any(base.startswith("django.db.") and not base.endswith("Field") for base in bases):
        return []
    return bases or [cls.name]


def _keys_given_to(name: Node) -> set[str]:
    """The keys in `error_messages=x`, `error_messages = x`, `error_messages.update(x)` and `error_messages[key] = `."""
    holder = name.parent if name.parent and isinstance(name.parent.syntax, cst.Attribute) else name
    if name_of(holder.syntax) != name_of(name.syntax):
        holder = name
    parent = holder.parent
    if parent is None:
        return set()
    above = parent.parent
    match parent.syntax, above and above.syntax:
        case cst.Arg(value, keyword), _ if keyword is holder.syntax:
            return _keys_of(parent.at(value))
        case (cst.AssignTarget(), cst.Assign(value=value)) | (cst.AnnAssign(value=cst.BaseExpression() as value), _):
            return _keys_of(parent.at(value))
        case cst.Subscript(), cst.AssignTarget() | cst.Subscript():
            return _subscripts(parent)
        case cst.Attribute(attr=cst.Name("update" | "setdefault")), cst.Call() if above:
            return _keys_in_arguments(above)
    return set()


def _keys_of(value: Node) -> set[str]:
    """A table that is imported from a library could hold any key."""
    if any(symbol.path is None and symbol.name.isupper() for symbol in value.symbols()):
        return {_ANY_KEY}
    return set(value.contents().keys)


def _subscripts(subscript: Node) -> set[str]:
    keys: set[str] = set()
    node: Node | None = subscript
    while node and isinstance(node.syntax, cst.Subscript):
        for element in node.syntax.slice:
            if isinstance(element.slice, cst.Index):
                keys.update(node.at(element.slice.value).contents().literals)
        node = node.parent
    return keys


def _keys_in_arguments(call: Node) -> set[str]:
    keys: set[str] = set()
    for part in call.parts():
        keys |= {part.name} if part.name else {*_keys_of(part.value), *part.value.contents().literals}
    return keys
