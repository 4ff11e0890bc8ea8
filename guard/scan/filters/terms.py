"""The terms of a vocabulary. Most are plain words, and a first character narrows where the others count.

ValidationError    anywhere in code where it could build something
@field_validator   only as a decorator, or where it is given another name
<django.Refused    where it is imported from that package
"""

UNREADABLE = "?"
"""Stands for every term in a file whose bytes cannot be searched."""

DECORATOR = "@"
IMPORT = "<"


def decorator(word: str) -> str:
    return DECORATOR + word


def imported(package: str, word: str) -> str:
    return f"{IMPORT}{package}.{word}"


def word_of(term: str) -> str:
    """What stands in the source."""
    if term.startswith(IMPORT):
        return term.rpartition(".")[2]
    return term.removeprefix(DECORATOR)
