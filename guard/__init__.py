"""Find validation errors in Python source and hold them to a ledger.

Nothing is imported until it is used, so that `import guard.errors` costs a service next to nothing.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from guard.auditing import Audit, audit
    from guard.checking import Check, check
    from guard.failure import FAILURES
    from guard.ratchet.model import Finding
    from guard.scan.model import Problem, Site
    from guard.workspace import Options

__all__ = ["FAILURES", "Audit", "Check", "Finding", "Options", "Problem", "Site", "audit", "check"]

_HOMES = {
    "FAILURES": "failure",
    "Audit": "auditing",
    "audit": "auditing",
    "Check": "checking",
    "check": "checking",
    "Finding": "ratchet.model",
    "Options": "workspace",
    "Problem": "scan.model",
    "Site": "scan.model",
}


def __getattr__(name: str) -> object:
    from importlib import import_module

    if name not in _HOMES:
        raise AttributeError(f"module 'guard' has no attribute {name!r}")
    return getattr(import_module(f"guard.{_HOMES[name]}"), name)
