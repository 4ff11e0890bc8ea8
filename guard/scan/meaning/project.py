"""The files of a project, opened on demand, and a memory of what has been worked out from them."""

from __future__ import annotations

import gc
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from guard.scan.ecosystems import Kind, kinds_in_use
from guard.scan.limits import Unreadable
from guard.scan.model import Config
from guard.scan.modules import Modules
from guard.scan.syntax.leads import Leads
from guard.scan.syntax.narrow import Narrowing
from guard.scan.syntax.source import Source, Statement
from guard.scan.tree import Tree

T = TypeVar("T")


class Searched(NamedTuple):
    """A file was searched for errors, so the answer depends on which of its words are in the vocabulary."""

    path: str


class Sought(NamedTuple):
    """An import was looked for."""

    folder: str
    name: str


Use = str | Searched | Sought
"""A plain path is a file that was read."""


class _Known(NamedTuple):
    value: Any
    used: set[Use]
    rests_on: int
    """The depth of the outermost unfinished question that it ran into, if it is part of a cycle."""


_SETTLED = 1 << 30


class Project:
    def __init__(self, tree: Tree, config: Config, words: Mapping[str, frozenset[str]]) -> None:
        self.tree = tree
        self.config = config
        self.words = dict(words)
        """For each file, the words in it that could name a validation error."""
        self.modules = Modules(tree)
        self.used: set[Use] = set()
        """What the answer in progress depends on."""
        self.broken: dict[str, str] = {}
        """Files to treat as empty, and why."""
        self._sources: dict[str, Source] = {}
        """The one that was used longest ago first."""
        self._characters = 0
        self._narrowings: dict[str, Narrowing] = {}
        self._leads: dict[str, Leads] = {}
        self.forget()

    @cached_property
    def kinds(self) -> dict[str, list[Kind]]:
        """The rows for each name. A row is known by its identity, so this is built in the process that uses it."""
        kinds = defaultdict(list)
        for kind in kinds_in_use(self.config):
            for name in kind.names:
                kinds[name].append(kind)
        return kinds

    def forget(self) -> None:
        self._known: dict[Hashable, _Known] = {}
        self._open: dict[Hashable, int] = {}
        self._provisional: list[Hashable] = []
        self._rests_on = _SETTLED
        self.depth = 0
        """How many calls have been followed to get here. What a value is remembered under includes it."""

    @contextmanager
    def at_depth(self, depth: int) -> Iterator[None]:
        outer, self.depth = self.depth, depth
        try:
            yield
        finally:
            self.depth = outer

    def keep_at_most(self, characters: int) -> None:
        """Free the memory of the files that were used longest ago. Call it between one answer and the next."""
        for path in self.used & self._sources.keys():
            assert isinstance(path, str)
            self._sources[path] = self._sources.pop(path)
        if self._characters > characters:
            while self._characters > characters // 2:
                path = next(iter(self._sources))
                self._characters -= len(self._sources.pop(path).text)
                self._narrowings.pop(path, None)
                self._leads.pop(path, None)
            self.forget()
            gc.collect()

    def learn(self, words: Mapping[str, frozenset[str]]) -> None:
        """Take other words for some files."""
        for path, held in words.items():
            if self.words.get(path) != held:
                self.words[path] = held
                self._leads.pop(path, None)
        self.forget()

    def source(self, path: str) -> Source | None:
        self.used.add(path)
        if path not in self.tree.stamps or path in self.broken:
            return None
        if path not in self._sources:
            try:
                self._sources[path] = self.open(path)
                self._characters += len(self._sources[path].text)
            except Unreadable as error:
                error.path = path
                raise
        return self._sources[path]

    def has(self, path: str) -> bool:
        self.used.add(path)
        return path in self.tree.stamps

    def open(self, path: str) -> Source:
        return Source(path, self.tree.read(path))

    def narrow(self, source: Source) -> Narrowing:
        if source.path not in self._narrowings:
            self._narrowings[source.path] = Narrowing(source)
        return self._narrowings[source.path]

    def leads(self, source: Source) -> Leads:
        self.used.add(Searched(source.path))
        if source.path not in self._leads:
            self._leads[source.path] = Leads(self.narrow(source), self.words.get(source.path, ()))
        return self._leads[source.path]

    def find(self, folder: str, name: str) -> tuple[str, ...]:
        self.used.add(Sought(folder, name))
        return self.modules.find(folder, name)

    def remember(self, key: Hashable, work_out: Callable[[], T], circular: T) -> T:
        """Work something out once. A question that leads back to itself is answered `circular` there.

        What is learnt inside a cycle depends on where it was entered, so it is kept only until the cycle is left.
        """
        known = self._known.get(key)
        if known is None:
            if key in self._open:
                self._rests_on = min(self._rests_on, self._open[key])
                return circular
            known = self._work_out(key, work_out)
        self.used |= known.used
        self._rests_on = min(self._rests_on, known.rests_on)
        value: T = known.value
        return value

    def _work_out(self, key: Hashable, work_out: Callable[[], object]) -> _Known:
        outer = self.used, self._rests_on
        depth = self._open[key] = len(self._open)
        first = len(self._provisional)
        self.used, self._rests_on = set(), _SETTLED
        try:
            value = work_out()
            known = _Known(value, self.used, self._rests_on if self._rests_on < depth else _SETTLED)
        finally:
            del self._open[key]
            outer[0].update(self.used)
            self.used, self._rests_on = outer
        if known.rests_on == _SETTLED:
            for inner in self._provisional[first:]:
                del self._known[inner]
            del self._provisional[first:]
        else:
            self._provisional.append(key)
        self._known[key] = known
        return known


class Place(NamedTuple):
    """Where an expression stands."""

    project: Project
    statement: Statement

    def at(self, statement: Statement) -> Place:
        return Place(self.project, statement)

    @property
    def narrowing(self) -> Narrowing:
        return self.project.narrow(self.statement.source)

    @property
    def leads(self) -> Leads:
        return self.project.leads(self.statement.source)
