"""The other names that a file may give to some words, by its text alone.

REFUSED = 400                    REFUSED, in all of the file
status = 400                     status, in its function
def reply(body, status=400):     the same
from shop import Refused as No   No
class Late(Refused):             Late, and `cls` within it
class Late(Base): status = 400   Late, since the word may be its status
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from guard.scan.filters.narrow import Narrowing
from guard.scan.syntax.blocks import top_level
from guard.scan.syntax.source import Statement

CALLED = re.compile(r"[\s)]*\(")
SURELY_CALLED = re.compile(r"\s*\(")
CLASS_ENDINGS = ("Error", "Exception", "Response", "Invalid")

_RENAMED = re.compile(r"\s+as\s+(\w+)")
_WALRUS_OR_ASSIGNED = re.compile(r"\b(\w+)[\s)]*+(?::[^=;]*+)?=(?!=)")
_PARAMETER_WITH_DEFAULT = re.compile(r"\s*(\w+)[^=]*=")


class Word(NamedTuple):
    text: str
    within: Statement | None = None
    """The function or class in which it counts. None for all of the file."""
    is_class: bool = False
    """It is known to be no status."""


def aliases_of(narrowing: Narrowing, words: Iterable[Word]) -> dict[Word, list[Statement]]:
    """The words themselves and all their aliases, each with the statements that give it that name."""
    source = narrowing.source
    found: dict[Word, dict[Statement, None]] = {word: {} for word in words}
    waiting = list(found)
    for word in waiting:
        for offset in source.offsets(word.text, word.within):
            for alias, statement in _passed_on(narrowing, word, offset):
                if alias not in found:
                    waiting.append(alias)
                found.setdefault(alias, {})[statement] = None
    return {word: list(statements) for word, statements in found.items()}


def _passed_on(narrowing: Narrowing, word: Word, offset: int) -> list[tuple[Word, Statement]]:
    """The names that one mention of a word may pass it on to, each with the statement that binds it."""
    source = narrowing.source
    statement, end = source.at(offset), offset + len(word.text)
    if statement.keyword == "class":
        return _class_words(statement)
    if renamed := _RENAMED.match(source.masked, end, statement.end):
        return [(Word(renamed[1], None, word.is_class), statement)] if statement.has_word("import") else []
    if SURELY_CALLED.match(source.masked, end, statement.end):
        return []
    names = _targets(narrowing, statement, offset)
    found = [(Word(name, _scope_of(name, statement), word.is_class), statement) for name in names]
    if not word.is_class and (cls := _class_set_up_by(statement, assigns=bool(names))):
        found += _class_words(cls)
    return found


def _class_words(cls: Statement) -> list[tuple[Word, Statement]]:
    return [(Word(cls.name, None, is_class=True), cls), (Word("cls", cls, is_class=True), cls)]


def _targets(narrowing: Narrowing, statement: Statement, offset: int) -> list[str]:
    """The names that a statement assigns the word at an offset to, or the parameter that has it as its default."""
    masked = narrowing.source.masked
    if masked.find("=", statement.start, offset) < 0:
        return []
    if statement.keyword == "def":
        before = top_level(masked[statement.start : offset].partition("(")[2], groups=False)
        parameter = _PARAMETER_WITH_DEFAULT.match(before.rpartition(",")[2])
        return [parameter[1]] if parameter and "->" not in before else []
    if narrowing.has_walrus(statement):
        return _WALRUS_OR_ASSIGNED.findall(statement.code)
    if not narrowing.is_at_top_level(statement, offset):
        return []
    return narrowing.assigned_before(statement, offset)


def _scope_of(name: str, statement: Statement) -> Statement | None:
    """The function to which a name is local, unless it may be a global or an attribute."""
    if statement.keyword == "def":
        return statement
    function = statement.owner
    if function is None or function.keyword != "def":
        return None
    source = statement.source
    if source.offsets("global", function) or source.offsets("nonlocal", function):
        return None
    is_attribute = re.search(rf"\.\s*{name}\b", source.masked[statement.start : statement.start + 200])
    return None if is_attribute else function


def _class_set_up_by(statement: Statement, *, assigns: bool) -> Statement | None:
    """The class whose status a statement could set: as an attribute in its body, or anywhere in its `__init__`."""
    function = statement if statement.keyword == "def" else statement.owner
    if function and function.name == "__init__":
        owner = function.owner
    elif assigns and statement.keyword != "def":
        owner = statement.owner
    else:
        return None
    return owner if owner and owner.keyword == "class" else None
