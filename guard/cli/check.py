import os
import sys
from pathlib import Path

import click

from guard import report
from guard.cli import options
from guard.commands import checking
from guard.commands.workspace import Options
from guard.files import git
from guard.ledger.model import NAME


@click.command()
@options.paths
@options.root
@click.option("--locked", is_flag=True, help="Also fail where `guard update` would change the ledger.")
@options.base
@options.allow_loosened
@options.tracked
@click.option("--format", "format_", type=click.Choice(report.FORMATS["check"]), default="text", show_default=True)
@options.no_cache
def check(
    paths: tuple[str, ...],
    root: str | None,
    locked: bool,
    base: str | None,
    allow_loosened: bool,
    tracked: bool,
    format_: str,
    no_cache: bool,
) -> None:
    """Hold the code to sites.toml. Writes nothing.

    With paths, the whole project is still read, and only their findings are reported.
    """
    if format_ == "text":
        stop_if_left_out(root)
    how = Options(tracked_only=tracked, use_cache=not no_cache)
    result = checking.check(root, paths, base=base, locked=locked, allow_loosened=allow_loosened, options=how)
    sys.stdout.write(report.renderer("check", format_)(result))
    sys.exit(result.exit_code)


def stop_if_left_out(root: str | None) -> None:
    """A hook passes for a project whose ledger is outside the sparse checkout, since nothing in it can change."""
    if root and not os.path.isdir(root) and git.is_left_out(Path(root, NAME).absolute()):
        click.echo(f"{root} is outside the sparse checkout, so it was not checked.")
        sys.exit(0)
