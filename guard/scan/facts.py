"""What is learnt from one file, with all that it was learnt from, so that a cache can tell when it still holds."""

from dataclasses import dataclass, field
from typing import NamedTuple

from guard.conventions.learning import Clue
from guard.scan.model import Config, Problem, Site

NAME_PREFIX = "//"
"""Marks a subject as a dotted name. No path starts so."""

NO_WORDS: frozenset[str] = frozenset()
ONLY_EXISTS = "exists"
"""In the place of a view, for a file that was looked for and not opened."""


class Task(NamedTuple):
    """What files are read for: their sites, or the clues to the project's own conventions."""

    config: Config
    learns: bool = False


class Reading(NamedTuple):
    """How facts depend on one file."""

    digest: str
    """Of the whole file. It is empty if there was none."""
    terms: str = ""
    """What was looked up in it, as `outline.py` spells that, with spaces between."""
    view: str = ""
    """The digest of what those terms select. Without one, any change to the file counts."""


@dataclass(frozen=True, slots=True)
class Facts:
    sites: tuple[Site, ...] = ()
    scopes: dict[str, int] | None = None
    """None when the file could not be parsed."""
    exports: tuple[str, ...] = ()
    """Terms through which other files could build a validation error: subclasses, aliases, factories."""
    values: tuple[str, ...] | None = None
    """For a dotted name that was looked up: the values of the enum, or None if the project lacks the name."""
    clues: tuple[Clue, ...] = ()
    """What it says of the project's own conventions, if that was asked."""
    problems: tuple[Problem, ...] = ()
    readings: dict[str, Reading] = field(default_factory=dict)
    """One for each file that was read, its own among them."""
    anchors: tuple[int, ...] = ()
    """The line of each unit in the view of its own file. When the units move, the sites move with them."""
    words: dict[str, tuple[frozenset[str], frozenset[str]]] = field(default_factory=dict)
    """For the files that were searched for leads: the terms that were given, and those with what was learnt there.

    The facts hold for any terms between the two.
    """
    imports: tuple[tuple[str, str, tuple[str, ...]], ...] = ()
    """Each question that was put to `Modules.find`, and its answer."""
    listing: str = ""
    """A digest of all paths. While it stays, so do those answers."""
