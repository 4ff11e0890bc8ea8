"""Run jobs in child processes: on several cores where that pays, and so that a crash loses only one job."""

import faulthandler
import gc
import multiprocessing
import os
import signal
import sys
import traceback
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any, Generic, TypeVar

from guard.grouping import grouped

Job = TypeVar("Job")
Result = TypeVar("Result")

FORKS = hasattr(os, "fork")
"""Where a process cannot be forked, the work is pickled for a new interpreter."""

_MOST_WORKERS = 8
_RECURSION_LIMIT = 20_000


def cores() -> int:
    return min(len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1, _MOST_WORKERS)


def run(
    work: Callable[[Job], Result], jobs: Sequence[Job], *, batch: int, crashed: Callable[[Job], Result]
) -> Iterator[tuple[Job, Result]]:
    """One round of a pool."""
    with closing(Pool(work, crashed)) as pool:
        yield from pool.run(jobs, batch=batch)


@dataclass(eq=False)
class _Worker:
    process: BaseProcess
    pipe: Any
    given: tuple[object, ...] | None = None
    """What it was last told to pass with each job."""


class Pool(Generic[Job, Result]):
    """Workers that stay until it is closed, so that what `work` remembers from one round serves the next."""

    def __init__(self, work: Callable[..., Result], crashed: Callable[[Job], Result]) -> None:
        self._work = work
        self._crashed = crashed
        self._workers: list[_Worker] = []
        self._last_done_by: dict[Job, _Worker] = {}

    def run(
        self, jobs: Sequence[Job], *given: object, batch: int, meanwhile: Callable[[], object] | None = None
    ) -> Iterator[tuple[Job, Result]]:
        """Call `work(job, *given)` for each job, in any order, handing out `batch` at a time.

        `meanwhile` runs here, once, as they start.
        """
        todo = self._batches(jobs, batch)
        busy: dict[Any, tuple[_Worker, Sequence[Job]]] = {}
        while todo or busy:
            while todo and len(busy) < cores():
                worker = next((worker for worker in self._workers if worker.pipe not in busy), None) or self._start()
                taken = self._take(todo, worker)
                busy[worker.pipe] = worker, taken
                with suppress(ConnectionError):  # one that was killed between rounds shows as a crash below
                    worker.pipe.send((taken, None if worker.given is given else given))
                worker.given = given
            if meanwhile:
                meanwhile()
                meanwhile = None
            for pipe in wait(list(busy)):
                worker, taken = busy.pop(pipe)
                if (results := self._results(worker)) is not None:
                    yield from zip(taken, results, strict=True)
                elif len(taken) > 1:
                    todo.setdefault(None, deque()).extend([job] for job in taken)  # one by one, to find the fault
                else:
                    yield taken[0], self._crashed(taken[0])

    def close(self) -> None:
        while self._workers:
            worker = self._workers.pop()
            worker.process.kill()  # it is reaped later, which spares waiting for its memory to be freed
            worker.pipe.close()

    def _batches(self, jobs: Sequence[Job], size: int) -> dict[_Worker | None, deque[Sequence[Job]]]:
        """The jobs in batches, under the worker that did them before and so has their files at hand."""
        batches: dict[_Worker | None, deque[Sequence[Job]]] = {}
        for worker, own in grouped(jobs, self._last_done_by.get).items():
            batches[worker] = deque(own[start : start + size] for start in range(0, len(own), size))
        return batches

    def _take(self, todo: dict[_Worker | None, deque[Sequence[Job]]], worker: _Worker) -> Sequence[Job]:
        """A worker's next batch: its own, else nobody's, else the last of another's."""
        owner = next(owner for owner in (worker, None, *todo) if owner in todo)
        taken = todo[owner].popleft() if owner in (worker, None) else todo[owner].pop()
        if not todo[owner]:
            del todo[owner]
        self._last_done_by.update(dict.fromkeys(taken, worker))
        return taken

    def _results(self, worker: _Worker) -> list[Result] | None:
        """None if it crashed."""
        try:
            results: list[Result] | str = worker.pipe.recv()
        except (EOFError, ConnectionError):
            self._workers.remove(worker)
            worker.process.join()
            worker.pipe.close()
            return None
        if isinstance(results, str):
            raise RuntimeError(f"a worker failed:\n{results}")
        return results

    def _start(self) -> _Worker:
        context: Any = multiprocessing.get_context("fork" if FORKS else "spawn")
        ours, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(self._work, theirs, ours), daemon=True)
        # Python warns when the caller has threads, whose locks a child could wait on. A worker touches none of theirs.
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            process.start()
        theirs.close()
        self._workers.append(_Worker(process, ours))
        return self._workers[-1]


def _serve(work: Callable[..., object], pipe: Connection, parents_end: Connection) -> None:
    parents_end.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends us
    faulthandler.disable()
    sys.setrecursionlimit(_RECURSION_LIMIT)
    gc.freeze()  # what was inherited is shared with the parent for as long as no collection touches it
    gc.disable()  # the work collects when it has let go of something
    given = ()
    with suppress(EOFError, ConnectionError):
        while True:
            jobs, news = pipe.recv()
            given = given if news is None else news
            try:
                results: object = [work(job, *given) for job in jobs]
            except Exception:
                results = traceback.format_exc()
            pipe.send(results)
