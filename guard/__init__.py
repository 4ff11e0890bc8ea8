"""Find validation errors in Python source and hold them to a ledger.

Nothing is imported until it is used, so that `import guard.errors` costs a service next to nothing.

PYTEST_DONT_REWRITE: this package holds a pytest plugin, and pytest would warn if it was imported before pytest started.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from guard.commands.auditing import Audit, audit
    from guard.commands.checking import Check, check
    from guard.commands.workspace import Options
    from guard.failure import FAILURES
    from guard.ratchet.model import Finding
    from guard.scan.model import Problem, Site

__all__ = ["FAILURES", "Audit", "Check", "Finding", "Options", "Problem", "Site", "audit", "check"]

_HOMES = {
    "FAILURES": "failure",
    "Audit": "commands.auditing",
    "audit": "commands.auditing",
    "Check": "commands.checking",
    "check": "commands.checking",
    "Finding": "ratchet.model",
    "Options": "commands.workspace",
    "Problem": "scan.model",
    "Site": "scan.model",
}


def __getattr__(name: str) -> object:
    from importlib import import_module

    if name not in _HOMES:
        raise AttributeError(f"module 'guard' has no attribute {name!r}")
    return getattr(import_module(f"guard.{_HOMES[name]}"), name)
