"""What is learnt from one file, with all that it was learnt from, so that a cache can tell when it still holds."""

from dataclasses import dataclass, field

from guard.scan.model import Problem, Site

NAME_PREFIX = "//"
"""Marks a subject as a dotted name. No path starts so."""

NO_WORDS: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True)
class Facts:
    sites: tuple[Site, ...] = ()
    scopes: dict[str, int] | None = None
    """None when the file could not be parsed."""
    exports: tuple[str, ...] = ()
    """Names through which other files could build a validation error: subclasses, aliases, factories."""
    values: tuple[str, ...] | None = None
    """For a dotted name that was looked up: the values of the enum, or None if the project lacks the name."""
    problems: tuple[Problem, ...] = ()
    files: dict[str, str] = field(default_factory=dict)
    """The digest of each file that was read, its own among them."""
    words: dict[str, tuple[frozenset[str], frozenset[str]]] = field(default_factory=dict)
    """For those that were searched for leads: the words that were given, and those with what was learnt there.

    The facts hold for any words between the two.
    """
    imports: tuple[tuple[str, str, tuple[str, ...]], ...] = ()
    """Each question that was put to `Modules.find`, and its answer."""
    listing: str = ""
    """A digest of all paths. While it stays, so do those answers."""
