"""As much as the source tells of what an expression holds. An expression has one value for each way it can go."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import libcst as cst

from guard.conventions import Convention
from guard.scan.syntax.source import Statement


class Symbol(NamedTuple):
    """The constant or the enum member that a value was read from."""

    name: str
    enum: Statement | None = None


@dataclass(frozen=True, slots=True)
class Text:
    shape: str = "{}"
    """Its literal parts, with `{}` for the rest. Only those that stand in the site's own function are kept."""
    value: str | None = None
    """All of it, if the source gives that."""
    prose: bool = True
    """It is meant for people, so it is no code."""
    code: Values = ()
    """The Reason that is attached to it, as by DRF's `ErrorDetail`."""
    wording: str = field(default="", compare=False)
    """Its shape where it was written, if that was in another function."""
    of_exception: bool = field(default=False, compare=False)
    symbol: Symbol | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class Constant:
    value: int | bool | None
    symbol: Symbol | None = field(default=None, compare=False)


class ForwardedStatus(Constant):
    """An object's `status_code`. In `return body, error.status_code` the status is that of an error built elsewhere."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class EmptyBranch:
    """The `None` of `x if c else None`."""


@dataclass(frozen=True, slots=True)
class Error:
    """A validation error, or something made of some."""

    convention: Convention | None = None
    caught: bool = False
    supposed: bool = False
    """It is taken for one only because a callee put it into a collection that started empty."""
    whole: bool = True
    """It is the error itself, as against its details."""
    codeless: bool = False
    """Its texts have lost their codes, as those of a form's `errors` have."""


@dataclass(frozen=True, slots=True)
class OtherException:
    """An exception that is no validation error."""


@dataclass(frozen=True, eq=False)
class Collection:
    """A list, tuple, set or dict."""

    items: Values = ()
    keyed: dict[str, Values] = field(default_factory=dict)
    """What it holds under literal keys."""
    spread: Values = ()
    """Other collections whose content it takes in, as in `{**other}`."""
    serialised: bool = False
    """It has been turned into JSON."""
    gathered_in: tuple[Statement, ...] = ()
    """The statements that added text to it."""
    added_by: tuple[Statement, cst.BaseExpression] | None = None
    """For an entry such as `{"type": "late"}`, the call that added it to a list, or the name before `+=`."""

    @property
    def members(self) -> Values:
        return (*self.items, *(value for values in self.keyed.values() for value in values), *self.spread)

    @cached_property
    def any_member(self) -> Values:
        """What an index gives. It is kept, since a table of thousands of messages has as many readers."""
        return anonymous(self.members)

    def map(self, change: Callable[[Values], Values]) -> Collection:
        keyed = {key: change(values) for key, values in self.keyed.items()}
        return replace(self, items=change(self.items), keyed=keyed, spread=change(self.spread))


@dataclass(frozen=True, slots=True)
class Parameter:
    function: Statement
    name: str
    guess: Values
    """What its annotation or name says that it holds."""
    default: Values = ()
    fallback: Values = ()
    """The `y` of `parameter or y`."""
    serialised: bool = False


@dataclass(frozen=True, slots=True)
class Definition:
    """A class or function of the project."""

    statement: Statement

    @property
    def short_name(self) -> str:
        return self.statement.name


@dataclass(frozen=True, slots=True)
class External:
    """Something from outside the project, by its dotted name."""

    name: str

    @property
    def short_name(self) -> str:
        return self.name.rpartition(".")[2]


@dataclass(frozen=True, slots=True)
class Module:
    path: str


@dataclass(frozen=True, slots=True)
class Instance:
    of: Definition | External


@dataclass(frozen=True, slots=True)
class Unknown:
    from_call: bool = False


Named = Definition | External
Value = (
    Text
    | Constant
    | EmptyBranch
    | Error
    | OtherException
    | Collection
    | Parameter
    | Named
    | Module
    | Instance
    | Unknown
)
Values = tuple[Value, ...]

NONE = Constant(None)
UNKNOWN: Values = (Unknown(),)
UNKNOWN_RESULT: Values = (Unknown(from_call=True),)
TEXT: Values = (Text(),)
TEXT_OF_EXCEPTION: Values = (Text(of_exception=True),)
TEXT_OR_CODE: Values = (Text(prose=False),)
"""A string that is text where it is given as a message, and a code where it is given as one."""


def literal(text: str) -> Text:
    """A string literal. It is prose unless it is one word in ASCII."""
    return Text(text, text, prose=not text.isascii() or text.split() != [text])


def words_of(text: Text) -> str:
    """Its literal parts, wherever they were written."""
    return text.wording if text.shape == "{}" else text.shape


def named(values: Values, symbol: Symbol) -> Values:
    """The same values, as read from a constant or an enum member."""
    return tuple(replace(value, symbol=symbol) if isinstance(value, Text | Constant) else value for value in values)


def as_json(values: Values) -> Values:
    """The same values, once they have been serialised."""
    return tuple(
        replace(value, serialised=True) if isinstance(value, Collection | Parameter) else value for value in values
    )


def collections_in(values: Values) -> list[Collection]:
    """The collections among some values and inside them, at any depth."""
    found = {value: None for value in values if isinstance(value, Collection)}
    waiting = list(found)
    for collection in waiting:
        for inner in collection.members:
            if isinstance(inner, Collection) and inner not in found:
                found[inner] = None
                waiting.append(inner)
    return waiting


def union(alternatives: Iterable[Values]) -> Values:
    found: list[Value] = []
    for values in alternatives:
        found += values
    if len(found) < 2:  # as most are, and hashing a value is slow
        return tuple(found)
    return tuple(dict.fromkeys(found))


def any_is(values: Iterable[Value], *types: type) -> bool:
    return any(isinstance(value, types) for value in values)


def all_are(values: Iterable[Value], *types: type) -> bool:
    return all(isinstance(value, types) for value in values)


def only(values: Values, *types: type) -> Values:
    return tuple(value for value in values if isinstance(value, types))


def is_class(value: Value) -> bool:
    """Whether it is a class of the project."""
    return isinstance(value, Definition) and value.statement.keyword == "class"


def is_function(value: Value) -> bool:
    """Whether it is a function of the project."""
    return isinstance(value, Definition) and value.statement.keyword == "def"


def is_empty(value: Value) -> bool:
    """Whether it is `None`, a boolean or blank text, none of which is a Reason."""
    if isinstance(value, Text):
        return value.value is not None and not value.value.strip()
    if isinstance(value, Constant):
        return value.value is None or isinstance(value.value, bool)
    return isinstance(value, EmptyBranch)


def not_empty(values: Values) -> Values:
    return tuple(value for value in values if not is_empty(value))


def literals(values: Iterable[Value]) -> list[str]:
    """The texts and numbers whose value the source gives."""
    return [str(value.value) for value in values if isinstance(value, Text | Constant) and value.value is not None]


def with_guesses(values: Values) -> Values:
    """The same values, with each parameter replaced by what it seems to hold."""
    if not any_is(values, Parameter):
        return values
    return union(value.guess if isinstance(value, Parameter) else (value,) for value in values)


def flatten(values: Values) -> Iterator[Value]:
    """Everything inside the collections, at any depth: for `{"a": ["text", error]}`, the text and the error."""
    stack, seen = list(reversed(values)), set()
    while stack:
        value = stack.pop()
        if value in seen:
            continue
        seen.add(value)
        if isinstance(value, Collection):
            stack += reversed(value.members)
        elif isinstance(value, Parameter):
            stack += value.guess
        else:
            yield value


def map_inside(values: Values, change: Callable[[Value], Values]) -> Values:
    """The same collections, with `change` applied to all else in them."""
    changed: dict[Collection, Values] = {}

    def each(value: Value) -> Values:
        if not isinstance(value, Collection):
            return change(value)
        if value not in changed:
            changed[value] = (value.map(lambda inner: union(map(each, inner))),)
        return changed[value]

    return union(map(each, values))


def from_outside(values: Values) -> Values:
    """Values as another function sees them. Their text is not its own, so it does not name that function's sites."""
    if not any_is(values, Text, Collection):
        return values
    return map_inside(values, _without_shape)


def _without_shape(value: Value) -> Values:
    if isinstance(value, Text) and value.shape != "{}":
        return (replace(value, shape="{}", wording=value.shape),)
    return (value,)


def anonymous(values: Values, *, keep_literals: bool = False) -> Values:
    """Values as a call or an index gives them: text is still text and an error an error, but not which one."""

    def change(value: Value) -> Values:
        if isinstance(value, Parameter):
            return anonymous(value.guess)
        if isinstance(value, Text):
            text = Text(prose=value.prose, code=value.code and UNKNOWN)
            return (replace(text, value=value.value, wording=words_of(value)) if keep_literals else text,)
        if value == NONE or isinstance(value, Error | OtherException | Instance):
            return (value,)
        return UNKNOWN_RESULT

    return map_inside(values, change)


def elements(values: Values) -> Values:
    """What iterating over them gives, or indexing with something that is not a literal key."""
    found: list[Values] = []
    for value in with_guesses(values):
        if isinstance(value, Collection):
            found.append(value.any_member)
        elif isinstance(value, Error | Text):
            found.append(anonymous((value,)))
        else:
            found.append(UNKNOWN)
    present = [value for value in union(found) if value != NONE]
    return union(UNKNOWN if isinstance(value, Unknown) else (value,) for value in present) or UNKNOWN


def _as_looked_up(value: Value) -> Values:
    """A code keeps its value through `CODES["late"]`, and text does not name the site."""
    if isinstance(value, Constant | EmptyBranch):
        return (value,)
    found = anonymous((value,), keep_literals=True)
    return union(UNKNOWN if isinstance(each, Unknown) else (each,) for each in found)


def under_key(values: Values, key: str) -> Values:
    """What `values[key]` gives. The `"msg"` of an error is text."""
    having = [value for value in values if isinstance(value, Collection) and key in value.keyed]
    if having and len(having) == len(values):
        held = union(value.keyed[key] for value in having)
        found = tuple(value for value in map_inside(held, _as_looked_up) if value != NONE) or UNKNOWN
    else:
        found = elements(values)
    if key in ("msg", "message") and any_is(found, Error):
        return TEXT
    return found
