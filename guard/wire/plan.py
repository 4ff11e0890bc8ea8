"""The sites to watch. The scan runs in a process of its own, so that it leaves nothing behind in that of the tests."""

from __future__ import annotations

import pickle
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from guard.scan.model import Site

_SCAN = "import sys; from guard.wire.plan import write_plan; write_plan(*sys.argv[1:])"


@dataclass(frozen=True)
class Plan:
    root: Path
    sites: tuple[Site, ...]
    """Elsewhere in this package a site is named by its index here."""
    codes: tuple[tuple[str, ...], ...]
    """For each site, the codes that it may send: as they are written, and as an adapter renames them."""
    statuses: tuple[int, ...]
    unreadable: tuple[str, ...]


class ScanFailed(Exception):
    """The project could not be scanned. The text says why."""


def make_plan(root: str | None, start: Path, default_root: Path) -> Plan:
    """Scan `root`, or else the folder of the nearest ledger above `start`, or else `default_root`."""
    command = [sys.executable, "-P", "-c", _SCAN, root or "", str(default_root)]
    done = subprocess.run(command, cwd=start, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        raise ScanFailed(done.stderr.decode(errors="replace").strip())
    plan: Plan = pickle.loads(done.stdout)
    return plan


def write_plan(root: str, default_root: str) -> None:
    """The scanning process's half of `make_plan`."""
    import gc

    from guard.commands.codes import with_django_adapter
    from guard.commands.workspace import Workspace
    from guard.failure import FAILURES
    from guard.ledger import store

    gc.disable()  # a scan is short, and what it allocates stays in use
    try:
        workspace = Workspace.open(root or store.nearest(Path.cwd()) or default_root, lean=True)
    except FAILURES as error:
        sys.exit(str(error))
    codes = []
    for site in workspace.sites:
        renamed = [code for written in site.reasons for code in with_django_adapter(site, written)]
        codes.append(tuple(dict.fromkeys([*site.reasons, *renamed])))
    plan = Plan(
        workspace.root,
        tuple(workspace.sites),
        tuple(codes),
        workspace.ledger.config.statuses,
        tuple(problem.path for problem in workspace.problems),
    )
    sys.stdout.buffer.write(pickle.dumps(plan))
