"""One thing wrong with one field."""

from __future__ import annotations

from ._echo import FIELD_BYTES, TEXT_BYTES, cut, extras, may_echo, scalar
from ._reasons import Location, Reason

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

    from ._echo import Scalar

_LOCATIONS: dict[str, Location] = {location.value: location for location in Location}
_REASONS: dict[str, Reason] = {reason.value: reason for reason in Reason}
_allocate = object.__new__


class Violation:
    """A read-only record that is safe to send. `violate` builds one, and a client decodes one with `from_dict`."""

    # The record is kept as it goes on the wire, so that rendering it is one copy.
    __slots__ = ("_echoes", "_reason", "_wire")

    def __init__(
        self,
        field: str,
        location: str,
        reason: str,
        message: str,
        limit: Scalar | None = None,
        unit: str | None = None,
        value: object = None,
        extra: Mapping[str, object] | None = None,
    ) -> None:
        name = cut(field, FIELD_BYTES)
        wire = {"field": name, "location": str(location), "reason": str(reason), "message": message}
        self._wire: dict[str, Any] = wire | {
            key: list(fact) if isinstance(fact, tuple) else fact
            for key, fact in {"limit": limit, "unit": unit, **extras(extra or {})}.items()
            if fact is not None
        }
        self._reason = reason
        self._echoes = may_echo(field, location, reason)
        if value is not None:
            self._wire = self._about(value)._wire

    def _about(self, value: object) -> Violation:
        """This violation with `value` in it, where that is safe."""
        if not self._echoes or (value := scalar(value)) is None:
            return self
        twin = _allocate(Violation)
        twin._echoes, twin._reason = True, self._reason
        twin._wire = wire = self._wire.copy()
        wire["value"] = value
        return twin

    @classmethod
    def from_dict(cls, data: Mapping[str, object]) -> Violation:
        """Decode a violation from any server: unknown codes are kept, and missing or mistyped keys get defaults."""

        def text(key: str, default: str) -> str:
            found = data.get(key)
            return cut(found, TEXT_BYTES) if isinstance(found, str) else default

        return cls(
            text("field", UNMIGRATED.field),
            text("location", UNMIGRATED.location),
            text("reason", UNMIGRATED.reason),
            text("message", UNMIGRATED.message),
            scalar(data.get("limit")),
            text("unit", "") or None,
            data.get("value"),
            data,
        )

    def to_dict(self) -> dict[str, Any]:
        """The violation as it goes on the wire."""
        return self._wire.copy()

    @property
    def field(self) -> str:
        return str(self._wire["field"])

    @property
    def location(self) -> str:
        """A `Location`, or the text of one that only a newer server knows."""
        location: str = self._wire["location"]
        return _LOCATIONS.get(location, location)

    @property
    def reason(self) -> str:
        """A member of `Reason` or of a project's registry, or the text of a code that neither knows."""
        return _REASONS.get(self._reason, self._reason) if type(self._reason) is str else self._reason

    @property
    def message(self) -> str:
        return str(self._wire["message"])

    @property
    def limit(self) -> Scalar | None:
        return self._wire.get("limit")

    @property
    def unit(self) -> str | None:
        return self._wire.get("unit")

    @property
    def value(self) -> Scalar | None:
        return self._wire.get("value")

    @property
    def extra(self) -> Mapping[str, object]:
        """The keys beside the fixed ones, such as ``rule`` or ``line``."""
        return extras(self._wire)

    def __eq__(self, other: object) -> bool:
        return self._wire == other._wire if isinstance(other, Violation) else NotImplemented

    def __hash__(self) -> int:
        return hash((self.field, self.location, self.reason, self.message))

    def __reduce__(self) -> tuple[object, ...]:
        return Violation, (
            *(self.field, self.location, self.reason, self.message),
            *(self.limit, self.unit, self.value, self.extra),
        )

    def __repr__(self) -> str:
        return f"Violation({', '.join(f'{key}={item!r}' for key, item in self._wire.items())})"

    def __str__(self) -> str:
        return summary((self,))


_WHOLE_REQUEST = "the request was invalid"

#: All that a client learns from a site that has no Reason yet.
UNMIGRATED = Violation("request", Location.BODY, Reason.INVALID, _WHOLE_REQUEST)


def summary(violations: Sequence[Violation]) -> str:
    """One line for any number of violations."""
    if len(violations) == 1:
        wire = violations[0]._wire
        return _WHOLE_REQUEST if wire["message"] == _WHOLE_REQUEST else f"{wire['field']}: {wire['message']}"
    return f"{len(violations)} problems: " + "; ".join(f"{each.field}: {each.message}" for each in violations)
