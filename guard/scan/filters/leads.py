"""Choose, by their text alone, the statements that could build a validation error."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cached_property

from guard.scan.filters import terms
from guard.scan.filters.aliases import CALLED, CLASS_ENDINGS, SURELY_CALLED, Word, aliases_of
from guard.scan.filters.narrow import Narrowing, in_order, is_own_name
from guard.scan.syntax.source import Statement

_SETS_ATTRIBUTE = re.compile(r"\.\s*\w+\s*(?::[^=;]*)?=(?!=)")
_LEAVES = re.compile(r"\b(?:raise|return)\b")


class Leads:
    """The leads of one file, given the terms in it that may name a validation error or a status."""

    def __init__(self, narrowing: Narrowing, found: Iterable[str]) -> None:
        self.source = narrowing.source
        self._narrowing = narrowing
        self._terms = frozenset(found)
        self.given_words = frozenset(map(terms.lead_of, self._terms)) - {""}
        self._given = [Word(word, is_class=word.endswith(CLASS_ENDINGS)) for word in sorted(self.given_words)]

    @cached_property
    def _words(self) -> dict[Word, list[Statement]]:
        return aliases_of(self._narrowing, self._given)

    @cached_property
    def words(self) -> frozenset[str]:
        """The words that it was given, and their aliases."""
        return frozenset(word.text for word in self._words)

    @property
    def visible_aliases(self) -> Iterator[tuple[str, Statement]]:
        """Each name that other files can see and that may stand for one of the words, with where it is bound."""
        for word, statements in self._words.items():
            if word.within is None:
                yield from ((word.text, statement) for statement in statements)

    @property
    def file_wide_words(self) -> set[str]:
        return {word.text for word in self._words if word.within is None}

    def matters(self, name: str) -> bool:
        """Whether calling this name could build a validation error."""
        return name in self.words

    @cached_property
    def builders(self) -> list[Statement]:
        """The statements that could build one."""
        found = set()
        for word in self._words:
            for offset in self.source.offsets(word.text, word.within):
                statement = self.source.at(offset)
                if statement not in found and self._may_build(statement, word.text, offset):
                    found.add(statement)
        return in_order(found)

    def templates(self, function: Statement, statuses: Iterable[str]) -> list[Statement]:
        """A function's builders, and its statements that could pass on the parameters that are given a status."""
        first = bisect_left(self.builders, function.index, key=lambda statement: statement.index)
        stop = bisect_left(self.builders, function.stop, key=lambda statement: statement.index)
        found = set(self.builders[first:stop])
        for name in statuses:
            for offset in self.source.offsets(name, function):
                statement = self.source.at(offset)
                if self._may_pass_status(statement, offset):
                    found.add(statement)
        return in_order(found)

    def with_local_aliases(self, names: frozenset[str], function: Statement) -> frozenset[str]:
        """Some names, and those that a function assigns them to."""
        return frozenset(word.text for word in aliases_of(self._narrowing, [Word(name, function) for name in names]))

    def statuses_in(self, statement: Statement, more: frozenset[str]) -> set[str]:
        """The words of a statement that could be a status that refuses input."""
        words = self._statuses.union(more)
        if not words:
            return words
        quoted = {word for word in words if word.startswith(terms.QUOTED) and self.source.offsets(word, statement)}
        return words.intersection(statement.words()) | quoted

    def may_set_status(self, statement: Statement, more: frozenset[str]) -> bool:
        """Whether a statement could be `response.status_code = 400`."""
        return self._sets_attribute(statement) and bool(self.statuses_in(statement, more))

    def setters_in_handlers(self, attributes: Iterable[str]) -> list[Statement]:
        """The statements that could set one of some attributes on an error that their function has caught."""
        setters = {statement for attribute in attributes for statement in self._narrowing.setters(attribute)}
        return in_order({each for each in setters if self.source.offsets("except", _outermost_function(each))})

    def has_parameter(self, name: str) -> bool:
        """Whether a function of the file may have a parameter of this name."""
        return terms.parameter(name) in self._terms

    def classes(self) -> list[Statement]:
        """The classes that may inherit from one of the words."""
        return in_order({statement for _, statement in self.visible_aliases if statement.keyword == "class"})

    def decorated(self) -> list[Statement]:
        """The functions that have one of the words in a decorator."""
        found = set()
        for word in self.words:
            for statement in self._narrowing.mentions(word):
                if statement.keyword == "@":
                    found.add(next((after for after in statement.following() if after.keyword != "@"), statement))
        return in_order({statement for statement in found if statement.keyword == "def"})

    @cached_property
    def _statuses(self) -> set[str]:
        """The words that are no classes, and are not always called."""
        found = set()
        for word in self._words:
            ends = (offset + len(word.text) for offset in self.source.offsets(word.text, word.within))
            if not word.is_class and not all(SURELY_CALLED.match(self.source.masked, end) for end in ends):
                found.add(word.text)
        return found

    def _may_build(self, statement: Statement, word: str, offset: int) -> bool:
        if statement.defines and is_own_name(statement, offset):
            return False
        if CALLED.match(self.source.masked, offset + len(word)) or self._is_raised_or_returned(statement, offset):
            return True
        return word in self._statuses and self._may_pass_status(statement, offset)

    def _may_pass_status(self, statement: Statement, offset: int) -> bool:
        """Whether a word is an argument, as in `abort(400)`, or is set as an attribute."""
        if statement.defines:
            return False
        return not self._narrowing.is_at_top_level(statement, offset) or self._sets_attribute(statement)

    def _sets_attribute(self, statement: Statement) -> bool:
        return self._narrowing.first_at_top_level(statement, _SETS_ATTRIBUTE) is not None

    def _is_raised_or_returned(self, statement: Statement, offset: int) -> bool:
        """True for `raise Refused` and `return body, 400`."""
        if statement.is_header or self._narrowing.first_at_top_level(statement, _LEAVES) is None:
            return False
        top = self._narrowing.top_level(statement)
        return self._narrowing.is_at_top_level(statement, offset) and ("," in top or "raise" in top)


def _outermost_function(statement: Statement) -> Statement | None:
    """An inner function or class sees the names of the function around it."""
    found, owner = None, statement.owner
    while owner is not None:
        if owner.keyword == "def":
            found = owner
        owner = owner.owner
    return found
