"""When a changed message is still the same error."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence

from guard.scan.model import SEPARATOR

_ALIKE = 0.75
_NEIGHBOURS = 8
"""In a function with very many changed messages, each is compared only with those that sort near it."""
_COMPARED = 300
_NOISE = re.compile(r"[\W_]+")


def parts(item: str) -> tuple[str, str]:
    """An item's class and text."""
    error, _, text = item.partition(": ")
    return error, text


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
    scored = []
    for plain in (_plain, lambda text: _plain(text)[::-1]):
        order = sorted((plain(parts(item)[1]), n) for n, item in enumerate(old))
        for m, item in enumerate(new):
            error, text = parts(item)
            at = bisect_left(order, (plain(text), 0)) + (m if len(order) > 1 and order[0][0] == order[-1][0] else 0)
            for _, n in order[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS]:
                was_error, was = parts(old[n])
                score = 1 if was == text else likeness(was, text)
                if score >= _ALIKE and same_class(was_error, error):
                    scored.append((-score, n, m))
        if len(old) <= _NEIGHBOURS:
            break
    taken_old, taken_new = set(), set()
    for _, n, m in sorted(scored):
        if n not in taken_old and m not in taken_new:
            taken_old.add(n)
            taken_new.add(m)
            yield n, m


def _plain(text: str) -> str:
    return _NOISE.sub(" ", text.lower()).strip()[:_COMPARED]


def _ratio(old: str, new: str) -> float:
    from difflib import SequenceMatcher

    old, new = _plain(old), _plain(new)
    if old == new:
        return 1
    matcher = SequenceMatcher(None, old, new, autojunk=False)
    return matcher.ratio() if matcher.quick_ratio() >= _ALIKE else 0
