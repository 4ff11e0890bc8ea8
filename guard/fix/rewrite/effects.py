"""What a fix changes for clients besides giving them a code. Any such effect makes it unsafe."""

from __future__ import annotations

from collections.abc import Sequence

from guard.fix.model import Rewrite
from guard.fix.rewrite.swaps import Swaps
from guard.fix.surroundings import Surroundings
from guard.scan.face import Call

_SWAPPED = "Django may swap its message for a field's own, since this code is a key of `error_messages`"
_NO_LONGER_SWAPPED = "a field that has its own message for the code `invalid` no longer shows that one"
_NEEDS_MIGRATION = "Django keeps this call in its migrations; run `manage.py makemigrations` afterwards"


class Effects:
    def __init__(self, surroundings: Surroundings) -> None:
        self._swaps = Swaps(surroundings)

    def of(self, call: Call, rewrite: Rewrite, codes: Sequence[str]) -> str | None:
        effects = [rewrite.effect] if rewrite.effect else []
        if call.site.verdict == "generic":
            old = " or ".join(f"`{code}`" for code in call.site.reasons) or "the generic code"
            effects.append(f"clients that branch on {old} get another code")
        if any(self._swaps.may_swap(call, code) for code in codes):
            effects.append(_SWAPPED)
        if call.convention.kind == "django-validator":
            effects.append(_NO_LONGER_SWAPPED)
        if _is_kept_in_migrations(call):
            effects.append(_NEEDS_MIGRATION)
        return "; ".join(effects) or None


def _is_kept_in_migrations(call: Call) -> bool:
    """A validator or a constraint that is built outside any function, unless it is in a class that is no model."""
    if call.convention.kind not in ("django-validator", "django-constraint") or call.node.is_in_function:
        return False
    if call.site.indirect:  # a migration names a subclass, and does not copy its attributes
        return False
    cls = call.node.scope
    if cls and cls.owner:  # `class Meta`
        cls = cls.owner
    return cls is None or not any(base.name.endswith(("Form", "Serializer")) for base in cls.lineage()[1:])
