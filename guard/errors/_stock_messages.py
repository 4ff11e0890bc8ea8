"""The stock messages of marshmallow, Flask-RESTful and Flask-RESTX, which give their errors no codes."""

from __future__ import annotations

from ._foreign import Meaning
from ._invalid import Invalid
from ._reasons import Location, Reason
from ._templates import match_template, parse_limit

#: Each template, where ``{limit}`` is the bound that was crossed. The first that matches is used.
_MEANINGS = {
    # marshmallow's fields. Its validators are read from the schema.
    "Missing data for required field.": Meaning(Reason.REQUIRED),
    "Field may not be null.": Meaning(Reason.REQUIRED),
    "Unknown field.": Meaning(Reason.NOT_ALLOWED),
    "Invalid input type.": Meaning(Reason.INVALID_TYPE),
    "Invalid type.": Meaning(Reason.INVALID_TYPE),
    "Not a valid string.": Meaning(Reason.INVALID_TYPE),
    "Not a valid list.": Meaning(Reason.INVALID_TYPE),
    "Not a valid tuple.": Meaning(Reason.INVALID_TYPE),
    "Not a valid mapping type.": Meaning(Reason.INVALID_TYPE),
    "Not a valid {kind}.": Meaning(Reason.INVALID_FORMAT),
    "Number too large.": Meaning(Reason.EXCEEDS_MAX),
    "Special numeric values (nan or infinity) are not permitted.": Meaning(Reason.INVALID_FORMAT),
    # marshmallow's validators, where the schema is out of sight
    "Must be one of: {choices}.": Meaning(Reason.UNKNOWN_VALUE),
    "String does not match expected pattern.": Meaning(Reason.INVALID_FORMAT),
    "Longer than maximum length {limit}.": Meaning(Reason.TOO_LONG),
    "Shorter than minimum length {limit}.": Meaning(Reason.TOO_SHORT),
    "Length must be between {low} and {high}.": Meaning(Reason.OUT_OF_RANGE),
    "Must be greater than {low} and less than {high}.": Meaning(Reason.OUT_OF_RANGE),
    "Must be greater than or equal to {limit}.": Meaning(Reason.BELOW_MIN),
    "Must be less than or equal to {limit}.": Meaning(Reason.EXCEEDS_MAX),
    "Must be greater than {limit}.": Meaning(Reason.BELOW_MIN),
    "Must be less than {limit}.": Meaning(Reason.EXCEEDS_MAX),
    # webargs
    "Invalid JSON body.": Meaning(Reason.INVALID_FORMAT, expect="valid JSON"),
    # reqparse, in Flask-RESTful and RESTX. An argument's help text may come first.
    "{help}Missing required parameter in {where}": Meaning(Reason.REQUIRED),
    "{value} is not a valid choice": Meaning(Reason.UNKNOWN_VALUE),
    "{value} is not a valid choice for {name}.": Meaning(Reason.UNKNOWN_VALUE),
    "{help}invalid literal for int() with base 10: {value}": Meaning(Reason.INVALID_FORMAT, expect="a whole number"),
    "{help}could not convert string to float: {value}": Meaning(Reason.INVALID_FORMAT, expect="a number"),
    # jsonschema, behind RESTX's models
    "{name} is a required property": Meaning(Reason.REQUIRED),
    "Additional properties are not allowed {names}": Meaning(Reason.NOT_ALLOWED),
    "{value} is not of type {type}": Meaning(Reason.INVALID_TYPE),
    "{value} is not one of [{choices}]": Meaning(Reason.UNKNOWN_VALUE),
    "'{value}' does not match {pattern}": Meaning(Reason.INVALID_FORMAT),
    "[{items}] is too long": Meaning(Reason.TOO_MANY),
    "[{items}] is too short": Meaning(Reason.TOO_FEW),
    "[{items}] has non-unique elements": Meaning(Reason.DUPLICATE),
    "'{value}' is too long": Meaning(Reason.TOO_LONG),
    "'{value}' is too short": Meaning(Reason.TOO_SHORT),
    "{value} should be non-empty": Meaning(Reason.REQUIRED),
    "{value} is greater than the maximum of {limit}": Meaning(Reason.EXCEEDS_MAX),
    "{value} is less than the minimum of {limit}": Meaning(Reason.BELOW_MIN),
}


def from_stock_message(field: str, location: Location, message: str) -> Invalid | None:
    """The error that a stock message stands for, or None if the message is the application's own."""
    for template, meaning in _MEANINGS.items():
        found = match_template(template, message)
        if found is None:
            continue
        limit = parse_limit(found.get("limit"))
        if isinstance(limit, str):  # a sentence of the application's that only begins like the template
            continue
        return meaning.error(field, location, limit)
    return None
