"""The code as the ratchet sees it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from guard.grouping import grouped
from guard.ledger.scopes import Scopes, is_glob, split
from guard.ratchet.calls import Calls
from guard.scan.model import MODULE, Site


def is_debt(site: Site) -> bool:
    """Generic, bare and unknown sites are held alike."""
    return site.verdict != "reasoned"


def site_place(site: Site) -> tuple[str, int, int]:
    """Where a site starts. It tells a site in two scans of one source, whatever their settings."""
    return site.path, site.line, site.column


@dataclass(frozen=True)
class Code:
    sites: Sequence[Site]
    """Every site, latent ones included."""
    paths: Collection[str]
    scopes: Mapping[str, Mapping[str, int]]
    """For each file that was parsed, the line of each function and class."""
    read: Callable[[str], bytes]
    """The content of a file, or nothing if there is none. It is asked only when something may have moved."""
    other_errors: Callable[[Collection[str]], Sequence[Site]]
    """The errors that some files build and that are no sites. It parses, so it is asked as seldom as can be."""
    unreadable: Collection[str] = ()
    """The files that cannot be read, and those whose sites depend on one."""

    @cached_property
    def calls(self) -> Calls:
        return Calls(self.read)

    @cached_property
    def functions(self) -> dict[str, list[Site]]:
        """The sites of each function, by its name in the ledger."""
        return grouped(self.sites, lambda site: site.key)

    @cached_property
    def files(self) -> dict[str, list[Site]]:
        return grouped(self.sites, lambda site: site.path)

    def at(self, path: str, line: int, column: int | None) -> list[Site]:
        """What PATH:LINE means: the sites that start there, else the innermost in debt that runs over the line."""
        around = [site for site in self.files.get(path, ()) if site.line <= line <= site.end_line]
        starting = [site for site in around if site.line == line and column in (None, site.column)]
        if starting or column is not None:
            return starting
        return list(filter(is_debt, around))[-1:] or around

    def line_of(self, key: str) -> int | None:
        """Where a scope starts, if it is a file or in one."""
        path, name = split(key)
        if path not in self.paths:
            return None
        if name in ("", MODULE):
            return 1
        return self.scopes.get(path, {}).get(name)

    def source_of(self, key: str) -> str:
        """A function's lines as far as the next `def` or `class`, less those that are only a comment."""
        path, name = split(key)
        starts = self.scopes.get(path, {})
        if name not in starts:
            return ""
        lines = self.read(path).splitlines()
        end = min((line for line in starts.values() if line > starts[name]), default=len(lines) + 1)
        own = [line for line in lines[starts[name] - 1 : end - 1] if not line.lstrip().startswith(b"#")]
        return b"\n".join(own).decode(errors="replace")

    def has(self, key: str) -> bool:
        """Whether a scope matches any code. A scope in a file that cannot be read is taken to."""
        path, name = split(key)
        if path in self.unreadable or self.line_of(key):
            return True
        if not is_glob(key) and (name or path.endswith(".py")):
            return False
        scope = Scopes([key])
        if name:
            return any(scope.covering(file, inner) for file, names in self.scopes.items() for inner in names)
        start = path.partition("*")[0]
        return any(scope.covering(file) for file in self.paths if file.startswith(start))
