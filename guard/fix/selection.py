"""Which sites the command line means."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from guard.failure import Fault, refuse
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


def selected(workspace: Workspace, spots: Sequence[Spot], reason: str | None) -> list[Site]:
    """The sites without a Reason. A line may name a plain `ValueError` too, or a site whose verdict is `unknown`."""
    chosen: set[Site] = set()
    unreadable = {problem.path for problem in (*workspace.scan.problems, *workspace.scan.latent_problems)}
    for spot in spots or [Spot("")]:
        if spot.line is None:
            sites = _under(workspace, spot)
            if reason is not None and len(sites) > 1:
                raise refuse(str(spot), Fault.SEVERAL_SITES, found=len(sites))
        else:
            there = workspace.code.at(spot.path, spot.line, spot.column)
            sites = [site for site in there if site.verdict != "reasoned"]
            done = any(reason is None or reason in site.reasons for site in there)
            if not sites and not done and spot.path not in unreadable:
                raise refuse(str(spot), Fault.NO_BARE_SITE, path=spot.path)
        chosen.update(sites)
    return sorted(chosen, key=lambda site: (site.path, site.line, site.column))


def _under(workspace: Workspace, spot: Spot) -> list[Site]:
    if spot.path in workspace.code.paths:
        sites = filter(workspace.followed.ledger.counts, workspace.code.files.get(spot.path, ()))
    else:
        covers = Scopes([spot.path]).covering if spot.path else bool
        sites = filter(lambda site: covers(site.path), workspace.sites)
    return [site for site in sites if site.verdict == "bare"]
