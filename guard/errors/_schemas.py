"""The envelope as JSON Schema."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ._catalog import BUILT_IN
from ._echo import MAX_ITEMS, VALUE_BYTES
from ._http import JSON
from ._reasons import UNITS, Location

if TYPE_CHECKING:
    from ._catalog import Catalog

_FASTAPI_422 = {JSON: {"schema": {"$ref": "#/components/schemas/HTTPValidationError"}}}
_JSON_TYPES = {bool: "boolean", int: "integer", float: "number", str: "string"}


def openapi_schemas(catalog: Catalog, code_key: str, prefix: str = "") -> dict[str, Any]:
    # Codes are examples and not an enum, so that a generated client still decodes one that is added later.
    codes = [*BUILT_IN, *(declared.code for declared in catalog)]
    reasons = list(dict.fromkeys(reason.value for reason in catalog.reasons))
    error = {
        code_key: _text("The stable code to branch on.", examples=codes),
        "message": _text("For people. The wording may change."),
        "details": {"description": "Facts about this occurrence."},
        "violations": {"type": "array", "items": _ref(f"{prefix}Violation"), "maxItems": MAX_ITEMS},
        "hint": _text("What usually fixes it."),
        "next_actions": {"type": "array", "items": _ref(f"{prefix}NextAction")},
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
        f"{prefix}Error": _object(error | _extra_fields(catalog, known=error), code_key, "message"),
        f"{prefix}NextAction": _object(action, "action") | paired,
        f"{prefix}Violation": _object(violation, "field", "location", "reason", "message"),
    }


def document(openapi: dict[str, Any], catalog: Catalog, code_key: str, replace: bool) -> dict[str, Any]:
    """Add the error shape to a FastAPI app's OpenAPI document, in place. Doing so twice changes nothing more."""
    schemas = openapi.setdefault("components", {}).setdefault("schemas", {})
    ours = openapi_schemas(catalog, code_key)
    taken = any(schemas.get(name, schema) != schema for name, schema in ours.items())
    prefix = "Guard" if taken else ""  # the app has a model of the same name
    ours = openapi_schemas(catalog, code_key, prefix)
    schemas |= ours
    if "HTTPValidationError" in schemas:
        schemas["HTTPValidationError"]["properties"]["violations"] = ours[f"{prefix}Error"]["properties"]["violations"]
    content = {JSON: {"schema": _ref(f"{prefix}Error")}}
    for item in openapi.get("paths", {}).values():
        for operation in item.values():
            if isinstance(operation, dict) and (responses := operation.get("responses")):
                responses.setdefault("400", {"description": "The request was refused.", "content": content})
                if replace and responses.get("422", {}).get("content") == _FASTAPI_422:
                    del responses["422"]
    return openapi


def _ref(name: str) -> dict[str, str]:
    return {"$ref": f"#/components/schemas/{name}"}


def _extra_fields(catalog: Catalog, known: dict[str, Any]) -> dict[str, Any]:
    """A schema for each extra field, typed when all its declarations agree."""
    types: dict[str, set[str | None]] = {}
    for declared in catalog:
        for key, item in declared.guidance().items():
            if key not in known:
                types.setdefault(key, set()).add(_JSON_TYPES.get(type(item)))
    return {key: {"type": seen.pop()} if len(seen) == 1 and None not in seen else {} for key, seen in types.items()}


def _object(properties: dict[str, Any], *required: str) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(required), "additionalProperties": True}


def _text(description: str, **more: object) -> dict[str, Any]:
    return {"type": "string", "description": description, **more}


def _any_of(description: str, *types: str) -> dict[str, Any]:
    return {"anyOf": [{"type": name} for name in types], "description": description}
