"""The envelope as JSON Schema."""

from __future__ import annotations

from collections.abc import Sequence
from enum import StrEnum
from typing import Any

from ._echo import MAX_ITEMS, VALUE_BYTES
from ._guided import BUILT_IN, Declaration
from ._reasons import UNITS, Location

_JSON_TYPES = {bool: "boolean", int: "integer", float: "number", str: "string"}


def openapi_schemas(
    declarations: Sequence[Declaration], all_reasons: Sequence[StrEnum], code_key: str, prefix: str = ""
) -> dict[str, Any]:
    """The schemas ``Error``, ``NextAction`` and ``Violation``, with `prefix` before each name."""
    # Codes are examples and not an enum, so that a generated client still decodes one that is added later.
    codes = [*BUILT_IN, *(declared.code for declared in declarations)]
    reasons = list(dict.fromkeys(reason.value for reason in all_reasons))
    error = {
        code_key: _text("The stable code to branch on.", examples=codes),
        "message": _text("For people. The wording may change."),
        "details": {"description": "Facts about this occurrence."},
        "violations": {"type": "array", "items": schema_ref(f"{prefix}Violation"), "maxItems": MAX_ITEMS},
        "hint": _text("What usually fixes it."),
        "next_actions": {"type": "array", "items": schema_ref(f"{prefix}NextAction")},
        "docs": _text("Where to read more."),
        "request_id": _text("Finds the request in the server's log."),
    }
    action = {"action": _text("What to do."), "method": _text("With this HTTP method."), "path": _text("At this path.")}
    violation = {
        "field": _text("The field's name on the wire, such as `tags[2]`."),
        "location": _text("The part of the request that holds it.", enum=[location.value for location in Location]),
        "reason": _text("The stable code to branch on.", examples=reasons),
        "message": _text("For people; it follows the field's name."),
        "limit": _any_of("The bound that was crossed.", "number", "string"),
        "unit": _text("The unit of `limit`.", enum=list(UNITS)),
        "value": _any_of(f"Up to {VALUE_BYTES} bytes of what was sent.", "string", "number", "boolean"),
    }
    paired = {"dependentRequired": {"method": ["path"], "path": ["method"]}}
    return {
        f"{prefix}Error": _object(error | _extra_fields(declarations, known=error), code_key, "message"),
        f"{prefix}NextAction": _object(action, "action") | paired,
        f"{prefix}Violation": _object(violation, "field", "location", "reason", "message"),
    }


def schema_ref(name: str) -> dict[str, str]:
    return {"$ref": f"#/components/schemas/{name}"}


def _extra_fields(declarations: Sequence[Declaration], known: dict[str, Any]) -> dict[str, Any]:
    """A schema for each extra field, typed when all its declarations agree."""
    types: dict[str, set[str | None]] = {}
    for declared in declarations:
        for key, item in declared.guidance().items():
            if key not in known:
                types.setdefault(key, set()).add(_JSON_TYPES.get(type(item)))
    schemas: dict[str, Any] = {}
    for key, seen in types.items():
        schemas[key] = {}
        if len(seen) == 1 and None not in seen:
            schemas[key]["type"] = seen.pop()
    return schemas


def _object(properties: dict[str, Any], *required: str) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(required), "additionalProperties": True}


def _text(description: str, **more: object) -> dict[str, Any]:
    return {"type": "string", "description": description, **more}


def _any_of(description: str, *types: str) -> dict[str, Any]:
    return {"anyOf": [{"type": name} for name in types], "description": description}
