"""One run of `guard fix`: make the fixes, confirm them, and save them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from guard.commands import checking, updating
from guard.commands.workspace import Workspace
from guard.fix import patch
from guard.fix.advising import advice_for
from guard.fix.fixer import Fixer
from guard.fix.model import Advice, Choice, Fix, Unfixable
from guard.fix.outcome import Outcome
from guard.fix.selection import debt_under
from guard.ids import ids_of
from guard.scan.model import Site

Asker = Callable[[Fixer, Mapping[Site, Advice]], Iterable[Fix]]
"""Puts each site to the user, and gives the fixes that they take."""


def fix_sure(workspace: Workspace, sites: Sequence[Site], *, unsafe: bool = False, write: bool = False) -> Outcome:
    """Give the sites the Reasons that are sure. With `unsafe`, also where that changes more than the code."""
    choices = {}
    for site, advice in advice_for(workspace, sites).items():
        if advice.is_sure and (unsafe or advice.effect is None):
            choices[site] = advice.choice
    fixer = Fixer(workspace)
    fixes, refused = _fixes_for(fixer, choices)
    return _finish(_prepare(workspace, fixer, fixes, refused, insist=False), sites, write=write)


def fix_chosen(
    workspace: Workspace, sites: Sequence[Site], choices: Mapping[Site, Choice], *, write: bool = False
) -> Outcome:
    """Give some sites the Reasons that the user chose, and advise on what is left of `sites`."""
    fixer = Fixer(workspace)
    fixes, refused = _fixes_for(fixer, choices)
    return _finish(_prepare(workspace, fixer, fixes, refused, insist=True), sites, write=write)


def fix_asked(workspace: Workspace, sites: Sequence[Site], ask: Asker) -> Outcome:
    """Ask about each site, and write the answers."""
    fixer = Fixer(workspace)
    fixes = list(ask(fixer, advice_for(workspace, sites)))
    return _finish(_prepare(workspace, fixer, fixes, {}, insist=True), sites, write=True)


def _fixes_for(fixer: Fixer, choices: Mapping[Site, Choice]) -> tuple[list[Fix], dict[Site, str]]:
    fixes, refused = [], {}
    for site in sorted(choices, key=lambda site: (site.path, site.line, site.column)):
        try:
            fixes.append(fixer.fix(site, choices[site]))
        except Unfixable as error:
            refused[site] = str(error)
    return fixes, refused


def _prepare(
    workspace: Workspace, fixer: Fixer, fixes: list[Fix], refused: dict[Site, str], *, insist: bool
) -> Outcome:
    """With `insist`, a fix that cannot be made fails the run."""
    prepared = patch.prepare(workspace, fixer.inspector, fixes)
    refused = refused | prepared.refused
    return Outcome(workspace, workspace, {}, prepared.ready, refused, failed=insist and bool(refused))


def _finish(outcome: Outcome, sites: Sequence[Site], *, write: bool) -> Outcome:
    if write:
        outcome = _save(outcome)
    fixed = {fix.site for fix in outcome.fixes}
    left = [site for site in sites if site not in fixed]
    if outcome.after is not outcome.before:
        left = _debt_after_writing(outcome, left)
    return replace(outcome, left=advice_for(outcome.after, left))


def _save(outcome: Outcome) -> Outcome:
    workspace = outcome.before
    saved, refused = [], dict(outcome.refused)
    for each in outcome.patches:
        try:
            patch.save(workspace.root, each)
            saved.append(each)
        except Unfixable as error:
            refused |= {fix.site: str(error) for fix in each.fixes}
    failed = outcome.failed or len(saved) < len(outcome.patches)
    outcome = replace(outcome, patches=saved, refused=refused, failed=failed, saved=True)
    workspace.cache.save()  # the scan that confirmed the patches has read these very files
    if not saved:
        return outcome
    if workspace.stored:
        ledger = updating.update(workspace.root)
        outcome = replace(outcome, ledger=ledger, findings=len(checking.judged(ledger.workspace).errors))
    named = [workspace.root / path for path in workspace.named]
    return replace(outcome, after=Workspace.open(workspace.root, named, workspace.options))


def _debt_after_writing(outcome: Outcome, left: Sequence[Site]) -> list[Site]:
    """The sites that were left, as they stand now, and any that the fixes have brought into debt."""
    old_ids, new_ids = ids_of(outcome.before.code.sites), ids_of(outcome.after.code.sites)
    old_debt = {old_ids[site] for site in debt_under(outcome.before, "")}
    positions = {(site.path, *outcome.position(site)) for site in left}
    found = {site for site in debt_under(outcome.after, "") if new_ids[site] not in old_debt}
    for site in outcome.after.code.sites:
        if (site.path, site.line, site.column) in positions:
            found.add(site)
    return sorted(found, key=lambda site: (site.path, site.line, site.column))
