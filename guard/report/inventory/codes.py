"""Which Reasons say too little, and which look like spellings of one another."""

import re
from collections.abc import Hashable, Iterable, Iterator

_GENERIC = frozenset(
    "invalid error err failed failure generic other unknown unknownerror badrequest badinput invalidinput invalidvalue "
    "invaliddata invalidrequest validation validationerror validationfailed valueerror".split()
)
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")
_DOUBLED = re.compile(r"(\D)\1+")
_RELATIONS = frozenset("after as before above below than to from in of for with without".split())
"""With one of these the order of the words matters: `start_after_end` is not `end_after_start`."""
_SHORTEST_TYPO = 6
"""Shorter words that differ by a letter are seldom typos: `date` and `rate`, `mode` and `model`."""
_LONGEST_CODE = 100


def is_generic(code: str) -> bool:
    return "".join(_words(code)) in _GENERIC


def near_duplicates(codes: Iterable[str]) -> list[list[str]]:
    """Groups of codes that differ by case, separators, word order, a plural or a typo. Each keeps the given order.

    Codes meet by sharing a key, so no two are ever compared.
    """
    groups: list[list[str]] = []
    by_key: dict[Hashable, list[str]] = {}
    for code in codes:
        keys = list(_keys(code)) if len(code) <= _LONGEST_CODE else []
        group = next((by_key[key] for key in keys if key in by_key), [])
        if not group:
            groups.append(group)
        group.append(code)
        for key in keys:
            by_key.setdefault(key, group)
    return [group for group in groups if len(group) > 1]


def _words(code: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(code)]


def _keys(code: str) -> Iterator[Hashable]:
    words = [word.removesuffix("s") if len(word) > 3 else word for word in _words(code)]
    if not any(map(str.isalpha, words)):
        return
    yield _DOUBLED.sub(r"\1", "".join(words))
    if _RELATIONS.isdisjoint(words):
        words.sort()
    yield tuple(words)
    for at, word in enumerate(words):
        if len(word) >= _SHORTEST_TYPO and word.isalpha():
            yield from ((*words[:at], word[:n] + word[n + 1 :], *words[at + 1 :]) for n in range(1, len(word)))
