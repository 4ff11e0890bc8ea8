import sys

import click

from guard import auditing, report
from guard.cli import options
from guard.workspace import Options


@click.command()
@options.paths
@options.root
@options.value_errors
@click.option("--format", "format_", type=click.Choice(report.FORMATS["audit"]), default="text", show_default=True)
@options.no_cache
def audit(paths: tuple[str, ...], root: str | None, value_errors: bool, format_: str, no_cache: bool) -> None:
    """Show every site and how far the migration has come. Needs no ledger."""
    result = auditing.audit(root, paths, value_errors=value_errors, options=Options(use_cache=not no_cache))
    sys.stdout.write(report.renderer("audit", format_)(result))
    sys.exit(result.exit_code)
