"""What stands behind an audit's percentage: the conventions it used, what it could not place, and the handler."""

from __future__ import annotations

from typing import TYPE_CHECKING

from guard.report.document import Section
from guard.report.inventory.tables import table
from guard.words import safe

if TYPE_CHECKING:
    from guard.commands.auditing import Audit


def caveats(audit: Audit) -> list[str]:
    return []


def sections(audit: Audit, most_rows: int) -> list[Section]:
    rows = [(safe(each.name), each.count) for each in audit.unplaced]
    if not rows:
        return []
    note = "These may be validation errors too. To count one, declare it under `[errors]` in sites.toml."
    return [table("Home-grown error classes", ("Class", "Uses"), rows, most_rows, note)]
