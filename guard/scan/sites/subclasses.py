"""The error that a class of the project builds: through each `__init__` and class attribute, up to its convention."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import libcst as cst

from guard.conventions import Convention, Slot
from guard.scan.sites import direct
from guard.scan.sites.arguments import Arguments, Invocation, Lazy, arguments_of
from guard.scan.sites.model import BuiltError
from guard.scan.syntax.bindings import parameters, parameters_of
from guard.scan.syntax.nodes import name_of
from guard.scan.syntax.source import Statement
from guard.scan.values import attributes, classes
from guard.scan.values.model import (
    Constant,
    Definition,
    Error,
    Named,
    Text,
    Value,
    Values,
    any_is,
    flatten,
    from_outside,
    literal,
    not_empty,
    union,
)
from guard.scan.values.project import Place, Project

_BUILT_FORMS = ("error", "response", "method", "exit", "value-error")


def built_by(project: Project, cls: Value, given: Arguments) -> BuiltError | None:
    """None if it is no class with a convention, or if its status cannot refuse input."""
    convention = classes.inherited_convention(project, cls)
    if convention is None or convention.form not in _BUILT_FORMS or not isinstance(cls, Named):
        return None
    if isinstance(cls, Definition) and not classes.is_from_framework(project, cls):
        return _Construction(project, convention, cls, given).error()
    return direct.built_from(project, convention, cls.short_name, given)


class _Init(NamedTuple):
    """One `__init__` that runs."""

    invocation: Invocation
    hands_over: int
    """The index of the statement that calls the next `__init__`."""


class _Construction:
    """One call of a class, followed through the `__init__` of each class in its lineage."""

    def __init__(self, project: Project, convention: Convention, cls: Definition, given: Arguments) -> None:
        self._project = project
        self._convention = convention
        self._cls = cls
        self._given = given
        self._below: list[_Init] = []
        """Those of the subclasses of the class that has the convention."""
        self._from_root: list[_Init] = []
        """Where that class is the project's own: its `__init__`, and those that it calls."""
        self._at_root = given
        """The arguments that reach that class."""
        self._follow_inits()
        if convention.reason and self._ignores(convention.reason):
            self._at_root = self._at_root.without(convention.reason)

    def error(self) -> BuiltError | None:
        convention = self._convention
        status = self._part(convention.status)
        reason = (
            self._part(convention.reason) if not status or direct.may_refuse(self._project, convention, status) else ()
        )
        error = direct.built_from(self._project, convention, self._cls.short_name, self._at_root, status, reason)
        if error is None:
            return None
        arguments = self._given.all_but(convention.reason) if self._below else ()
        message = error.message or self._default_message()
        if convention.wraps_errors and _are_errors(arguments):
            message = (Error(),)  # an aggregate, whatever it makes of them
        is_hidden = convention.reason is not None and any(init.invocation.hidden for init in self._below)
        return replace(
            error,
            message=message,
            arguments=arguments,
            hides_reason=error.hides_reason or is_hidden,
            indirect=bool(self._below),
            own_keyword=self._below[0].invocation.keyword_for(convention.reason) if self._below else "",
        )

    def _follow_inits(self) -> None:
        inits, passed = self._below, self._given
        for base in classes.lineage(self._project, self._cls):
            if inits is self._below and classes.convention_of(self._project, base):
                inits, self._at_root = self._from_root, passed
            if classes.is_from_framework(self._project, base):
                return
            if isinstance(base, Definition) and (function := classes.initializer(self._project, base)):
                invocation = Invocation(function, passed, skips_self=True, class_attribute=self._class_attribute)
                passed, hands_over = _passed_up(Place(self._project, function), invocation)
                inits.append(_Init(invocation, hands_over))

    def _part(self, slot: Slot | None) -> Values:
        """The status or the Reason, from the first of the places that may give it."""
        if slot is None:
            return ()
        places: tuple[Lazy, ...] = (
            lambda: self._set_on_self(self._below, (*slot.keywords, *slot.attributes)),
            lambda: self._at_root.get(slot),
            lambda: self._default(slot),
            lambda: self._set_on_self(self._from_root, slot.attributes),
            lambda: self._left_on_class(slot),
        )
        for place in places:
            if not_empty(values := place()):
                return values
        return ()

    def _ignores(self, slot: Slot) -> bool:
        """Whether the project's own `__init__` takes a parameter for an attribute, and never reads it."""
        if not self._from_root or not slot.attributes:
            return False
        invocation = self._from_root[0].invocation
        taken = invocation.slots.keys() & slot.keywords
        if not taken or _reads_any(invocation.function, {*taken, "locals", "vars"}):
            return False
        return _reads_any(invocation.function, set(invocation.slots))  # a body of `...` says nothing

    def _left_on_class(self, slot: Slot) -> Values:
        """The class's attribute, unless `self.code = code` hides it with None."""
        for invocation, _ in self._from_root:
            for name in slot.attributes:
                for place, node in attributes.set_on_self(Place(self._project, invocation.function), name):
                    is_always_run = place.statement.parent is invocation.function
                    if is_always_run and invocation.at_call(place.value_of(node)) == (Constant(None),):
                        return ()
        return attributes.first_class_attribute(self._project, self._cls, slot.attributes)

    def _class_attribute(self, name: str) -> Values:
        if name == "__name__":
            return from_outside((literal(self._cls.short_name),))
        return attributes.class_attribute(self._project, self._cls, name)

    def _set_on_self(self, inits: list[_Init], names: Iterable[str]) -> Values:
        """What an `__init__` sets. A framework's own overwrites whatever is set before it is called."""
        for invocation, hands_over in inits:
            since = hands_over if self._convention.packages else 0
            for name in names:
                assigned = attributes.set_on_self(Place(self._project, invocation.function), name)
                values = union(place.value_of(node) for place, node in assigned if place.statement.index >= since)
                if not_empty(values := invocation.at_call(values)):
                    return values
        return ()

    def _default(self, slot: Slot) -> Values:
        """The default of a parameter of the project's own error class, as in `def __init__(self, status=400)`."""
        if not self._from_root or self._at_root.get(slot) or self._at_root.may_hide(slot) or self._ignores(slot):
            return ()
        function = self._from_root[0].invocation.function
        for parameter in parameters(parameters_of(function)):
            if parameter.name.value in slot.keywords and parameter.default:
                return from_outside(Place(self._project, function).value_of(parameter.default))
        return ()

    def _default_message(self) -> Values:
        """A body that the class gives, as in `description = "Too late"`."""
        message = self._convention.message
        names = message.keywords if self._convention.reason_in_body else ()
        return attributes.first_class_attribute(self._project, self._cls, (*names, *message.attributes))


def _reads_any(function: Statement, names: set[str]) -> bool:
    """Whether a function does more with one of some variables than to test it."""
    for name in names:
        for offset in function.source.offsets(name, function):
            statement = function.source.at(offset)
            if not statement.is_header and any(_is_variable(name, *pair) for pair in statement.parents.items()):
                return True
    return False


def _is_variable(name: str, node: cst.CSTNode, above: cst.CSTNode | None) -> bool:
    """False for the `code` of `self.code` and of `code=1`."""
    is_label = node is getattr(above, "attr", None) or node is getattr(above, "keyword", None)
    return type(node) is cst.Name and node.value == name and not is_label


def _are_errors(values: Values) -> bool:
    inside = list(flatten(values))
    return any_is(inside, Error) and not any_is(inside, Text)


def _passed_up(init: Place, invocation: Invocation) -> tuple[Arguments, int]:
    """What an `__init__` gives to that of its base class, and the index of the statement that does."""
    for statement in init.narrowing.mentions("__init__", init.statement):
        if statement.owner is not init.statement:
            continue
        for node in statement.parents:
            if type(node) is cst.Call and type(node.func) is cst.Attribute and name_of(node.func) == "__init__":
                found = arguments_of(init.at(statement), node, invocation)
                if type(node.func.value) is not cst.Call:  # `Base.__init__(self, ...)`
                    del found.positional[:1]
                return found, statement.index
    return Arguments(invocation.given.positional[:1]), 0
