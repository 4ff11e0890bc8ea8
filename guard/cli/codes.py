import sys

import click

from guard import report
from guard.cli import options
from guard.commands import codes as command
from guard.commands.workspace import Options


@click.command()
@options.paths
@options.root
@click.option("--base", metavar="REF", help="Show what has changed since the merge base with REF.")
@click.option("--format", "format_", type=click.Choice(report.FORMATS["codes"]), default="text", show_default=True)
@options.no_cache
def codes(paths: tuple[str, ...], root: str | None, base: str | None, format_: str, no_cache: bool) -> None:
    """List each code that clients can get, with its messages and fields. Needs no ledger.

    With --base, list the codes that a change adds, retires or replaces.
    """
    how = Options(use_cache=not no_cache)
    result: command.Reference | command.ContractChange
    if base is None:
        result = command.reference(root, paths, options=how)
        sys.stdout.write(report.renderer("codes", format_)(result))
    else:
        result = command.contract_change(root, paths, base=base, options=how)
        sys.stdout.write(report.renderer("codes_change", format_)(result))
    if result.problems:
        sys.exit(2)
