"""A progress bar on stderr, for runs that turn out to be long."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

_PATIENCE = 0.5
_BETWEEN_FRAMES = 0.1


class Bar:
    """A scanner's progress callback. It draws only when called: the scanner forks, which is unsafe beside a thread."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._due = clock() + _PATIENCE
        self._shown: Progress | None = None

    def __call__(self, stage: str, done: int, total: int) -> None:
        if self._clock() < self._due:
            return
        self._due = self._clock() + _BETWEEN_FRAMES
        shown = self._shown = self._shown or _new()
        shown.update(shown.task_ids[0], description=stage, completed=done, total=total)
        shown.start()
        shown.refresh()

    def close(self) -> None:
        """Erase the bar, and give the cursor back."""
        if self._shown:
            self._shown.stop()


def _new() -> Progress:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress

    shown = Progress(
        "{task.description}",
        BarColumn(),
        MofNCompleteColumn(),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    shown.add_task("")
    return shown
