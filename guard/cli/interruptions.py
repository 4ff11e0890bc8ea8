"""Exit codes for a command that is cut short. Left alone, each of these would exit with 1, the code for findings."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_INTERRUPTED = 130
_PIPE_CLOSED = 141


@contextmanager
def exit_codes_for_interruptions() -> Iterator[None]:
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        print("guard: interrupted", file=sys.stderr)
        raise SystemExit(_INTERRUPTED) from None
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # what is buffered cannot be written either
        if isinstance(error, BrokenPipeError):
            raise SystemExit(_PIPE_CLOSED) from None
        print(f"guard: could not finish: {error}", file=sys.stderr)
        raise SystemExit(2) from None
