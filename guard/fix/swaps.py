"""Where a code would change a message: Django swaps in a field's own when the code is a key of its `error_messages`."""

from __future__ import annotations

import re
from functools import cached_property

from guard.fix.target import Target
from guard.scan.limits import Unreadable
from guard.scan.meaning import lineages
from guard.scan.meaning.project import Project
from guard.scan.meaning.values import Definition, External, Group

STOCK_KEYS = frozenset(
    "blank bound_ordering contradiction empty incomplete invalid invalid_choice invalid_date invalid_datetime "
    "invalid_format invalid_image invalid_json invalid_list invalid_pk_value invalid_time item_invalid max_length "
    "missing nested_array_mismatch not_a_string null overflow required unique unique_for_date".split()
)
"""The keys that Django's own fields have."""
_RARE_KEYS = frozenset({"invalid_format"})
"""Those of fields so seldom used that they count only where the project names one."""

_OUT_OF_REACH = (
    (r"(?:Form|FormSet)(?:Mixin|Base)?$", r"_?clean(?:_\w+)?|save"),
    (r"(?:Serializer|View|ViewSet)(?:Mixin|Base)?$", r"\w+"),
    (r"^django\.forms\..*Field$", r"clean|to_python|validate"),
    (r"Field$", r""),
)
"""By the pattern of a class or a base of it, the methods whose errors pass through no `error_messages`."""
_KEY = re.compile(r"""["']([\w.-]+)["']\s*[:\]]|(\w+)\s*=""")


class Swaps:
    def __init__(self, project: Project) -> None:
        self._project = project

    def threaten(self, target: Target, code: str) -> bool:
        """Whether the site could lose its message by gaining this code."""
        if target.kind.name != "django" or self._is_out_of_reach(target):
            return False
        return code in STOCK_KEYS - _RARE_KEYS or code in self._own_keys

    def _is_out_of_reach(self, target: Target) -> bool:
        """Fields swap what their validators raise, and a `ModelForm` what its model raises under a field's name."""
        function = target.place.statement.owner
        if function is None or function.owner is None or function.owner.keyword != "class":
            return False
        lineage = lineages.lineage(self._project, Definition(function.owner))
        names = [cls.name if isinstance(cls, External) else cls.statement.name for cls in lineage]
        for classes, methods in _OUT_OF_REACH:
            if any(re.search(classes, name) for name in names):
                return bool(re.fullmatch(methods, function.name))
        message = target.argument(target.kind.message)
        keyed = message is None or any(isinstance(value, Group) for value in target.values(message))
        return function.name == "clean" and not keyed and "NON_FIELD_ERRORS" not in self._own_keys

    @cached_property
    def _own_keys(self) -> set[str]:
        """Whatever looks like a key in any statement of the project that speaks of `error_messages`."""
        keys: set[str] = set()
        for path in self._project.tree.stamps:
            try:
                data = self._project.tree.read(path)
                source = self._project.source(path) if b"error_messages" in data else None
            except Unreadable:  # the scan reports it, if it could hold a site
                continue
            keys |= _RARE_KEYS if b"HStoreField" in data else set()
            for found in re.finditer("error_messages", source.masked) if source else ():
                assert source
                statement = source.at(found.start())
                text = source.text[statement.start : statement.end]
                keys.update(quoted or keyword for quoted, keyword in _KEY.findall(text))
                keys.update(["NON_FIELD_ERRORS"] if "NON_FIELD_ERRORS" in text or "__all__" in text else [])
        return keys
