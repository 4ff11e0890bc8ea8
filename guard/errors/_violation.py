"""One thing wrong with one field."""

from __future__ import annotations

from ._echo import FIELD_BYTES, TEXT_BYTES, cut, json_extras, json_scalar, may_echo
from ._reasons import Location, Reason

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence
    from typing import Any

    from ._echo import Scalar

_LOCATIONS: dict[str, Location] = {location.value: location for location in Location}
_REASONS: dict[str, Reason] = {reason.value: reason for reason in Reason}
_allocate = object.__new__


class Violation:
    """A read-only record that is safe to send. `violate` builds one, and a client decodes one with `from_dict`."""

    # The record is kept as it goes on the wire, so that rendering it is one copy.
    __slots__ = ("_may_echo", "_reason", "_wire")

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
        self._wire: dict[str, Any] = {
            "field": cut(field, FIELD_BYTES),
            "location": str(location),
            "reason": str(reason),
            "message": message,
        }
        facts = {"limit": limit, "unit": unit, **json_extras(extra or {})}
        for key, fact in facts.items():
            if isinstance(fact, tuple):
                self._wire[key] = list(fact)
            elif fact is not None:
                self._wire[key] = fact
        self._reason = reason
        self._may_echo = may_echo(field, location, reason)
        if value is not None:
            self._wire = self.with_value(value)._wire

    def with_value(self, value: object) -> Violation:
        """This violation with `value` in it, where that is safe."""
        if not self._may_echo:
            return self
        echo = json_scalar(value)
        if echo is None:
            return self
        return self._with("value", echo)

    def with_message(self, message: str) -> Violation:
        """This violation in the application's own words."""
        return self._with("message", cut(message, TEXT_BYTES))

    def _with(self, key: str, fact: Scalar) -> Violation:
        copy = _allocate(Violation)  # skips __init__, whose work is done
        copy._may_echo = self._may_echo
        copy._reason = self._reason
        copy._wire = wire = self._wire.copy()
        wire[key] = fact
        return copy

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
            json_scalar(data.get("limit")),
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
        if type(self._reason) is str:
            return _REASONS.get(self._reason, self._reason)
        return self._reason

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
        return json_extras(self._wire)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Violation):
            return NotImplemented
        return self._wire == other._wire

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


#: The field of a violation that is about no one field.
WHOLE_REQUEST = "request"

#: All that a client learns from a site that has no Reason yet.
UNMIGRATED = Violation(WHOLE_REQUEST, Location.BODY, Reason.INVALID, "the request was invalid")
_UNMIGRATED_MESSAGE = UNMIGRATED.message


def summary(violations: Sequence[Violation]) -> str:
    """One line for any number of violations."""
    if len(violations) != 1:
        return f"{len(violations)} problems: " + "; ".join(f"{each.field}: {each.message}" for each in violations)
    wire = violations[0]._wire
    if wire["message"] == _UNMIGRATED_MESSAGE:
        return _UNMIGRATED_MESSAGE
    return f"{wire['field']}: {wire['message']}"


def field_name(path: Iterable[object], default: str = WHOLE_REQUEST) -> str:
    """``("members", 2, "name")`` as ``members[2].name``. An empty path is named `default`."""
    name = ""
    for part in path:
        name += f"[{part}]" if isinstance(part, int) else f".{part}"
    return name.removeprefix(".") or default
