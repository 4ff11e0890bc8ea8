"""From a tree of files to its sites, doing as little as the cache allows.

A site names a validation error or a status, so only files that hold a term of the vocabulary are parsed. Parsing them
may show more such terms (a subclass, an alias, a factory), which are searched for in turn until no new one appears.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from guard.conventions import Convention, learning
from guard.conventions.learning import Clue, Lessons, ProjectKind
from guard.scan.cache import Cache, Results
from guard.scan.facts import NAME_PREFIX, Facts, Task
from guard.scan.filters import terms
from guard.scan.index import Index
from guard.scan.model import LATENT, Config, Problem, Progress, Scan, Site
from guard.scan.reuse import Reuse
from guard.scan.tree import Tree

if TYPE_CHECKING:
    from guard.scan.reader import Reader
    from guard.scan.workers import Pool

_VERSIONS_KEPT = 3
_GONE_KEPT = 100
_ONLY_LATENT = frozenset([LATENT])
_FEW = 20
_FEW_STATUSES = 10
"""A project with statuses in more files than this is a server, whatever scripts it has."""
_ENTRY_POINT = re.compile(r"(?:^|/)(?:__main__\.py$|_?cli(?:\.py$|/))")
_FILES_AT_ONCE = 8
_BATCHES_AT_LEAST = 8
_CRASH = "the parser crashed on it, as it does on a chain of several thousand operators"


class Scanner:
    def __init__(self, tree: Tree, config: Config, cache: Cache, progress: Progress | None = None) -> None:
        self.tree = tree
        self.config = config
        self._cache = cache
        self._progress = progress or (lambda stage, done, total: None)
        self.index = Index(tree, cache, self._progress, meanwhile=self._reader)  # libcst is slow to import
        self._reuse = Reuse(tree, self.index.digests)
        self._words: dict[str, frozenset[str]] = {}
        self._passed_over: set[str] = set()
        self._pool: Pool[str, Facts] | None = None

    def learn(self, is_excluded: Callable[[str], bool] = lambda path: False) -> Lessons:
        """The project's own conventions that its settings lack. Call `scan` or `close` next, to end the workers."""
        task = Task(self.config, learns=True)
        self.index.terms_in_files(self._seeds(task) | self._seeds(Task(self.config)))  # one survey serves both
        facts = self._settled(task, set(), lean=False)
        clues = [clue for path, found in facts.items() if not is_excluded(path) for clue in found.clues]
        declared = [convention.name for convention in self.config.errors]
        return learning.learn(clues, declared, self._kind_of_project(clues, is_excluded))

    def _kind_of_project(self, clues: list[Clue], is_excluded: Callable[[str], bool]) -> ProjectKind:
        """A server registers a handler, or has many statuses. A program has an entry point, or exits and has none."""
        with_status = [path for path, words in self._words.items() if any(word[0].isalnum() for word in words)]
        if len(with_status) > _FEW_STATUSES or any(clue.evidence == "server" for clue in clues):
            return "server"
        if any(clue.evidence in ("handler", "table", "status") for clue in clues):
            return "other"  # its errors have statuses, so those that have none are not for its callers
        if not self._words[terms.WHOLE_PROJECT].isdisjoint(terms.GRAPHQL):
            return "graphql"
        if any(_ENTRY_POINT.search(path) and not is_excluded(path) for path in self.tree.stamps):
            return "program"
        exiting = [path for path, words in self._words.items() if not words.isdisjoint(terms.EXITS)]
        return "program" if not with_status and not all(map(is_excluded, exiting)) else "other"

    def scan(self, also: Collection[str] = (), names: Collection[str] = (), *, lean: bool = False) -> Scan:
        """Find every site. The files in `also` are parsed whatever they hold, and `names` are looked up.

        A `lean` scan may pass over the other files that can hold only latent sites. In some projects they are most.
        """
        asked = [*names, *(error.name for error in self.config.errors if not error.packages)]
        wanted = {path for path in also if path in self.tree.stamps} | {NAME_PREFIX + name for name in asked}
        try:
            return self._result(self._settled(Task(self.config), wanted, lean=lean), wanted, asked)
        finally:
            self.close()

    def other_errors(self, paths: Iterable[str]) -> list[Site]:
        """Every error that some files raise or build, validation error or not. Call `scan` first."""
        from guard.scan import workers

        reader = self._reader()
        reader.prepare(self.config, self._words)
        found = workers.run(reader.other_errors, sorted(paths), batch=16, crashed=lambda path: ())
        return [site for _, sites in sorted(found, key=lambda pair: pair[0]) for site in sites]

    def misfits(self, conventions: Sequence[Convention]) -> dict[str, tuple[str, ...]]:
        """For each convention's name, the parts that its class does not have where it says. Call `scan` first."""
        if not conventions:
            return {}
        from guard.scan import workers

        reader = self._reader()
        reader.prepare(self.config, self._words)
        found = workers.run(reader.misfits, conventions, batch=len(conventions), crashed=lambda convention: ())
        return {convention.name: parts for convention, parts in found}

    def _seeds(self, task: Task) -> frozenset[str]:
        results = self._cache.results(task)
        if not results.seeds:
            from guard.scan.vocabulary import seeds

            results.seeds, results.changed = seeds(task), True
        return results.seeds

    def _settled(self, task: Task, wanted: set[str], *, lean: bool) -> dict[str, Facts]:
        """The facts of every file that matters. It starts from the vocabulary that the last run ended with."""
        seeds = self._seeds(task)
        facts, vocabulary = self._rounds(task, seeds | self._cache.results(task).vocabulary, wanted, lean=lean)
        if vocabulary != _widened(seeds, facts):  # the cache knew a name that is gone, which must not count
            facts, vocabulary = self._rounds(task, seeds, wanted, lean=lean)
        if self.tree.is_disk:
            self._keep(task, vocabulary)
        return facts

    def _rounds(
        self, task: Task, vocabulary: frozenset[str], wanted: set[str], *, lean: bool
    ) -> tuple[dict[str, Facts], frozenset[str]]:
        """Read files until none adds to the vocabulary."""
        while True:
            self._words = self.index.terms_in_files(vocabulary)
            latent = {path for path, words in self._words.items() if words == _ONLY_LATENT} - wanted
            self._passed_over = latent if lean and len(latent) > _FEW else set()
            facts = self._facts(task, wanted.union(self._words) - self._passed_over - {terms.WHOLE_PROJECT})
            wider = _widened(vocabulary, facts)
            if wider == vocabulary:
                return facts, vocabulary
            vocabulary = wider

    def _facts(self, task: Task, subjects: Iterable[str]) -> dict[str, Facts]:
        results = self._cache.results(task)
        found, stale = {}, []
        for subject in subjects:
            versions = results.facts.get(subject, ())
            if facts := self._reuse.unchanged(versions, self._words) or self._carried_over(results, subject):
                found[subject] = facts
            else:
                stale.append(subject)
        for done, (subject, facts) in enumerate(self._read(task, self._largest_first(stale)), 1):
            found[subject] = self._store(results, subject, replace(facts, listing=self._reuse.listing))
            self._progress("Parsing", done, len(stale))
        return found

    def _carried_over(self, results: Results, subject: str) -> Facts | None:
        """Facts that outlive an edit take the place of the old ones, or each edit would copy most of the cache."""
        versions = results.facts.get(subject, [])
        for number, old in enumerate(versions):
            if facts := self._reuse.carried_over(subject, old, self._words):
                if self.tree.is_disk:
                    versions[number], results.changed = facts, True
                return facts
        return None

    def _largest_first(self, subjects: list[str]) -> list[str]:
        """By how many terms each holds, so that no worker is left alone with a long file at the end."""
        return sorted(subjects, key=lambda subject: (-len(self._words.get(subject, ())), subject))

    def _store(self, results: Results, subject: str, facts: Facts) -> Facts:
        """Facts are kept unless they come of a crash, or of a file that could not be opened, which may not recur."""
        if facts.readings and all(self.index.digests.get(problem.path) for problem in facts.problems):
            results.facts[subject] = [facts, *results.facts.get(subject, ())][:_VERSIONS_KEPT]
            results.changed = True
        return facts

    def _keep(self, task: Task, vocabulary: frozenset[str]) -> None:
        """Leave the cache ready for the next run. Facts of files that are gone may serve `--base` or another branch."""
        results = self._cache.results(task)
        if vocabulary != results.vocabulary:
            results.vocabulary, results.changed = vocabulary, True
        gone = [subject for subject in results.facts if subject not in self.tree.stamps]
        for subject in gone[: -max(len(self.tree.stamps), _GONE_KEPT)]:
            del results.facts[subject]

    def _read(self, task: Task, subjects: Sequence[str]) -> Iterator[tuple[str, Facts]]:
        if not subjects:
            return
        from guard.scan import workers

        def crashed(subject: str) -> Facts:
            return Facts(problems=(Problem(subject.removeprefix(NAME_PREFIX), _CRASH),))

        self._pool = self._pool or workers.Pool(self._reader().facts, crashed)
        batch = min(max(len(subjects) // _BATCHES_AT_LEAST, 2), _FILES_AT_ONCE)
        yield from self._pool.run(subjects, task, self._words, batch=batch)

    def _result(self, facts: Mapping[str, Facts], wanted: set[str], names: Iterable[str]) -> Scan:
        problems: dict[str, Problem] = {}
        latent_problems: dict[str, Problem] = {}
        hindered: dict[str, list[str]] = {}
        sites: list[Site] = []
        for subject, found in sorted(facts.items()):
            sites += found.sites
            for problem in found.problems:
                hindered.setdefault(problem.path, []).append(subject)
                if subject not in wanted and self._words.get(subject) == _ONLY_LATENT:
                    latent_problems.setdefault(problem.path, problem)
                else:
                    problems.setdefault(problem.path, problem)
        return Scan(
            frozenset(self.tree.stamps),
            tuple(sites),
            {subject: found.scopes for subject, found in facts.items() if found.scopes is not None},
            tuple(problems.values()),
            tuple(problem for path, problem in latent_problems.items() if path not in problems),
            {name: facts[NAME_PREFIX + name].values for name in names},
            frozenset(self._passed_over),
            hindered,
            frozenset(map(terms.text_of, self._words[terms.WHOLE_PROJECT])),
        )

    def close(self) -> None:
        """End its workers."""
        self.index.close()
        if self._pool:
            self._pool.close()
        self._pool = None

    def _reader(self) -> Reader:
        from guard.scan.reader import Reader

        return Reader(self.tree, self.config, self.index.digests, records_views=self._cache.lasts)


def _widened(vocabulary: frozenset[str], facts: Mapping[str, Facts]) -> frozenset[str]:
    return vocabulary.union(*(found.exports for found in facts.values()))


def raised_value_errors(data: bytes) -> int:
    """About how many plain `ValueError`s a file raises. It serves for the files that a lean scan passes over."""
    return data.count(b" raise ValueError") + data.count(b"\traise ValueError")
