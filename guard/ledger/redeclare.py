"""Rename or drop tables of `[errors]` in the text of a ledger, keeping every comment."""

from collections.abc import Mapping

from guard.ledger import read
from guard.ledger.sections import as_lines, comments, sections, tokens


def redeclared(text: str, names: Mapping[str, str | None]) -> str:
    """Each name is given its new one, or None to drop its table. One that has no table of its own is left as it is."""
    return "".join(_redeclared(section.text, names) for section in sections(text))


def _redeclared(section: str, names: Mapping[str, str | None]) -> str:
    header = next((token[1] for token in tokens(section) if token[1]), "")
    old = next(iter(read.load(header).get("errors", ())), "")
    if old not in names:
        return section
    if new := names[old]:
        return section.replace(header, header.replace(old, new), 1)
    left = comments(section)
    return as_lines([*left, ""]) if left else ""
