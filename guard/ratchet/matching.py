"""The one matcher of old things to new: functions, pending items and sites each give it a table of named rules."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Generic, TypeVar

from guard.grouping import grouped

Old = TypeVar("Old")
New = TypeVar("New")

_NEIGHBOURS = 8
_MOST_COMPARED = 400
"""Among more pairs than this, each thing is compared only with those whose labels sort near its own."""

_Labelled = list[tuple[str, int]]
"""Labels in order, each with the index of its thing."""


@dataclass(frozen=True)
class Rule(Generic[Old, New]):
    """One way to tell that an old thing and a new one are the same."""

    why: str
    """The evidence, as a `moved` notice gives it."""
    same: Callable[[Old | New], Hashable]
    """What the two must have in common. The rule passes over a thing for which this is None."""
    score: Callable[[Old, New], float] | None = None
    """How well the two fit. The best pairs are made first, and 0 forbids one. Without it, things pair in order."""


@dataclass(frozen=True)
class Pair(Generic[Old, New]):
    old: Old
    new: New
    why: str


@dataclass(frozen=True)
class Matching(Generic[Old, New]):
    pairs: list[Pair[Old, New]]
    old_left: list[Old]
    new_left: list[New]


def match(
    old: Sequence[Old], new: Sequence[New], rules: Sequence[Rule[Old, New]], label: Callable[[Old | New], str]
) -> Matching[Old, New]:
    """Try each rule in turn on what the rules before it left. A thing is in one pair at most.

    `label` gives a name or a text that alike things nearly share. It keeps the time linear when thousands change.
    """
    matcher = _Matcher(old, new, label)
    for rule in rules:
        if matcher.old and matcher.new:
            matcher.apply(rule)
    return Matching(matcher.pairs, list(matcher.old.values()), list(matcher.new.values()))


class _Matcher(Generic[Old, New]):
    def __init__(self, old: Sequence[Old], new: Sequence[New], label: Callable[[Old | New], str]) -> None:
        self.old = dict(enumerate(old))
        self.new = dict(enumerate(new))
        self.pairs: list[Pair[Old, New]] = []
        self._label = label

    def apply(self, rule: Rule[Old, New]) -> None:
        old_groups = grouped(self.old, lambda index: rule.same(self.old[index]))
        new_groups = grouped(self.new, lambda index: rule.same(self.new[index]))
        for common, olds in old_groups.items():
            if common is not None and common in new_groups:
                self._pair_group(rule, olds, new_groups[common])

    def _pair_group(self, rule: Rule[Old, New], olds: list[int], news: list[int]) -> None:
        if not rule.score:
            self._take(rule, zip(olds, news, strict=False))
        elif min(len(olds), len(news)) <= _NEIGHBOURS or len(olds) * len(news) <= _MOST_COMPARED:
            self._take(rule, product(olds, news))
        else:
            for shortlist in (_in_step, _near_by_start, _near_by_end):
                old_labels = sorted((self._label(self.old[index]), index) for index in olds if index in self.old)
                new_labels = sorted((self._label(self.new[index]), index) for index in news if index in self.new)
                self._take(rule, shortlist(old_labels, new_labels))

    def _take(self, rule: Rule[Old, New], candidates: Iterator[tuple[int, int]]) -> None:
        scored = []
        for old, new in candidates:
            score = rule.score(self.old[old], self.new[new]) if rule.score else 1
            if score > 0:
                scored.append((-score, old, new))
        for _, old, new in sorted(scored):
            if old in self.old and new in self.new:
                self.pairs.append(Pair(self.old.pop(old), self.new.pop(new), rule.why))


def _in_step(old: _Labelled, new: _Labelled) -> Iterator[tuple[int, int]]:
    """The same change to every label keeps their order."""
    if len(old) == len(new):
        for (_, old_index), (_, new_index) in zip(old, new, strict=True):
            yield old_index, new_index


def _near_by_start(old: _Labelled, new: _Labelled) -> Iterator[tuple[int, int]]:
    for label, new_index in new:
        place = bisect_left(old, (label, 0))
        for _, old_index in old[max(place - _NEIGHBOURS, 0) : place + _NEIGHBOURS]:
            yield old_index, new_index


def _near_by_end(old: _Labelled, new: _Labelled) -> Iterator[tuple[int, int]]:
    return _near_by_start(_backwards(old), _backwards(new))


def _backwards(labels: _Labelled) -> _Labelled:
    return sorted((label[::-1], index) for label, index in labels)
