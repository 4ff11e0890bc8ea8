"""What an audit says, and in which order."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from guard.ledger.model import NAME
from guard.ratchet.findings import cut
from guard.report.inventory.sections import Cell, Section, Share
from guard.report.words import count, of_problem, safe

if TYPE_CHECKING:
    from guard.report.inventory.summary import Counts, Summary, Tally
    from guard.scan.model import Candidate

_ROWS = 10
_SLACK = 5
"""A table may run this far over, rather than end in "and 2 more"."""
_CANDIDATES = 5
_FEW_SITES = 50
_LONGEST_TEXT = 100


def title(summary: Summary) -> str:
    return f"Validation errors in {safe(summary.audit.root.name or str(summary.audit.root))}"


def headline(summary: Summary) -> str:
    total, files = summary.total, count(summary.audit.files, "file")
    if not total.sites:
        return f"No sites that need a Reason in {files}." if total.exempt else f"No sites in {files}."
    return f"{total.percent}% reasoned: {total.reasoned:,} of {count(total.sites, 'site')}, in {files}."


def overview(summary: Summary) -> list[str]:
    """How big the job is, and what the figures leave out."""
    total, audit = summary.total, summary.audit
    notes = []
    if total.bare:
        pending = f", {total.pending:,} of them pending in {NAME}" if audit.workspace.stored else ""
        notes.append(f"To do: {count(total.bare, 'bare site')} in {count(len(summary.files), 'file')}{pending}.")
    elif total.sites:
        notes.append("No bare site is left.")
    if total.unknown:
        notes.append(f"Unknown: {count(total.unknown, 'site')}, where the source does not tell if there is a Reason.")
    if total.exempt:
        notes.append(f"Left out: {count(total.exempt, 'exempt site')}.")
    if audit.value_errors_left_out:
        left_out = count(audit.value_errors_left_out, "plain ValueError")
        notes.append(f"Left out: {left_out}. Most are internal checks; `--value-errors` counts them.")
    if audit.problems:
        notes.append(f"Incomplete: {count(len(audit.problems), 'file')} could not be read.")
    return notes


def sections(summary: Summary, most_sites: int | None = None) -> list[Section]:
    """Everything below the overview."""
    found = [*tables(summary), _bare_sites(summary, most_sites), candidates(summary)]
    found += [Section("Next", notes=next_steps(summary)), problems(summary)]
    return [section for section in found if section and (section.rows or section.notes)]


def tables(summary: Summary, rows: int = _ROWS) -> list[Section]:
    generic = f"These count as reasoned, but tell a client little: {count(summary.only_generic, 'site')}."
    computed = [f"Computed at run time: {count(summary.computed, 'site')}."] if summary.computed else []
    alike = [(", ".join(f"{safe(code)} ({n:,})" for code, n in group),) for group in summary.near_duplicates]
    found = [
        _progress("By package", "Package", summary.packages, rows),
        _progress("By error class", "Error", summary.errors, rows),
        _progress("By story", "Story", summary.stories, len(summary.stories)),
        _progress("Files with most debt", "File", summary.files, rows),
        _table("Reasons in use", ("Reason", "Sites"), _counted(summary.reasons), rows, *computed),
        _table("Generic Reasons", ("Reason", "Sites"), _counted(summary.generic), rows, generic),
        _table("Near-duplicate Reasons", ("Spellings (sites)",), alike, rows, "A client has to match every spelling."),
    ]
    return [section for section in found if section]


def candidates(summary: Summary) -> Section | None:
    found = summary.audit.candidates
    if not found:
        return None
    notes = [f"These may be validation errors too. To count one, paste its lines into {NAME}:"]
    code = [safe(line) for candidate in found[:_CANDIDATES] for line in ("", *_declaration(candidate))][1:]
    if len(found) > _CANDIDATES:
        code += ["", f"# ... and {len(found) - _CANDIDATES:,} more, under `candidates` in --format json"]
    return Section("Home-grown error classes", notes=notes, code=code)


def next_steps(summary: Summary) -> list[str]:
    total, notes = summary.total, []
    carriers = sum(filed.is_debt and filed.site.can_carry for filed in summary.sites)
    if carriers:
        ready = f"{count(carriers, 'site')} {'lacks' if carriers == 1 else 'lack'}"
        notes.append(f"`guard fix` adds the Reasons it is sure of, and suggests more. {ready} only a code.")
    if others := total.bare - carriers:
        notes.append(f"`guard explain bare-error` is for the {count(others, 'site')} whose error cannot carry one.")
    if summary.audit.workspace.stored is None and summary.sites:
        notes.append(f"`guard init` writes {NAME}, after which `guard check` fails on each new bare site.")
    elif total.bare > total.pending:
        notes.append(f"`guard check` shows which bare sites {NAME} does not allow.")
    if not summary.sites:
        notes.append(f"If the project has error classes of its own, declare them under `[errors]` in {NAME}.")
    return notes


def problems(summary: Summary) -> Section | None:
    rows = [(safe(p.path), safe(f"cannot be checked: {of_problem(p)}")) for p in summary.audit.problems]
    return Section("Unreadable files", ("File", "Problem"), rows, is_list=True) if rows else None


def _bare_sites(summary: Summary, most: int | None) -> Section | None:
    """All of them in a small project or in a part of a large one, and the first few if its root was named."""
    named = summary.audit.workspace.named
    debt = [filed.site for filed in summary.sites if filed.is_debt]
    if not named or "" in named:
        most = _FEW_SITES if named or len(debt) <= _FEW_SITES else 0
    shown = debt[:most]
    rows = [(safe(f"{s.path}:{s.line}"), safe(s.scope), cut(safe(s.item), _LONGEST_TEXT)) for s in shown]
    more = f"... and {len(debt) - len(shown):,} more." if shown else "Too many to list here."
    advice = f"{more} Name a path to see its own, or see all with `--format html` or `csv`."
    notes = [advice] if len(shown) < len(debt) else []
    return Section("Bare sites", ("Site", "Scope", "Error"), rows, notes, is_list=True) if debt else None


def _progress(heading: str, noun: str, tallies: Sequence[Tally], most: int) -> Section | None:
    """Unknown sites have a column only where there are some."""
    unknown = any(tally.unknown for tally in tallies)
    rows: list[Sequence[Cell]] = [
        (safe(t.name), t.sites, t.reasoned, t.bare, *[t.unknown] * unknown, Share(t.percent)) for t in tallies
    ]
    return _table(heading, (noun, "Sites", "Reasoned", "Bare", *["Unknown"] * unknown, "Share"), rows, most)


def _table(
    heading: str, columns: Sequence[str], rows: Sequence[Sequence[Cell]], most: int, *notes: str
) -> Section | None:
    if len(rows) > most + _SLACK:
        rows, notes = rows[:most], (f"... and {len(rows) - most:,} more.", *notes)
    return Section(heading, columns, rows, notes) if rows else None


def _counted(reasons: Counts) -> list[Sequence[Cell]]:
    return [(cut(safe(reason), _LONGEST_TEXT), sites) for reason, sites in reasons]


def _declaration(candidate: Candidate) -> list[str]:
    keys = [f'keyword = "{candidate.keyword}"'] if candidate.keyword is not None else []
    keys += [f"position = {candidate.position}"] if candidate.position is not None else []
    used = f"  # named in {count(candidate.files, 'file')}" if candidate.files else ""
    return [f'[errors."{candidate.name}"]{used}', *(keys or ['keyword = "code"  # give the class this parameter'])]
