"""The arguments of a call, and how they pass through a function's parameters to a call inside it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import libcst as cst

from guard.scan.ecosystems import Slot
from guard.scan.meaning import members
from guard.scan.meaning.evaluate import value_of
from guard.scan.meaning.project import Place
from guard.scan.meaning.values import OPAQUE, Group, Parameter, Value, Values, distant, is_empty, rebuilt, union
from guard.scan.syntax.bindings import parameters_of
from guard.scan.syntax.source import Statement

Lazy = Callable[[], Values]
"""An argument is worked out only when it is needed, since that can mean opening other files."""


@dataclass
class Arguments:
    positional: list[Lazy] = field(default_factory=list)
    keywords: dict[str, Lazy] = field(default_factory=dict)
    more_positional: bool = False
    """There is a `*` argument that cannot be read."""
    more_keywords: bool = False

    def get(self, slot: Slot | None) -> Values:
        if slot is None:
            return ()
        for keyword in slot.keywords:
            if keyword in self.keywords:
                return self.keywords[keyword]()
        if slot.position is not None and slot.position < len(self.positional):
            return self.positional[slot.position]()
        return ()

    def every(self, *, but: Slot | None) -> list[Lazy]:
        left_out = but.keywords if but else ()
        return [*self.positional, *(lazy for name, lazy in self.keywords.items() if name not in left_out)]

    def may_hide(self, slot: Slot | None) -> bool:
        """Whether the slot may be filled by `*` or `**`."""
        if slot is None or self.get(slot):
            return False
        return (self.more_keywords and bool(slot.keywords)) or (self.more_positional and slot.position is not None)


class Passing:
    """One call of a function: turns values inside the function into values at the call."""

    def __init__(
        self, function: Statement, given: Arguments, *, bound: bool, attribute: Callable[[str], Values] | None = None
    ) -> None:
        """For an `__init__`, `attribute` looks a name up in the class that is called."""
        self._attribute = attribute
        self.function = function
        self.given = given
        params = parameters_of(function)
        ordered = [param.name.value for param in (*params.posonly_params, *params.params)][bound:]
        self._slots = {name: Slot((name,), position) for position, name in enumerate(ordered)}
        self._slots |= {param.name.value: Slot((param.name.value,)) for param in params.kwonly_params}
        self._rest = given.positional[len(ordered) :]
        self._star = params.star_arg.name.value if isinstance(params.star_arg, cst.Param) else None
        self._stars = params.star_kwarg.name.value if params.star_kwarg else None
        self.hidden: set[str] = set()
        """The parameters that were asked for, and that `*` or `**` may fill."""

    def __call__(self, values: Values) -> Values:
        return rebuilt(distant(values), self._argument)

    def spreads(self, values: Values) -> list[Lazy] | None:
        """What `*args` stands for, if these values are the function's own `args`."""
        own = len(values) == 1 and self._is_own(values[0], self._star)
        return self._rest if own else None

    def _is_own(self, value: Value, name: str | None) -> bool:
        return isinstance(value, Parameter) and value.function is self.function and value.name == name

    def _argument(self, value: Value) -> Values:
        if not isinstance(value, Parameter) or value.function is not self.function:
            return (value,)
        given = self.given
        if value.name == self._star:
            return (Group(union(lazy() for lazy in self._rest), spread=OPAQUE * given.more_positional),)
        if value.name == self._stars:
            keyed = {name: lazy() for name, lazy in given.keywords.items() if name not in self._slots}
            return (Group(keyed=keyed, spread=OPAQUE * given.more_keywords),)
        slot = self._slots.get(value.name)
        if given.may_hide(slot):
            self.hidden.add(value.name)
        values = given.get(slot) or distant(value.default)
        if value.name.startswith(members.SELF):
            values = (self._attribute and self._attribute(value.name.removeprefix(members.SELF))) or value.guess
        if value.fallback and all(map(is_empty, values)):
            return self(value.fallback)
        return values


def arguments_of(place: Place, call: cst.Call, passing: Passing | None = None) -> Arguments:
    """Read a call's arguments. With `passing`, the call stands in a function, and they are as its caller sees them."""

    def read(node: cst.BaseExpression) -> Values:
        return passing(value_of(place, node)) if passing else value_of(place, node)

    found = Arguments()
    for argument in call.args:
        if argument.keyword:
            found.keywords[argument.keyword.value] = partial(read, argument.value)
        elif argument.star == "**":
            _spread_keywords(found, read(argument.value))
        elif argument.star:
            rest = passing.spreads(value_of(place, argument.value)) if passing else None
            found.positional += rest or ()
            found.more_positional |= rest is None or bool(passing and passing.given.more_positional)
        elif not found.more_positional:
            found.positional.append(partial(read, argument.value))
    return found


def _spread_keywords(found: Arguments, values: Values) -> None:
    for value in values:
        if isinstance(value, Group):
            found.keywords |= {name: partial(tuple, held) for name, held in value.keyed.items()}
            found.more_keywords |= bool(value.items)
            _spread_keywords(found, value.spread)
        else:
            found.more_keywords = True
