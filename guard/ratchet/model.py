"""One thing that a check has to say."""

from dataclasses import dataclass
from typing import Literal

from guard.ledger.model import NAME
from guard.ledger.scopes import split
from guard.ratchet.code import Code
from guard.scan.model import Site

Severity = Literal["error", "notice"]


@dataclass(frozen=True, slots=True)
class Finding:
    path: str
    line: int
    column: int
    scope: str
    rule: str
    severity: Severity
    message: str
    """What is wrong, and what to do next."""
    key: str = ""
    """The scope as the ledger names it. Empty for a finding about the settings."""
    detail: str = ""
    """The item, Reason or setting. With the rule and the key, it names the finding whatever its line."""
    site: Site | None = None


def at_site(site: Site, rule: str, message: str, detail: str = "", severity: Severity = "error") -> Finding:
    return Finding(
        site.path, site.line, site.column, site.scope, rule, severity, message, site.key, detail or site.item, site
    )


def at_scope(code: Code, key: str, rule: str, message: str, detail: str = "", severity: Severity = "error") -> Finding:
    """At the scope's code, or in the ledger if it has none."""
    path, name = split(key)
    line = code.line_of(key)
    return Finding(path if line else NAME, line or 1, 1, name or key, rule, severity, message, key, detail)


def in_ledger(rule: str, message: str, detail: str, severity: Severity = "error") -> Finding:
    return Finding(NAME, 1, 1, "settings", rule, severity, message, detail=detail)
