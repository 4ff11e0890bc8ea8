"""What `guard fix` proposes for a site, and the edits that carry it out."""

from dataclasses import dataclass

from guard.scan.model import Site

CHANGED = "its file changed during the run; run the command again"


@dataclass(frozen=True, slots=True)
class Clue:
    """A Reason of `guard.errors` that a condition or a message points to."""

    reason: str
    decisive: bool = False
    """It is enough alone, so long as nothing speaks against it."""
    field: str | None = None
    limit: str | None = None
    """An expression that is safe to evaluate a second time."""
    unit: str | None = None
    vague: bool = False
    """It fits sites of many kinds, so it can be a guess, and neither confirms nor contradicts another clue."""


@dataclass(frozen=True, slots=True)
class Suggestion:
    reason: str
    """As the project spells it."""
    doubt: str | None = None
    """Why it is not applied unasked."""
    field: str | None = None
    limit: str | None = None
    unit: str | None = None

    @property
    def sure(self) -> bool:
        return self.doubt is None


@dataclass(frozen=True, slots=True)
class Edit:
    """New text for a stretch of `File.text`, in which every line ends with a line feed."""

    start: int
    end: int
    text: str


@dataclass(frozen=True, slots=True)
class NewImport:
    """`from module import name as alias`."""

    module: str
    name: str
    alias: str

    def __str__(self) -> str:
        return self.name if self.alias == self.name else f"{self.name} as {self.alias}"


@dataclass(frozen=True, slots=True)
class Rewrite:
    edits: list[Edit]
    effect: str | None = None
    """What else they change or may change: the error's class, its message or its body."""


@dataclass(frozen=True, slots=True)
class Fix:
    """The edits that give one site one Reason."""

    site: Site
    start: int
    end: int
    """The offsets of the site itself."""
    reason: str
    edits: tuple[Edit, ...]
    imports: tuple[NewImport, ...] = ()
    effect: str | None = None


@dataclass(frozen=True, slots=True)
class Advice:
    """All that is known of how to fix one site."""

    site: Site
    suggestion: Suggestion | None = None
    fix: Fix | None = None
    obstacle: str | None = None
    """Why the suggestion cannot be written."""


class Unfixable(Exception):
    """A Reason cannot be written at a site. The text says why, and what to do instead."""
