"""The `guard` command. `group` gathers the subcommands, each of which has a thin module of its own."""

import gc
import io
import os
import sys
from contextlib import suppress

from guard.cli import quick_check


def main() -> None:
    gc.disable()  # a run is short, and what it allocates stays in use
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        quick_check.run_if_it_applies(sys.argv[1:])
        from guard.cli.group import app

        app(prog_name="guard")
    except SystemExit as end:
        if not isinstance(end.code, int):
            raise
        _exit_at_once(end.code)
    except Exception:  # a bug keeps its traceback, but must not pass for findings
        sys.excepthook(*sys.exc_info())
        raise SystemExit(2) from None


def _exit_at_once(code: int) -> None:
    """Python's own way out would take a tenth as long as a cached check."""
    with suppress(OSError):  # a command has flushed its own output, and has said if that failed
        sys.stdout.flush()
        sys.stderr.flush()
    if multiprocessing := sys.modules.get("multiprocessing"):
        for worker in multiprocessing.active_children():
            worker.kill()
            worker.join()
    os._exit(code)
