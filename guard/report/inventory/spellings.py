"""Which Reasons look like spellings of one another."""

import re
from collections.abc import Hashable, Iterable, Iterator

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")
_DOUBLED = re.compile(r"(\D)\1+")
_RELATIONS = frozenset("after as before above below than to from in of for with without".split())
"""With one of these the order of the words matters: `start_after_end` is not `end_after_start`."""
_SHORTEST_PLURAL = 4
_SHORTEST_TYPO = 6
"""Shorter words that differ by a letter are seldom typos: `date` and `rate`, `mode` and `model`."""
_LONGEST_CODE = 100


def near_duplicates(codes: Iterable[str]) -> list[list[str]]:
    """Groups of codes that differ by case, separators, word order, a plural or a typo. Each keeps the given order.

    Codes meet by sharing a key, so no two are ever compared.
    """
    groups: list[list[str]] = []
    by_key: dict[Hashable, list[str]] = {}
    for code in codes:
        keys = list(_keys(code))
        group = next((by_key[key] for key in keys if key in by_key), [])
        if not group:
            groups.append(group)
        group.append(code)
        for key in keys:
            by_key.setdefault(key, group)
    return [group for group in groups if len(group) > 1]


def _keys(code: str) -> Iterator[Hashable]:
    """What a code has in common with its other spellings."""
    if len(code) > _LONGEST_CODE:
        return
    words = [_singular(word.lower()) for word in _WORD.findall(code)]
    if not any(map(str.isalpha, words)):
        return
    yield _DOUBLED.sub(r"\1", "".join(words))  # too_long, toolong and to_long
    if _RELATIONS.isdisjoint(words):
        words.sort()
    yield tuple(words)  # invalid_email and email_invalid
    for index, word in enumerate(words):
        for shorter in _with_a_letter_dropped(word):  # required, requried and requird
            yield (*words[:index], shorter, *words[index + 1 :])


def _singular(word: str) -> str:
    if len(word) < _SHORTEST_PLURAL:
        return word
    return word.removesuffix("s")


def _with_a_letter_dropped(word: str) -> list[str]:
    if len(word) < _SHORTEST_TYPO or not word.isalpha():
        return []
    return [word[:index] + word[index + 1 :] for index in range(1, len(word))]
