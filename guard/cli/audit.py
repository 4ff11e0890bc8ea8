import os
import sys
from contextlib import closing
from dataclasses import replace

import click

from guard import report
from guard.cli import options
from guard.cli.progress import Bar
from guard.commands import auditing
from guard.commands.workspace import Options
from guard.report.inventory.coverage import caveats
from guard.words import joined, problem_lines


@click.command()
@options.paths
@options.root
@options.value_errors
@click.option("--format", "format_", type=click.Choice(report.FORMATS["audit"]), default="text", show_default=True)
@options.no_cache
def audit(paths: tuple[str, ...], root: str | None, value_errors: bool, format_: str, no_cache: bool) -> None:
    """Show every site and how far the migration has come. Needs no ledger.

    With paths, it reports only on those, and lists their debt.
    """
    is_styled = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    if is_styled and format_ == "text":
        format_ = "terminal"
    with closing(Bar()) as bar:
        how = Options(use_cache=not no_cache)
        if is_styled and sys.stderr.isatty():
            how = replace(how, progress=bar)
        result = auditing.audit(root, paths, value_errors=value_errors, options=how)
        output = report.renderer("audit", format_)(result)
    sys.stdout.write(output)
    if format_ == "csv":  # its rows are sites, so it has no place for these
        sys.stderr.write(joined(caveats(result)))
        sys.stderr.write(joined(problem_lines(result.problems)))
    sys.exit(result.exit_code)
