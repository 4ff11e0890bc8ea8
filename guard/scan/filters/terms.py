"""The terms of a vocabulary. Most are plain words, and a first character narrows where the others count.

ValidationError    anywhere in code where it could build something
@field_validator   only as a decorator, or where it is given another name
(errors            only as a parameter to which text may be added
"400               at the start of a string, as in "400 Bad Request"
=Refused           anywhere in code, an `except` too
{\\w+Error          a class whose name this pattern matches
<django.Refused    where it is imported from that package
~import click      a sign: this text anywhere in a file. It may stand for a word that is too common to search for.
!...               a mark: nothing is searched for, and it is handed to the file that it names
"""

from typing import NamedTuple

UNREADABLE = "?"
"""Stands for every term in a file whose bytes cannot be searched."""
WHOLE_PROJECT = ""
"""In the place of a path, for the signs that any file holds."""

DECORATOR = "@"
PARAMETER = "("
QUOTED = '"'
MENTION = "="
CLASS = "{"
IMPORT = "<"
SIGN = "~"
_MARK = "!"
_BETWEEN = "\0"


class Mark(NamedTuple):
    """What one function shows another to be. `AfterValidator(even)` marks `even` as a validator."""

    path: str
    function: str
    """Its qualified name."""
    role: str
    parameters: str = ""
    """Those that the role is about, with commas between."""
    distance: str = "0"
    """For a helper of a tool or a command, how many calls away from that it is."""


def decorator(word: str) -> str:
    return DECORATOR + word


def parameter(word: str) -> str:
    return PARAMETER + word


def quoted(number: int) -> str:
    return f"{QUOTED}{number}"


def mention(word: str) -> str:
    return MENTION + word


def class_named(pattern: str) -> str:
    return CLASS + pattern


def imported(package: str, word: str) -> str:
    return f"{IMPORT}{package}.{word}"


def sign(text: str, stands_for: str = "") -> str:
    """A sign that stands for no word is about the whole project."""
    return f"{SIGN}{text}{_BETWEEN}{stands_for}"


def mark(given: Mark) -> str:
    return _MARK + _BETWEEN.join(given)


def is_mark(term: str) -> bool:
    return term.startswith(_MARK)


def mark_of(term: str) -> Mark:
    return Mark(*term.removeprefix(_MARK).split(_BETWEEN))


def is_about_project(term: str) -> bool:
    return term.startswith(SIGN) and term.endswith(_BETWEEN)


def text_of(term: str) -> str:
    """What is searched for. Empty if nothing is."""
    if term.startswith(SIGN):
        return term[1:].partition(_BETWEEN)[0]
    if term.startswith(IMPORT):
        return term.rpartition(".")[2]
    if term.startswith(CLASS):
        return "class"
    if term == UNREADABLE or is_mark(term):
        return ""
    return term.lstrip(DECORATOR + PARAMETER + MENTION + QUOTED)


def lead_of(term: str) -> str:
    """The word that is a lead in a file which holds the term. Empty if none is."""
    if term.startswith(SIGN):
        return term.partition(_BETWEEN)[2]
    if term.startswith((IMPORT, PARAMETER, CLASS)):
        return ""
    return term if term.startswith(QUOTED) else text_of(term)


EXITS = (sign("sys.exit", "exit"), sign("typer.Exit", "Exit"), mention("SystemExit"))
"""The terms by which a program ends."""
GRAPHQL = tuple(map(sign, ("from ariadne import", "import graphene", "import strawberry")))
"""The terms by which a project serves GraphQL."""
