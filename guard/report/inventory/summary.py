"""An audit's figures, worked out once for every format."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from guard.grouping import grouped
from guard.report.inventory.codes import is_generic, near_duplicates

if TYPE_CHECKING:
    from guard.commands.auditing import Audit
    from guard.ratchet.edit import Excuse
    from guard.scan.model import Site

Standing = Literal["bare", "pending", "unknown", "exempt", "reasoned"]
"""A site's verdict, or for a bare one the excuse that the ledger has for it."""
Counts = list[tuple[str, int]]
"""Reasons, each with the number of its sites, the most used first."""

TOP_LEVEL = "(top level)"
NO_STORY = "(no story)"


@dataclass(frozen=True, slots=True)
class Filed:
    """A site, and the groups that it is counted in."""

    site: Site
    standing: Standing
    package: str
    story: str | None

    @property
    def is_debt(self) -> bool:
        return self.standing in ("bare", "pending")


@dataclass(frozen=True, slots=True)
class Tally:
    name: str
    reasoned: int
    bare: int
    """Those that are pending too, but not those that are exempt."""
    unknown: int
    pending: int
    exempt: int

    @classmethod
    def of(cls, name: str, sites: Iterable[Filed]) -> Tally:
        n = Counter(filed.standing for filed in sites)
        return cls(name, n["reasoned"], n["bare"] + n["pending"], n["unknown"], n["pending"], n["exempt"])

    @property
    def sites(self) -> int:
        """An exempt site never needs a Reason. Leaving it out lets a finished migration reach 100%."""
        return self.reasoned + self.bare + self.unknown

    @property
    def percent(self) -> int | None:
        """The share that is reasoned. Rounding never makes it 0 or 100."""
        if not self.sites:
            return None
        rounded = round(100 * self.reasoned / self.sites)
        return rounded if self.reasoned in (0, self.sites) else min(max(rounded, 1), 99)


@dataclass(frozen=True)
class Summary:
    audit: Audit
    sites: list[Filed]
    total: Tally
    packages: list[Tally]
    errors: list[Tally]
    files: list[Tally]
    """Only those with debt. Like packages and errors, they come with the most debt first."""
    stories: list[Tally]
    """In the ledger's order."""
    reasons: Counts
    generic: Counts
    only_generic: int
    """How many sites have no Reason but generic ones."""
    computed: int
    """How many reasoned sites have a Reason that the source does not spell out."""
    near_duplicates: list[Counts]


def summarise(audit: Audit) -> Summary:
    sites = filed_sites(audit)
    reasoned = [site for site in audit.sites if site.verdict == "reasoned"]
    used = Counter(reason for site in reasoned for reason in site.reasons)
    ranked = sorted(used.items(), key=lambda pair: (-pair[1], pair[0]))
    generic = set(filter(is_generic, used))
    stories = [entry.story for entry in audit.workspace.ledger.entries.values() if entry.story]
    told = _tallies(sites, lambda filed: filed.story or NO_STORY, first=stories) if stories else []
    return Summary(
        audit,
        sites,
        Tally.of("", sites),
        _by_debt(sites, lambda filed: filed.package),
        _by_debt(sites, lambda filed: filed.site.error),
        [tally for tally in _by_debt(sites, lambda filed: filed.site.path) if tally.bare],
        [tally for tally in told if tally.sites or not any(audit.workspace.named)],
        [pair for pair in ranked if pair[0] not in generic],
        [pair for pair in ranked if pair[0] in generic],
        sum(generic.issuperset(site.reasons) for site in reasoned if site.reasons),
        sum(not site.reasons for site in reasoned),
        [[(code, used[code]) for code in group] for group in near_duplicates(code for code, _ in ranked)],
    )


def filed_sites(audit: Audit) -> list[Filed]:
    followed = audit.workspace.followed
    packages = _packages(Counter(site.path for site in audit.sites))
    return [
        Filed(site, _standing(site, followed.excused), packages[site.path], followed.ledger.story_of(site))
        for site in audit.sites
    ]


def _standing(site: Site, excused: Mapping[Site, Excuse]) -> Standing:
    excuse = excused.get(site) if excused else None
    if excuse is None:
        return "bare" if site.verdict == "generic" else site.verdict
    return "pending" if excuse.why is None else "exempt"


def _packages(sites_in: Counter[str]) -> dict[str, str]:
    """Each file's package: its top folder, or a deeper one for as long as a folder holds over half of the sites."""
    folders = {path: path.split("/")[:-1] for path in sites_in}
    packages = dict.fromkeys(sites_in, TOP_LEVEL)
    largest, depth = list(sites_in), 0
    while 2 * sum(sites_in[path] for path in largest) > sites_in.total():
        depth += 1
        inner: dict[str, list[str]] = defaultdict(list)
        for path in largest:
            if len(folders[path]) >= depth:
                packages[path] = "/".join(folders[path][:depth])
                inner[packages[path]].append(path)
        largest = max(inner.values(), key=lambda paths: sum(sites_in[path] for path in paths), default=[])
    return packages


def _tallies(sites: Iterable[Filed], name_of: Callable[[Filed], str], first: Sequence[str] = ()) -> list[Tally]:
    groups = {name: list[Filed]() for name in first} | grouped(sites, name_of)
    return [Tally.of(name, group) for name, group in groups.items()]


def _by_debt(sites: Iterable[Filed], name_of: Callable[[Filed], str]) -> list[Tally]:
    return sorted(_tallies(sites, name_of), key=lambda tally: (-tally.bare, -tally.sites, tally.name))
