"""Turn a file, or a dotted name from the settings, into facts. Everything that needs libcst is reached from here."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import replace

from guard.conventions import Convention, library
from guard.scan.clues import fit
from guard.scan.clues.finder import clues_of
from guard.scan.facts import NAME_PREFIX, NO_WORDS, ONLY_EXISTS, Facts, Reading, Task
from guard.scan.filters import terms
from guard.scan.limits import Unreadable
from guard.scan.model import LATENT, Config, Problem, Site
from guard.scan.sites.exports import exports_of
from guard.scan.sites.finder import sites_of
from guard.scan.sites.others import other_errors
from guard.scan.tree import Tree
from guard.scan.values import attributes, classes, imports
from guard.scan.values.evaluator import open_project
from guard.scan.values.model import Definition, External, is_class
from guard.scan.values.project import Read, Searched, Sought

Words = Mapping[str, frozenset[str]]

_CHARACTERS_KEPT = 30_000_000
_SUBCLASS = re.compile(r"\bclass +(\w+) *\(([^()]*)")


class Reader:
    def __init__(self, tree: Tree, config: Config, digests: Mapping[str, str], *, records_views: bool = True) -> None:
        """Unless it `records_views`, its facts hold only until any file that they were read from changes."""
        self._project = open_project(tree, config)
        self._digests = digests
        self._records_views = records_views
        self._given: Words = {}
        self._known: dict[str, frozenset[str]] = {}
        """The same, and for a file that exports names, those too."""

    def prepare(self, config: Config, words: Words) -> None:
        """Take the settings, and the terms of the vocabulary that each file holds."""
        if config != self._project.config:
            self._project.configure(config)
        self._given, self._known = words, dict(words)
        self._project.use_words(self._known)

    def facts(self, subject: str, task: Task, words: Words) -> Facts:
        """The facts of a path, or of a dotted name after `NAME_PREFIX`."""
        if words is not self._given:
            self.prepare(task.config, words)
        if task.learns:
            return self._attempt(subject, self._clues_of_file)
        return self._attempt(subject, self._of_name if subject.startswith(NAME_PREFIX) else self._of_file)

    def other_errors(self, path: str) -> tuple[Site, ...]:
        def read(path: str) -> Facts:
            source = self._project.source(path)
            return Facts(tuple(other_errors(self._project, source))) if source else Facts()

        return self._attempt(path, read).sites

    def misfits(self, convention: Convention) -> tuple[str, ...]:
        try:
            return fit.misfits(self._project, convention)
        except (Unreadable, RecursionError):  # the scan names the file
            return ()

    def _attempt(self, subject: str, read: Callable[[str], Facts]) -> Facts:
        """Read, and again without each other file that proves unreadable, so that one fault hides little."""
        project = self._project
        project.has(subject)
        facts = None
        while facts is None:
            try:
                facts = self._of_broken_file(subject) if subject in project.broken else read(subject)
            except Unreadable as error:
                project.broken[error.path or subject] = str(error)
                project.memory.forget()
            except RecursionError:
                project.broken[subject] = "an expression, or a chain of names, is too deep to follow"
                project.memory.forget()
        problems = tuple(Problem(path, message) for path, message in project.broken.items())
        facts = self._with_uses(subject, replace(facts, problems=problems), project.memory.take_uses())
        if problems:
            project.broken.clear()
            project.memory.forget()
        project.keep_at_most(_CHARACTERS_KEPT, recently_used=facts.readings)
        return facts

    def _with_uses(self, subject: str, facts: Facts, uses: Iterable[Hashable]) -> Facts:
        project = self._project
        looked_up: dict[str, list[str]] = defaultdict(list)
        words, sought = {}, []
        for use in uses:
            if isinstance(use, Read):
                looked_up[use.path].append(use.term)
            elif isinstance(use, Searched):
                words[use.path] = self._given.get(use.path, NO_WORDS), project.words.get(use.path, NO_WORDS)
            elif isinstance(use, Sought):
                sought.append((*use, project.modules.find(*use)))
        readings, anchors = {}, facts.anchors
        for path, found in looked_up.items():
            readings[path], lines = self._reading(path, sorted(filter(None, found)), is_subject=path == subject)
            anchors = lines or anchors
        return replace(facts, readings=readings, anchors=anchors, words=words, imports=tuple(sought))

    def _reading(self, path: str, selecting: list[str], *, is_subject: bool) -> tuple[Reading, tuple[int, ...]]:
        """How facts depend on a file, and for their own file, the lines of the units that they depend on."""
        digest = self._digests.get(path, "")
        if not self._records_views or not digest or self._project.broken:
            return Reading(digest), ()
        if not selecting and not is_subject:
            return Reading(digest, view=ONLY_EXISTS), ()
        source = self._project.source(path)
        assert source is not None
        view = self._project.outline(source).view(selecting)
        lines = tuple(map(source.line, view.starts)) if is_subject else ()
        return Reading(digest, " ".join(selecting), view.digest), lines

    def _of_file(self, path: str) -> Facts:
        project = self._project
        source = project.source(path)
        assert source is not None
        for statement in source.suspect_statements:
            source.parse(statement)
        if imports.is_copy_of_library(project, path[: path.rfind("/") + 1]):
            return Facts(scopes=source.scopes)
        while True:
            exports = exports_of(project, source)
            found = sites_of(project, source)
            words, leads = project.words.get(path, NO_WORDS), project.leads(source)
            own_marks = {terms.mark(mark) for mark in found.marks if mark.path == path}
            self._known[path] = words | exports | found.names | own_marks
            if own_marks <= words and not any(source.is_used(name) for name in found.names - leads.words):
                break
            project.memory.forget_passing()  # it uses a function of its own that matters, so it is read again
        for word in leads.file_wide_words | found.names:
            project.depend_on(source, f"+{word}")
        exports |= found.names | set(map(terms.mark, found.marks))
        return Facts(tuple(found.sites), source.scopes, tuple(sorted(exports)))

    def _clues_of_file(self, path: str) -> Facts:
        source = self._project.source(path)
        assert source is not None
        found = clues_of(self._project, source)
        return Facts(clues=tuple(found.clues), exports=tuple(map(terms.mention, sorted(found.names))))

    def _of_broken_file(self, path: str) -> Facts:
        """The subclasses that its text suggests, so that the files which use one are known to depend on it."""
        project = self._project
        project.memory.note_passing(Searched(path))
        try:
            text = project.tree.read(path).decode(errors="replace")
        except Unreadable:
            return Facts()
        words = project.words.get(path, NO_WORDS) - {LATENT}
        names = {name for name, bases in _SUBCLASS.findall(text) if not words.isdisjoint(re.split(r"\W+", bases))}
        return Facts(exports=tuple(sorted(names)))

    def _of_name(self, subject: str) -> Facts:
        project = self._project
        meanings = imports.resolve(project, subject.removeprefix(NAME_PREFIX))
        values: list[str] = []
        exports = []
        for meaning in meanings:
            if meaning == External(library.REASON_ENUM):
                values += library.REASONS.values()
            if not isinstance(meaning, Definition):
                continue
            if classes.convention_of(project, meaning):
                exports.append(meaning.short_name)  # the ledger may know it by an alias, and other files by this name
            elif is_class(meaning):
                values += [code for codes in attributes.codes_in(project, meaning).values() for code in codes]
        return Facts(exports=tuple(exports), values=tuple(values) if meanings else None)
