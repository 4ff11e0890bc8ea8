"""As much as the source tells of what an expression holds. An expression has one value for each way it can go."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from guard.scan.ecosystems import Kind
from guard.scan.syntax.source import Statement


@dataclass(frozen=True, slots=True)
class Text:
    shape: str = "{}"
    """Its literal parts, as far as they stand in the function."""
    value: str | None = None
    prose: bool = True
    code: Values = ()
    """The Reason that DRF's `ErrorDetail` attaches to it."""


@dataclass(frozen=True, slots=True)
class Constant:
    value: int | bool | None


class StatusCode(Constant):
    """An object's `status_code`. In `return body, error.status_code` the status is that of an error built elsewhere."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class EmptyArm:
    """The `None` of `x if c else None`."""


@dataclass(frozen=True, slots=True)
class Error:
    """A validation error, or something made of some."""

    kind: Kind | None = None
    caught: bool = False
    supposed: bool = False
    """It is taken for one only because a callee put it into a collection that started empty."""


@dataclass(frozen=True, slots=True)
class Foreign:
    """Any other exception."""


@dataclass(frozen=True, eq=False)
class Group:
    """A list, tuple, set or dict."""

    items: Values = ()
    keyed: dict[str, Values] = field(default_factory=dict)
    spread: Values = ()
    """Other collections whose content it takes in."""

    @property
    def members(self) -> Values:
        return (*self.items, *(value for values in self.keyed.values() for value in values), *self.spread)

    @cached_property
    def as_data(self) -> Values:
        """Its members, as an index gives them. A table of thousands of messages has as many readers."""
        return data(self.members)

    def map(self, change: Callable[[Values], Values]) -> Group:
        return Group(change(self.items), {key: change(v) for key, v in self.keyed.items()}, change(self.spread))


@dataclass(frozen=True, slots=True)
class Parameter:
    function: Statement
    name: str
    guess: Values
    """What its annotation or name says that it holds."""
    default: Values = ()
    fallback: Values = ()
    """The `y` of `parameter or y`."""


@dataclass(frozen=True, slots=True)
class Definition:
    """A class or function of the project."""

    statement: Statement


@dataclass(frozen=True, slots=True)
class External:
    """Something from outside the project, by its dotted name."""

    name: str


@dataclass(frozen=True, slots=True)
class Module:
    path: str


@dataclass(frozen=True, slots=True)
class Instance:
    of: Definition | External


@dataclass(frozen=True, slots=True)
class Opaque:
    called: bool = False
    """It is the result of a call."""


Value = (
    Text
    | Constant
    | EmptyArm
    | Error
    | Foreign
    | Group
    | Parameter
    | Definition
    | External
    | Module
    | Instance
    | Opaque
)
Values = tuple[Value, ...]

OPAQUE: Values = (Opaque(),)
TEXT: Values = (Text(),)


def literal(text: str) -> Text:
    return Text(text, text, prose=not text.isascii() or text.split() != [text])


def union(alternatives: Iterable[Values]) -> Values:
    return tuple(dict.fromkeys(value for values in alternatives for value in values))


def is_empty(value: Value) -> bool:
    """Whether it is no Reason at all."""
    if isinstance(value, Text):
        return value.value is not None and not value.value.strip()
    if isinstance(value, Constant):
        return value.value is None or isinstance(value.value, bool)
    return isinstance(value, EmptyArm)


def spelt(values: Iterable[Value]) -> list[str]:
    """The texts and numbers among them whose value the source gives."""
    return [str(value.value) for value in values if isinstance(value, Text | Constant) and value.value is not None]


def guessed(values: Values) -> Values:
    """With each parameter replaced by what it seems to hold."""
    return union(value.guess if isinstance(value, Parameter) else (value,) for value in values)


def leaves(values: Values) -> Iterator[Value]:
    """Everything inside, at any depth."""
    stack, seen = list(reversed(values)), set()
    while stack:
        value = stack.pop()
        if value in seen:
            continue
        seen.add(value)
        if isinstance(value, Group):
            stack += reversed(value.members)
        elif isinstance(value, Parameter):
            stack += value.guess
        else:
            yield value


def rebuilt(values: Values, change: Callable[[Value], Values]) -> Values:
    """The same collections, with `change` applied to all else in them."""
    groups: dict[Group, Values] = {}

    def each(value: Value) -> Values:
        if not isinstance(value, Group):
            return change(value)
        if value not in groups:
            groups[value] = (value.map(lambda inner: union(map(each, inner))),)
        return groups[value]

    return union(map(each, values))


def distant(values: Values) -> Values:
    """As seen from another function, where the text is not the site's own."""
    return rebuilt(values, lambda value: (replace(value, shape="{}") if isinstance(value, Text) else value,))


def data(values: Values, *, exact: bool = False) -> Values:
    """As a call or an index gives them: errors, text and collections keep their nature, and nothing its identity."""

    def change(value: Value) -> Values:
        if isinstance(value, Parameter):
            return data(value.guess)
        if isinstance(value, Text):
            return (Text(value=value.value if exact else None, prose=value.prose, code=value.code and OPAQUE),)
        if value == Constant(None) or isinstance(value, Error | Foreign | Instance):
            return (value,)
        return (Opaque(called=True),)

    return rebuilt(values, change)


def elements(values: Values, key: str | None = None) -> Values:
    """What indexing or iterating over them gives."""
    if key is not None and values and all(isinstance(value, Group) and key in value.keyed for value in values):
        values = tuple(Group(value.keyed[key]) for value in values if isinstance(value, Group))
    inside = (
        value.as_data if isinstance(value, Group) else data((value,)) if isinstance(value, Error | Text) else OPAQUE
        for value in guessed(values)
    )
    found = [value for value in union(inside) if value != Constant(None)]
    return union([tuple(Opaque() if isinstance(value, Opaque) else value for value in found)]) or OPAQUE
