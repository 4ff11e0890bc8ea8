import sys

import click

from guard import ids
from guard.cli import options
from guard.commands import updating
from guard.failure import Fault, refuse
from guard.report import saved


@click.command()
@click.argument("site", metavar="PATH:LINE")
@click.option("--why", metavar="TEXT", required=True, help="Why no client needs a Reason for it.")
@options.root
def exempt(site: str, why: str, root: str | None) -> None:
    """Mark one site as not the client's concern.

    Of several sites on a line, choose with PATH:LINE:COLUMN. A site's id from the JSON output is accepted too.
    """
    path, line, column = options.place(site)
    if line is None and not ids.is_id(site):
        raise refuse(site, Fault.BAD_ARGUMENT, expect="PATH:LINE, as `guard check` prints it, or a site's id")
    if not why.strip() or not why.replace("\n", "").replace("\t", "").isprintable():
        raise refuse("--why", Fault.BAD_ARGUMENT, expect="some words on why no client can cause this error")
    result, chosen = updating.exempt(root, path, line, column, why.strip())
    sys.stdout.write(saved.exempt(result, chosen))
    sys.exit(2 if result.workspace.problems else 0)
