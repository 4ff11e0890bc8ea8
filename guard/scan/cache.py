"""What earlier runs learnt about a project. It is only ever a shortcut: a cache that cannot be used is ignored."""

import contextlib
import os
import zlib
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path

from guard.atomic import write_atomically
from guard.cache_folder import cache_folder
from guard.scan.facts import Facts
from guard.scan.model import Config
from guard.scan.survey import digest_of


@dataclass
class Cache:
    digests: dict[str, tuple[int, str]] = field(default_factory=dict)
    """For each path, the stamp that it had when it was last read, and the digest of its content."""
    searched: set[str] = field(default_factory=set)
    """The words that were looked for in each of those contents."""
    words: dict[str, frozenset[str]] = field(default_factory=dict)
    """For each digest, those that it holds, if any."""
    vocabulary: frozenset[str] = frozenset()
    """The words that mattered in the end, which the next run will start from."""
    facts: dict[str, list[Facts]] = field(default_factory=dict)
    """For each path, the facts of its latest few versions."""
    changed: bool = False
    lasts: bool = True
    """It may serve a later run."""


def load(root: str, config: Config) -> Cache:
    import msgspec

    try:
        data = _file(root, config).read_bytes()
        if data[:4] == _checksum(data[4:]):
            return msgspec.msgpack.decode(memoryview(data)[4:], type=Cache)
    except (OSError, msgspec.DecodeError):
        pass
    return Cache()


def save(root: str, config: Config, cache: Cache) -> None:
    if cache.changed:
        import msgspec

        cache.changed = False
        with contextlib.suppress(OSError, UnicodeError):
            file = _file(root, config)
            file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            data = msgspec.msgpack.encode(cache)
            write_atomically(file, _checksum(data) + data, durable=False)


def _checksum(data: bytes) -> bytes:
    """It covers the scanner's own files too, so that no other version of it is believed."""
    here = Path(__file__).parent
    parser = find_spec("libcst")
    files = [*sorted(here.rglob("*.py")), here.parent / "errors/_reasons.py", parser.origin if parser else None]
    stats = [(stat.st_size, stat.st_mtime_ns) for stat in map(os.stat, filter(None, files))]
    return zlib.crc32(data, zlib.crc32(repr(stats).encode())).to_bytes(4)


def _file(root: str, config: Config) -> Path:
    return cache_folder() / digest_of(repr((root, config)).encode())


class Caches:
    """Those of one run: one for each set of settings that it scans under. Unless each `lasts`, it ends with the run."""

    def __init__(self, root: str, *, lasts: bool) -> None:
        self._root = root
        self._lasts = lasts
        self._open: dict[Config, Cache] = {}

    def under(self, config: Config) -> Cache:
        if config not in self._open:
            self._open[config] = load(self._root, config) if self._lasts else Cache(lasts=False)
        return self._open[config]

    def save(self) -> None:
        if self._lasts:
            for config, cache in self._open.items():
                save(self._root, config, cache)
