import sys

import click

from guard.cli import options
from guard.cli.check import stop_if_left_out
from guard.commands import checking, updating
from guard.commands.workspace import Options
from guard.ratchet.tighten import Allowed
from guard.report import saved, text


@click.command()
@options.root
@click.option(
    "--base", metavar="REF", help="Compare with the merge base with REF, not with HEAD, and judge the change."
)
@click.option("--retire", metavar="SCOPE", multiple=True, help="Accept that this scope's checks lost or changed codes.")
@click.option("--prune", is_flag=True, help="Drop every scope that matches no code, even if git does not show why.")
@click.option("--adopt", is_flag=True, help="Make today's debt pending, after an upgrade or widening the settings.")
@click.option("--staged", is_flag=True, help="Go by the files as they are staged, to commit a part of your work.")
@options.allow_loosened
@options.tracked
def update(
    root: str | None,
    base: str | None,
    retire: tuple[str, ...],
    prune: bool,
    adopt: bool,
    staged: bool,
    allow_loosened: bool,
    tracked: bool,
) -> None:
    """Record progress, moves and deletions in sites.toml, never new debt. Then check.

    It also resolves merge conflicts in the ledger.
    """
    stop_if_left_out(root)
    how = Options(tracked_only=tracked, staged=staged)
    result = updating.update(root, Allowed(prune, retire, adopt), how, base=base)
    sys.stdout.write(saved.update(result))
    if base and result.comparison:
        check = checking.judged_against(result.workspace, result.comparison, allow_loosened=allow_loosened)
    else:
        check = checking.judged(result.workspace, comparison=result.comparison)
    sys.stdout.write(text.check(check))
    sys.exit(check.exit_code)
