"""Which findings a change is not to blame for: those that its base had, and those that a merge only brings in."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Sequence

from guard.ratchet.change import Change
from guard.ratchet.code import site_place
from guard.ratchet.findings import DEBT_RULES
from guard.ratchet.model import Finding


def inherited(findings: Sequence[Finding], of_base: Sequence[Finding], change: Change) -> set[int]:
    """The indexes of the errors among `findings` that the base already had."""
    errors = [finding for finding in of_base if finding.severity == "error"]
    old_debt = {site_place(finding.site) for finding in errors if finding.site and finding.rule in DEBT_RULES}
    others = Counter((finding.rule, change.where(finding.key), finding.detail) for finding in errors)
    indexes = set()
    for index, finding in enumerate(findings):
        name = finding.rule, change.where(finding.key), finding.detail
        if finding.severity != "error":
            continue
        if finding.site and finding.rule in DEBT_RULES:
            origins = change.origins(finding.site)
            if origins and old_debt.issuperset(map(site_place, origins)):
                indexes.add(index)
        elif others[name] > 0:
            others[name] -= 1
            indexes.add(index)
    return indexes


def by_merge(ours: list[Finding], theirs: list[Finding], common: list[Finding] | None) -> list[Finding]:
    """What a merge itself loosens, given its findings against each parent and against their merge base.

    A parent has been judged for what it brings in. But what one parent gained, the merge may not undo.
    """
    against_ours = {_name(finding): finding for finding in ours}
    against_theirs = {_name(finding): finding for finding in theirs}
    against_either = against_theirs | against_ours
    own = against_ours.keys() & against_theirs.keys()
    if common is not None:
        own |= against_either.keys() - map(_name, common)
    return [finding for name, finding in against_either.items() if name in own]


def _name(finding: Finding) -> Hashable:
    return finding.rule, finding.path, finding.line, finding.column, finding.key, finding.detail
