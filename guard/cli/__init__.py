"""The `guard` command: one thin module for each subcommand, imported when it is run."""

import gc
import io
import os
import sys
from contextlib import suppress
from importlib import import_module

import click

from guard.errors import cli

COMMANDS = ("audit", "init", "check", "update", "exempt", "fix", "codes", "explain")
_INTERRUPTED = 130
_PIPE_CLOSED = 141


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name) if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> object:
        """click would exit with 1 for each of these, which is the code for findings."""
        from guard.failure import Fault, refuse

        try:
            try:
                return super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except (KeyboardInterrupt, click.Abort):
            print("guard: interrupted", file=sys.stderr)
            raise SystemExit(_INTERRUPTED) from None
        except click.UsageError as error:
            if "--format=json" in sys.argv or "--format json" in " ".join(sys.argv):
                raise refuse("the command line", Fault.BAD_USAGE, cause=error.format_message()) from error
            raise
        except OSError as error:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # what is buffered cannot be written either
            if isinstance(error, BrokenPipeError):
                raise SystemExit(_PIPE_CLOSED) from None
            print(f"guard: could not finish: {error}", file=sys.stderr)
            raise SystemExit(2) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="validation-guard", prog_name="guard")
@click.option("--root", metavar="DIR", help="The project's folder. Each command takes this too.")
def app(root: str | None) -> None:
    """Find validation errors, and hold them to sites.toml until each carries a Reason.

    Exit 0: clean. Exit 1: findings. Exit 2: could not check.
    """


cli.install(app, prog="guard", json_flag="--format json", read_exit_code=2)


def main() -> None:
    gc.disable()  # a run is short, and what it allocates stays in use
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(prog_name="guard")
    except SystemExit as end:
        if not isinstance(end.code, int):
            raise
        with suppress(OSError):  # a command has flushed its own output, and has said if that failed
            sys.stdout.flush()
            sys.stderr.flush()
        if processes := sys.modules.get("multiprocessing"):
            for worker in processes.active_children():
                worker.kill()
                worker.join()
        os._exit(end.code)  # Python's own way out would take a tenth as long as a cached check
    except Exception:  # a bug keeps its traceback, but must not pass for findings
        sys.excepthook(*sys.exc_info())
        raise SystemExit(2) from None
