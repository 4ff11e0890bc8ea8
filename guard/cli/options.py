"""Options and arguments that several commands share."""

import re

import click

from guard.failure import Fault, refuse


def _own_or_inherited(ctx: click.Context, param: click.Parameter, value: str | None) -> str | None:
    return value or (ctx.parent.params.get("root") if ctx.parent else None)


root = click.option(
    "--root",
    metavar="DIR",
    callback=_own_or_inherited,
    help="The project's folder. By default, that of the nearest sites.toml.",
)
paths = click.argument("paths", nargs=-1, metavar="[PATH]...")
no_cache = click.option("--no-cache", is_flag=True, help="Neither read nor write the cache.")
value_errors = click.option("--value-errors", is_flag=True, help="Count every plain ValueError as a site.")
tracked = click.option("--tracked", is_flag=True, help="Read only the files that git tracks.")
base = click.option("--base", metavar="REF", help="Also judge the change since the merge base with REF.")
allow_loosened = click.option("--allow-loosened", is_flag=True, help="With --base, report loosening as notices.")


def place(text: str) -> tuple[str, int | None, int | None]:
    """Split `PATH`, `PATH:LINE` or `PATH:LINE:COLUMN`."""
    found = re.fullmatch(r"(.+?)(?::(\d{1,9})(?::(\d{1,9}))?:?)?", text, re.DOTALL)
    if found is None:
        raise refuse("the path", Fault.BAD_ARGUMENT, expect="PATH or PATH:LINE")
    return found[1], int(found[2]) if found[2] else None, int(found[3]) if found[3] else None
