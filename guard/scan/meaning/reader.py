"""Turn a file, or a dotted name from the settings, into facts. Everything that needs libcst is reached from here."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import replace

from guard.errors import Reason
from guard.scan.facts import NAME_PREFIX, NO_WORDS, Facts
from guard.scan.limits import Unreadable
from guard.scan.meaning import imports, lineages, members, sites
from guard.scan.meaning.project import Project, Searched, Sought
from guard.scan.meaning.values import Definition, External
from guard.scan.model import Problem, Site
from guard.scan.survey import LATENT

_CHARACTERS_KEPT = 12_000_000
_SUBCLASS = re.compile(r"\bclass +(\w+) *\(([^()]*)")


class Reader:
    def __init__(self, project: Project, digests: Mapping[str, str]) -> None:
        self._project = project
        self._digests = digests
        self._words: Mapping[str, frozenset[str]] = {}

    def facts(self, subject: str, words: Mapping[str, frozenset[str]]) -> Facts:
        """The facts of a path, or of a dotted name after `NAME_PREFIX`, given the vocabulary's words in each file."""
        if words is not self._words:
            self._words = words
            self._project.learn({**dict.fromkeys(self._project.words, NO_WORDS), **words})
        return self._attempt(subject, self._of_name if subject.startswith(NAME_PREFIX) else self._of_file)

    def other_errors(self, path: str) -> tuple[Site, ...]:
        def read(path: str) -> Facts:
            source = self._project.source(path)
            return Facts(tuple(sites.other_errors(self._project, source)) if source else ())

        return self._attempt(path, read).sites

    def _attempt(self, subject: str, read: Callable[[str], Facts]) -> Facts:
        """Read, and again without each other file that proves unreadable, so that one fault hides little."""
        project = self._project
        project.keep_at_most(_CHARACTERS_KEPT)
        used = project.used = {subject}
        facts = None
        while facts is None:
            try:
                facts = self._of_broken_file(subject) if subject in project.broken else read(subject)
            except Unreadable as error:
                project.broken[error.path or subject] = str(error)
                project.forget()
            except RecursionError:
                project.broken[subject] = "an expression, or a chain of names, is too deep to follow"
                project.forget()
        problems = tuple(Problem(path, message) for path, message in project.broken.items())
        if problems:
            project.broken.clear()
            project.forget()
        searched = (use.path for use in used if isinstance(use, Searched))
        return replace(
            facts,
            problems=problems,
            files={use: self._digests.get(use, "") for use in used if isinstance(use, str)},
            words={path: (self._words.get(path, NO_WORDS), project.words.get(path, NO_WORDS)) for path in searched},
            imports=tuple((*use, project.modules.find(*use)) for use in used if isinstance(use, Sought)),
        )

    def _of_file(self, path: str) -> Facts:
        project = self._project
        source = project.source(path)
        assert source is not None
        source.check_syntax()
        while True:
            found, factories = sites.sites_of(project, source)
            exports = {name for name in factories if not name.startswith("__")} | sites.aliases_of(project, source)
            words = project.words.get(path, NO_WORDS)
            if exports <= words:
                return Facts(tuple(found), source.scopes(), tuple(sorted(exports)))
            project.learn({path: words | exports})

    def _of_broken_file(self, path: str) -> Facts:
        """The subclasses that its text suggests, so that the files which use one are known to depend on it."""
        project = self._project
        project.used.add(Searched(path))
        try:
            text = project.tree.read(path).decode(errors="replace")
        except Unreadable:
            return Facts()
        words = project.words.get(path, NO_WORDS) - {LATENT}
        names = {name for name, bases in _SUBCLASS.findall(text) if not words.isdisjoint(re.split(r"\W+", bases))}
        return Facts(exports=tuple(sorted(names)))

    def _of_name(self, subject: str) -> Facts:
        project = self._project
        found = imports.resolve(project, subject.removeprefix(NAME_PREFIX))
        values: list[str] = []
        for value in found:
            if value == External("guard.errors.Reason"):
                values += [reason.value for reason in Reason]
            elif isinstance(value, Definition) and value.statement.keyword == "class":
                values += [code for codes in members.codes_in(project, value).values() for code in codes]
        # It may be declared under an alias, while others import it by the name that it is defined with.
        defined = (value for value in found if isinstance(value, Definition) and lineages.kind_of(project, value))
        return Facts(exports=tuple(map(lineages.short_name, defined)), values=tuple(values) if found else None)
