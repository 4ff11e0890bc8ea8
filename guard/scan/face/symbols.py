"""The classes and functions that names stand for, and their signatures."""

from __future__ import annotations

from dataclasses import dataclass, field

import libcst as cst

from guard.scan.syntax.bindings import parameters_of, takes_self
from guard.scan.syntax.nodes import name_of
from guard.scan.syntax.source import Statement
from guard.scan.values import attributes, classes
from guard.scan.values.model import Definition, External, Values
from guard.scan.values.project import Project

_ANY_MODULE = cst.Module([])


@dataclass(frozen=True)
class Parameter:
    name: str
    position: int | None
    """From 0, and not counting `self`. None if it can be given only by keyword."""
    takes_keyword: bool
    annotation: str
    """As it is written, or empty."""
    reads: int
    """How often the function's body uses it."""


@dataclass(frozen=True)
class Signature:
    function: str
    """Its qualified name, such as `Refused.__init__`."""
    parameters: dict[str, Parameter]
    takes_any_keyword: bool
    """It has a `**kwargs`."""


@dataclass(frozen=True)
class Symbol:
    """A class or function of the project, or something that is imported from a library."""

    _value: Definition | External
    _project: Project = field(compare=False, repr=False)

    @property
    def name(self) -> str:
        return self._value.short_name

    @property
    def qualified_name(self) -> str:
        """`Outer.Inner` for one of the project's, and `package.module.Name` for a library's."""
        if isinstance(self._value, External):
            return self._value.name
        return self._value.statement.qualified_name

    @property
    def path(self) -> str | None:
        """The file that defines it. None for a library's."""
        return self._statement.source.path if self._statement else None

    @property
    def start(self) -> int:
        """The offset of its definition in that file."""
        return self._statement.start if self._statement else 0

    @property
    def is_class(self) -> bool:
        """Whether it is a class of the project."""
        return self._statement is not None and self._statement.keyword == "class"

    @property
    def owner(self) -> Symbol | None:
        """The class or function that it is defined in."""
        if self._statement and self._statement.owner:
            return Symbol(Definition(self._statement.owner), self._project)
        return None

    @property
    def convention(self) -> str | None:
        """The name of the convention for this very class or function. A subclass has none of its own."""
        kind = classes.convention_of(self._project, self._value)
        return kind.kind if kind else None

    def decorator_names(self) -> list[str]:
        """`["registry"]` for a class under `@errors.registry(...)`."""
        found = []
        for statement in self._statement.decorators() if self._statement else ():
            decorator = cst.ensure_type(statement.node, cst.Decorator).decorator
            found.append(name_of(decorator.func if isinstance(decorator, cst.Call) else decorator))
        return found

    def lineage(self) -> list[Symbol]:
        """The class and all that it inherits from, in the order of lookup."""
        return [Symbol(base, self._project) for base in classes.lineage(self._project, self._value)]

    def codes(self) -> dict[str, str]:
        """The value of each member of an enum, or of a class of constants."""
        if not isinstance(self._value, Definition):
            return {}
        found = attributes.codes_in(self._project, self._value)
        return {name: codes[0] for name, codes in found.items() if codes and codes[0]}

    def signature(self) -> Signature | None:
        """The signature of a function, or of a class's own `__init__`, if the project defines it."""
        if not isinstance(self._value, Definition):
            return None
        function = classes.initializer(self._project, self._value) if self.is_class else self._value.statement
        return _signature_of(function) if function else None

    @property
    def _statement(self) -> Statement | None:
        return self._value.statement if isinstance(self._value, Definition) else None


def symbols_among(values: Values, project: Project) -> list[Symbol]:
    return [Symbol(value, project) for value in values if isinstance(value, Definition | External)]


def _signature_of(function: Statement) -> Signature:
    declared = parameters_of(function)
    ordered = [*declared.posonly_params, *declared.params]
    if takes_self(function):
        ordered = ordered[1:]
    parameters = {}
    for position, parameter in enumerate([*ordered, *declared.kwonly_params]):
        name = parameter.name.value
        parameters[name] = Parameter(
            name,
            position=position if position < len(ordered) else None,
            takes_keyword=parameter not in declared.posonly_params,
            annotation=_ANY_MODULE.code_for_node(parameter.annotation.annotation) if parameter.annotation else "",
            reads=len(uses_of(name, function)),
        )
    return Signature(function.qualified_name, parameters, takes_any_keyword=declared.star_kwarg is not None)


def uses_of(name: str, function: Statement) -> list[tuple[Statement, cst.Name]]:
    """Where a function's body has a variable of this name. An attribute or a keyword of that name is none."""
    source = function.source
    found = []
    for statement in dict.fromkeys(map(source.at, source.offsets(name, function))):
        if statement is function:
            continue
        for node, parent in statement.parents.items():
            if not isinstance(node, cst.Name) or node.value != name:
                continue
            if node is not getattr(parent, "attr", None) and node is not getattr(parent, "keyword", None):
                found.append((statement, node))
    return found
