"""What one run of `guard fix` did, or would do."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from guard.fix.model import Advice, Fix
from guard.scan.model import Site

if TYPE_CHECKING:
    from guard.commands.updating import Saved
    from guard.commands.workspace import Workspace
    from guard.fix.splice import Splice
    from guard.scan.model import Problem


@dataclass(frozen=True)
class Patch:
    """The fixes of one file."""

    path: str
    fixes: Sequence[Fix]
    splice: Splice


@dataclass(frozen=True)
class Outcome:
    before: Workspace
    after: Workspace
    """The project as it is now, which is `before` unless something was written."""
    left: dict[Site, Advice]
    """The sites of `after` that were asked about and are still in debt, less those that a patch would fix."""
    patches: Sequence[Patch] = ()
    refused: dict[Site, str] = field(default_factory=dict)
    """The sites of `before` whose fix could not be made, and why."""
    failed: bool = False
    """Something that the user asked for was not done."""
    saved: bool = False
    ledger: Saved | None = None
    findings: int = 0
    """How many errors `guard check` reports afterwards. A `violate` makes sites of the `ValueError`s beside it."""

    @property
    def fixes(self) -> list[Fix]:
        return [fix for patch in self.patches for fix in patch.fixes]

    @property
    def problems(self) -> Sequence[Problem]:
        return self.before.asked_problems

    @property
    def exit_code(self) -> int:
        return 2 if self.failed or self.problems else 0

    def position(self, site: Site) -> tuple[int, int]:
        """The line and column that a site of `before` has on disk now."""
        for patch in self.patches:
            if self.saved and patch.path == site.path:
                return patch.splice.new_position(site.line, site.column)
        return site.line, site.column
