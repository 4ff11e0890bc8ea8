"""What `guard codes` says: the reference for client developers, and the change to it."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from guard.report.document import Document, Section, unreadable_files
from guard.scan.model import MODULE
from guard.words import count, messages_of, place_of, project_name, safe

if TYPE_CHECKING:
    from guard.commands.codes import Code, ContractChange, Recoded, Reference, Use
    from guard.scan.model import Site

_MOST_ROWS = 500
"""Of each table of a change. GitHub drops a summary of more than 1 MiB."""
_NOTHING = "-"


def of_reference(reference: Reference) -> Document:
    with_codes = sum(bool(site.reasons) for site in reference.sites)
    headline = f"{count(len(reference.codes), 'code')}, from {count(with_codes, 'site')}."
    sections = [*map(_code_section, reference.codes), *unreadable_files(reference.problems)]
    return Document(f"Error codes of {project_name(reference.root)}", headline, _caveats(reference), sections)


def of_change(change: ContractChange) -> Document:
    sections = []
    if change.retired:
        sections.append(_codes_table("Retired", change.retired, "A client that waits for one of these never gets it."))
    if change.changed:
        rows = [_recoded_row(recoded) for recoded in change.changed]
        columns = ("From", "To", "Given by", "Field", "Source", "Message")
        sections.append(_table("Changed", columns, rows, "The same check now gives another code, or none."))
    if change.added:
        sections.append(_codes_table("Added", change.added))
    headline = "No code is added, retired or changed."
    if sections:
        headline = f"{len(change.added):,} added, {len(change.retired):,} retired, {len(change.changed):,} changed."
    notes = []
    if change.problems:
        notes.append(f"Incomplete: {count(len(change.problems), 'file')} could not be read.")
    sections += unreadable_files(change.problems)
    return Document(f"Error codes since {safe(change.base)}", headline, notes, sections)


def owner_of(site: Site) -> str:
    """The serializer, form, model, tool or command that holds a site: `Review` for `Review.validate_stars`."""
    if site.scope == MODULE:
        return PurePosixPath(site.path).stem
    names = site.scope.split(".")
    classes = [name for name in names if name.lstrip("_")[:1].isupper() and name != "Meta"]
    if classes:
        return classes[-1]
    return names[-1]


def _caveats(reference: Reference) -> list[str]:
    notes = []
    if reference.stopped:
        stopped = count(len(reference.stopped), "site")
        notes.append(f"Not sent yet: the codes of {stopped} stop at the error handler. `guard audit` gives the cure.")
    without = [site for site in reference.sites if not site.reasons]
    computed = sum(site.verdict == "reasoned" for site in without)
    if computed:
        notes.append(f"Not listed: {count(computed, 'site')} whose code is computed at run time.")
    if len(without) > computed:
        notes.append(f"Not listed: {count(len(without) - computed, 'site')} with no known code.")
    notes.append("The framework's own checks, such as that of a required field, send codes that are not listed here.")
    return notes


def _code_section(code: Code) -> Section:
    notes = []
    if code.is_generic:
        notes.append('This code is generic: it says no more than "bad input".')
    if any(use.written != code.code for use in code.uses):
        notes.append("The Django adapter of `guard.errors` sends this in place of the code in the source.")
    for other in sorted({use.for_a_list for use in code.uses if use.for_a_list}):
        notes.append(f"If the field is a list, the code is `{other}`.")
    columns = ("Given by", "Field", "Status", "Source", "Message")
    return Section(safe(code.code), columns, [_use_row(code, use) for use in code.uses], notes)


def _use_row(code: Code, use: Use) -> list[str]:
    site = use.site
    source = place_of(site)
    if use.written != code.code:
        source += f" ({safe(use.written)})"
    return [safe(owner_of(site)), _field(site), safe(str(site.status or _NOTHING)), source, _message(site)]


def _codes_table(title: str, codes: Sequence[Code], *notes: str) -> Section:
    rows = [[safe(code.code), *_about(use.site)] for code in codes for use in code.uses]
    return _table(title, ("Code", "Given by", "Field", "Source", "Message"), rows, *notes)


def _recoded_row(recoded: Recoded) -> list[str]:
    return [safe(recoded.old), safe(recoded.new or "(no code)"), *_about(recoded.site)]


def _table(title: str, columns: Sequence[str], rows: list[list[str]], *notes: str) -> Section:
    if len(rows) > _MOST_ROWS:
        notes = (f"... and {len(rows) - _MOST_ROWS:,} more, which `--format json` has.", *notes)
    return Section(title, columns, rows[:_MOST_ROWS], notes)


def _about(site: Site) -> list[str]:
    return [safe(owner_of(site)), _field(site), place_of(site), _message(site)]


def _field(site: Site) -> str:
    return safe(site.field or _NOTHING)


def _message(site: Site) -> str:
    return safe(" / ".join(messages_of(site)) or _NOTHING)
