from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from guard.cli import options
from guard.commands.workspace import Options, Workspace
from guard.errors import read_guarded
from guard.failure import Fault, refuse
from guard.files.paths import relative
from guard.fix import choices as choices_file
from guard.fix.advising import advice_for
from guard.fix.outcome import Outcome
from guard.fix.selection import Spot, selected, spots_with
from guard.ids import is_id
from guard.report import fixes

if TYPE_CHECKING:
    from guard.fix.model import Choice


@click.command()
@click.argument("places", nargs=-1, metavar="[PATH[:LINE] | ID]...")
@click.option("--write", is_flag=True, help="Apply the diff, and update sites.toml if there is one.")
@click.option("--unsafe", "--unsafe-fixes", is_flag=True, help="Also take sure Reasons that change a body or a class.")
@click.option("--reason", metavar="REASON", help="Give this Reason to the sites that are named.")
@click.option("--choices", metavar="FILE", help='Give sites the Reasons in {"<id>": "<Reason>", ...}. - is stdin.')
@click.option("-i", "--interactive", is_flag=True, help="Ask site by site, and write the answers.")
@click.option("--format", "format_", type=click.Choice(["text", "json"]), default="text", show_default=True)
@options.root
@options.no_cache
def fix(
    places: tuple[str, ...],
    write: bool,
    unsafe: bool,
    reason: str | None,
    choices: str | None,
    interactive: bool,
    format_: str,
    root: str | None,
    no_cache: bool,
) -> None:
    """Print a diff that adds the Reasons that are sure, and suggest the rest. Needs no ledger.

    With --format json, list every site in debt, to choose Reasons for --choices.
    Of several sites on a line, choose with PATH:LINE:COLUMN.
    """
    modes = {"--reason": reason is not None, "--choices": choices is not None, "-i": interactive, "--unsafe": unsafe}
    given = [flag for flag, is_given in modes.items() if is_given]
    if len(given) > 1:
        raise refuse(given[1], Fault.BAD_ARGUMENT, expect=f"given without {given[0]}")
    if interactive and format_ == "json":
        raise refuse("-i", Fault.BAD_ARGUMENT, expect="given without --format json")
    if reason is not None and not places:
        raise refuse(
            "--reason", Fault.BAD_ARGUMENT, expect="given with the PATH:LINE or id of each site that it is for"
        )
    chosen = _read_choices(choices) if choices is not None else None
    workspace, spots = _open(root, places, Options(use_cache=not no_cache))
    sites = selected(workspace, spots, reason)

    if format_ == "json" and not given and not write:
        outcome = Outcome(workspace, workspace, advice_for(workspace, sites))
    else:
        from guard.cli import asking  # these load libcst, which a cached listing can do without
        from guard.fix import fixing

        if chosen is not None:
            outcome = fixing.fix_chosen(workspace, sites, choices_file.by_site(chosen, workspace), write=write)
        elif reason is not None:
            outcome = fixing.fix_chosen(workspace, [], dict.fromkeys(sites, (reason,)), write=write)
        elif interactive:
            outcome = fixing.fix_asked(workspace, sites, asking.ask)
        else:
            outcome = fixing.fix_sure(workspace, sites, unsafe=unsafe, write=write)

    if format_ == "json":
        sys.stdout.write(fixes.as_json(outcome))
    else:
        sys.stdout.write(fixes.as_text(outcome, list_left=chosen is None))
    sys.exit(outcome.exit_code)


def _read_choices(name: str) -> dict[str, Choice]:
    if name == "-":
        return choices_file.parse(sys.stdin.buffer.read(), "standard input")
    return read_guarded(Path(name), lambda data: choices_file.parse(data, name), mode="bytes")


def _open(root: str | None, places: tuple[str, ...], how: Options) -> tuple[Workspace, list[Spot]]:
    named = [options.place(place) for place in places if not is_id(place)]
    workspace = Workspace.open(root, [path for path, _, _ in named], how)
    spots = [Spot(relative(workspace.root, [path])[0], line, column) for path, line, column in named]
    return workspace, spots + spots_with([place for place in places if is_id(place)], workspace)
