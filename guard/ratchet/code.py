"""The code as the ratchet sees it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from guard.grouping import grouped
from guard.ledger.scopes import Scopes, is_glob, split
from guard.ratchet.calls import Calls
from guard.scan.model import MODULE, Site


@dataclass(frozen=True)
class Code:
    sites: Sequence[Site]
    """Latent ones included."""
    paths: Collection[str]
    scopes: Mapping[str, Mapping[str, int]]
    lines_of: Callable[[str], Sequence[str]]
    """A file's lines, without strings and comments. It is asked only when something may have moved."""
    unreadable: Collection[str] = ()
    """The files that cannot be read, and those whose sites depend on one."""

    @cached_property
    def calls(self) -> Calls:
        return Calls(lambda path: self.lines_of(path) if path in self.paths else ())

    @cached_property
    def functions(self) -> dict[str, list[Site]]:
        """The sites of each function, by its name in the ledger."""
        return grouped(self.sites, lambda site: site.key)

    @cached_property
    def files(self) -> dict[str, list[Site]]:
        return grouped(self.sites, lambda site: site.path)

    def at(self, path: str, line: int, column: int | None) -> list[Site]:
        """What PATH:LINE means: the sites that start there, else the innermost without a Reason that runs over it."""
        around = [site for site in self.files.get(path, ()) if site.line <= line <= site.end_line]
        starting = [site for site in around if site.line == line and column in (None, site.column)]
        if starting or column is not None:
            return starting
        return [site for site in around if site.verdict != "reasoned"][-1:] or around

    def line_of(self, key: str) -> int | None:
        """Where a scope starts, if it is a file or in one."""
        path, name = split(key)
        if path not in self.paths:
            return None
        return 1 if name in ("", MODULE) else self.scopes.get(path, {}).get(name)

    def has(self, key: str) -> bool:
        """Whether a scope matches any code. One in a file that cannot be read is taken to."""
        path, name = split(key)
        if path in self.unreadable or self.line_of(key):
            return True
        if not is_glob(key) and (name or path.endswith(".py")):
            return False
        scope = Scopes([key])
        if name:
            return any(scope.covering(path, name) for path, names in self.scopes.items() for name in names)
        start = path.partition("*")[0]
        return any(scope.covering(path) for path in self.paths if path.startswith(start))
