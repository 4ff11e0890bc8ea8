"""From the clues in a project's source to its own conventions. `guard.scan.clues` finds the clues."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import Literal

from guard.conventions.schema import Convention, Slot
from guard.grouping import grouped

Evidence = Literal["handler", "table", "status", "caught", "family", "resolver", "command", "raised", "server"]
ProjectKind = Literal["server", "graphql", "program", "other"]

_SAYS: dict[Evidence, str] = {
    "handler": "an error handler answers for it",
    "table": "a table gives its status",
    "status": "it carries a status",
    "caught": "it is caught, and reported as bad input",
    "family": "its name says bad input, and an error handler answers for it",
    "resolver": "its name says bad input, and a resolver or a tool raises it",
    "command": "a command raises it, or the program prints it and exits",
    "raised": "its name says bad input, and a GraphQL service or a command-line program raises it",
}
"""The kinds of evidence that make a convention, the strongest first. A `server` clue is about the project."""

NAMES_BAD_INPUT = (
    r"\w*(?:Validation|BadRequest|Unprocessable|Malformed|UserInput"
    r"|(?:Invalid|Bad|Missing|Illegal)(?:Input|Param|Arg|Request|Value|Field|Payload|Query|Filter|Option)"
    r"|(?:Input|Parameter|Argument|Field|Form|Usage|Syntax)(?:Error|Exception))\w*|Invalid(?:Error|Exception)?"
)
NAMES_A_PUBLIC_ERROR = r"\w*(?:UserFacing|User|Client|Public|GraphQL|Tool)(?:Error|Exception)"
_HINTS_AT_BAD_INPUT = re.compile("Invalid|Illegal|Unsupported|Pars(?:e|ing)|^Bad|^Missing|Too[A-Z]")
_NOT_ABOUT_A_CALLER = re.compile("Config|Setting|Response|Output|Internal|Cert|SSL|Auth")


@dataclass(frozen=True)
class Clue:
    """One place that says something of an exception class or a helper."""

    name: str
    """The dotted name of the class that the convention is for."""
    evidence: Evidence
    path: str
    line: int
    scope: str
    convention: Convention | None = None
    """What this place suggests."""
    ancestors: tuple[str, ...] = ()
    """The project's classes that it inherits from, the nearest first."""
    refuses: bool = True
    """False for a handler with a status such as 404, which matters only under a class that does refuse input."""


@dataclass(frozen=True)
class Learnt:
    convention: Convention
    why: str
    path: str
    line: int
    scope: str
    ancestors: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.convention.name

    @property
    def summary(self) -> str:
        """Such as `status from status_code; Reason from code`."""
        convention = self.convention
        parts = []
        if convention.status:
            parts.append(f"status {_where(convention.status)}")
        if convention.reason:
            parts.append(f"Reason {_where(convention.reason)}")
        else:
            parts.append("Reason in its body" if convention.reason_in_body else "no place for a Reason")
        return "; ".join(parts)


@dataclass(frozen=True)
class Unplaced:
    """Something that looks like a way to refuse input, and that no convention explains."""

    name: str
    count: int
    """How often it is raised or returned."""
    path: str
    line: int


@dataclass(frozen=True)
class Lessons:
    conventions: tuple[Learnt, ...] = ()
    unplaced: tuple[Unplaced, ...] = ()


def names_bad_input(name: str) -> bool:
    """True for `InvalidInput` and `TagValidationError`, and not for `ConfigValidationError`."""
    return re.fullmatch(NAMES_BAD_INPUT, name) is not None and not _NOT_ABOUT_A_CALLER.search(name)


def hints_at_bad_input(name: str) -> bool:
    """True for `InvalidIndex` too. It takes a handler that sends a status for bad input to make such a name count."""
    return names_bad_input(name) or (bool(_HINTS_AT_BAD_INPUT.search(name)) and not _NOT_ABOUT_A_CALLER.search(name))


def learn(clues: Iterable[Clue], declared: Collection[str], kind: ProjectKind) -> Lessons:
    """`declared` are the names in the ledger."""
    clues = sorted((clue for clue in clues if clue.name not in declared), key=lambda clue: (clue.path, clue.line))
    usable = [_as_meant(clue, kind) for clue in clues if _is_usable(clue, kind)]
    best = {name: min(found, key=_strength) for name, found in grouped(usable, lambda clue: clue.name).items()}
    kept: dict[str, Clue] = {}
    for clue in sorted(best.values(), key=lambda clue: len(clue.ancestors)):
        inherited = next((kept[name] for name in clue.ancestors if name in kept), None)
        if set(clue.ancestors).isdisjoint(declared) or clue.evidence == "handler":
            if _adds_something(clue, inherited):
                kept[clue.name] = clue
    conventions = [
        Learnt(clue.convention, _SAYS[clue.evidence], clue.path, clue.line, clue.scope, clue.ancestors)
        for _, clue in sorted(kept.items())
        if clue.convention
    ]
    return Lessons(tuple(conventions), _unplaced(clues, {*kept, *declared}))


def _is_usable(clue: Clue, kind: ProjectKind) -> bool:
    """A name alone counts only where any error reaches the caller. What a server's script prints is no convention."""
    if clue.convention is None:
        return False
    if clue.evidence == "raised":
        return kind in ("program", "graphql")
    return clue.evidence != "command" or kind != "server"


def _as_meant(clue: Clue, kind: ProjectKind) -> Clue:
    """A class that has only its name to go by is a usage error, unless a GraphQL client gets it."""
    if clue.convention and clue.evidence == "raised" and kind == "graphql":
        return replace(clue, convention=replace(clue.convention, optional=False))
    return clue


def _strength(clue: Clue) -> tuple[bool, int, bool]:
    assert clue.convention
    return not clue.refuses, list(_SAYS).index(clue.evidence), not clue.convention.can_carry


def _adds_something(clue: Clue, inherited: Clue | None) -> bool:
    """Whether a class needs a convention of its own, given the one that it inherits."""
    if inherited is None or inherited.convention is None or clue.convention is None:
        return clue.refuses
    own, other = clue.convention, inherited.convention
    if clue.evidence == "handler":
        return replace(own, name=other.name) != other
    if clue.evidence == "table" and other.status and other.status == Slot(fixed=other.status.fixed):
        if clue.refuses != inherited.refuses:  # the row for `Gone`, under a base that is sent as 400
            return True
    adds_reason = own.can_carry and not other.can_carry and clue.evidence in ("table", "status")
    return adds_reason or (other.counts == "on-input" and own.counts == "always")


def _unplaced(clues: list[Clue], placed: set[str]) -> tuple[Unplaced, ...]:
    raised = [clue for clue in clues if clue.evidence == "raised" and placed.isdisjoint((clue.name, *clue.ancestors))]
    groups = grouped(raised, lambda clue: clue.name).items()
    found = [Unplaced(name, len(places), places[0].path, places[0].line) for name, places in groups]
    return tuple(sorted(found, key=lambda each: (-each.count, each.name)))


def _where(slot: Slot) -> str:
    if slot.table:
        return f"from {slot.table.rpartition('.')[2]}"
    if slot.class_name:
        return "from the name of the class"
    if names := (*slot.keywords, *slot.attributes):
        return f"from {names[0]}"
    return str(slot.fixed)
