"""The files of a project, opened on demand, and the place in them at which an expression is evaluated."""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import libcst as cst

from guard.conventions.builtin import is_generated
from guard.conventions.catalog import catalog_for
from guard.scan.facts import NO_WORDS
from guard.scan.filters import terms
from guard.scan.filters.leads import Leads
from guard.scan.filters.narrow import Narrowing
from guard.scan.limits import Unreadable
from guard.scan.model import Config
from guard.scan.modules import Modules
from guard.scan.outline import Outline, sign_term
from guard.scan.syntax.bindings import Binding
from guard.scan.syntax.source import Source, Statement
from guard.scan.tree import Tree
from guard.scan.values.memory import Memory
from guard.scan.values.model import Value, Values, union

DEEPEST = 2
"""How many calls in a row are followed into the functions that they call. Without a bound it is the whole project."""


class Read(NamedTuple):
    """An answer depends on the parts of a file that a term of `outline.py` selects."""

    path: str
    term: str


class Searched(NamedTuple):
    """A file was searched for leads, so an answer depends on which of its words are in the vocabulary."""

    path: str


class Sought(NamedTuple):
    """An answer depends on which file an import names."""

    folder: str
    name: str


@dataclass(frozen=True)
class Evaluator:
    """The questions that lead to each other without end, so that no module that asks one imports its answer.

    The last argument of each is the depth: how many calls have been followed to get there.
    """

    value_of: Callable[[Place, cst.BaseExpression], Values]
    bound_value: Callable[[Project, Binding, str, int], Values]
    """What a binding gives to a name."""
    member: Callable[[Project, Value, str, int], Values]
    """What `value.name` holds."""


class _OpenFile:
    """A file, and all that its text alone tells, which holds under any settings."""

    def __init__(self, narrowing: Narrowing) -> None:
        self.source = narrowing.source
        self.narrowing = narrowing
        self.bindings: dict[tuple[Statement | None, str], list[Binding]] = {}
        self.words = NO_WORDS
        self.leads: Leads | None = None
        """Its leads for those words."""

    @cached_property
    def outline(self) -> Outline:
        return Outline(self.source)


class Project:
    def __init__(self, tree: Tree, config: Config, evaluator: Evaluator) -> None:
        self.tree = tree
        self.evaluator = evaluator
        self.words: Mapping[str, frozenset[str]] = {}
        """For each file, the words of the vocabulary that it holds."""
        self.modules = Modules(tree)
        self.broken: dict[str, str] = {}
        """Files to treat as empty, and why."""
        self.memory = Memory()
        self.remember = self.memory.remember
        self._files: dict[str, _OpenFile] = {}
        """The one that was used longest ago first."""
        self._characters = 0
        self.configure(config)

    def configure(self, config: Config) -> None:
        self.config = config
        self.catalog = catalog_for(config.errors, config.statuses)
        self.memory.forget()

    def use_words(self, words: Mapping[str, frozenset[str]]) -> None:
        self.words = words
        self.memory.forget_passing()

    def keep_at_most(self, characters: int, recently_used: Iterable[str]) -> None:
        """Free the memory of the files that were used longest ago. Call it between one answer and the next."""
        for path in self._files.keys() & recently_used:
            self._files[path] = self._files.pop(path)
        if self._characters <= characters:
            return
        while self._characters > characters // 2:
            self._characters -= len(self._files.pop(next(iter(self._files))).source.text)
        self.memory.forget()
        gc.collect()

    def source(self, path: str) -> Source | None:
        """A file's statements. Raises `Unreadable`."""
        if not self.has(path) or path in self.broken:
            return None
        if path not in self._files:
            try:
                self._files[path] = _OpenFile(self.open(path))
            except Unreadable as error:
                error.path = path
                raise
            self._characters += len(self._files[path].source.text)
        return self._files[path].source

    def outline(self, source: Source) -> Outline:
        return self._files[source.path].outline

    def bindings_in(self, source: Source) -> dict[tuple[Statement | None, str], list[Binding]]:
        return self._files[source.path].bindings

    def has(self, path: str) -> bool:
        self.memory.note(Read(path, ""))
        return path in self.tree.stamps

    def has_word(self, source: Source, word: str) -> bool:
        """Whether a file's code holds a word anywhere."""
        self.depend_on(source, f"?{word}")
        return bool(source.offsets(word))

    def has_sign(self, source: Source, signs: Iterable[str]) -> bool:
        """Whether a file's text holds one of some signs."""
        for sign in signs:
            self.depend_on(source, sign_term(sign))
            if sign in source.text:
                return True
        return False

    def has_sign_anywhere(self, signs: Iterable[str]) -> bool:
        """Whether any file of the project holds one of some signs."""
        self.memory.note_passing(Searched(terms.WHOLE_PROJECT))
        return any(terms.sign(sign) in self.words.get(terms.WHOLE_PROJECT, ()) for sign in signs)

    def marks(self, source: Source) -> list[terms.Mark]:
        """What other functions have shown the functions of this file to be."""
        self.memory.note_passing(Searched(source.path))
        return sorted(terms.mark_of(term) for term in self.words.get(source.path, ()) if terms.is_mark(term))

    def depend_on(self, source: Source, term: str) -> None:
        self.memory.note(Read(source.path, term))

    def open(self, path: str) -> Narrowing:
        return Narrowing(Source(path, self.tree.read(path)))

    def narrowing(self, source: Source) -> Narrowing:
        return self._files[source.path].narrowing

    def leads(self, source: Source) -> Leads:
        self.memory.note_passing(Searched(source.path))
        file = self._files[source.path]
        words = self.words.get(source.path, NO_WORDS)
        if file.leads is None or words != file.words:
            file.words, file.leads = words, Leads(file.narrowing, words - self._words_left_out(source.path))
        return file.leads

    def _words_left_out(self, path: str) -> set[str]:
        """The names of stock validators, in a generated file, where a copy of one is no site."""
        if not is_generated(path):
            return set()
        return {each.short_name for each in self.catalog.conventions if each.counts == "when-given"}

    def find(self, folder: str, name: str) -> tuple[str, ...]:
        self.memory.note(Sought(folder, name))
        return self.modules.find(folder, name)

    def member(self, values: Values, name: str, depth: int = 0) -> Values:
        """What the attribute of that name holds, for each of some values."""
        return union(self.evaluator.member(self, value, name, depth) for value in values)


class Place(NamedTuple):
    """Where an expression stands."""

    project: Project
    statement: Statement
    depth: int = 0
    """How many calls have been followed to get here."""

    def value_of(self, node: cst.BaseExpression) -> Values:
        return self.project.evaluator.value_of(self, node)

    def at(self, statement: Statement) -> Place:
        return Place(self.project, statement, self.depth)

    def at_depth(self, depth: int) -> Place:
        return Place(self.project, self.statement, depth)

    @property
    def narrowing(self) -> Narrowing:
        return self.project.narrowing(self.statement.source)

    @property
    def leads(self) -> Leads:
        return self.project.leads(self.statement.source)
