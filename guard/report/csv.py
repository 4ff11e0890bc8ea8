"""One row for each site, for a spreadsheet."""

from __future__ import annotations

import csv
import io
from collections.abc import Callable
from typing import TYPE_CHECKING

from guard.report.inventory.details import Detail, details_of
from guard.report.inventory.summary import filed_sites
from guard.report.words import safe

if TYPE_CHECKING:
    from guard.commands.auditing import Audit

_FORMULA = tuple("=+-@\uff1d\uff0b\uff0d\uff20")
"""What starts a formula, in full width too. So do tab and carriage return, which `safe` has escaped."""
_COLUMNS: dict[str, Callable[[Detail], str | int | None]] = {
    "path": lambda d: d.filed.site.path,
    "line": lambda d: d.filed.site.line,
    "column": lambda d: d.filed.site.column,
    "scope": lambda d: d.filed.site.scope,
    "error": lambda d: d.filed.site.error,
    "verdict": lambda d: d.filed.site.verdict,
    "reason": lambda d: " ".join(d.filed.site.reasons),
    "text": lambda d: d.filed.site.text,
    "ledger": lambda d: d.filed.standing if d.filed.standing != d.filed.site.verdict else None,
    "package": lambda d: d.filed.package,
    "story": lambda d: d.filed.story,
    "suggested_reason": lambda d: d.suggestion.reason if d.suggestion else None,
    "fix": lambda d: ("sure" if d.suggestion.sure else "suggested") if d.suggestion else None,
    "source": lambda d: " ".join(map(str.strip, d.source)),
}


def audit(result: Audit) -> str:
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(_COLUMNS)
    for detail in details_of(result.workspace, filed_sites(result)):
        writer.writerow(_cell(value_of(detail)) for value_of in _COLUMNS.values())
    return out.getvalue()


def _cell(value: str | int | None) -> str | int | None:
    if not isinstance(value, str):
        return value
    text = safe(value)
    return f"'{text}" if text.lstrip().startswith(_FORMULA) else text
