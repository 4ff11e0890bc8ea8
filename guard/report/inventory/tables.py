"""The audit's tables of packages, errors, stories, files and Reasons."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from guard.report.document import Cell, Link, Section, Share
from guard.words import count, safe, shortened

if TYPE_CHECKING:
    from guard.report.inventory.summary import Counts, Summary, Tally

_SLACK = 5
"""A table may run this far over, rather than end in "and 2 more"."""
_LONGEST_CODE = 100


def tables(summary: Summary, most_rows: int) -> list[Section]:
    computed = []
    if summary.computed:
        computed.append(f"Computed at run time: {count(summary.computed, 'site')}.")
    generic = 'These say no more than "bad input", so their sites are debt.'
    found = [
        _progress("By package", "Package", summary.packages, most_rows),
        _progress("By error class", "Error", summary.errors, most_rows),
        _progress("By story", "Story", summary.stories, len(summary.stories)),
        _progress("Files with most debt", "File", summary.files, most_rows),
        table("Reasons in use", ("Reason", "Sites"), _code_rows(summary.reasons, "reasoned"), most_rows, *computed),
        table("Generic codes", ("Code", "Sites"), _code_rows(summary.generic_codes, "generic"), most_rows, generic),
    ]
    found = [section for section in found if section.rows]
    if summary.reasons:
        found.append(_near_duplicates(summary, most_rows))
    return found


def table(title: str, columns: Sequence[str], rows: Sequence[Sequence[Cell]], most_rows: int, *notes: str) -> Section:
    if len(rows) > most_rows + _SLACK:
        return Section(title, columns, rows[:most_rows], (f"... and {len(rows) - most_rows:,} more.", *notes))
    return Section(title, columns, rows, notes)


def _progress(title: str, noun: str, tallies: Sequence[Tally], most_rows: int) -> Section:
    """Generic and unknown sites have their columns only where there are some."""
    counts = ["sites", "reasoned", "bare"]
    for verdict in ("generic", "unknown"):
        if any(getattr(tally, verdict) for tally in tallies):
            counts.append(verdict)
    rows: list[list[Cell]] = []
    for tally in tallies:
        rows.append([_group_link(noun.lower(), tally), *(getattr(tally, n) for n in counts), Share(tally.percent)])
    return table(title, (noun, *map(str.title, counts), "Share"), rows, most_rows)


def _group_link(filter_name: str, tally: Tally) -> Link:
    name = safe(tally.name)
    if tally.exempt or tally.uncounted:  # the row does not count them
        return Link(name, ((filter_name, name), ("verdict", "counted")))
    return Link(name, ((filter_name, name),))


def _code_rows(codes: Counts, verdict: str) -> list[list[Cell]]:
    return [[_code_link(code, verdict), sites] for code, sites in codes]


def _code_link(code: str, verdict: str) -> Link:
    return Link(shortened(safe(code), _LONGEST_CODE), (("reason", safe(code)), ("verdict", verdict)))


def _near_duplicates(summary: Summary, most_rows: int) -> Section:
    title = "Near-duplicate Reasons"
    rows: list[list[Cell]] = []
    for (usual, _), *others in summary.near_duplicates:
        rows += [[_code_link(code, "reasoned"), sites, _code_link(usual, "reasoned")] for code, sites in others]
    if not rows:
        return Section(title, notes=["None: no two Reasons look like spellings of one code."])
    return table(title, ("Reason", "Sites", "Looks like"), rows, most_rows, "A client has to match every spelling.")
