"""What an audit says, and in which order."""

from __future__ import annotations

from typing import TYPE_CHECKING

from guard.ledger.model import NAME
from guard.report.document import Document, Section, unreadable_files
from guard.report.inventory import coverage
from guard.report.inventory.tables import tables
from guard.words import count, messages_of, place_of, project_name, safe, shortened

if TYPE_CHECKING:
    from guard.report.inventory.summary import Summary, Tally
    from guard.scan.model import Site

_MOST_ROWS = 10
_FEW_SITES = 50
_LONGEST_TEXT = 100


def document_of(summary: Summary, most_sites: int | None = None) -> Document:
    sections = [
        *tables(summary, _MOST_ROWS),
        _debt(summary, most_sites),
        *coverage.sections(summary.audit, _MOST_ROWS),
        Section("Next", notes=next_steps(summary)),
        *unreadable_files(summary.audit.problems),
    ]
    sections = [section for section in sections if section.rows or section.notes]
    return Document(title(summary), headline(summary), overview(summary), sections)


def title(summary: Summary) -> str:
    return f"Validation errors in {project_name(summary.audit.root)}"


def headline(summary: Summary) -> str:
    total, files = summary.total, count(summary.audit.files, "file")
    if total.sites:
        return f"{total.percent}% reasoned: {total.reasoned:,} of {count(total.sites, 'site')}, in {files}."
    if summary.sites:
        return f"No sites that need a Reason in {files}."
    return f"No sites in {files}."


def overview(summary: Summary) -> list[str]:
    """How big the job is, and what the figures leave out."""
    total, audit = summary.total, summary.audit
    notes = []
    if total.debt:
        notes.append(_to_do(summary))
    elif total.sites:
        notes.append("No debt is left.")
    notes += coverage.caveats(audit)
    if total.exempt:
        notes.append(f"Left out: {count(total.exempt, 'exempt site')}.")
    if total.uncounted:
        notes.append(
            f"Left out: {count(total.uncounted, 'site')} whose framework has no place for a Reason, "
            f"such as usage errors. `codeless-errors = true` in {NAME} counts them."
        )
    if audit.value_errors_left_out:
        left_out = count(audit.value_errors_left_out, "plain ValueError")
        notes.append(f"Left out: {left_out}. Most are internal checks; `--value-errors` counts them.")
    if audit.problems:
        notes.append(f"Incomplete: {count(len(audit.problems), 'file')} could not be read.")
    return notes


def next_steps(summary: Summary) -> list[str]:
    total, steps = summary.total, []
    carriers = sum(audited.is_debt and audited.site.can_carry for audited in summary.sites)
    if carriers:
        ready = count(carriers, "site")
        steps.append(f"`guard fix` adds the Reasons it is sure of, and suggests more. Lacking only a code: {ready}.")
    if others := total.debt - carriers:
        steps.append(f"`guard explain bare-error` is for the {count(others, 'site')} whose error cannot carry one.")
    if summary.audit.workspace.stored is None and summary.sites:
        steps.append(f"`guard init` writes {NAME}, after which `guard check` fails on all new debt.")
    elif total.debt > total.pending:
        steps.append(f"`guard check` shows which debt {NAME} does not allow.")
    if total.reasoned:
        steps.append("`guard codes` lists the codes for client developers.")
    if not summary.sites:
        steps.append(f"If the project has error classes of its own, declare them under `[errors]` in {NAME}.")
    return steps


def _to_do(summary: Summary) -> str:
    """Such as "To do: 7 sites in 2 files (5 bare, 2 generic), 6 of them pending in sites.toml."."""
    total = summary.total
    note = f"To do: {count(total.debt, 'site')} in {count(len(summary.files), 'file')} ({_kinds_of_debt(total)})"
    if summary.audit.workspace.stored:
        note += f", {total.pending:,} of them pending in {NAME}"
    return f"{note}."


def _kinds_of_debt(tally: Tally) -> str:
    kinds = {"bare": tally.bare, "generic": tally.generic, "unknown": tally.unknown}
    return ", ".join(f"{number:,} {verdict}" for verdict, number in kinds.items() if number)


def _debt(summary: Summary, most_sites: int | None) -> Section:
    debt = [audited.site for audited in summary.sites if audited.is_debt]
    shown = debt[: _how_many_to_list(summary, most_sites)]
    advice = "Name a path to see its own, or see all with `--format html` or `csv`."
    notes = []
    if debt and not shown:
        notes.append(f"Too many to list here. {advice}")
    elif len(shown) < len(debt):
        notes.append(f"... and {len(debt) - len(shown):,} more. {advice}")
    rows = [(place_of(site), site.verdict, safe(site.scope), _described(site)) for site in shown]
    return Section("Sites in debt", ("Site", "Verdict", "Scope", "Error"), rows, notes, is_list=True)


def _how_many_to_list(summary: Summary, most_sites: int | None) -> int | None:
    """All sites of a part that is named, and the first few of the root; with no path, all or none."""
    named = summary.audit.workspace.named
    if named and "" not in named:
        return most_sites
    if named or summary.total.debt <= _FEW_SITES:
        return _FEW_SITES
    return 0


def _described(site: Site) -> str:
    described = site.error
    if messages := messages_of(site):
        described += f": {' | '.join(messages)}"
    described = shortened(safe(described), _LONGEST_TEXT)
    if site.why_bare:
        described += f" ({safe(site.why_bare)})"
    return described
