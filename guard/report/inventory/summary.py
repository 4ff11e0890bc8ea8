"""An audit's figures, worked out once for every format."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from guard.grouping import grouped
from guard.report.inventory.sites import NO_STORY, AuditedSite, audited_sites
from guard.report.inventory.spellings import near_duplicates

if TYPE_CHECKING:
    from guard.commands.auditing import Audit
    from guard.scan.model import Site

Counts = list[tuple[str, int]]
"""Reasons, each with the number of its sites, the most used first."""


@dataclass(frozen=True, slots=True)
class Tally:
    """How many of a group's sites have each verdict. Exempt and uncounted sites stand apart."""

    name: str
    reasoned: int = 0
    bare: int = 0
    generic: int = 0
    unknown: int = 0
    exempt: int = 0
    uncounted: int = 0
    pending: int = 0
    """How much of the debt the ledger allows."""

    @classmethod
    def of(cls, name: str, sites: Sequence[AuditedSite]) -> Tally:
        standings = Counter(audited.standing for audited in sites)
        return cls(name, **standings, pending=sum(audited.is_pending for audited in sites))

    @property
    def debt(self) -> int:
        return self.bare + self.generic + self.unknown

    @property
    def sites(self) -> int:
        """An exempt site never needs a Reason. Leaving it out lets a finished migration reach 100%."""
        return self.reasoned + self.debt

    @property
    def percent(self) -> int | None:
        """The share that is reasoned. Rounding never makes it 0 or 100."""
        if not self.sites:
            return None
        rounded = round(100 * self.reasoned / self.sites)
        if self.reasoned and self.debt:
            return min(max(rounded, 1), 99)
        return rounded


@dataclass(frozen=True)
class Summary:
    audit: Audit
    sites: list[AuditedSite]
    total: Tally
    packages: list[Tally]
    errors: list[Tally]
    files: list[Tally]
    """Only the files with debt. Like packages and errors, they come with the most debt first."""
    stories: list[Tally]
    """In the ledger's order."""
    reasons: Counts
    generic_codes: Counts
    computed: int
    """How many reasoned sites have a Reason that the source does not spell out."""
    near_duplicates: list[Counts]


def summarise(audit: Audit) -> Summary:
    sites = audited_sites(audit)
    reasoned = [audited.site for audited in sites if audited.standing == "reasoned"]
    generic = [audited.site for audited in sites if audited.standing == "generic"]
    reasons = _ranked(reason for site in reasoned for reason in site.reasons)
    uses = dict(reasons)
    generic_codes = _ranked(code for site in generic for code in site.reasons if _is_the_generic_one(audit, site, code))
    return Summary(
        audit=audit,
        sites=sites,
        total=Tally.of("", sites),
        packages=_by_debt(sites, lambda audited: audited.package),
        errors=_by_debt(sites, lambda audited: audited.site.error),
        files=[tally for tally in _by_debt(sites, lambda audited: audited.site.path) if tally.debt],
        stories=_by_story(audit, sites),
        reasons=reasons,
        generic_codes=generic_codes,
        computed=sum(not site.reasons for site in reasoned),
        near_duplicates=[[(code, uses[code]) for code in group] for group in near_duplicates(uses)],
    )


def _is_the_generic_one(audit: Audit, site: Site, code: str) -> bool:
    """A generic site may give specific codes too, as `code="too_long" if long else "invalid"` does."""
    is_generic = audit.workspace.ledger.is_generic
    return is_generic(code) or not any(map(is_generic, site.reasons))


def _ranked(codes: Iterable[str]) -> Counts:
    return sorted(Counter(codes).items(), key=lambda pair: (-pair[1], pair[0]))


def _by_debt(sites: Iterable[AuditedSite], name_of: Callable[[AuditedSite], str]) -> list[Tally]:
    tallies = [Tally.of(name, group) for name, group in grouped(sites, name_of).items()]
    tallies = [tally for tally in tallies if tally.sites or tally.exempt]
    return sorted(tallies, key=lambda tally: (-tally.debt, -tally.sites, tally.name))


def _by_story(audit: Audit, sites: Iterable[AuditedSite]) -> list[Tally]:
    """A story with no sites yet is listed too, unless only a part of the project was asked about."""
    stories = [entry.story for entry in audit.workspace.ledger.entries.values() if entry.story]
    if not stories:
        return []
    groups: dict[str, list[AuditedSite]] = {story: [] for story in stories}
    groups |= grouped(sites, lambda audited: audited.story or NO_STORY)
    tallies = [Tally.of(name, group) for name, group in groups.items()]
    if any(audit.workspace.named):
        return [tally for tally in tallies if tally.sites]
    return tallies
