"""Which sites the command line means."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from guard.failure import Fault, refuse
from guard.ids import sites_with
from guard.ledger.scopes import Scopes
from guard.scan.model import Site

if TYPE_CHECKING:
    from guard.commands.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Spot:
    """`PATH`, `PATH:LINE` or `PATH:LINE:COLUMN`, with the path as the ledger spells it."""

    path: str
    line: int | None = None
    column: int | None = None

    def __str__(self) -> str:
        return ":".join(str(part) for part in (self.path or ".", self.line, self.column) if part is not None)


def spots_with(ids: Sequence[str], workspace: Workspace) -> list[Spot]:
    """Where the sites with some ids are now."""
    if not ids:
        return []
    return [Spot(site.path, site.line, site.column) for site in sites_with(ids, workspace.code.sites)]


def selected(workspace: Workspace, spots: Sequence[Spot], reason: str | None = None) -> list[Site]:
    """The sites in debt at some spots, or in the whole project. `reason` is the one that all of them are to get."""
    chosen: set[Site] = set()
    for spot in spots or [Spot("")]:
        if spot.line is not None:
            chosen.update(_on_line(workspace, spot, spot.line, reason))
            continue
        sites = debt_under(workspace, spot.path)
        if reason is not None and len(sites) > 1:
            raise refuse(str(spot), Fault.SEVERAL_SITES, found=len(sites))
        chosen.update(sites)
    return sorted(chosen, key=lambda site: (site.path, site.line, site.column))


def debt_under(workspace: Workspace, path: str) -> list[Site]:
    """The sites of a file or folder that count towards the share, have no Reason and are not exempt."""
    sites: Sequence[Site]
    if path in workspace.code.paths:
        sites = workspace.code.files.get(path, ())
    elif path:
        folder = Scopes([path])
        sites = [site for site in workspace.code.sites if folder.covering(site.path)]
    else:
        sites = workspace.code.sites
    return [site for site in sites if _is_debt(workspace, site)]


def _is_debt(workspace: Workspace, site: Site) -> bool:
    if site.verdict == "reasoned" or not workspace.is_in_share(site):
        return False
    excuse = workspace.followed.excused.get(site)
    return excuse is None or excuse.why is None


def _on_line(workspace: Workspace, spot: Spot, line: int, reason: str | None) -> list[Site]:
    """A line may name an exempt site too, or a plain `ValueError`. One that has its Reason already is no mistake."""
    there = workspace.code.at(spot.path, line, spot.column)
    sites = [site for site in there if site.verdict != "reasoned"]
    is_done = any(reason is None or reason in site.reasons for site in there)
    problems = (*workspace.scan.problems, *workspace.scan.latent_problems)
    if not sites and not is_done and all(problem.path != spot.path for problem in problems):
        raise refuse(str(spot), Fault.NO_BARE_SITE, path=spot.path)
    return sites
