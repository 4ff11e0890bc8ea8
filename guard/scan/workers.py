"""Run jobs in child processes: on several cores where that pays, and so that a crash loses only one job."""

import faulthandler
import gc
import multiprocessing
import os
import signal
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

FORKS = hasattr(os, "fork")
"""Where a process cannot be forked, the work is pickled for a new interpreter."""

_MOST_WORKERS = 8
_RECURSION_LIMIT = 20_000


def cores() -> int:
    return min(len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1, _MOST_WORKERS)


def run(
    work: Callable[[Job], Result],
    jobs: Sequence[Job],
    *,
    batch: int,
    crashed: Callable[[Job], Result],
    meanwhile: Callable[[], object] | None = None,
) -> Iterator[tuple[Job, Result]]:
    """Do each job, in any order. A worker takes `batch` jobs at a time. `meanwhile` runs here, once, as they start."""
    todo = [range(start, min(start + batch, len(jobs))) for start in range(0, len(jobs), batch)][::-1]
    busy: dict[Any, range] = {}
    processes: dict[Any, BaseProcess] = {}
    try:
        while todo or busy:
            while todo and len(busy) < cores():
                pipe = next((pipe for pipe in processes if pipe not in busy), None) or _start(work, jobs, processes)
                pipe.send(busy.setdefault(pipe, todo.pop()))
            if meanwhile:
                meanwhile()
                meanwhile = None
            for pipe in wait(list(busy)):
                yield from _collect(pipe, busy.pop(pipe), jobs, todo, processes, crashed)
    finally:
        for pipe, process in processes.items():
            process.kill()  # multiprocessing reaps it later, which spares waiting for its memory to be freed
            pipe.close()


def _collect(
    pipe: Any,
    span: range,
    jobs: Sequence[Job],
    todo: list[range],
    processes: dict[Any, BaseProcess],
    crashed: Callable[[Job], Result],
) -> Iterator[tuple[Job, Result]]:
    try:
        results = pipe.recv()
    except (EOFError, ConnectionError):
        processes.pop(pipe).join()
        pipe.close()
        if len(span) > 1:
            todo += [range(n, n + 1) for n in span]  # one by one, to find the job at fault
        else:
            yield jobs[span.start], crashed(jobs[span.start])
        return
    if isinstance(results, str):
        raise RuntimeError(f"a worker failed:\n{results}")
    yield from zip(jobs[span.start : span.stop], results, strict=True)


def _start(work: Callable[[Job], object], jobs: Sequence[Job], processes: dict[Any, BaseProcess]) -> Any:
    context: Any = multiprocessing.get_context("fork" if FORKS else "spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(work, jobs, theirs, ours), daemon=True)
    # Python warns when the caller has threads, whose locks a child could wait on. A worker touches none of theirs.
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        process.start()
    theirs.close()
    processes[ours] = process
    return ours


def _serve(work: Callable[[Job], object], jobs: Sequence[Job], pipe: Connection, parents_end: Connection) -> None:
    parents_end.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends us
    faulthandler.disable()
    sys.setrecursionlimit(_RECURSION_LIMIT)
    gc.freeze()  # what was inherited is shared with the parent for as long as no collection touches it
    gc.set_threshold(200_000)
    gc.enable()
    try:
        while True:
            span = pipe.recv()
            try:
                results: object = [work(jobs[n]) for n in span]
            except Exception:
                results = traceback.format_exc()
            pipe.send(results)
    except (EOFError, ConnectionError):
        return
