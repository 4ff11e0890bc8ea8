"""Validation errors that carry a machine-readable Reason, the same on HTTP, MCP and the command line.

The core needs only the standard library. It is imported on every start of a command-line tool, so it avoids the
slow imports (``typing``, ``dataclasses``, ``re``) and loads ``json`` and ``logging`` where they are used.
"""

from ._catalog import Catalog
from ._client import ApiError
from ._envelope import envelope
from ._guided import Declaration, GuidedError
from ._invalid import Invalid, join, violate, violations_of
from ._read import GuardedReadError, read_guarded
from ._reasons import Location, Reason, registry
from ._violation import Violation

__all__ = [
    "ApiError",
    "Catalog",
    "Declaration",
    "GuardedReadError",
    "GuidedError",
    "Invalid",
    "Location",
    "Reason",
    "Violation",
    "envelope",
    "join",
    "read_guarded",
    "registry",
    "violate",
    "violations_of",
]
