import sys

import click

from guard.cli import options
from guard.commands.workspace import Workspace
from guard.failure import Fault, refuse
from guard.files.paths import relative


@click.command()
@click.argument("places", nargs=-1, metavar="[PATH[:LINE]]...")
@click.option("--write", is_flag=True, help="Apply the diff, and update sites.toml if there is one.")
@click.option("--reason", metavar="REASON", help="Give this Reason to the sites that are named.")
@click.option("-i", "--interactive", is_flag=True, help="Ask site by site, and write the answers.")
@options.root
def fix(places: tuple[str, ...], write: bool, reason: str | None, interactive: bool, root: str | None) -> None:
    """Print a diff that adds the Reasons that are sure, and suggest the rest. Needs no ledger.

    Of several sites on a line, choose with PATH:LINE:COLUMN.
    """
    from guard.cli import asking  # these load libcst, which `guard --help` can do without
    from guard.fix import fixing
    from guard.fix.selection import Spot, selected
    from guard.report import fixes

    if reason is not None and not places:
        raise refuse("--reason", Fault.BAD_ARGUMENT, expect="given with the PATH:LINE of each site that it is for")
    named = [options.place(place) for place in places]
    workspace = Workspace.open(root, [path for path, _, _ in named])
    spots = [Spot(relative(workspace.root, [path])[0], line, column) for path, line, column in named]
    ask = asking.ask if interactive else None
    outcome = fixing.run(
        workspace, selected(workspace, spots, reason), reason=reason, ask=ask, write=write or interactive
    )
    sys.stdout.write(fixes.report(outcome))
    sys.exit(outcome.exit_code)
