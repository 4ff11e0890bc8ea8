"""Each site of an audit with its place in the ledger, its package and its story."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING

from guard.grouping import grouped

if TYPE_CHECKING:
    from guard.commands.auditing import Audit
    from guard.scan.model import Site

TOP_LEVEL = "(top level)"
NO_STORY = "(no story)"


@dataclass(frozen=True, slots=True)
class AuditedSite:
    site: Site
    package: str
    story: str | None
    is_pending: bool
    why_exempt: str | None
    """None unless the ledger exempts the site."""
    is_in_share: bool

    @property
    def standing(self) -> str:
        """The site's verdict, or why the share leaves it out: `exempt`, or `uncounted` as for a usage error."""
        if self.why_exempt is not None:
            return "exempt"
        if not self.is_in_share:
            return "uncounted"
        return self.site.verdict

    @property
    def is_debt(self) -> bool:
        return self.standing in ("bare", "generic", "unknown")


def audited_sites(audit: Audit) -> list[AuditedSite]:
    followed = audit.workspace.followed
    packages = _packages(Counter(site.path for site in audit.sites))
    found = []
    for site in audit.sites:
        is_pending, why_exempt = False, None
        if excuse := followed.excused.get(site):
            is_pending, why_exempt = excuse.why is None, excuse.why
        story, is_in_share = followed.ledger.story_of(site), audit.workspace.is_in_share(site)
        found.append(AuditedSite(site, packages[site.path], story, is_pending, why_exempt, is_in_share))
    return found


def _packages(sites_in: Counter[str]) -> dict[str, str]:
    """Each file's package: its top folder, or a deeper one for as long as a folder holds over half of the sites."""

    def sites_of(paths: list[str]) -> int:
        return sum(sites_in[path] for path in paths)

    packages = dict.fromkeys(sites_in, TOP_LEVEL)
    largest, depth = list(sites_in), 0
    while 2 * sites_of(largest) > sites_in.total():
        depth += 1
        deeper = [path for path in largest if path.count("/") >= depth]
        for path in deeper:
            packages[path] = "/".join(path.split("/")[:depth])
        largest = max(grouped(deeper, packages.__getitem__).values(), key=sites_of, default=[])
    return packages
