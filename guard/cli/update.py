import sys

import click

from guard.cli import options
from guard.commands import checking, updating
from guard.commands.workspace import Options
from guard.ratchet.tighten import Allowed
from guard.report import saved, text


@click.command()
@options.root
@click.option("--prune", is_flag=True, help="Drop the scopes that no longer exist.")
@click.option("--retire", metavar="SCOPE", multiple=True, help="Drop the Reasons that this scope has lost.")
@click.option("--adopt", is_flag=True, help="Record today's bare sites as pending, after widening the settings.")
@options.base
@options.allow_loosened
@options.tracked
def update(
    root: str | None,
    prune: bool,
    retire: tuple[str, ...],
    adopt: bool,
    base: str | None,
    allow_loosened: bool,
    tracked: bool,
) -> None:
    """Record progress and moves in sites.toml, never new debt. Then check.

    It also resolves merge conflicts in the ledger.
    """
    result = updating.update(root, Allowed(prune, retire, adopt), Options(tracked_only=tracked))
    sys.stdout.write(saved.update(result))
    check = checking.judged(result.workspace, base=base, allow_loosened=allow_loosened)
    sys.stdout.write(text.check(check))
    sys.exit(check.exit_code)
