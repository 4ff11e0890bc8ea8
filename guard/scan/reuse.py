"""Whether cached facts still hold. It never imports libcst, which is the largest cost of a small commit."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import TYPE_CHECKING

from guard.scan.facts import NO_WORDS, ONLY_EXISTS, Facts, Reading
from guard.scan.filters.survey import digest_of
from guard.scan.limits import Unreadable
from guard.scan.model import Site
from guard.scan.modules import Modules
from guard.scan.tree import Tree

if TYPE_CHECKING:
    from guard.scan.outline import Outline
    from guard.scan.syntax.source import Source


class Reuse:
    def __init__(self, tree: Tree, digests: Mapping[str, str]) -> None:
        self._tree = tree
        self._digests = digests
        self._modules = Modules(tree)
        self._opened = cache(self._open)
        self._has_same_view = cache(self._compare_views)  # most files that import a module read the same few names

    @cached_property
    def listing(self) -> str:
        return digest_of("\0".join([*self._tree.package, *sorted(self._tree.stamps)]).encode(errors="replace"))

    def unchanged(self, versions: Sequence[Facts], words: Mapping[str, frozenset[str]]) -> Facts | None:
        """The facts for which every file is as it was."""
        for facts in versions:
            if not self._changed_files(facts) and self._has_same_context(facts, words):
                return facts
        return None

    def carried_over(self, subject: str, facts: Facts, words: Mapping[str, frozenset[str]]) -> Facts | None:
        """New facts from old ones, where files have changed only in parts that were not read."""
        if facts.problems or not self._has_same_context(facts, words):
            return None
        changed = self._changed_files(facts)
        if not all(self._has_same_view(path, facts.readings[path]) for path in changed):
            return None
        if subject in changed and not self._is_surely_well_formed(subject):
            return None
        return self._updated(subject, facts, changed)

    def _changed_files(self, facts: Facts) -> list[str]:
        digests = self._digests
        return [path for path, reading in facts.readings.items() if digests.get(path, "") != reading[0]]

    def _has_same_context(self, facts: Facts, words: Mapping[str, frozenset[str]]) -> bool:
        """Whether the vocabulary finds the same in each file, and each import names the same file."""
        for path, (given, used) in facts.words.items():
            if not given <= words.get(path, NO_WORDS) <= used:
                return False
        if facts.listing == self.listing:
            return True
        return all(self._modules.find(folder, name) == answer for folder, name, answer in facts.imports)

    def _compare_views(self, path: str, reading: Reading) -> bool:
        if not reading.digest or not reading.view or not self._digests.get(path):
            return False
        if reading.view == ONLY_EXISTS:
            return True
        opened = self._opened(path)
        return opened is not None and opened[1].view(reading.terms.split()).digest == reading.view

    def _is_surely_well_formed(self, path: str) -> bool:
        opened = self._opened(path)
        return opened is not None and not opened[0].suspect_statements

    def _updated(self, subject: str, facts: Facts, changed: list[str]) -> Facts:
        readings = facts.readings | {
            path: facts.readings[path]._replace(digest=self._digests[path]) for path in changed
        }
        facts = replace(facts, readings=readings, listing=self.listing)
        if subject not in changed or (opened := self._opened(subject)) is None:
            return facts
        source, outline = opened
        anchors = tuple(map(source.line, outline.view(readings[subject].terms.split()).starts))
        sites = tuple(_moved(site, facts.anchors, anchors) for site in facts.sites)
        clues = tuple(replace(clue, line=_moved_line(clue.line, facts.anchors, anchors)) for clue in facts.clues)
        return replace(facts, sites=sites, clues=clues, scopes=source.scopes, anchors=anchors)

    def _open(self, path: str) -> tuple[Source, Outline] | None:
        from guard.scan.outline import Outline
        from guard.scan.syntax.source import Source

        try:
            source = Source(path, self._tree.read(path))
        except Unreadable:
            return None
        return source, Outline(source)


def _moved(site: Site, old_anchors: Sequence[int], new_anchors: Sequence[int]) -> Site:
    shift = _moved_line(site.line, old_anchors, new_anchors) - site.line  # all of its lines are in one unit
    message_lines = tuple(line + shift for line in site.message_lines)
    return replace(site, line=site.line + shift, end_line=site.end_line + shift, message_lines=message_lines)


def _moved_line(line: int, old_anchors: Sequence[int], new_anchors: Sequence[int]) -> int:
    unit = bisect_right(old_anchors, line) - 1
    return line + new_anchors[unit] - old_anchors[unit]
