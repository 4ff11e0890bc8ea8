"""The classes and functions that names stand for, and their signatures."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import libcst as cst

from guard.conventions import Convention
from guard.conventions.builtin import idiom
from guard.scan.syntax.bindings import parameters_of, takes_self
from guard.scan.syntax.nodes import name_of, walk
from guard.scan.syntax.source import Statement
from guard.scan.values import attributes, classes
from guard.scan.values.model import Definition, External, Values
from guard.scan.values.project import Place, Project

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
    default: str = ""
    """As it is written, or empty."""
    classes: tuple[Symbol, ...] = ()
    """The project's classes that its annotation or its default names: the `Code` of `code: Code = Code.OTHER`."""

    def by_keyword_only(self) -> Parameter:
        return replace(self, position=None)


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
    def is_builtin(self) -> bool:
        return self.path is None and self.qualified_name.startswith(("builtins.", "typing.", "abc."))

    def mentions(self, word: str) -> bool:
        """Whether the code of its definition holds a word."""
        return self._statement is not None and bool(self._statement.source.offsets(word, self._statement))

    @property
    def owner(self) -> Symbol | None:
        """The class or function that it is defined in."""
        if self._statement and self._statement.owner:
            return Symbol(Definition(self._statement.owner), self._project)
        return None

    @property
    def convention(self) -> Convention | None:
        """The convention for this very class or function. A subclass has none of its own."""
        return classes.convention_of(self._project, self._value)

    def decorator_names(self) -> list[str]:
        """`["registry"]` for a class under `@errors.registry(...)`."""
        if self._statement is None:
            return []
        found = []
        for statement in self._statement.decorators():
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
        """The signature of a function, or of a class's own `__init__`, if the project defines it.

        The signature of a dataclass has the fields that the class itself declares.
        """
        if not isinstance(self._value, Definition):
            return None
        function = classes.initializer(self._project, self._value) if self.is_class else self._value.statement
        if function:
            return _signature_of(Place(self._project, function))
        if self.is_class and set(self.decorator_names()) & set(idiom("makes-init")):
            has_fields_above = any(base.is_class for base in self.lineage()[1:])
            return _signature_of_fields(Place(self._project, self._value.statement), has_fields_above)
        return None

    @property
    def _statement(self) -> Statement | None:
        return self._value.statement if isinstance(self._value, Definition) else None


def symbols_among(values: Values, project: Project) -> list[Symbol]:
    return [Symbol(value, project) for value in values if isinstance(value, Definition | External)]


def _signature_of(place: Place) -> Signature:
    function = place.statement
    declared = parameters_of(function)
    ordered = [*declared.posonly_params, *declared.params]
    if takes_self(function):
        ordered = ordered[1:]
    parameters = {}
    for position, parameter in enumerate([*ordered, *declared.kwonly_params]):
        name = parameter.name.value
        parameters[name] = replace(
            _parameter(place, name, parameter.annotation, parameter.default),
            position=position if position < len(ordered) else None,
            takes_keyword=parameter not in declared.posonly_params,
            reads=len(uses_of(name, function)),
        )
    return Signature(function.qualified_name, parameters, takes_any_keyword=declared.star_kwarg is not None)


def _signature_of_fields(cls: Place, has_fields_above: bool) -> Signature:
    parameters: dict[str, Parameter] = {}
    for statement in cls.statement.block():
        match statement.node:
            case cst.SimpleStatementLine([cst.AnnAssign(cst.Name(name), annotation, default)]):
                parameter = _parameter(Place(cls.project, statement), name, annotation, default)
                if "ClassVar" not in parameter.annotation and "init=False" not in parameter.default:
                    parameters[name] = replace(parameter, position=None if has_fields_above else len(parameters))
    return Signature(cls.statement.qualified_name, parameters, takes_any_keyword=has_fields_above)


def _parameter(
    place: Place, name: str, annotation: cst.Annotation | None, default: cst.BaseExpression | None
) -> Parameter:
    declared = annotation.annotation if annotation else None
    named: list[Symbol] = []
    for expression in filter(None, (declared, default)):
        for node, _ in walk(expression):
            if isinstance(node, cst.Name | cst.Attribute) and name_of(node)[:1].isupper():
                named += symbols_among(place.value_of(node), place.project)
    own_classes = tuple(dict.fromkeys(symbol for symbol in named if symbol.is_class))
    return Parameter(name, None, True, _code_of(declared), 1, _code_of(default), own_classes)


def _code_of(expression: cst.BaseExpression | None) -> str:
    return _ANY_MODULE.code_for_node(expression) if expression else ""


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
