"""The service's errors other than validation."""

from guard.errors import Catalog

catalog = Catalog()

NAME_TAKEN = catalog.declare(
    "name_taken",
    409,
    "An artifact with this name already exists.",
    hint="Artifacts never change, so choose another name.",
    next_actions=[{"action": "List the names in use", "method": "GET", "path": "/artifacts"}],
)
