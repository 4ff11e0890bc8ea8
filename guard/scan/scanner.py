"""From a tree of files to its sites, doing as little as the cache allows.

A site names a validation error or a status, so only files that hold a term of the vocabulary are parsed. Parsing them
may show more such terms (a subclass, an alias, a factory), which are searched for in turn until no new one appears.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from guard.scan.cache import Cache
from guard.scan.facts import NAME_PREFIX, Facts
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

    def scan(self, also: Collection[str] = (), names: Collection[str] = (), *, lean: bool = False) -> Scan:
        """Find every site. The files in `also` are parsed whatever they hold, and `names` are looked up.

        A `lean` scan may pass over the other files that can hold only latent sites. In some projects they are most.
        """
        results = self._cache.results(self.config)
        asked = [*names, *(error.name for error in self.config.errors)]
        wanted = {path for path in also if path in self.tree.stamps} | {NAME_PREFIX + name for name in asked}
        seeds = self._seeds()
        try:
            facts, vocabulary = self._settle(seeds | results.vocabulary, wanted, lean=lean)
            if vocabulary != _widened(seeds, facts):  # the cache knew a name that is gone, which must not count
                facts, vocabulary = self._settle(seeds, wanted, lean=lean)
        finally:
            self._end_workers()
        if self.tree.is_disk:
            self._keep(vocabulary)
        return self._result(facts, wanted, asked)

    def other_errors(self, paths: Iterable[str]) -> list[Site]:
        """Every error that some files raise or build, validation error or not. Call `scan` first."""
        from guard.scan import workers

        reader = self._reader()
        reader.prepare(self.config, self._words)
        found = workers.run(reader.other_errors, sorted(paths), batch=16, crashed=lambda path: ())
        return [site for _, sites in sorted(found, key=lambda pair: pair[0]) for site in sites]

    def _seeds(self) -> frozenset[str]:
        results = self._cache.results(self.config)
        if not results.seeds:
            from guard.scan.vocabulary import seeds

            results.seeds, results.changed = seeds(self.config), True
        return results.seeds

    def _settle(
        self, vocabulary: frozenset[str], wanted: set[str], *, lean: bool
    ) -> tuple[dict[str, Facts], frozenset[str]]:
        """The facts of every file that matters, and the vocabulary once no file adds to it."""
        while True:
            self._words = self.index.terms_in_files(vocabulary)
            latent = {path for path, words in self._words.items() if words == _ONLY_LATENT} - wanted
            self._passed_over = latent if lean and len(latent) > _FEW else set()
            facts = self._facts(wanted.union(self._words) - self._passed_over)
            wider = _widened(vocabulary, facts)
            if wider == vocabulary:
                return facts, vocabulary
            vocabulary = wider

    def _facts(self, subjects: Iterable[str]) -> dict[str, Facts]:
        cached = self._cache.results(self.config).facts
        found, stale = {}, []
        for subject in subjects:
            versions = cached.get(subject, ())
            if facts := self._reuse.unchanged(versions, self._words):
                found[subject] = facts
            elif facts := self._reuse.carried_over(subject, versions, self._words):
                found[subject] = self._store(subject, facts)
            else:
                stale.append(subject)
        for done, (subject, facts) in enumerate(self._read(sorted(stale)), 1):
            found[subject] = self._store(subject, replace(facts, listing=self._reuse.listing))
            self._progress("Parsing", done, len(stale))
        return found

    def _store(self, subject: str, facts: Facts) -> Facts:
        """Facts are kept unless they come of a crash, or of a file that could not be opened, which may not recur."""
        results = self._cache.results(self.config)
        if facts.readings and all(self.index.digests.get(problem.path) for problem in facts.problems):
            results.facts[subject] = [facts, *results.facts.get(subject, ())][:_VERSIONS_KEPT]
            results.changed = True
        return facts

    def _keep(self, vocabulary: frozenset[str]) -> None:
        """Leave the cache ready for the next run. Facts of files that are gone may serve `--base` or another branch."""
        results = self._cache.results(self.config)
        if vocabulary != results.vocabulary:
            results.vocabulary, results.changed = vocabulary, True
        gone = [subject for subject in results.facts if subject not in self.tree.stamps]
        for subject in gone[: -max(len(self.tree.stamps), _GONE_KEPT)]:
            del results.facts[subject]

    def _read(self, subjects: Sequence[str]) -> Iterator[tuple[str, Facts]]:
        if not subjects:
            return
        from guard.scan import workers

        def crashed(subject: str) -> Facts:
            return Facts(problems=(Problem(subject.removeprefix(NAME_PREFIX), _CRASH),))

        self._pool = self._pool or workers.Pool(self._reader().facts, crashed)
        batch = min(max(len(subjects) // _BATCHES_AT_LEAST, 2), _FILES_AT_ONCE)
        yield from self._pool.run(subjects, self.config, self._words, batch=batch)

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
        )

    def _end_workers(self) -> None:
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
