"""What an expression holds, as far as the source tells."""

from dataclasses import dataclass
from typing import Literal

from guard.scan.values.model import (
    Collection,
    Error,
    OtherException,
    Text,
    Value,
    Values,
    flatten,
    literals,
    with_guesses,
)

Sort = Literal["text", "collection", "error", "exception", "other"]
"""An `error` is a validation error or something made of them. An `exception` is any other."""


@dataclass(frozen=True)
class Contents:
    """`{"name": "is required"}` has the sort `collection`, the inner sort `text` and the key `name`."""

    sorts: frozenset[Sort]
    """One for each way that the expression can go."""
    inner_sorts: frozenset[Sort]
    """The sorts of what is inside its collections, at any depth, or else its own."""
    literals: tuple[str, ...]
    """The texts and numbers that it can be."""
    texts: tuple[str, ...]
    """Its texts at any depth, with `{}` for each interpolation."""
    keys: frozenset[str]
    """The literal keys of its dicts, at any depth."""

    def is_only(self, *sorts: Sort) -> bool:
        return bool(self.sorts) and self.sorts.issubset(sorts)


def contents_of(values: Values) -> Contents:
    values = with_guesses(values)
    return Contents(
        sorts=frozenset(map(_sort_of, values)),
        inner_sorts=frozenset(map(_sort_of, flatten(values))),
        literals=tuple(literals(values)),
        texts=tuple(value.value or value.shape for value in flatten(values) if isinstance(value, Text)),
        keys=_keys_in(values),
    )


def _sort_of(value: Value) -> Sort:
    match value:
        case Text():
            return "text"
        case Collection():
            return "collection"
        case Error():
            return "error"
        case OtherException():
            return "exception"
    return "other"


def _keys_in(values: Values) -> frozenset[str]:
    keys: set[str] = set()
    seen = set()
    waiting = list(values)
    while waiting:
        value = waiting.pop()
        if isinstance(value, Collection) and value not in seen:
            seen.add(value)
            keys.update(value.keyed)
            waiting += value.members
    return frozenset(keys)
