"""How alike two messages are."""

import re

from guard.scan.model import SEPARATOR

_ALIKE = 0.75
_LONGEST_COMPARED = 300
_MOST_MESSAGES_COMPARED = 50
_NOISE = re.compile(r"[\W_]+")
_NOISE_AND_NUMBERS = re.compile(r"[\W_\d]+")


def plain(text: str) -> str:
    """A text without its case and punctuation: `TTL must be positive.` is `ttl must be positive`."""
    return _NOISE.sub(" ", text.lower()).strip()[:_LONGEST_COMPARED]


def words(text: str) -> str:
    """A plain text without its numbers, so that `at most 10 tags` and `At most {} tags.` are the same."""
    return _NOISE_AND_NUMBERS.sub(" ", text.lower()).strip()


def words_kept(one: str, other: str) -> int:
    """How many words the shorter text has, if all of them stand in the longer one in the same order. Otherwise 0.

    `Cannot set {} for {} questions` keeps 4 words of `Cannot set review for speaker questions`.
    """
    shorter, longer = sorted([words(one).split(), words(other).split()], key=len)
    rest = iter(longer)
    return len(shorter) if all(word in rest for word in shorter) else 0


def likeness(old: str, new: str) -> float:
    """From 0.75 to 1 if the new text of a site may be a rewording of the old, and 0 if not.

    Where a site has several messages, each new one must be like one that went. A site with more of them is not alike.
    """
    before, after = old.split(SEPARATOR), new.split(SEPARATOR)
    if not old or not new or len(after) > len(before):
        return 0
    removed = sorted(set(before) - set(after))[:_MOST_MESSAGES_COMPARED]
    lowest = 1.0
    for added in set(after) - set(before):
        lowest = min(lowest, max((_ratio(message, added) for message in removed), default=0))
    return lowest


def _ratio(old: str, new: str) -> float:
    from difflib import SequenceMatcher

    old, new = plain(old), plain(new)
    if old == new:
        return 1
    matcher = SequenceMatcher(None, old, new, autojunk=False)
    if matcher.quick_ratio() < _ALIKE or matcher.ratio() < _ALIKE:
        return 0
    return matcher.ratio()
