"""Which terms each file of a tree holds, from the cache where it can be trusted and from a survey where not."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import TYPE_CHECKING

from guard.scan.cache import Cache
from guard.scan.filters import terms
from guard.scan.filters.survey import UNSEARCHED, Search, Surveyed, Surveyor
from guard.scan.model import Progress
from guard.scan.tree import Tree

if TYPE_CHECKING:
    from guard.scan.workers import Pool

_SURVEYED_ALONE = 1500
"""Up to this many files, starting workers costs more than it saves. With work to do meanwhile, it pays sooner."""
_SURVEYED_AT_ONCE = 6000


class Index:
    def __init__(self, tree: Tree, cache: Cache, progress: Progress, meanwhile: Callable[[], object]) -> None:
        """`meanwhile` is done while workers survey a project that has no cache."""
        self._tree = tree
        self._surveys = cache.surveys
        self._hashes = cache.lasts
        self._progress = progress
        self._meanwhile = meanwhile
        self._surveyor = Surveyor(tree)
        self._pool: Pool[str, Surveyed] | None = None
        self._is_fresh = False
        self.digests: dict[str, str] = {}

    def terms_in_files(self, vocabulary: frozenset[str]) -> dict[str, frozenset[str]]:
        """Each file that holds any of some terms, with the terms that it holds, and the project's signs."""
        if not self._is_fresh:
            self._refresh(vocabulary)
        self._search(vocabulary)
        about_project = frozenset(filter(terms.is_about_project, vocabulary))
        about_files = vocabulary - about_project
        words = self._surveys.words
        found = {}
        signs: set[str] = set()
        for path, digest in self.digests.items():
            if digest in words:
                signs |= words[digest] & about_project
                if held := words[digest] & about_files:
                    found[path] = held
        for mark in filter(terms.is_mark, vocabulary):
            if (path := terms.mark_of(mark).path) in self.digests:
                found[path] = found.get(path, frozenset()) | {mark}
        return found | {terms.WHOLE_PROJECT: frozenset(signs)}

    def close(self) -> None:
        """End its workers."""
        if self._pool:
            self._pool.close()
        self._pool = None

    def _refresh(self, vocabulary: frozenset[str]) -> None:
        """Read the files that the cache cannot vouch for."""
        surveys, stamps = self._surveys, self._tree.stamps
        self._is_fresh = True
        surveys.searched = surveys.searched or set(vocabulary)
        known = surveys.digests
        changed = []
        for path, stamp in stamps.items():
            entry = known.get(path)
            if stamp and entry and entry[0] == stamp:
                self.digests[path] = entry[1]
            else:
                changed.append(path)
        for path, (digest, found) in self._survey(surveys.searched, changed, hashed=self._hashes):
            self.digests[path] = digest
            if found:
                surveys.words[digest] = frozenset(found)
            if digest and path not in self._tree.overlay and known.get(path) != (stamps[path], digest):
                known[path], surveys.changed = (stamps[path], digest), True
        if self._tree.is_disk and (changed or len(known) != len(stamps)):
            self._drop_unused()

    def _drop_unused(self) -> None:
        surveys, stamps = self._surveys, self._tree.stamps
        surveys.digests = {path: entry for path, entry in surveys.digests.items() if path in stamps}
        used = set(self.digests.values())
        surveys.words = {digest: words for digest, words in surveys.words.items() if digest in used}

    def _search(self, vocabulary: frozenset[str]) -> None:
        """Search every file for the terms that are new."""
        surveys = self._surveys
        new = {term for term in vocabulary - surveys.searched if terms.text_of(term)}
        if not new:
            return
        for path, (_, found) in self._survey(new, list(self._tree.stamps), hashed=False):
            if found:
                digest = self.digests[path]
                surveys.words[digest] = surveys.words.get(digest, frozenset()).union(found)
        # A file that this tree lacks, or has in another version, has not been searched for them.
        surveys.digests = {path: entry for path, entry in surveys.digests.items() if self.digests.get(path) == entry[1]}
        surveys.searched |= new
        surveys.changed = True

    def _survey(self, wanted: Collection[str], paths: Sequence[str], *, hashed: bool) -> Iterator[tuple[str, Surveyed]]:
        if not paths:
            return
        search = Search(wanted)
        is_cold = not self._surveys.digests
        if not self._pool and len(paths) <= (_SURVEYED_ALONE // 5 if is_cold else _SURVEYED_ALONE):
            yield from ((path, self._surveyor.survey(path, search, hashed)) for path in paths)
            return
        from guard.scan import workers

        self._pool = self._pool or workers.Pool(self._surveyor.survey, crashed=lambda path: UNSEARCHED)
        batch = min(len(paths) // workers.cores() + 1, _SURVEYED_AT_ONCE)
        results = self._pool.run(paths, search, hashed, batch=batch, meanwhile=self._meanwhile if is_cold else None)
        for done, result in enumerate(results, 1):
            if done % _SURVEYED_ALONE == 0:
                self._progress("Searching", done, len(paths))
            yield result
