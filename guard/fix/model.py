"""What `guard fix` proposes for a site, and the edits that carry it out."""

from dataclasses import dataclass, replace

from guard.scan.model import Site

CHANGED = "its file changed during the run; run the command again"

Choice = tuple[str, ...]
"""One Reason for a whole site, or one for each of its messages."""


@dataclass(frozen=True, slots=True)
class Suggestion:
    reason: str
    """As the project spells it."""
    doubt: str | None = None
    """Why the Reason is not sure."""
    field: str | None = None
    limit: str | None = None
    unit: str | None = None
    alternatives: tuple[str, ...] = ()
    """Other Reasons that the evidence points to, the likeliest first."""

    @property
    def sure(self) -> bool:
        return self.doubt is None


@dataclass(frozen=True, slots=True)
class Message:
    """One of several texts of a site, each of which can have a Reason of its own."""

    line: int
    text: str
    suggestion: Suggestion | None


@dataclass(frozen=True, slots=True)
class Advice:
    """All that is known of how to fix one site."""

    source: str = ""
    """Its lines, from the start of its condition."""
    first_line: int = 0
    suggestion: Suggestion | None = None
    messages: tuple[Message, ...] = ()
    effect: str | None = None
    """What a Reason would change besides adding a code."""
    obstacle: str | None = None
    """Why the suggestion cannot be written, or any Reason if there is no suggestion."""

    @property
    def _suggestions(self) -> list[Suggestion | None]:
        return [message.suggestion for message in self.messages] or [self.suggestion]

    @property
    def choice(self) -> Choice:
        """What taking the advice would write. Empty if nothing can be written, or a message has no suggestion."""
        reasons = tuple(suggestion.reason for suggestion in self._suggestions if suggestion)
        if self.obstacle or len(reasons) < len(self._suggestions):
            return ()
        return reasons

    def with_doubt(self, doubt: str | None) -> "Advice":
        """The same advice, with none of its Reasons sure if there is a doubt."""
        if doubt is None or self.suggestion is None:
            return self
        messages = []
        for message in self.messages:
            messages.append(
                replace(message, suggestion=message.suggestion and replace(message.suggestion, doubt=doubt))
            )
        return replace(self, suggestion=replace(self.suggestion, doubt=doubt), messages=tuple(messages))

    @property
    def is_sure(self) -> bool:
        """Whether each Reason of its choice is sure."""
        return bool(self.choice) and all(suggestion and suggestion.sure for suggestion in self._suggestions)


@dataclass(frozen=True, slots=True)
class Edit:
    """New text for a stretch of `File.text`, in which every line ends with a line feed."""

    start: int
    end: int
    text: str


@dataclass(frozen=True, slots=True)
class NewImport:
    """`from module import name as alias`, or `import module` if there is no name."""

    module: str
    name: str = ""
    alias: str = ""


@dataclass(frozen=True, slots=True)
class Target:
    """A stretch of a file that a fix gives a code."""

    start: int
    end: int
    code: str


@dataclass(frozen=True, slots=True)
class Rewrite:
    edits: list[Edit]
    effect: str | None = None
    """What else they change or may change: the error's class, its message or its body. This makes a fix unsafe."""
    doubt: str | None = None
    """Why the Reason may not reach clients."""
    targets: tuple[Target, ...] = ()
    """The messages that get the codes, where it is not the site as a whole."""


@dataclass(frozen=True, slots=True)
class Fix:
    """The edits that give one site its Reason."""

    site: Site
    start: int
    """The offset of the site."""
    targets: tuple[Target, ...]
    edits: tuple[Edit, ...]
    imports: tuple[NewImport, ...] = ()
    effect: str | None = None
    doubt: str | None = None

    @property
    def reasons(self) -> list[str]:
        return list(dict.fromkeys(target.code for target in self.targets))


class Unfixable(Exception):
    """A Reason cannot be written at a site. The text says why, and what to do instead."""
