"""The code as the ratchet sees it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from guard.ledger.scopes import Scopes, is_glob, split
from guard.scan.model import MODULE, Site

_WORD = re.compile(r"\w+")
_ALIAS = re.compile(r"(\w+)\s+as\s+(\w+)")


@dataclass(frozen=True)
class Code:
    sites: Sequence[Site]
    """Latent ones included."""
    paths: Collection[str]
    scopes: Mapping[str, Mapping[str, int]]
    lines_of: Callable[[str], Sequence[str]]
    """A file's lines, without strings and comments. It is asked only when something may have moved."""
    unreadable: Collection[str] = ()
    _words: dict[str, dict[str, set[str]]] = field(default_factory=dict)

    @cached_property
    def functions(self) -> dict[str, list[Site]]:
        """The sites of each function, by its name in the ledger."""
        found = defaultdict(list)
        for site in self.sites:
            found[site.key].append(site)
        return dict(found)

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
        start = key.partition("*")[0]
        return any(scope.covering(path) for path in self.paths if path.startswith(start))

    def words_of(self, key: str) -> set[str]:
        path, name = split(key)
        return self._words_by_name(path).get(name, set())

    def leads_to(self, origin: str, target: str) -> bool:
        """Whether one function names another, itself or through others of the same two files."""
        files = [self._words_by_name(split(key)[0]) for key in (origin, target)]
        reached = list(self.words_of(origin))
        seen = set(reached)
        for word in reached:
            new = {more for words in files for more in words.get(f"={word}", ())} - seen
            reached += new
            seen |= new
        *outer, last = split(target)[1].split(".")
        return last in seen or (bool(outer) and outer[-1] in seen and (last.startswith("__") or last == "validate"))

    def _words_by_name(self, path: str) -> dict[str, set[str]]:
        """The words of each scope: under its qualified name, and under `=` and the name that it is called by."""
        if path not in self._words:
            lines = self.lines_of(path) if path in self.paths else []
            starts = sorted((line, name) for name, line in self.scopes.get(path, {}).items())
            words = self._words[path] = defaultdict(set)
            for name, alias in _ALIAS.findall("\n".join(lines)):
                words[f"={alias}"].add(name)
            for (line, name), (end, _) in zip([(1, MODULE), *starts], [*starts, (len(lines) + 1, "")], strict=True):
                found = set(_WORD.findall("\n".join(lines[line - 1 : end - 1])))
                words[name] |= found
                words[f"={last_name(name)}"] |= found
        return self._words[path]


def last_name(key: str) -> str:
    return key.rpartition("::")[2].rpartition(".")[2]
