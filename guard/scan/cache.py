"""What earlier runs learnt about a project. It is only ever a shortcut: a cache that cannot be used is ignored."""

import contextlib
import functools
import os
import zlib
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar

from guard.atomic import write_atomically
from guard.cache_folder import cache_folder
from guard.scan.facts import Facts, Task
from guard.scan.filters.survey import digest_of


@dataclass
class Surveys:
    """What is in each file. It is the same under all settings."""

    digests: dict[str, tuple[int, str]] = field(default_factory=dict)
    """For each path, the stamp that it had when it was last read, and the digest of its content."""
    searched: set[str] = field(default_factory=set)
    """The terms that were looked for in each of those contents."""
    words: dict[str, frozenset[str]] = field(default_factory=dict)
    """For each digest, the terms that it holds, if any."""
    changed: bool = False


@dataclass
class Results:
    """What the files mean under one set of settings, for one task."""

    seeds: frozenset[str] = frozenset()
    """The terms that the conventions give, kept so that their files need not be read."""
    vocabulary: frozenset[str] = frozenset()
    """The terms that mattered in the end, which the next run will start from."""
    facts: dict[str, list[Facts]] = field(default_factory=dict)
    """For each subject, the facts of its latest few versions."""
    changed: bool = False


Part = TypeVar("Part", Surveys, Results)


class Cache:
    def __init__(self, root: str | None = None, *, lasts: bool = True) -> None:
        """Without a `root` it stays in memory. Unless it `lasts`, it serves one run, and need not record as much."""
        self._root = root if lasts else None
        self.lasts = lasts
        self.surveys = self._load(None, Surveys)
        self._results: dict[Task, Results] = {}

    def results(self, task: Task) -> Results:
        if task not in self._results:
            self._results[task] = self._load(task, Results)
        return self._results[task]

    def save(self) -> None:
        self._save(None, self.surveys)
        for task, results in self._results.items():
            self._save(task, results)

    def _load(self, task: Task | None, kind: type[Part]) -> Part:
        if self._root is None:
            return kind()
        import msgspec

        try:
            data = memoryview(file_for(self._root, task).read_bytes())
            if data[:4] == _checksum(data[4:]):
                return msgspec.msgpack.decode(data[4:], type=kind)
        except (OSError, msgspec.DecodeError):
            pass
        return kind()

    def _save(self, task: Task | None, part: Surveys | Results) -> None:
        if self._root is None or not part.changed:
            return
        import msgspec

        part.changed = False
        with contextlib.suppress(OSError, UnicodeError):
            file = file_for(self._root, task)
            file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            data = msgspec.msgpack.encode(part)
            write_atomically(file, _checksum(data) + data, durable=False)


def file_for(root: str, purpose: object) -> Path:
    """A file in the cache's folder, for one project and one purpose."""
    return cache_folder() / digest_of(repr((root, purpose)).encode(errors="replace"))


def _checksum(data: bytes | memoryview) -> bytes:
    return zlib.crc32(data, _version()).to_bytes(4)


@functools.cache
def _version() -> int:
    """It changes with the scanner's own files, so that no other version of the scanner is believed."""
    package = Path(__file__).parents[1]
    files = [str(package / "errors/_reasons.py")]
    if (parser := find_spec("libcst")) and parser.origin:
        files.append(parser.origin)
    for top in ("conventions", "scan"):
        for folder, folders, names in os.walk(package / top):
            folders[:] = sorted(set(folders) - {"__pycache__"})
            files += [f"{folder}/{name}" for name in sorted(names)]
    return zlib.crc32(repr([(stat.st_size, stat.st_mtime_ns) for stat in map(os.stat, files)]).encode())
