"""What stands behind an audit's percentage: the conventions it learnt, what it could not place, and the handler."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from guard.ledger.model import NAME
from guard.report.document import Section
from guard.words import count, safe

if TYPE_CHECKING:
    from guard.commands.auditing import Audit

_CURES = {
    "drf": "DRF's stock handler sends only the message. Add `guard.errors.django.middleware` to `MIDDLEWARE`, "
    "or send `get_full_details()` from a handler of your own.",
    "flask": "Flask's stock handler sends a page of HTML. Add an error handler that answers in JSON, "
    "or call `guard.errors.flask.install(app)`.",
}
_ANY_CURE = "Add an error handler that sends the code."


def caveats(audit: Audit) -> list[str]:
    """The lines that keep the headline honest."""
    notes = []
    if audit.conventions:
        conventions = count(len(audit.conventions), "convention")
        if audit.workspace.stored is None:
            notes.append(f"Learnt from the source, and counted: {conventions} of the project's own.")
        else:
            notes.append(f"Not counted: {conventions} of the project's own that {NAME} lacks.")
    for table in audit.outdated:
        notes.append(
            f'Outdated: `[errors."{safe(table.name)}"]`, since the source now says: {safe(table.learnt.summary)}. '
            "`guard update --adopt` rewrites it."
        )
    if audit.unplaced:
        uses = count(sum(unplaced.count for unplaced in audit.unplaced), "use")
        notes.append(f"Not counted: {uses} of {count(len(audit.unplaced), 'error')} that it saw and could not place.")
    stopped = Counter(site.needs_handler for site in audit.stopped_at_handler if site.verdict == "reasoned")
    for framework, sites in sorted(stopped.items()):
        notes.append(f"Stopped at the error handler: {count(sites, 'Reason')}. {_CURES.get(framework, _ANY_CURE)}")
    return notes


def sections(audit: Audit, most_rows: int) -> list[Section]:
    found = []
    if audit.conventions:
        found.append(_conventions(audit))
    if audit.unplaced:
        found.append(_unplaced(audit, most_rows))
    return found


def _conventions(audit: Audit) -> Section:
    rows = []
    for learnt in audit.conventions:
        rows.append((safe(f"{learnt.path}:{learnt.line}"), safe(learnt.name), safe(f"{learnt.summary} ({learnt.why})")))
    columns = ("Evidence", "Convention", "What it says")
    if audit.workspace.stored is None:
        return Section("Learnt conventions", columns, rows, [f"`guard init` writes them into {NAME}."], is_list=True)
    advice = (
        '`guard update --adopt` writes them. To turn one down, give its table under `[errors]` an `ignore = "why"`.'
    )
    return Section(f"Conventions that {NAME} lacks", columns, rows, [advice], is_list=True)


def _unplaced(audit: Audit, most_rows: int) -> Section:
    rows = []
    for unplaced in audit.unplaced[:most_rows]:
        rows.append((safe(f"{unplaced.path}:{unplaced.line}"), safe(unplaced.name), count(unplaced.count, "use")))
    notes = [f"These may refuse input too. To count one, declare it under `[errors]` in {NAME}."]
    if len(audit.unplaced) > most_rows:
        notes.insert(0, f"... and {len(audit.unplaced) - most_rows:,} more, under `unplaced` in `--format json`.")
    return Section("Errors that could not be placed", ("First use", "Error", "Uses"), rows, notes, is_list=True)
