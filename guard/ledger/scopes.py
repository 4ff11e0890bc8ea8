"""Scopes: `path::qualified.name`, a file, a folder or a glob. Each covers what is inside it."""

import re
from collections.abc import Collection, Iterator
from functools import cached_property


def normal(key: str) -> str:
    """A scope as it is meant, however its path was typed."""
    path, separator, name = key.partition("::")
    if "\\" in path or "./" in path or "//" in path or path.endswith("/") or path == ".":
        path = "/".join(part for part in path.replace("\\", "/").split("/") if part not in ("", ".")) or "**"
    return path + separator + name


def split(key: str) -> tuple[str, str]:
    """The path and the qualified name, which is empty for a whole file."""
    path, _, name = key.partition("::")
    return path, name


def last_name(key: str) -> str:
    """A function's or class's own name."""
    return key.rpartition("::")[2].rpartition(".")[2]


def owner_of(name: str) -> str:
    """The qualified name of the class or function around another. Empty at the top of a file."""
    return name.rpartition(".")[0]


def enclosing(path: str, name: str) -> list[str]:
    """The scope of a function, and those of the functions and classes around it, the narrowest first."""
    return [f"{path}::{outer}" for outer in _outwards(name, ".")]


def is_glob(key: str) -> bool:
    return "*" in key


class Scopes:
    def __init__(self, keys: Collection[str]) -> None:
        self._exact = {key for key in keys if not is_glob(key)}
        globs = sorted((key for key in keys if is_glob(key)), key=lambda key: (-len(key.replace("*", "")), key))
        self._globs = [(key, _pattern(split(key)[0], "/"), _pattern(split(key)[1], ".")) for key in globs]
        self._by_path: dict[str, list[tuple[str, re.Pattern[str] | None]]] = {}
        self._found: dict[tuple[str, str], list[str]] = {}

    @cached_property
    def paths(self) -> frozenset[str]:
        """The paths that are named exactly."""
        return frozenset(split(key)[0] for key in self._exact)

    def covering(self, path: str, scope: str = "") -> list[str]:
        """The scopes that cover a function, or a whole file, the narrowest first."""
        found = self._found.get((path, scope))
        if found is None:
            found = self._found[path, scope] = [key for key in enclosing(path, scope) if key in self._exact]
            found += [key for key, name in self._around(path) if not name or (scope and name.fullmatch(scope))]
        return found

    def _around(self, path: str) -> list[tuple[str, re.Pattern[str] | None]]:
        if path not in self._by_path:
            self._by_path[path] = [
                *((key, None) for key in _outwards(path, "/") if key in self._exact),
                *((key, name) for key, files, name in self._globs if files and files.fullmatch(path)),
            ]
        return self._by_path[path]


def _outwards(name: str, separator: str) -> Iterator[str]:
    while name:
        yield name
        name = name.rpartition(separator)[0]


def _pattern(glob: str, separator: str) -> re.Pattern[str] | None:
    """`*` stays within one name and `**` does not. What is inside a match matches too."""
    if not glob:
        return None
    one = re.escape(separator)
    wild = {"**" + separator: f"(?:.*{one})?", "**": ".*", "*": f"[^{one}]*"}
    glob = re.sub(rf"(?:\*\*{one})+(?=\*\*)", "", re.sub(r"\*{3,}", "**", glob))  # repeats would only backtrack
    parts = re.split(rf"(\*\*{one}|\*\*|\*)", glob)
    return re.compile("".join(wild.get(part) or re.escape(part) for part in parts) + f"(?:{one}.*)?", re.DOTALL)
