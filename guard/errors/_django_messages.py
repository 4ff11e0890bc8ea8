"""One message of Django or DRF as an error.

A stock message is replaced by our own sentence, because some quote the input. Any other is the application's, and is
kept. The two are told apart by the templates that the frameworks' own classes hold, in the active language.
"""

# mypy: disable-error-code="import-untyped"
from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from importlib import import_module
from itertools import permutations
from typing import Any

from ._foreign import Meaning, as_given_code, coded, uncoded
from ._invalid import Invalid
from ._reasons import Location, Reason
from ._templates import match_template, parse_limit
from ._violation import WHOLE_REQUEST
from .codes import DJANGO_BOUNDS, DJANGO_RENAMES

_DJANGO_MODULES = (
    *("django.core.validators", "django.forms.fields", "django.forms.models"),
    *("django.db.models.fields", "django.db.models.fields.related"),
)
_DRF_MODULES = tuple(f"rest_framework.{name}" for name in ("fields", "relations", "serializers", "validators"))

#: The codes that an error has when nobody gave it one.
_DEFAULT_CODES = (None, "invalid", "error")
#: The placeholders for a limit, which is no input.
_LIMIT_NAMES = (
    *("limit_value", "max", "max_length", "min_length", "max_value", "min_value"),
    *("max_digits", "max_decimal_places", "max_whole_digits"),
)
_LIST_CLASSES = ("ListField", "ListSerializer")

#: What the code `invalid` means, by the class that gave it.
_INVALID_MEANINGS = {
    "IntegerField": Meaning(Reason.INVALID_FORMAT, expect="a whole number"),
    "BigIntegerField": Meaning(Reason.INVALID_FORMAT, expect="a whole number"),
    "FloatField": Meaning(Reason.INVALID_FORMAT, expect="a number"),
    "DecimalField": Meaning(Reason.INVALID_FORMAT, expect="a number"),
    "BooleanField": Meaning(Reason.INVALID_FORMAT, expect="true or false"),
    "EmailField": Meaning(Reason.INVALID_FORMAT, expect="an email address"),
    "EmailValidator": Meaning(Reason.INVALID_FORMAT, expect="an email address"),
    "UUIDField": Meaning(Reason.INVALID_FORMAT, expect="a UUID"),
    "URLField": Meaning(Reason.INVALID_FORMAT, expect="a URL"),
    "URLValidator": Meaning(Reason.INVALID_FORMAT, expect="a URL"),
    "JSONField": Meaning(Reason.INVALID_FORMAT, expect="valid JSON"),
    **dict.fromkeys(["DateField", "DateTimeField", "TimeField", "DurationField"], Meaning(Reason.INVALID_FORMAT)),
    **dict.fromkeys(["RegexField", "RegexValidator", "SlugField", "IPAddressField"], Meaning(Reason.INVALID_FORMAT)),
    **dict.fromkeys(["CharField", "FileField", "Serializer"], Meaning(Reason.INVALID_TYPE)),
}


@dataclass(frozen=True)
class _Template:
    """One of the messages that a field or a validator can give."""

    text: Any
    code: str
    #: The names of the class that gives it, and of that class's bases.
    classes: tuple[str, ...]
    limit: object = None


@dataclass(frozen=True)
class _Origin:
    """The template that a message was made from."""

    template: _Template
    placeholders: dict[str, str]

    @property
    def limit(self) -> object:
        for name in _LIMIT_NAMES:
            if name in self.placeholders:
                return parse_limit(self.placeholders[name])
        return self.template.limit

    @property
    def may_quote_input(self) -> bool:
        return any(name not in _LIMIT_NAMES for name in self.placeholders)


def explain(name: str, location: Location, message: str, own_code: object, field: object = None) -> Invalid:
    """The error for one message about the field `name`. `field` is DRF's field, where the serializer is known."""
    code = as_given_code(own_code)
    if code == "parse_error":
        return _parse_error(name, location, message)
    stock = _origin(message, code, _stock_templates())
    origin = stock or _origin(message, code, _templates_of_field(field))
    if origin is not None and code in _DEFAULT_CODES:
        code = origin.template.code
    meaning = _meaning(code, origin, field)
    limit = origin.limit if origin else None
    if meaning is not None and stock is not None:
        return meaning.error(name, location, limit)
    if meaning is not None:
        return coded(name, location, meaning.reason, message, limit, meaning.unit)
    if code is None or code in _DEFAULT_CODES:
        return uncoded(name, location, message)
    if stock is not None and stock.may_quote_input:
        return coded(name, location, code, None, limit)
    return coded(name, location, code, message, limit)


def _parse_error(name: str, location: Location, message: str) -> Invalid:
    """DRF's `ParseError`. A parser's message quotes the body after a dash: ``JSON parse error - ...``."""
    if name == WHOLE_REQUEST:
        name, location = "body", Location.BODY
    if " parse error - " in message:
        return Meaning(Reason.INVALID_FORMAT).error(name, location)
    return coded(name, location, Reason.INVALID_FORMAT, message)


def _meaning(code: str | None, origin: _Origin | None, field: object) -> Meaning | None:
    """The built-in Reason that one of the frameworks' codes stands for. None for any other code."""
    classes = origin.template.classes if origin else ()
    if code == "required":
        return Meaning(Reason.REQUIRED)
    if code in DJANGO_RENAMES:
        return Meaning(DJANGO_RENAMES[code])
    if code in ("max_value", "min_value"):
        return Meaning(DJANGO_BOUNDS[code][0])
    if code in DJANGO_BOUNDS:
        for_text, for_list = DJANGO_BOUNDS[code]
        if hasattr(field, "child") or hasattr(field, "child_relation") or set(classes).intersection(_LIST_CLASSES):
            return Meaning(for_list, "count")
        return Meaning(for_text, "chars")
    if code in ("invalid", "invalid_unicode"):
        for name in classes:
            if name in _INVALID_MEANINGS:
                return _INVALID_MEANINGS[name]
    return None


def _origin(message: str, code: str | None, templates: list[_Template]) -> _Origin | None:
    """The first of `templates` that gives `message`. An error that has lost its code may come from any of them."""
    for template in templates:
        if code not in _DEFAULT_CODES and template.code != code:
            continue
        placeholders = _match(template.text, message)
        if placeholders is not None:
            return _Origin(template, placeholders)
    return None


def _match(text: Any, message: str) -> dict[str, str] | None:
    if isinstance(text, str):
        return match_template(text, message)
    # A plural has no text until it is given its number, so try the numbers that the message holds.
    numbers = [int(digits) for digits in re.findall("[0-9]{1,18}", message[:256])[:2]]
    for limit, actual in permutations([*numbers, 0], 2):
        with suppress(KeyError, TypeError):  # an application's plural may have other placeholders
            if text % {"limit_value": limit, "max": limit, "show_value": actual, "length": actual} == message:
                return {"limit_value": str(limit)}
    return None


def _stock_templates() -> list[_Template]:
    from django.utils.translation import get_language

    drf_modules = tuple(name for name in _DRF_MODULES if name in sys.modules)
    return _templates_of_modules(drf_modules + _DJANGO_MODULES, get_language())


@lru_cache(maxsize=32)
def _templates_of_modules(modules: tuple[str, ...], _language: str | None) -> list[_Template]:
    templates: list[_Template] = []
    for module in modules:
        for member in vars(import_module(module)).values():
            if type(member).__name__ == "RegexValidator":  # validate_slug
                templates += _templates_of_validator(member)
            elif issubclass(type(member), type) and member.__module__ == module:
                messages = vars(member).get("default_error_messages") or vars(member).get("messages") or {}
                templates += [_template(text, code, member) for code, text in messages.items()]
                templates += _templates_of_validator(member)
    return templates


def _templates_of_field(field: Any) -> list[_Template]:
    """The messages that the application gave to a DRF field, and to its validators."""
    templates: list[_Template] = []
    for validator in getattr(field, "validators", ()):
        templates += _templates_of_validator(validator)
    for code, text in getattr(field, "error_messages", {}).items():
        limit = None
        if code in _LIMIT_NAMES:
            limit = getattr(field, code.replace("max_decimal_places", "decimal_places"), None)
        templates.append(_template(text, code, type(field), limit))
    return templates


def _templates_of_validator(validator: Any) -> Iterator[_Template]:
    """The message of a validator or of its class, if it has one."""
    cls = validator if isinstance(validator, type) else type(validator)
    message = getattr(validator, "message", None)
    code = getattr(validator, "code", "unique" if "Unique" in cls.__name__ else None)
    if message is not None and isinstance(code, str):
        limit = getattr(validator, "limit_value", None)
        yield _template(message, code, cls, None if callable(limit) else limit)


def _template(text: object, code: str, cls: type, limit: object = None) -> _Template:
    from django.utils.functional import Promise

    is_plural = isinstance(text, Promise) and not str(text)
    return _Template(text if is_plural else str(text), code, tuple(base.__name__ for base in cls.__mro__), limit)
