"""Whether the caller's input led to an error. It decides for the errors that also report other failures.

`raise ToolError("The title is too long")` refuses input, and `raise ToolError("The upstream timed out")` does not.
The first of `_RULES` that has an opinion decides.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from guard.conventions import codes
from guard.conventions.builtin import idiom
from guard.scan.filters import flow
from guard.scan.sites.model import BuiltError
from guard.scan.sites.reasons import reasons_of
from guard.scan.syntax.bindings import parameters, parameters_of
from guard.scan.syntax.conditions import first_clause, guard_of, previous_clause
from guard.scan.syntax.source import Statement
from guard.scan.values.model import Text, literals, words_of
from guard.scan.values.project import Place

_MOST_CLAUSES = 50
_NOT_THE_INPUT = re.compile(
    r"\b(?:not found|no such|does ?n[o']t exist|not exist|no .{1,40} found|(?:not|n't|unable to) find|forbidden"
    r"|permission|unauthori[sz]ed|unauthenticated|not (?:authori[sz]ed|authenticated|logged in|installed|configured)"
    r"|not running|access denied|internal|upstream|timed out|unavailable|rate limit|environment variable|install it"
    r"|pip install|credentials?|api key|aborted|cancell?ed)\b"
)
_THE_INPUT = re.compile(
    r"(?<![\w-])--[a-z]|\b(?:invalid|must|required|requires|malformed|unknown|unrecogni[sz]ed|unsupported|expected"
    r"|missing|should be|not (?:a )?valid|not supported|too (?:long|short|many|few|large|big|small)|cannot be"
    r"|can ?not use|can't use|only one|at (?:least|most)|out of range|exceeds?|provide|specify|parse|usage|empty"
    r"|mutually|duplicate)\b"
)
_OWN_STATE = re.compile(r"\bnot (?:set|configured|initiali[sz]ed)\b")
_FAULT_OF_SET_UP = re.compile("(?:Configuration|Connection|Timeout)Error$|ImproperlyConfigured")
_A_FAILURE = re.compile(r"\b(?:fail(?:ed|ure|s)?|could ?n[o']t|unable to|unexpected error|error \w+ing|went wrong)\b")


@dataclass(frozen=True)
class _Evidence:
    words: str
    """Its message, in lower case."""
    codes: str
    """The words of its Reasons and of its class's name."""
    has_reason: bool
    reads_input: bool
    """A condition above it mentions the caller's input."""
    caught: frozenset[str] | None
    """The names in the `except` that it stands under. None if it stands under none."""
    needs_condition: bool


def refuses_input(place: Place, error: BuiltError, given: frozenset[str] | None = None) -> bool:
    """`given` are the parameters that hold input. By default all of the function's do."""
    reasons = literals(reasons_of(error))
    texts = [words_of(value) for value in (*error.contents, *error.arguments) if isinstance(value, Text)]
    guard = guard_of(place.statement)
    evidence = _Evidence(
        words=" ".join([*texts, *_is_absent(guard)]).lower(),
        codes=" ".join(word for code in (*reasons, error.name) for word in codes.words_in(code)),
        has_reason=bool(reasons),
        reads_input=_reads_input(place, given),
        caught=frozenset(guard.words()) if guard and guard.keyword == "except" else None,
        needs_condition=error.convention.form in ("value-error", "exit", "returned-exit", "returned-error"),
    )
    return next(verdict for applies, verdict in _RULES if applies(evidence))


_RULES: list[tuple[Callable[[_Evidence], object], bool]] = [
    (lambda it: _NOT_THE_INPUT.search(it.codes), False),  # extensions={"code": "NOT_FOUND"}
    (lambda it: it.needs_condition and not it.reads_input, False),  # `if not shutil.which("git"): sys.exit(...)`
    (lambda it: it.has_reason, True),
    (lambda it: _NOT_THE_INPUT.search(it.words), False),  # "No such table"
    (lambda it: _THE_INPUT.search(it.words), True),  # "--jobs must be positive"
    (lambda it: it.caught is not None and it.caught.isdisjoint(idiom("parse-errors")), False),  # `except OSError:`
    (lambda it: it.caught is None and _A_FAILURE.search(it.words), False),  # "The upload failed"
    (lambda it: it.reads_input, True),
    (lambda it: True, False),
]


def reports_own_state(place: Place, error: BuiltError) -> bool:
    """True for `if client is None: raise Refused("The client is not set")` in a function that is given nothing, and
    for one under `except ConnectionError:` where the `try` used no input.

    A project's own class often serves for its own faults too. A framework's error is only ever built for a client.
    """
    guard = guard_of(place.statement)
    if error.convention.packages or error.convention.framework or not guard or reasons_of(error):
        return False
    if guard.keyword == "except" and any(map(_FAULT_OF_SET_UP.search, guard.words())):
        return not _reads_input(place, None)
    function = place.statement.owner
    if function is None or function.keyword != "def" or function.first_parameter or function.owner:
        return False
    words = " ".join(words_of(value) for value in (*error.contents, *error.arguments) if isinstance(value, Text))
    return bool(_OWN_STATE.search(words)) and not _reads_input(place, None)


def _is_absent(guard: Statement | None) -> list[str]:
    """`if not table.exists():` says "not found", whatever the message does."""
    words = guard.words() if guard else []
    return ["not found"] if words[1:2] == ["not"] and words[-1] == "exists" else []


def input_names(place: Place, function: Statement, given: frozenset[str] | None) -> set[str]:
    """The names in a function that hold the caller's input, or something that was worked out from it."""

    def work_out() -> set[str]:
        names = set(idiom("input-names"))
        if given is not None:
            names |= given
        else:
            names |= {each.name.value for each in parameters(parameters_of(function))} - set(idiom("context-names"))
        if function.owner and function.owner.keyword == "def":
            names |= input_names(place, function.owner, None)
        return flow.derived_from(place.narrowing, names, function)

    return place.project.remember(("input", function, given), work_out, set())


def _reads_input(place: Place, given: frozenset[str] | None) -> bool:
    function = place.statement.owner
    names = set(idiom("input-names"))
    if function and function.keyword == "def":
        names = input_names(place, function, given)
    return any(not names.isdisjoint(statement.words()) for statement in _deciding(place.statement))


def _deciding(statement: Statement) -> Iterator[Statement]:
    """The statements that decide whether one runs: the headers above it, and what an `except` answers for."""
    headers = list(statement.ancestors())
    for header in headers:
        yield header
        if header.keyword == "except":
            attempt = first_clause(header)
            yield from (statement.source[index] for index in range(attempt.index + 1, attempt.stop))
        for _ in range(_MOST_CLAUSES):
            if header.keyword not in ("else", "elif"):
                break
            yield (header := previous_clause(header))
    if guard_of(statement) is None and statement.parent:  # what is left when the tests before it have not returned
        yield from (each for each in statement.parent.block() if each.is_header and each.index < statement.index)
