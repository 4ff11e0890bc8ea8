"""One thing that a check has to say."""

from __future__ import annotations

from dataclasses import dataclass, replace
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
    advice: str = ""
    """The end of the message, which says what to do next."""

    def advising(self, advice: str) -> Finding:
        """The finding with this as its next step, in place of any that it had."""
        problem = self.message.removesuffix(f"; {self.advice}") if self.advice else self.message
        return replace(self, message=f"{problem}; {advice}", advice=advice)


def at_site(site: Site, rule: str, message: str, detail: str = "") -> Finding:
    detail = detail or site.item
    return Finding(site.path, site.line, site.column, site.scope, rule, "error", message, site.key, detail, site)


def at_scope(code: Code, key: str, rule: str, message: str, detail: str = "", severity: Severity = "error") -> Finding:
    """A finding at the scope's code, or in the ledger if the scope has no code."""
    path, name = split(key)
    line = code.line_of(key)
    return Finding(path if line else NAME, line or 1, 1, name or key, rule, severity, message, key, detail)


def in_ledger(rule: str, message: str, detail: str, severity: Severity = "error") -> Finding:
    return Finding(NAME, 1, 1, "settings", rule, severity, message, detail=detail)
