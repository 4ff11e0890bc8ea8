"""Which names of a function may derive from which, and which statements stand around another, by their text alone."""

import re
from collections.abc import Iterable, Iterator

from guard.scan.filters.narrow import Narrowing, in_order
from guard.scan.syntax.source import Source, Statement

_FOR = re.compile(r"\bfor\b(.+?)\bin\b", re.DOTALL)
_AS_OR_WALRUS = re.compile(r"\bas\s+(\w+)|(\w+)\s*:=")
_FILLED = re.compile(r"(\w+)\s*(?:\[|\.\s*(?:append|add|extend|update)\b|[-+|]=)")
_WORD = re.compile(r"\w+")
_RETURNS_NUMBER = re.compile(r"return\s+[1-9]\d*\s*")
_SAYS_ERROR = re.compile(r"error|invalid|(?:success|ok)\W+False", re.IGNORECASE)


def derived_from(narrowing: Narrowing, names: Iterable[str], function: Statement) -> set[str]:
    """Some names, and each that a statement of the function binds or fills while it mentions one of them."""
    found = set(names)
    for index in range(function.index + 1, function.stop):
        statement = narrowing.source[index]
        if not statement.defines and not found.isdisjoint(statement.words()):
            found.update(_bound_in(narrowing, statement))
    return found - {"self", "cls"}


def _bound_in(narrowing: Narrowing, statement: Statement) -> Iterator[str]:
    code = statement.code
    for renamed, walrus in _AS_OR_WALRUS.findall(code):
        yield renamed or walrus
    if statement.keyword == "for" and (loop := _FOR.search(code)):
        yield from _WORD.findall(loop[1])
    if not statement.is_header:
        yield from narrowing.assigned_before(statement, statement.end - 1)
        if filled := _FILLED.match(code):
            yield filled[1]


def calls_that_mention(function: Statement, names: set[str]) -> list[Statement]:
    """The statements of a function that could pass one of some names to a call."""
    found = []
    for index in range(function.index + 1, function.stop):
        statement = function.source[index]
        arguments = statement.code.partition("(")[2]
        if not statement.defines and not names.isdisjoint(_WORD.findall(arguments)):
            found.append(statement)
    return found


def functions_with_parameter(source: Source, name: str) -> list[Statement]:
    """The functions whose header holds a name."""
    return in_order({statement for statement in map(source.at, source.offsets(name)) if statement.keyword == "def"})


def definitions_named(source: Source, qualified_name: str) -> list[Statement]:
    statements = map(source.at, source.offsets(qualified_name.rpartition(".")[2]))
    return in_order({each for each in statements if each.defines and each.qualified_name == qualified_name})


def returns_of_numbers(narrowing: Narrowing) -> list[Statement]:
    """Each `return 1` and the like."""
    masked = narrowing.source.masked
    return [each for each in narrowing.mentions("return") if _RETURNS_NUMBER.fullmatch(masked, each.start, each.end)]


def returns_that_say_error(narrowing: Narrowing, function: Statement) -> list[Statement]:
    """The `return` statements of a function that say "error", "invalid" or `"success": False`."""
    text = narrowing.source.text
    returns = [each for each in narrowing.mentions("return", function) if each.keyword == "return"]
    return [each for each in returns if _SAYS_ERROR.search(text, each.start, each.end)]


def statements_before(statement: Statement, most: int) -> list[Statement]:
    """The few simple statements that run right before one, the nearest first."""
    found = []
    for index in range(statement.index - 1, max(statement.index - 1 - most, -1), -1):
        before = statement.source[index]
        if before.parent is not statement.parent or before.is_header:
            break
        found.append(before)
    return found
