"""From a tree of files to its sites, doing as little as the cache allows.

A site names a validation error, so only files that hold a word of the vocabulary are parsed. Parsing them may show
more such words (a subclass, an alias, a factory), which are searched for in turn until no new one appears.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from guard.scan import candidates
from guard.scan.cache import Cache
from guard.scan.facts import NAME_PREFIX, Facts, version
from guard.scan.model import Candidate, Config, Problem, Scan, Site
from guard.scan.modules import Modules
from guard.scan.survey import LATENT, UNREADABLE, Survey, Surveyed, digest_of, seeds
from guard.scan.tree import Tree

if TYPE_CHECKING:
    from guard.scan.meaning.reader import Reader

Progress = Callable[[str, int, int], None]
"""Told the name of a stage, how much of it is done, and how much there is."""

_SURVEYED_ALONE = 1500
"""Up to this many files, starting workers costs more than it saves."""
_SURVEYED_AT_ONCE = 6000
_VERSIONS_KEPT = 3
_NO_WORDS: frozenset[str] = frozenset()
_ONLY_LATENT = frozenset([LATENT])
_FEW = 20
_CRASH = "the parser crashed on it, as it does on a chain of several thousand operators"


class Scanner:
    def __init__(self, tree: Tree, config: Config, cache: Cache, progress: Progress | None = None) -> None:
        self.tree = tree
        self.config = config
        self._cache = cache
        self._progress = progress or (lambda stage, done, total: None)
        self.digests: dict[str, str] = {}
        """Of each file, once it is scanned."""
        self._words: dict[str, frozenset[str]] = {}
        self._lean = False
        self._passed_over: set[str] = set()
        self._exports: dict[str, tuple[str, ...]] = {}

    def scan(self, also: Collection[str] = (), names: Collection[str] = (), *, lean: bool = False) -> Scan:
        """Find every site. The files in `also` are parsed whatever they hold, and `names` are looked up.

        A `lean` scan may pass over the other files that can hold only latent sites. In some projects they are most.
        """
        cache = self._cache
        self._lean = lean
        asked = [*names, *(error.name for error in self.config.errors)]
        wanted = {path for path in also if path in self.tree.stamps} | {NAME_PREFIX + name for name in asked}
        start = seeds(self.config) | {UNREADABLE}
        self._survey_changed(start)
        facts, vocabulary = self._settle(start | cache.vocabulary, wanted)
        needed = start.union(*(found.exports for found in facts.values()))
        if needed != vocabulary:  # the cache knew a name that is gone, and the result must not depend on that
            facts, vocabulary = self._settle(start, wanted)
        if vocabulary != cache.vocabulary and self.tree.is_disk:
            cache.vocabulary, cache.changed = vocabulary, True
        self._exports = {subject: found.exports for subject, found in facts.items()}
        problems: dict[bool, dict[str, Problem]] = {False: {}, True: {}}
        for subject, found in sorted(facts.items()):
            for problem in found.problems:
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
        )

    def candidates(self) -> list[Candidate]:
        """Home-grown error classes. Call `scan` first."""
        self._survey_words(self._candidate_names())
        words = self._cache.words
        held = {path: words[digest] for path, digest in self.digests.items() if digest in words}
        declared = [error.name.rpartition(".")[2] for error in self.config.errors]
        known = {path: [*declared, *self._exports.get(path, ())] for path in held}
        return candidates.ranked(held, known, self._modules)

    def _candidate_names(self) -> frozenset[str]:
        return frozenset(name for words in self._cache.words.values() for name in candidates.class_names(words))

    def other_errors(self, paths: Iterable[str]) -> list[Site]:
        """Every error that some files raise or build, validation error or not. Call `scan` first."""
        from guard.scan import workers

        found = workers.run(self._reader().other_errors, sorted(paths), batch=16, crashed=lambda path: ())
        return [site for _, sites in sorted(found, key=lambda pair: pair[0]) for site in sites]

    def _settle(self, vocabulary: frozenset[str], wanted: set[str]) -> tuple[dict[str, Facts], frozenset[str]]:
        while True:
            self._survey_words(vocabulary)
            held = self._cache.words
            found = ((path, held[digest] & vocabulary) for path, digest in self.digests.items() if digest in held)
            self._words = {path: words for path, words in found if words}
            latent = {path for path, words in self._words.items() if words == _ONLY_LATENT} - wanted
            self._passed_over = latent if self._lean and len(latent) > _FEW else set()
            facts = self._facts(wanted.union(self._words) - self._passed_over)
            wider = vocabulary.union(*(found.exports for found in facts.values()))
            if wider == vocabulary:
                return facts, vocabulary
            vocabulary = wider

    def _survey_changed(self, words: frozenset[str]) -> None:
        """Read the files that the cache cannot vouch for."""
        cache, stamps = self._cache, self.tree.stamps
        cache.searched = cache.searched or set(words)
        known = cache.digests
        self.digests = {
            path: entry[1]
            for path, stamp in stamps.items()
            if stamp and (entry := known.get(path)) and entry[0] == stamp
        }
        changed = [path for path in stamps if path not in self.digests] if len(stamps) > len(self.digests) else []
        for path, (digest, found) in self._survey(cache.searched, changed, first=True):
            self.digests[path] = digest
            if found:
                cache.words[digest] = frozenset(found)
            if digest and path not in self.tree.overlay and known.get(path) != (stamps[path], digest):
                known[path], cache.changed = (stamps[path], digest), True
        if changed or len(known) != len(stamps):
            self._drop_unused()

    def _drop_unused(self) -> None:
        cache, stamps = self._cache, self.tree.stamps
        if self.tree.is_disk:
            cache.digests = {path: entry for path, entry in cache.digests.items() if path in stamps}
            cache.facts = {key: kept for key, kept in cache.facts.items() if key in stamps or key.startswith("/")}
            used = set(self.digests.values())
            cache.words = {digest: words for digest, words in cache.words.items() if digest in used}

    def _survey_words(self, vocabulary: frozenset[str]) -> None:
        """Search every file for the words that are new."""
        cache = self._cache
        if new := vocabulary - cache.searched:
            new |= self._candidate_names() - cache.searched  # while every file is read anyway
            for path, (_, found) in self._survey(new, list(self.digests), first=False):
                if found:
                    digest = self.digests[path]
                    cache.words[digest] = cache.words.get(digest, _NO_WORDS).union(found)
            # A file that this tree lacks, or has in another version, has not been searched for them.
            cache.digests = {p: entry for p, entry in cache.digests.items() if self.digests.get(p) == entry[1]}
            cache.searched |= new
            cache.changed = True

    def _survey(self, words: Collection[str], paths: Sequence[str], *, first: bool) -> Iterator[tuple[str, Surveyed]]:
        survey = Survey(self.tree, words, first=first)
        if len(paths) <= _SURVEYED_ALONE:
            yield from zip(paths, map(survey, paths), strict=True)
            return
        from guard.scan import workers

        results = workers.run(
            survey,
            paths,
            batch=min(-(-len(paths) // workers.cores()), _SURVEYED_AT_ONCE),
            crashed=lambda path: ("", (UNREADABLE,)),
            meanwhile=None if self._cache.facts else self._reader,  # libcst is slow to import, and will be needed
        )
        for done, result in enumerate(results, 1):
            if done % _SURVEYED_ALONE == 0:
                self._progress("Searching", done, len(paths))
            yield result

    def _facts(self, subjects: Iterable[str]) -> dict[str, Facts]:
        cache = self._cache
        versions: dict[str, str] = {}

        def holds(facts: Facts) -> bool:
            for path, then in facts.files.items():
                if path not in versions:
                    versions[path] = version(self.digests.get(path, ""), self._words.get(path, _NO_WORDS))
                if versions[path] != then:
                    return False
            return facts.listing == self._listing or all(self._modules.find(*ask) == got for *ask, got in facts.imports)

        found = {subject: next(filter(holds, cache.facts.get(subject, ())), None) for subject in subjects}
        stale = sorted(subject for subject, facts in found.items() if facts is None)
        for done, (subject, facts) in enumerate(self._read(stale), 1):
            found[subject] = facts = replace(facts, listing=self._listing)
            if facts.files and all(self.digests.get(problem.path) for problem in facts.problems):
                cache.facts[subject] = [facts, *cache.facts.get(subject, ())][:_VERSIONS_KEPT]
                cache.changed = True
            self._progress("Parsing", done, len(stale))
        return {subject: facts for subject, facts in found.items() if facts is not None}

    def _read(self, subjects: Sequence[str]) -> Iterator[tuple[str, Facts]]:
        if subjects:
            from guard.scan import workers

            def crashed(subject: str) -> Facts:
                return Facts(problems=(Problem(subject.removeprefix(NAME_PREFIX), _CRASH),))

            yield from workers.run(self._reader().facts, subjects, batch=8, crashed=crashed)

    def _reader(self) -> Reader:
        from guard.scan.meaning.project import Project
        from guard.scan.meaning.reader import Reader

        return Reader(Project(self.tree, self.config, self._words), self.digests)

    @cached_property
    def _modules(self) -> Modules:
        return Modules(self.tree)

    @cached_property
    def _listing(self) -> str:
        return digest_of("\0".join([*self.tree.package, *sorted(self.tree.stamps)]).encode(errors="replace"))
