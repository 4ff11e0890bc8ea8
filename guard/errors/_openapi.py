"""The envelope in a FastAPI app's OpenAPI document."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ._http import JSON, Responder
from ._schemas import openapi_schemas, schema_ref

_FASTAPI_422 = {JSON: {"schema": schema_ref("HTTPValidationError")}}


def describe_errors(document: dict[str, Any], responder: Responder) -> dict[str, Any]:
    """Add the envelope to `document`, in place. Doing so twice changes nothing more."""
    envelope = schema_ref(_add_schemas(document, responder))
    refused = {"description": "The request was refused.", "content": {JSON: {"schema": envelope}}}
    for responses in _responses(document):
        if responses.get("422", {}).get("content") == _FASTAPI_422:
            if responder.replace:
                del responses["422"]
            elif responder.status == 422:
                either = {"anyOf": [schema_ref("HTTPValidationError"), envelope]}
                responses["422"]["content"] = {JSON: {"schema": either}}
        responses.setdefault(str(responder.status), refused)
    return document


def _add_schemas(document: dict[str, Any], responder: Responder) -> str:
    """Add the envelope's schemas, and return the name of the outermost."""
    schemas = document.setdefault("components", {}).setdefault("schemas", {})
    catalog = responder.catalog
    prefix = ""
    for name, schema in catalog.openapi_schemas(code_key=responder.code_key).items():
        if schemas.get(name, schema) != schema:  # the app has a model of the same name
            prefix = "Guard"
    schemas |= openapi_schemas(list(catalog), catalog.reasons, responder.code_key, prefix)
    if "HTTPValidationError" in schemas:
        violations = schemas[f"{prefix}Error"]["properties"]["violations"]
        schemas["HTTPValidationError"]["properties"]["violations"] = violations
    return f"{prefix}Error"


def _responses(document: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """The table of responses of each operation."""
    for path_item in document.get("paths", {}).values():
        for operation in path_item.values():
            if isinstance(operation, dict) and operation.get("responses"):
                yield operation["responses"]
