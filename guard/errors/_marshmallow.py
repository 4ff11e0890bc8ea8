"""The errors of marshmallow schemas, as webargs and flask-smorest raise them."""

from __future__ import annotations

from collections.abc import Mapping, Sized
from typing import Any

from ._bodies import LOCATIONS, BodyReader
from ._foreign import Meaning, Path, coded, merge
from ._invalid import Invalid, from_violations, violate
from ._reasons import Location, Reason
from ._request import RequestFacts
from ._stock_messages import from_stock_message
from ._templates import match_template
from ._violation import field_name

#: The keys of a field's ``error_messages``.
_FIELD_REASONS = {
    "required": Reason.REQUIRED,
    "null": Reason.REQUIRED,
    "invalid": Reason.INVALID_FORMAT,
    "invalid_uuid": Reason.INVALID_FORMAT,
    "type": Reason.INVALID_TYPE,
    "unknown": Reason.UNKNOWN_VALUE,
}
#: The stock validators that have no limit, by the name of their class.
_VALIDATOR_REASONS = {
    "OneOf": Reason.UNKNOWN_VALUE,
    "ContainsOnly": Reason.UNKNOWN_VALUE,
    "NoneOf": Reason.NOT_ALLOWED,
    "ContainsNoneOf": Reason.NOT_ALLOWED,
    "Equal": Reason.MISMATCH,
    "Regexp": Reason.INVALID_FORMAT,
    "Email": Reason.INVALID_FORMAT,
    "URL": Reason.INVALID_FORMAT,
}
#: The attributes in which a validator keeps the templates of its stock messages.
_STOCK_TEMPLATES = ("default_message", "message_min", "message_max", "message_all", "message_equal")


def read_webargs_error(data: Mapping[str, Any], cause: object, request: RequestFacts) -> Invalid | None:
    """The error for the `data` of webargs' exception. `cause` is marshmallow's own, which holds the input."""
    errors = []
    for where, messages in data["messages"].items():
        location = LOCATIONS.get(where, Location.BODY)
        reader = _SchemaReader(request, location, data.get("schema"), getattr(cause, "data", None))
        if error := merge(reader.field_errors(messages)):
            errors.append(error)
    return merge(errors)


class _SchemaReader(BodyReader):
    """Explains each message by the field or the validator that gave it."""

    def __init__(self, request: RequestFacts, location: Location, schema: object, sent: object) -> None:
        super().__init__(request)
        self.location = location
        self.schema = schema
        self.sent = sent

    def location_of(self, path: Path) -> Location:
        return self.location

    def field_error(self, path: Path, message: str, code: str | None = None) -> Invalid:
        name, field = field_name(path, self.location.value), _field_at(self.schema, path)
        for validator in getattr(field, "validators", ()):
            if _may_have_said(validator, message):
                error = _validator_error(validator, name, self.location, _value_at(self.sent, path))
                if error is not None:
                    return _in_own_words(error, validator, message)
        if error := from_stock_message(name, self.location, message):
            return error
        for key, template in getattr(field, "error_messages", {}).items():
            if key in _FIELD_REASONS and match_template(str(template), message) is not None:
                return coded(name, self.location, _FIELD_REASONS[key], message)
        return super().field_error(path, message, code)


def _field_at(schema: Any, path: Path) -> Any:
    """The field that loads the value at `path`, or None."""
    node = schema
    for part in path:
        if isinstance(part, int):
            node = getattr(node, "inner", node)  # a List; a schema with many=True stays itself
            continue
        fields = getattr(getattr(node, "schema", node), "load_fields", {})
        by_wire_name = {field.data_key or name: field for name, field in fields.items()}
        node = by_wire_name.get(part)
    return node


def _value_at(data: Any, path: Path) -> object:
    try:
        for part in path:
            data = data[part]
    except (LookupError, TypeError):
        return None
    return data


def _may_have_said(validator: object, message: str) -> bool:
    for attribute in ("error", *_STOCK_TEMPLATES):
        template = getattr(validator, attribute, None)
        if template and match_template(str(template), message) is not None:
            return True
    return False


def _in_own_words(error: Invalid, validator: Any, message: str) -> Invalid:
    """`error` with `message`, if the application gave the validator that message."""
    if not validator.error or validator.error == getattr(validator, "default_message", None):
        return error
    return from_violations([error.violations[0].with_message(message)])


def _validator_error(validator: Any, field: str, location: Location, value: object) -> Invalid | None:
    """The error that a stock validator stands for. None if it is no stock one, or `value` would pass it."""
    for cls in type(validator).__mro__:
        if cls.__name__ == "Length":
            return _length_error(validator, field, location, value)
        if cls.__name__ == "Range":
            return _range_error(validator, field, location, value)
        if cls.__name__ in _VALIDATOR_REASONS:
            return violate(field, location, _VALIDATOR_REASONS[cls.__name__])
    return None


def _length_error(validator: Any, field: str, location: Location, value: object) -> Invalid | None:
    if not isinstance(value, Sized):
        return None
    shortest, longest = validator.min, validator.max
    if validator.equal is not None:
        shortest = longest = validator.equal
    too_short, too_long = Meaning(Reason.TOO_FEW, "count"), Meaning(Reason.TOO_MANY, "count")
    if isinstance(value, str):
        too_short, too_long = Meaning(Reason.TOO_SHORT, "chars"), Meaning(Reason.TOO_LONG, "chars")
    if shortest is not None and len(value) < shortest:
        return too_short.error(field, location, shortest)
    if longest is not None and len(value) > longest:
        return too_long.error(field, location, longest)
    return None


def _range_error(validator: Any, field: str, location: Location, value: Any) -> Invalid:
    if validator.min is None or validator.max is None:
        is_below = validator.max is None
    else:
        try:
            is_below = float(value) <= validator.min
        except (TypeError, ValueError, OverflowError):  # a date, say, which is still text here
            return violate(field, location, Reason.OUT_OF_RANGE, min=validator.min, max=validator.max)
    reason, limit, is_inclusive = Reason.EXCEEDS_MAX, validator.max, validator.max_inclusive
    if is_below:
        reason, limit, is_inclusive = Reason.BELOW_MIN, validator.min, validator.min_inclusive
    if is_inclusive:
        return violate(field, location, reason, limit=limit)
    return violate(field, location, reason, limit=limit, exclusive=True)
