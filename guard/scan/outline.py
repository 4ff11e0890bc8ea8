"""The parts of a file that an answer depends on, so that an edit elsewhere in the file leaves the answer standing.

A file is cut into units: each function, each class's header, and each other statement of the module or of a class.
While it works, the scanner notes a term for each thing that it looks up. A term selects units:

    Refused         those that may bind the name in the module
    Refused.code    those that may bind the name in that class
    Refused.*       all of that class
    +errors         all that hold the word, anywhere
    ?flask          none; only whether the file's code holds the word counts
    ~import%20click none; only whether the file's text holds that, with a space for each `%20`

Star imports are always selected. None of this needs libcst.
"""

import hashlib
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from guard.scan.syntax.source import Source, Statement


def sign_term(sign: str) -> str:
    return "~" + sign.replace(" ", "%20")


class View(NamedTuple):
    digest: str
    """Of the selected units, in their order, and of the headers of their classes."""
    starts: list[int]
    """The offset of each of those."""


class _Unit(NamedTuple):
    start: int
    end: int
    header: int | None
    """The number of the unit that is the header of its class."""


class Outline:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._units: list[_Unit] = []
        self._by_term: dict[str, list[int]] = defaultdict(list)
        if len(source):
            self._add([source[0], *source[0].following()], "", None)
        self._starts = [unit.start for unit in self._units]
        self._digest = cache(self._digest_of)

    def view(self, terms: Iterable[str]) -> View:
        selected = set(self._by_term.get("*", ()))
        present = []
        for term in terms:
            if term.startswith("+"):
                selected.update(bisect_right(self._starts, offset) - 1 for offset in self._source.offsets(term[1:]))
            elif term.startswith("?"):
                present.append(bool(self._source.offsets(term[1:])))
            elif term.startswith("~"):
                present.append(term[1:].replace("%20", " ") in self._source.text)
            else:
                selected.update(self._by_term.get(term, ()))
        for number in list(selected):
            while (header := self._units[number].header) is not None and header not in selected:
                selected.add(number := header)
        numbers = sorted(selected)
        digest = hashlib.sha1(b"".join([bytes(present), *map(self._digest, numbers)]), usedforsecurity=False)
        return View(digest.hexdigest()[:16], [self._starts[number] for number in numbers])

    def _digest_of(self, number: int) -> bytes:
        start, end, _ = self._units[number]
        text = self._source.text[self._source.text.rfind("\n", 0, start) + 1 : end]
        return hashlib.sha1(text.encode(errors="replace"), usedforsecurity=False).digest()

    def _add(self, block: Iterable[Statement], prefix: str, header: int | None) -> None:
        """Add the statements of the module, or of the class whose terms start with `prefix`."""
        first_decorator = None
        for statement in block:
            if statement.keyword == "@":
                first_decorator = first_decorator or statement
                continue
            number, start = len(self._units), (first_decorator or statement).start
            first_decorator = None
            is_class = statement.keyword == "class"
            self._units.append(_Unit(start, statement.end if is_class else statement.block_end, header))
            for name in _names_bound(statement):
                self._by_term[prefix + name].append(number)
            if prefix:
                self._by_term[f"{prefix}*"].append(number)
            if is_class:
                self._add(statement.block(), f"{prefix}{statement.name}.", number)


def _names_bound(statement: Statement) -> Iterable[str]:
    if statement.defines:
        return (statement.name,)
    return statement.words_and_star()
