"""When a changed message is still the same error."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from guard.scan.model import SEPARATOR

_ALIKE = 0.75
_NEIGHBOURS = 8
"""In a function with very many changed messages, each is compared only with those that sort near it."""
_COMPARED = 300
_NOISE = re.compile(r"[\W_]+")

_Sorted = list[tuple[str, int]]
"""Plain texts in order, each with the place of its item."""
_Candidates = Iterator[tuple[int, int]]


def text_of(item: str) -> str:
    return item.partition(": ")[2]


def likeness(old: str, new: str) -> float:
    """From 0 to 1, for two texts. A site that holds more messages than before is not the same."""
    before, after = old.split(SEPARATOR), new.split(SEPARATOR)
    if not old or not new or len(after) > len(before):
        return 0
    if set(after) <= set(before):
        return 1
    if len(before) > 1:  # what stayed the same says nothing about what did not
        changed = sorted(set(before) - set(after))
        return min(max(_ratio(was, now) for was in changed[:50] or [""]) for now in set(after) - set(before))
    return _ratio(old, new)


def pairs(old: Sequence[str], new: Sequence[str], same_class: Callable[[str, str], bool]) -> Iterator[tuple[int, int]]:
    """Pair old items with the new ones that reword them, the closest first."""
    left_old, left_new = dict(enumerate(old)), dict(enumerate(new))
    for candidates in (_all,) if min(len(old), len(new)) <= _NEIGHBOURS else (_same, _in_step, _near, _near_by_end):
        scored = []
        for n, m in candidates(_by_text(left_old), _by_text(left_new)):
            (was_error, _, was), (error, _, text) = old[n].partition(": "), new[m].partition(": ")
            if same_class(was_error, error) and (score := 1 if was == text else likeness(was, text)) >= _ALIKE:
                scored.append((-score, n, m))
        for _, n, m in sorted(scored):
            if n in left_old and m in left_new:
                del left_old[n], left_new[m]
                yield n, m


def _by_text(items: dict[int, str]) -> _Sorted:
    return sorted((_plain(text_of(item)), n) for n, item in items.items())


def _all(old: _Sorted, new: _Sorted) -> _Candidates:
    return ((n, m) for _, n in old for _, m in new)


def _same(old: _Sorted, new: _Sorted) -> _Candidates:
    """Those that differ only in case and punctuation."""
    waiting = defaultdict(list)
    for text, n in old:
        waiting[text].append(n)
    return ((waiting[text].pop(), m) for text, m in new if waiting[text])


def _in_step(old: _Sorted, new: _Sorted) -> _Candidates:
    """The same change to every message keeps their order."""
    return ((n, m) for (_, n), (_, m) in zip(old, new, strict=False) if len(old) == len(new))


def _near(old: _Sorted, new: _Sorted) -> _Candidates:
    for text, m in new:
        at = bisect_left(old, (text, 0))
        yield from ((n, m) for _, n in old[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS])


def _near_by_end(old: _Sorted, new: _Sorted) -> _Candidates:
    return _near(*(sorted((text[::-1], n) for text, n in side) for side in (old, new)))


def _plain(text: str) -> str:
    return _NOISE.sub(" ", text.lower()).strip()[:_COMPARED]


def _ratio(old: str, new: str) -> float:
    from difflib import SequenceMatcher

    old, new = _plain(old), _plain(new)
    if old == new:
        return 1
    matcher = SequenceMatcher(None, old, new, autojunk=False)
    return matcher.ratio() if matcher.quick_ratio() >= _ALIKE else 0
