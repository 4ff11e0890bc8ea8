"""The arguments of a call, and how they pass through a function's parameters to a call inside it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

import libcst as cst

from guard.conventions import Slot
from guard.scan.syntax.bindings import parameters_of
from guard.scan.syntax.source import Statement
from guard.scan.values.members import SELF
from guard.scan.values.model import (
    UNKNOWN,
    Collection,
    Parameter,
    Value,
    Values,
    as_json,
    from_outside,
    map_inside,
    not_empty,
    union,
)
from guard.scan.values.project import Place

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

    def all_but(self, slot: Slot | None) -> Values:
        """The values of every argument, less those of a slot's keywords."""
        left_out = slot.keywords if slot else ()
        by_keyword = [lazy for name, lazy in self.keywords.items() if name not in left_out]
        return union(lazy() for lazy in (*self.positional, *by_keyword))

    def without(self, slot: Slot) -> Arguments:
        """The same call, with nothing given for a slot."""
        positional: list[Lazy] = [tuple if at == slot.position else lazy for at, lazy in enumerate(self.positional)]
        keywords = {name: lazy for name, lazy in self.keywords.items() if name not in slot.keywords}
        return replace(self, positional=positional, keywords=keywords)

    def may_hide(self, slot: Slot | None) -> bool:
        """Whether the slot may be filled by `*` or `**`."""
        if slot is None:
            return False
        by_keyword = self.more_keywords and bool(slot.keywords)
        by_position = self.more_positional and slot.position is not None
        return (by_keyword or by_position) and not self.get(slot)


class Invocation:
    """One call of a function. It turns values inside the function into values at the call."""

    def __init__(
        self,
        function: Statement,
        given: Arguments,
        *,
        skips_self: bool,
        class_attribute: Callable[[str], Values] = lambda name: (),
    ) -> None:
        """For an `__init__`, `class_attribute` looks a name up in the class that is called."""
        self.function = function
        self.given = given
        self.hidden: set[str] = set()
        """The parameters that were asked for, and that `*` or `**` may fill."""
        self._class_attribute = class_attribute
        declared = parameters_of(function)
        ordered = [parameter.name.value for parameter in (*declared.posonly_params, *declared.params)]
        if skips_self:
            ordered = ordered[1:]
        self.slots = {name: Slot((name,), position) for position, name in enumerate(ordered)}
        self.slots |= {each.name.value: Slot((each.name.value,)) for each in declared.kwonly_params}
        self._rest = given.positional[len(ordered) :]
        self._args = declared.star_arg.name.value if type(declared.star_arg) is cst.Param else None
        self._kwargs = declared.star_kwarg.name.value if declared.star_kwarg else None

    @property
    def every_parameter(self) -> list[str]:
        return [*self.slots, *filter(None, (self._args, self._kwargs))]

    def keyword_for(self, slot: Slot | None) -> str:
        """The first of a slot's keywords that the function takes. Empty if it takes none."""
        keywords = slot.keywords if slot else ()
        return next((name for name in keywords if name in self.slots or self._kwargs), "")

    def at_call(self, values: Values) -> Values:
        """`{"code": code}` becomes `{"code": "late"}` for a call that gives `code="late"`."""
        return map_inside(from_outside(values), self._argument)

    def rest_for(self, values: Values) -> list[Lazy] | None:
        """What `*args` stands for, if these values are the function's own `args`."""
        match values:
            case (Parameter(function=self.function, name=self._args),):
                return self._rest
        return None

    def _argument(self, value: Value) -> Values:
        if not isinstance(value, Parameter) or value.function is not self.function:
            return (value,)
        given = self.given
        if value.name == self._args:
            return (Collection(union(lazy() for lazy in self._rest), spread=_unknown_if(given.more_positional)),)
        if value.name == self._kwargs:
            keyed = {name: lazy() for name, lazy in given.keywords.items() if name not in self.slots}
            return (Collection(keyed=keyed, spread=_unknown_if(given.more_keywords)),)
        is_among_keywords = self._kwargs and not value.name.startswith(SELF)
        slot = self.slots.get(value.name, Slot((value.name,)) if is_among_keywords else None)
        if given.may_hide(slot):
            self.hidden.add(value.name)
        if value.name.startswith(SELF):
            values = self._class_attribute(value.name.removeprefix(SELF)) or value.guess
        else:
            values = given.get(slot) or from_outside(value.default)
        if value.fallback and not not_empty(values):
            values = self.at_call(value.fallback)
        return as_json(values) if value.serialised else values


def arguments_of(place: Place, call: cst.Call, outer: Invocation | None = None) -> Arguments:
    """Read a call's arguments. With `outer`, the call stands in a function, and they are as its caller sees them."""

    known: dict[cst.BaseExpression, Values] = {}

    def read(node: cst.BaseExpression) -> Values:
        if node not in known:
            known[node] = place.value_of(node)
        return outer.at_call(known[node]) if outer else known[node]

    found = Arguments()
    for argument in call.args:
        if argument.keyword:
            found.keywords[argument.keyword.value] = partial(read, argument.value)
        elif argument.star == "**":
            _spread_keywords(found, read(argument.value))
        elif argument.star:
            _spread_positional(found, place.value_of(argument.value) if outer else (), outer)
        elif not found.more_positional:
            found.positional.append(partial(read, argument.value))
    return found


def _spread_positional(found: Arguments, values: Values, outer: Invocation | None) -> None:
    """Only a function's own `*args` can be read."""
    if outer and (rest := outer.rest_for(values)) is not None:
        found.positional += rest
        found.more_positional |= outer.given.more_positional
    else:
        found.more_positional = True


def _spread_keywords(found: Arguments, values: Values) -> None:
    for value in values:
        if isinstance(value, Collection):
            found.keywords |= {name: partial(tuple, inside) for name, inside in value.keyed.items()}
            found.more_keywords |= bool(value.items)
            _spread_keywords(found, value.spread)
        else:
            found.more_keywords = True


def _unknown_if(condition: bool) -> Values:
    return UNKNOWN if condition else ()
