"""The names that each function of a file uses. They tell a function's helper from a stranger."""

from collections import defaultdict
from dataclasses import dataclass, field

from guard.scan.limits import Unreadable
from guard.scan.model import MODULE
from guard.scan.syntax.source import Source, Statement


@dataclass(frozen=True)
class References:
    used_by: dict[str, set[str]] = field(default_factory=dict)
    """For each scope, such as `Cart.add` or `<module>`, the names in its code, its header and its decorators."""
    behind: dict[str, set[str]] = field(default_factory=dict)
    """For the name of a function, a class, an alias or a global, the names that it stands for."""


def references_in(path: str, data: bytes) -> References:
    """The references of one file. A file that cannot be read has none."""
    try:
        source = Source(path, data)
    except Unreadable:
        return References()
    used_by: dict[str, set[str]] = defaultdict(set)
    behind: dict[str, set[str]] = defaultdict(set)
    for index in range(len(source)):
        statement = source[index]
        if statement.keyword == "@":
            continue
        scope, words = _scope_and_words(statement)
        used_by[scope].update(words)
        if scope != MODULE:
            behind[scope.rpartition(".")[2]].update(words)
        elif words and not statement.is_header and statement.keyword not in ("from", "import"):
            behind[words[0]].update(words)
        for name, between, alias in zip(words, words[1:], words[2:], strict=False):
            if between == "as":
                behind[alias].add(name)
    return References(dict(used_by), dict(behind))


def _scope_and_words(statement: Statement) -> tuple[str, list[str]]:
    """A function's header and decorators count as its own code."""
    words = statement.words()
    if not statement.defines:
        return statement.scope, words
    words = words[words.index(statement.keyword) + 2 :]
    for decorator in statement.decorators():
        words += decorator.words()
    return statement.qualified_name, words
