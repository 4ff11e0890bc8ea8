"""Time whole commands, as a user waits for them."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

GIT = ["git", "-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com", "-c", "gc.auto=0"]


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float
    """The peak of its largest process."""


def run(folder: Path, *argv: str, exits: Sequence[int] = (0,)) -> Timing:
    started = time.perf_counter()
    process = subprocess.Popen(argv, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in exits:
        sys.exit(f"{' '.join(argv)} exited with {process.returncode} in {folder}")
    return Timing(time.perf_counter() - started, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def medians(*commands: Callable[[], Timing], runs: int) -> list[Timing]:
    """The commands take turns, so that a busy moment falls on all of them. The first turn only warms up."""
    turns = [[command() for command in commands] for _ in range(runs + 1)][1:]
    return [
        Timing(statistics.median(t.seconds for t in timings), max(t.megabytes for t in timings))
        for timings in zip(*turns, strict=True)
    ]


def commit(folder: Path) -> None:
    for args in (["init", "--initial-branch=main"], ["add", "--all"], ["commit", "--allow-empty", "--message=change"]):
        run(folder, *GIT, *args)
