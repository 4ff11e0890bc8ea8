"""The group of subcommands. Each is imported only when it is run."""

import sys
from importlib import import_module

import click

from guard.cli.interruptions import exit_codes_for_interruptions
from guard.errors import cli
from guard.failure import Fault, refuse

COMMANDS = ("audit", "init", "check", "update", "exempt", "fix", "codes", "explain")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"guard.cli.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> object:
        with exit_codes_for_interruptions():
            try:
                return super().invoke(ctx)
            except click.Abort:  # Ctrl-C at a prompt
                raise KeyboardInterrupt from None
            except click.UsageError as error:
                if "--format=json" in sys.argv or "--format json" in " ".join(sys.argv):
                    raise refuse("the command line", Fault.BAD_USAGE, cause=error.format_message()) from error
                raise


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="validation-guard", prog_name="guard")
@click.option("--root", metavar="DIR", help="The project's folder. Each command takes this too.")
def app(root: str | None) -> None:
    """Find validation errors, and hold them to sites.toml until each carries a Reason.

    Exit 0: clean. Exit 1: findings. Exit 2: could not check.
    """


cli.install(app, prog="guard", json_flag="--format json", read_exit_code=2)
