"""Which words each file of a tree holds, from the cache where it can be trusted and from a survey where not."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from guard.scan import candidates
from guard.scan.cache import Cache
from guard.scan.model import Progress
from guard.scan.survey import UNSEARCHED, Search, Surveyed, survey
from guard.scan.tree import Tree

if TYPE_CHECKING:
    from guard.scan.workers import Pool

_SURVEYED_ALONE = 1500
"""Up to this many files, starting workers costs more than it saves. With work to do meanwhile, it pays sooner."""
_SURVEYED_AT_ONCE = 6000
_GONE_KEPT = 100


class Index:
    def __init__(self, tree: Tree, cache: Cache, progress: Progress, meanwhile: Callable[[], object]) -> None:
        """`meanwhile` is done while workers survey a project that has no cache."""
        self._tree = tree
        self._cache = cache
        self._progress = progress
        self._meanwhile = meanwhile
        self._pool: Pool[str, Surveyed] | None = None
        self.digests: dict[str, str] = {}

    def held(self) -> dict[str, frozenset[str]]:
        """Each file that holds any word that was searched for, with those words."""
        words = self._cache.words
        return {path: words[digest] for path, digest in self.digests.items() if digest in words}

    def candidate_names(self) -> frozenset[str]:
        return frozenset(name for words in self._cache.words.values() for name in candidates.class_names(words))

    def refresh(self, words: frozenset[str]) -> None:
        """Read the files that the cache cannot vouch for."""
        cache, stamps = self._cache, self._tree.stamps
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
            if digest and path not in self._tree.overlay and known.get(path) != (stamps[path], digest):
                known[path], cache.changed = (stamps[path], digest), True
        if changed or len(known) != len(stamps):
            self._drop_unused()

    def _drop_unused(self) -> None:
        cache, stamps = self._cache, self._tree.stamps
        if self._tree.is_disk:
            cache.digests = {path: entry for path, entry in cache.digests.items() if path in stamps}
            gone = [subject for subject in cache.facts if subject not in stamps]
            for subject in gone[: -max(len(stamps), _GONE_KEPT)]:  # the rest may serve `--base`, or another branch
                del cache.facts[subject]
            used = set(self.digests.values())
            cache.words = {digest: words for digest, words in cache.words.items() if digest in used}

    def search(self, vocabulary: frozenset[str]) -> None:
        """Search every file for the words that are new."""
        cache = self._cache
        if new := vocabulary - cache.searched:
            new |= self.candidate_names() - cache.searched  # while every file is read anyway
            for path, (_, found) in self._survey(new, list(self._tree.stamps), first=False):
                if found:
                    digest = self.digests[path]
                    cache.words[digest] = cache.words.get(digest, frozenset()).union(found)
            # A file that this tree lacks, or has in another version, has not been searched for them.
            cache.digests = {p: entry for p, entry in cache.digests.items() if self.digests.get(p) == entry[1]}
            cache.searched |= new
            cache.changed = True

    def close(self) -> None:
        """End its workers."""
        if self._pool:
            self._pool.close()
        self._pool = None

    def _survey(self, words: Collection[str], paths: Sequence[str], *, first: bool) -> Iterator[tuple[str, Surveyed]]:
        given = Search(words, first=first), first and self._cache.lasts
        is_cold = first and not self._cache.facts
        if not self._pool and len(paths) <= (_SURVEYED_ALONE // 5 if is_cold else _SURVEYED_ALONE):
            yield from ((path, survey(self._tree, path, *given)) for path in paths)
            return
        from guard.scan import workers

        self._pool = self._pool or workers.Pool(partial(survey, self._tree), crashed=lambda path: UNSEARCHED)
        batch = min(len(paths) // workers.cores() + 1, _SURVEYED_AT_ONCE)
        results = self._pool.run(paths, *given, batch=batch, meanwhile=self._meanwhile if is_cold else None)
        for done, result in enumerate(results, 1):
            if done % _SURVEYED_ALONE == 0:
                self._progress("Searching", done, len(paths))
            yield result
