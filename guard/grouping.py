"""Sort things into lists by a key."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

Thing = TypeVar("Thing")
Key = TypeVar("Key", bound=Hashable)


def grouped(things: Iterable[Thing], by: Callable[[Thing], Key]) -> dict[Key, list[Thing]]:
    """Keys and things both stay in the order in which they came."""
    groups = defaultdict(list)
    for thing in things:
        groups[by(thing)].append(thing)
    return dict(groups)
