"""The advice for many sites at once: from the cache if the project has not changed, or else on all cores."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterable
from dataclasses import replace
from hashlib import blake2b
from pathlib import Path
from typing import TYPE_CHECKING

from guard.atomic import write_atomically
from guard.cache_folder import cache_folder
from guard.fix.model import Advice, Suggestion
from guard.scan.limits import Unreadable
from guard.scan.model import Site

if TYPE_CHECKING:
    from guard.commands.workspace import Workspace

_PACKAGE = Path(__file__).parent.parent


def suggestions(workspace: Workspace, sites: Iterable[Site]) -> dict[Site, Suggestion]:
    """The suggestion for each site that has one. Here it is `sure` only if plain `guard fix` would write it."""
    found = {}
    for site, advice in advice_for(workspace, sites).items():
        if advice.suggestion:
            doubt = advice.obstacle or advice.effect or advice.suggestion.doubt
            found[site] = replace(advice.suggestion, doubt=doubt)
    return found


def advice_for(workspace: Workspace, sites: Iterable[Site]) -> dict[Site, Advice]:
    wanted = {_key(site): site for site in sites if site.verdict != "reasoned"}
    if not wanted:
        return {}
    cache = _Cache(workspace) if workspace.options.use_cache else None
    known = cache.load() if cache else {}
    if missing := [site for key, site in wanted.items() if key not in known]:
        from guard.fix.advisor import advise_all

        for site, advice in advise_all(workspace, missing):
            known[_key(site)] = advice
        if cache:
            cache.save(known)
    return {site: known[key] for key, site in wanted.items()}


def _key(site: Site) -> str:
    return ascii((site.path, site.line, site.column, site.end_line, site.end_column))


class _Cache:
    """One file for each project. Advice can depend on any source file, so any change to one voids all of it."""

    def __init__(self, workspace: Workspace) -> None:
        name = blake2b(os.fsencode(workspace.root), digest_size=12).hexdigest()
        self._file = cache_folder() / f"advice-{name}"
        self._fingerprint = _fingerprint(workspace)

    def load(self) -> dict[str, Advice]:
        import msgspec

        try:
            data = self._file.read_bytes()
            if data[:16] == self._checksum(data[16:]):
                return msgspec.msgpack.decode(data[16:], type=dict[str, Advice])
        except (OSError, msgspec.DecodeError):
            pass
        return {}

    def save(self, advice: dict[str, Advice]) -> None:
        import msgspec

        with contextlib.suppress(OSError, UnicodeError):
            data = msgspec.msgpack.encode(advice)
            self._file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            write_atomically(self._file, self._checksum(data) + data, durable=False)

    def _checksum(self, data: bytes) -> bytes:
        return blake2b(data, key=self._fingerprint, digest_size=16).digest()


def _fingerprint(workspace: Workspace) -> bytes:
    """A digest of all that advice depends on: the source, the ledger and the guard's own files."""
    tree = workspace.tree
    digest = blake2b(ascii((tree.stamps, workspace.ledger.config, workspace.ledger.settings)).encode())
    for path, stamp in tree.stamps.items():
        if not stamp:  # it changed too lately for its times to be trusted
            with contextlib.suppress(Unreadable):
                digest.update(tree.read(path))
    for folder in ("fix", "scan", "conventions"):
        for directory, subfolders, names in os.walk(_PACKAGE / folder):
            subfolders[:] = sorted(set(subfolders) - {"__pycache__"})
            for name in sorted(names):
                stat = os.stat(f"{directory}/{name}")
                digest.update(f"{stat.st_size} {stat.st_mtime_ns}".encode())
    return digest.digest()
