"""One row for each site, for a spreadsheet."""

from __future__ import annotations

import csv
import io
from typing import TYPE_CHECKING

from guard.report.inventory.details import Detail, details_of
from guard.report.inventory.sites import AuditedSite, audited_sites
from guard.words import messages_of, safe

if TYPE_CHECKING:
    from guard.commands.auditing import Audit

_Value = str | int | None

_FORMULA = tuple("=+-@\uff1d\uff0b\uff0d\uff20")
"""What starts a formula, in full width too. So do tab and carriage return, which `safe` has escaped."""
_COLUMNS = (
    "path line column scope error verdict reason text ledger package story suggested_reason fix source field why id"
).split()


def audit(result: Audit) -> str:
    out = io.StringIO()
    writer = csv.DictWriter(out, _COLUMNS, lineterminator="\n")
    writer.writeheader()
    for detail in details_of(result.workspace, audited_sites(result)):
        row = _row(detail, result.ids[detail.audited.site])
        writer.writerow({column: _as_text(value) for column, value in row.items()})
    return out.getvalue()


def _row(detail: Detail, site_id: str) -> dict[str, _Value]:
    audited, site = detail.audited, detail.audited.site
    own_lines = [line.text.strip() for line in detail.excerpt if line.is_own]
    row: dict[str, _Value] = {
        "path": site.path,
        "line": site.line,
        "column": site.column,
        "scope": site.scope,
        "error": site.error,
        "verdict": site.verdict,
        "reason": " ".join(site.reasons),
        "text": " | ".join(messages_of(site)),
        "ledger": _in_ledger(audited),
        "package": audited.package,
        "story": audited.story,
        "source": " ".join(own_lines),
        "field": site.field,
        "why": audited.why_exempt or site.why_bare,
        "id": site_id,
    }
    if detail.suggestion:
        row["suggested_reason"] = detail.suggestion.reason
        row["fix"] = "sure" if detail.suggestion.sure else "suggested"
    return row


def _in_ledger(audited: AuditedSite) -> str:
    if audited.is_pending:
        return "pending"
    if audited.standing in ("exempt", "uncounted"):
        return audited.standing
    return ""


def _as_text(value: _Value) -> _Value:
    """A cell that a spreadsheet shows, and does not run."""
    if not isinstance(value, str):
        return value
    text = safe(value)
    if text.lstrip().startswith(_FORMULA):
        return f"'{text}"
    return text
