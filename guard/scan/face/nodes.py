"""A libcst node in its place: its offsets, its parts, and what it holds."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import libcst as cst

from guard.scan.face.contents import Contents, contents_of
from guard.scan.face.files import File, is_in_function
from guard.scan.face.spans import spans_of
from guard.scan.face.symbols import Symbol, symbols_among, uses_of
from guard.scan.syntax.bindings import Binding
from guard.scan.syntax.nodes import name_of
from guard.scan.syntax.source import Statement
from guard.scan.values import scopes
from guard.scan.values.model import Definition, Values
from guard.scan.values.project import Place, Project


@dataclass(frozen=True)
class Part:
    """An argument of a call, or an element of a list, tuple or dict."""

    name: str | None
    """Its keyword, or its key if that is a literal."""
    is_starred: bool
    value: Node
    whole: Node
    """It starts at the keyword, the key or the star."""


@dataclass(frozen=True)
class Node:
    """Asking for an offset raises `NoSpan` for the few statements that libcst cannot place."""

    syntax: cst.CSTNode
    statement: Statement = field(repr=False)
    """For the scanner's own use."""
    file: File = field(compare=False, repr=False)
    _project: Project = field(compare=False, repr=False)

    # Where it stands

    @property
    def start(self) -> int:
        return spans_of(self.statement).nodes[self.syntax][0]

    @property
    def end(self) -> int:
        return spans_of(self.statement).nodes[self.syntax][1]

    @property
    def text(self) -> str:
        """Its source, with its parentheses."""
        return self.file.text[self.start : self.end]

    @property
    def brackets(self) -> tuple[int, int]:
        """The offsets of the two brackets of a call, list or dict."""
        return spans_of(self.statement).brackets[self.syntax]

    @property
    def statement_span(self) -> tuple[int, int]:
        return self.statement.start, self.statement.end

    @property
    def statement_text(self) -> str:
        return self.file.text[self.statement.start : self.statement.end]

    def comments(self) -> list[str]:
        """The comments inside it."""
        spans = spans_of(self.statement).comments
        return [self.file.text[start:end] for start, end in spans if self.start <= start < self.end]

    # The code around it

    def at(self, syntax: cst.CSTNode, statement: Statement | None = None) -> Node:
        """Another node of the same statement."""
        return replace(self, syntax=syntax, statement=statement or self.statement)

    @property
    def parent(self) -> Node | None:
        """The node above it, within its statement."""
        above = self.statement.parents[self.syntax]
        return self.at(above) if above else None

    def parts(self) -> list[Part]:
        """The arguments of a call, the elements of a list, tuple or dict, or the value of a comprehension."""
        match self.syntax:
            case cst.Call(args=items) | cst.List(elements=items) | cst.Tuple(elements=items) | cst.Dict(elements=items):
                return [
                    Part(_name_of_item(item), _is_starred(item), self.at(item.value), self.at(item)) for item in items
                ]
            case cst.ListComp(elt=value) | cst.DictComp(value=value):
                return [Part(None, False, self.at(value), self.at(value))]
        return []

    def value_assigned_to_it(self) -> Node | None:
        """The `value` of `node = value`."""
        parent = self.parent
        if parent and isinstance(parent.syntax, cst.AssignTarget):
            parent = parent.parent
        if parent and isinstance(parent.syntax, cst.Assign | cst.AnnAssign):
            if parent.syntax.value is not None and parent.syntax.value is not self.syntax:
                return self.at(parent.syntax.value)
        return None

    def previous_statement(self) -> Node | None:
        """The simple statement right before this one in the same block."""
        if self.statement.index == 0:
            return None
        previous = self.statement.source[self.statement.index - 1]
        if previous.parent is not self.statement.parent or previous.is_header:
            return None
        return self.at(previous.node, previous)

    @property
    def scope(self) -> Symbol | None:
        """The function or class that it stands in."""
        owner = self.statement.owner
        return Symbol(Definition(owner), self._project) if owner else None

    @property
    def is_in_function(self) -> bool:
        return is_in_function(self.statement)

    def scope_decorators(self) -> list[Node]:
        """The decorators of the function that it stands in, without the `@`."""
        if self.statement.owner is None:
            return []
        statements = self.statement.owner.decorators()
        return [self.at(cst.ensure_type(each.node, cst.Decorator).decorator, each) for each in statements]

    def uses_in_scope(self, name: str) -> list[Node]:
        """Each use of a variable in the function that it stands in."""
        if self.statement.owner is None:
            return []
        return [self.at(syntax, statement) for statement, syntax in uses_of(name, self.statement.owner)]

    # What it means

    def contents(self) -> Contents:
        return contents_of(self._values(self.syntax))

    def symbols(self) -> list[Symbol]:
        """The classes, functions and library names that it can stand for."""
        return symbols_among(self._values(self.syntax), self._project)

    def look_up(self, dotted_name: str) -> list[Symbol]:
        """What a name would stand for if it were written here. Empty if it could be anything but a symbol."""
        values = self._values(cst.parse_expression(dotted_name))
        symbols = symbols_among(values, self._project)
        return symbols if len(symbols) == len(values) else []

    def is_global(self, name: str) -> bool:
        """Whether its module binds a name."""
        return bool(scopes.value_in(self._project, scopes.Variable(self.statement.source, None, name), 0))

    def assigned_value(self) -> Node:
        """The `len(x)` of a local variable that only `n = len(x)` binds. Any other node stands for itself."""
        if isinstance(self.syntax, cst.NamedExpr):
            return self.at(self.syntax.value)
        if not isinstance(self.syntax, cst.Name) or self.statement.owner is None:
            return self
        bindings = self._bindings(self.syntax.value)
        if len(bindings) == 1 and bindings[0].how == "assigned" and bindings[0].value:
            return self.at(bindings[0].value, bindings[0].statement)
        return self

    def _bindings(self, name: str) -> list[Binding]:
        return scopes.bindings_of(self._project, scopes.Variable(self.statement.source, self.statement.owner, name))

    def annotation(self) -> str:
        """The annotation of the parameter that this name is, if nothing else binds the name."""
        scope, name = self.scope, name_of(self.syntax)
        if scope is None or scope.is_class or not isinstance(self.syntax, cst.Name):
            return ""
        signature = scope.signature()
        bindings = self._bindings(name)
        if signature is None or name not in signature.parameters or len(bindings) > 1:
            return ""
        return signature.parameters[name].annotation

    def _values(self, syntax: cst.CSTNode) -> Values:
        if not isinstance(syntax, cst.BaseExpression):
            return ()
        return Place(self._project, self.statement).value_of(syntax)


def _name_of_item(item: cst.CSTNode) -> str | None:
    match item:
        case cst.Arg(keyword=cst.Name(keyword)):
            return keyword
        case cst.DictElement(key=cst.SimpleString(evaluated_value=str(key))):
            return key
    return None


def _is_starred(item: cst.CSTNode) -> bool:
    if isinstance(item, cst.Arg):
        return bool(item.star)
    return isinstance(item, cst.StarredElement | cst.StarredDictElement)
