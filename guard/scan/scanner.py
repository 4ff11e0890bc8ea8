"""From a tree of files to its sites, doing as little as the cache allows.

A site names a validation error, so only files that hold a word of the vocabulary are parsed. Parsing them may show
more such words (a subclass, an alias, a factory), which are searched for in turn until no new one appears.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from guard.scan import candidates
from guard.scan.cache import Cache
from guard.scan.facts import NAME_PREFIX, NO_WORDS, Facts
from guard.scan.index import Index
from guard.scan.model import Candidate, Config, Problem, Progress, Scan, Site
from guard.scan.modules import Modules
from guard.scan.survey import LATENT, UNREADABLE, digest_of, seeds
from guard.scan.tree import Tree

if TYPE_CHECKING:
    from guard.scan.meaning.reader import Reader
    from guard.scan.workers import Pool

_VERSIONS_KEPT = 3
_ONLY_LATENT = frozenset([LATENT])
_FEW = 20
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
        self._words: dict[str, frozenset[str]] = {}
        self._lean = False
        self._passed_over: set[str] = set()
        self._exports: dict[str, tuple[str, ...]] = {}
        self._pool: Pool[str, Facts] | None = None

    def scan(self, also: Collection[str] = (), names: Collection[str] = (), *, lean: bool = False) -> Scan:
        """Find every site. The files in `also` are parsed whatever they hold, and `names` are looked up.

        A `lean` scan may pass over the other files that can hold only latent sites. In some projects they are most.
        """
        cache = self._cache
        self._lean = lean
        asked = [*names, *(error.name for error in self.config.errors)]
        wanted = {path for path in also if path in self.tree.stamps} | {NAME_PREFIX + name for name in asked}
        start = seeds(self.config) | {UNREADABLE}
        try:
            self.index.refresh(start)
            facts, vocabulary = self._settle(start | cache.vocabulary, wanted)
            needed = start.union(*(found.exports for found in facts.values()))
            if needed != vocabulary:  # the cache knew a name that is gone, and the result must not depend on that
                facts, vocabulary = self._settle(start, wanted)
        finally:
            self._end_workers()
        if vocabulary != cache.vocabulary and self.tree.is_disk:
            cache.vocabulary, cache.changed = vocabulary, True
        self._exports = {subject: found.exports for subject, found in facts.items()}
        problems: dict[bool, dict[str, Problem]] = {False: {}, True: {}}
        hindered: dict[str, list[str]] = {}
        for subject, found in sorted(facts.items()):
            for problem in found.problems:
                hindered.setdefault(problem.path, []).append(subject)
                latent = subject not in wanted and self._words.get(subject) == _ONLY_LATENT
                problems[latent].setdefault(problem.path, problem)
        return Scan(
            frozenset(self.tree.stamps),
            tuple(site for subject in sorted(facts) for site in facts[subject].sites),
            {subject: found.scopes for subject, found in facts.items() if found.scopes is not None},
            tuple(problems[False].values()),
            tuple(problem for path, problem in problems[True].items() if path not in problems[False]),
            {name: facts[NAME_PREFIX + name].values for name in asked},
            frozenset(self._passed_over),
            hindered,
        )

    def candidates(self) -> list[Candidate]:
        """Home-grown error classes. Call `scan` first."""
        with closing(self.index):
            self.index.search(self.index.candidate_names())
        held = self.index.held()
        declared = [error.name.rpartition(".")[2] for error in self.config.errors]
        known = {path: [*declared, *self._exports.get(path, ())] for path in held}
        return candidates.ranked(held, known, self._modules)

    def other_errors(self, paths: Iterable[str]) -> list[Site]:
        """Every error that some files raise or build, validation error or not. Call `scan` first."""
        from guard.scan import workers

        found = workers.run(self._reader().other_errors, sorted(paths), batch=16, crashed=lambda path: ())
        return [site for _, sites in sorted(found, key=lambda pair: pair[0]) for site in sites]

    def _settle(self, vocabulary: frozenset[str], wanted: set[str]) -> tuple[dict[str, Facts], frozenset[str]]:
        while True:
            self.index.search(vocabulary)
            found = ((path, words & vocabulary) for path, words in self.index.held().items())
            self._words = {path: words for path, words in found if words}
            latent = {path for path, words in self._words.items() if words == _ONLY_LATENT} - wanted
            self._passed_over = latent if self._lean and len(latent) > _FEW else set()
            facts = self._facts(wanted.union(self._words) - self._passed_over)
            wider = vocabulary.union(*(found.exports for found in facts.values()))
            if wider == vocabulary:
                return facts, vocabulary
            vocabulary = wider

    def _facts(self, subjects: Iterable[str]) -> dict[str, Facts]:
        cache = self._cache
        digests, words = self.index.digests, self._words

        def holds(facts: Facts) -> bool:
            return (
                all(digests.get(path, "") == then for path, then in facts.files.items())
                and all(given <= words.get(path, NO_WORDS) <= used for path, (given, used) in facts.words.items())
                and (facts.listing == self._listing or all(self._modules.find(*q) == got for *q, got in facts.imports))
            )

        found = {subject: next(filter(holds, cache.facts.get(subject, ())), None) for subject in subjects}
        stale = sorted(subject for subject, facts in found.items() if facts is None)
        for done, (subject, facts) in enumerate(self._read(stale), 1):
            found[subject] = facts = replace(facts, listing=self._listing)
            if facts.files and all(digests.get(problem.path) for problem in facts.problems):
                cache.facts[subject] = [facts, *cache.facts.get(subject, ())][:_VERSIONS_KEPT]
                cache.changed = True
            self._progress("Parsing", done, len(stale))
        return {subject: facts for subject, facts in found.items() if facts is not None}

    def _read(self, subjects: Sequence[str]) -> Iterator[tuple[str, Facts]]:
        if subjects:
            from guard.scan import workers

            def crashed(subject: str) -> Facts:
                return Facts(problems=(Problem(subject.removeprefix(NAME_PREFIX), _CRASH),))

            self._pool = self._pool or workers.Pool(self._reader().facts, crashed)
            batch = min(len(subjects) // _BATCHES_AT_LEAST + 1, _FILES_AT_ONCE) if len(subjects) > 2 else 2
            yield from self._pool.run(subjects, self._words, batch=batch)

    def _end_workers(self) -> None:
        self.index.close()
        if self._pool:
            self._pool.close()
        self._pool = None

    def _reader(self) -> Reader:
        from guard.scan.meaning.project import Project
        from guard.scan.meaning.reader import Reader

        return Reader(Project(self.tree, self.config, self._words), self.index.digests)

    @cached_property
    def _modules(self) -> Modules:
        return Modules(self.tree)

    @cached_property
    def _listing(self) -> str:
        return digest_of("\0".join([*self.tree.package, *sorted(self.tree.stamps)]).encode(errors="replace"))
