import sys

import click

from guard.cli import options
from guard.commands import checking, updating
from guard.report import saved, text


@click.command()
@options.root
@options.value_errors
def init(root: str | None, value_errors: bool) -> None:
    """Write a sites.toml under which today's code passes."""
    result = updating.init(root, value_errors=value_errors)
    sys.stdout.write(saved.init(result))
    if result.workspace.problems:
        sys.exit(2)
    if not (check := checking.judged(result.workspace)):  # no ledger can excuse a missing limit
        sys.stdout.write(text.check(check))
