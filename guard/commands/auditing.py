"""An inventory of a project's sites."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from guard.commands import handlers, relearning
from guard.commands.workspace import Options, Workspace
from guard.conventions.learning import Learnt, Unplaced
from guard.files.paths import StrPath
from guard.ids import ids_of
from guard.scan.model import Problem, Site
from guard.scan.scanner import raised_value_errors


@dataclass(frozen=True)
class Audit:
    root: Path
    files: int
    sites: tuple[Site, ...]
    problems: tuple[Problem, ...]
    value_errors_left_out: int
    """Plain `ValueError`s that are no sites under today's settings. In a large project it is a close estimate."""
    workspace: Workspace = field(repr=False, compare=False)

    @property
    def conventions(self) -> tuple[Learnt, ...]:
        """The project's own conventions that its ledger lacks. They are in use only if it has no ledger."""
        return self.workspace.lessons.conventions

    @property
    def unplaced(self) -> tuple[Unplaced, ...]:
        """What looks like a way to refuse input and is not counted, the most used first."""
        return self.workspace.lessons.unplaced

    @cached_property
    def outdated(self) -> tuple[relearning.Outdated, ...]:
        """The ledger's tables that today's source contradicts. The sites are counted under them all the same."""
        return tuple(relearning.outdated(self.workspace))

    @cached_property
    def passes_codes(self) -> frozenset[str]:
        """The frameworks whose stock handler drops Reasons, and for which the project has one that sends them."""
        return handlers.passes_codes(self.workspace)

    @cached_property
    def stopped_at_handler(self) -> tuple[Site, ...]:
        """The sites that have a code which the project's error handler does not send to clients."""
        return handlers.stopped_at_handler(self.workspace)

    @cached_property
    def ids(self) -> dict[Site, str]:
        """For each site, a name that other edits do not change, and that `guard fix` and `guard exempt` take."""
        return ids_of(self.workspace.scan.sites)

    @property
    def exit_code(self) -> int:
        return 2 if self.problems else 0


def audit(
    root: StrPath | None = None,
    paths: Sequence[StrPath] = (),
    *,
    value_errors: bool = False,
    options: Options = Options(),
) -> Audit:
    """What `guard audit` does. It raises one of `guard.FAILURES` where the command would have nothing to report."""
    workspace = Workspace.open(
        root, paths, options, value_errors=value_errors, lean=True, despite_exclude=True, learns=True
    )
    workspace = relearning.with_subclasses(workspace)
    unparsed = [path for path in workspace.scan.passed_over if path in workspace.code.paths and workspace.selects(path)]
    latent = sum(workspace.selects(site.path) for site in workspace.code.sites) - len(workspace.sites)
    return Audit(
        workspace.root,
        workspace.files,
        tuple(workspace.sites),
        workspace.asked_problems,
        latent + sum(raised_value_errors(workspace.tree.read(path)) for path in unparsed),
        workspace,
    )
