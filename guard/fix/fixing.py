"""One run of `guard fix`: choose the fixes, confirm them, and save them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from guard.commands import checking, updating
from guard.commands.workspace import Workspace
from guard.fix import patch
from guard.fix.advisor import Advisor
from guard.fix.model import Advice, Fix, Unfixable
from guard.fix.patch import Patch
from guard.scan.model import Problem, Site

Asker = Callable[[Advisor, Sequence[Advice]], Iterable[Fix]]
"""Puts each site to the user, and gives the fixes that they take."""


@dataclass
class Outcome:
    problems: Sequence[Problem]
    patches: list[Patch] = field(default_factory=list)
    left: list[Advice] = field(default_factory=list)
    """The sites that were not chosen."""
    refused: dict[Site, str] = field(default_factory=dict)
    """The sites that were chosen and could not be fixed, and why."""
    failed: bool = False
    """Something that the user asked for was not done."""
    saved: bool = False
    ledger: updating.Saved | None = None
    findings: int = 0
    """How many errors `guard check` reports afterwards. A `violate` makes sites of the `ValueError`s beside it."""

    @property
    def exit_code(self) -> int:
        return 2 if self.failed or self.problems else 0


def run(
    workspace: Workspace,
    sites: Sequence[Site],
    *,
    reason: str | None = None,
    ask: Asker | None = None,
    write: bool = False,
) -> Outcome:
    """Give the sites `reason`, or what the user answers, or else the Reasons that are sure."""
    outcome = Outcome(workspace.asked_problems)
    advisor = Advisor(workspace)
    if reason is not None:
        advisor.check(reason)
    advised = [advisor.advise(site) if reason is None else advisor.advise_as(site, reason) for site in sites]
    if ask:
        fixes = list(ask(advisor, advised))
    else:
        fixes = [a.fix for a in advised if a.fix and a.suggestion and (reason is not None or a.suggestion.sure)]
        outcome.refused = {a.site: a.obstacle for a in advised if a.obstacle and reason is not None}
    prepared = patch.prepare(workspace, advisor.inspector, fixes)
    outcome.patches = prepared.ready
    outcome.refused |= prepared.refused
    outcome.failed = bool(outcome.refused) and (reason is not None or ask is not None)
    handled = {fix.site for fix in fixes}.union(outcome.refused)
    outcome.left = [advice for advice in advised if advice.site not in handled]
    if write:
        _save(workspace, outcome)
    return outcome


def _save(workspace: Workspace, outcome: Outcome) -> None:
    saved = []
    for each in outcome.patches:
        try:
            patch.save(workspace.root, each)
            saved.append(each)
        except Unfixable as error:
            outcome.refused |= {fix.site: str(error) for fix in each.fixes}
            outcome.failed = True
    outcome.patches, outcome.saved = saved, True
    workspace.cache.save()  # the scan that confirmed the patches has read these very files
    if saved and workspace.stored:
        outcome.ledger = updating.update(workspace.root)
        outcome.findings = len(checking.judged(outcome.ledger.workspace).errors)
