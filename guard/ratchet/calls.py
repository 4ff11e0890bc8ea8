"""Which function leads to which, judged by the names in their source. It tells a helper from a stranger."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from guard.ledger.scopes import last_name, split
from guard.scan.model import MODULE

_WORD = re.compile(r"\w+")
_ALIAS = re.compile(r"(\w+)\s+as\s+(\w+)")
_HEADER = re.compile(r"\s*(?:async\s+)?(?:def|class)\s+(\w+)")
_STARTS = re.compile(r"\s*[\w@(\[]")
_DEPTH = 3
"""How many helpers may stand between the two."""
_CALLED_UNNAMED = ("__", "validate")
"""Methods that run when their class is used."""


class _File:
    def __init__(self, lines: Sequence[str]) -> None:
        self.words: dict[str, set[str]] = defaultdict(set)
        """The names that each scope uses."""
        self.behind: dict[str, set[str]] = defaultdict(set)
        """For the name of a function, a class, an alias or a global, the names that it stands for."""
        blocks = [(-1, MODULE)]
        decorators: list[str] = []
        for line in _statements(lines):
            code = line.lstrip()
            indent = len(line) - len(code)
            while indent <= blocks[-1][0]:
                blocks.pop()
            if code[0] == "@":
                decorators += _WORD.findall(code)
                continue
            if header := _HEADER.match(line):
                blocks.append((indent, f"{blocks[-1][1]}.{header[1]}".removeprefix(f"{MODULE}.")))
                code = " ".join([line[header.end() :], *decorators])
                decorators.clear()
            scope, words = blocks[-1][1], _WORD.findall(code)
            self.words[scope].update(words)
            self.behind[words[0] if scope == MODULE and words else last_name(scope)].update(words)
            for name, alias in _ALIAS.findall(code):
                self.behind[alias].add(name)
        for keyword in ("from", "import", "if", "for", "with"):
            self.behind.pop(keyword, None)


def _statements(lines: Sequence[str]) -> Iterator[str]:
    """The lines that name something, with those that continue one joined to it."""
    held: list[str] = []
    depth = 0
    for line in lines:
        held.append(line)
        depth += sum(map(line.count, "([{")) - sum(map(line.count, ")]}"))
        if depth <= 0 and not line.endswith("\\"):
            yield from filter(_STARTS.match, [" ".join(held)])
            held, depth = [], 0


class Calls:
    def __init__(self, lines_of: Callable[[str], Sequence[str]]) -> None:
        self._lines_of = lines_of
        self._files: dict[str, _File] = {}
        self._reached: dict[tuple[str, str], set[str]] = {}

    def names_in(self, key: str) -> set[str]:
        path, name = split(key)
        return self._file(path).words.get(name, set())

    def leads_to(self, origin: str, target: str) -> bool:
        """Whether one function names another, itself or through others of the same two files."""
        (path, name), (target_path, target_name) = split(origin), split(target)
        reached = self._reach(origin, target_path)
        owner, target_owner, called = name.rpartition(".")[0], *target_name.rpartition(".")[::2]
        if not target_owner or (path == target_path and target_owner in (owner, name)):
            return called in reached
        if last_name(target_owner) in reached:
            return called in reached or called.startswith(_CALLED_UNNAMED)
        # Every form has a `clean`, so a method of another class counts only if that class is in sight.
        return called in reached and last_name(target_owner) in self.names_in(f"{path}::{owner}")

    def _reach(self, origin: str, other_path: str) -> set[str]:
        if (origin, other_path) not in self._reached:
            files = [self._file(path) for path in {split(origin)[0], other_path}]
            reached = self._reached[origin, other_path] = set(self.names_in(origin))
            new = set(reached)
            for _ in range(_DEPTH):
                new = {more for word in new for file in files for more in file.behind.get(word, ())} - reached
                reached |= new
        return self._reached[origin, other_path]

    def _file(self, path: str) -> _File:
        if path not in self._files:
            self._files[path] = _File(self._lines_of(path))
        return self._files[path]
