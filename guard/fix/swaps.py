"""Where a code would change a message: Django swaps in a field's own when the code is a key of its `error_messages`."""

from __future__ import annotations

import re
from functools import cached_property

import libcst as cst

from guard.scan.face import Call, Inspector, Node, Unreadable

STOCK_KEYS = frozenset(
    "blank bound_ordering contradiction empty incomplete invalid invalid_choice invalid_date invalid_datetime "
    "invalid_image invalid_json invalid_list invalid_pk_value invalid_time item_invalid max_length "
    "missing nested_array_mismatch not_a_string null overflow required unique unique_for_date".split()
)
"""The keys that Django's own fields have."""

_OUT_OF_REACH = (
    (r"^django\.db\.", None),
    (r"(?:Form|FormSet)(?:Mixin|Base)?$", r"_?clean(?:_\w+)?|save"),
    (r"(?:Serializer|View|ViewSet)(?:Mixin|Base)?$", r"\w+"),
    (r"^django\.forms\..*Field$", r"clean|to_python|validate"),
    (r"Field$", r""),
)
"""By the pattern of a class or a base of it, the methods whose errors pass through no `error_messages`."""


class Swaps:
    def __init__(self, inspector: Inspector) -> None:
        self._inspector = inspector

    def threaten(self, call: Call, code: str) -> bool:
        """Whether the site could lose its message by gaining this code."""
        if call.rules.name != "django" or self._is_out_of_reach(call):
            return False
        return code in STOCK_KEYS or code in self._own_keys

    def _is_out_of_reach(self, call: Call) -> bool:
        """Fields swap what their validators raise, and a `ModelForm` what its model raises under a field's name."""
        function = call.node.scope
        if function is None or function.owner is None or not function.owner.is_class:
            return False
        names = [cls.qualified_name for cls in function.owner.lineage()]
        for classes, methods in _OUT_OF_REACH:
            if any(re.search(classes, name) for name in names):
                if methods is None:
                    break
                return bool(re.fullmatch(methods, function.name))
        keyed = call.message is None or "collection" in call.message.contents().sorts
        return function.name == "clean" and not keyed and "NON_FIELD_ERRORS" not in self._own_keys

    @cached_property
    def _own_keys(self) -> set[str]:
        keys: set[str] = set()
        for path in self._inspector.tree.stamps:
            try:
                data = self._inspector.tree.read(path)
                if b"HStoreField" in data:
                    keys.add("invalid_format")
                if b"error_messages" in data:
                    for node in self._inspector.names(path, "error_messages"):
                        keys |= _keys_near(node)
            except Unreadable:
                continue
        return keys


def _keys_near(node: Node) -> set[str]:
    text = node.file.text[slice(*node.statement_span)]
    keys = {a or b for a, b in re.findall(r"""["']([\w.-]+)["']\s*[:\]]|(\w+)\s*=""", text)}
    if "NON_FIELD_ERRORS" in text or "__all__" in text:
        keys.add("NON_FIELD_ERRORS")
    parent = node.parent
    if parent and isinstance(parent.syntax, cst.Arg):
        keys |= parent.at(parent.syntax.value).contents().keys
    return keys
