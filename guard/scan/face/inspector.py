"""From a site back to the call that builds it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import libcst as cst

from guard.conventions import Convention, Slot
from guard.scan.face.files import File
from guard.scan.face.nodes import Node, Part
from guard.scan.face.symbols import Symbol, symbols_among
from guard.scan.model import Config, Site
from guard.scan.sites.describe import span
from guard.scan.sites.finder import ASSERTION
from guard.scan.syntax.nodes import name_of
from guard.scan.syntax.source import Statement
from guard.scan.tree import Tree
from guard.scan.values import imports
from guard.scan.values.evaluator import open_project


class SiteNotFound(Exception):
    """The file no longer holds the site, because it changed after the scan."""


@dataclass(frozen=True)
class Call:
    """What builds a site's error: mostly a call, and else what is raised, returned, assigned to or asserted."""

    site: Site
    node: Node
    convention: Convention
    callee: Symbol | None
    arguments: list[Part]
    message: Node | None
    """For an HTTP error, the body. This and the next three are None where the site does not give them."""
    reason: Node | None
    status: Node | None
    limit: Node | None

    def argument(self, slot: Slot) -> Node | None:
        return _argument(self.arguments, slot)


class Inspector:
    """Reads one project, and opens its files when they are first needed."""

    def __init__(self, tree: Tree, config: Config) -> None:
        self.tree = tree
        self._project = open_project(tree, config)
        self._files: dict[str, File] = {}
        self._nodes: dict[Statement, dict[tuple[int, int], cst.CSTNode]] = {}
        conventions = (ASSERTION, *reversed(self._project.catalog.conventions))
        self._conventions = {(convention.name, convention.kind): convention for convention in conventions}

    def file(self, path: str) -> File | None:
        if path not in self._files:
            source = self._project.source(path)
            if not source:
                return None
            self._files[path] = File(self._project, source)
        return self._files[path]

    def call_at(self, site: Site) -> Call:
        file, source = self.file(site.path), self._project.source(site.path)
        if file is None or source is None:
            raise SiteNotFound
        start, end = file.offset(site.line, site.column), file.offset(site.end_line, site.end_column)
        statement = source.at(start)
        syntax = self._syntax_at(statement, start, end)
        node = Node(syntax, statement, file, self._project)
        convention = self._conventions[site.convention, site.kind]
        if isinstance(syntax, cst.Assert):
            message = node.at(syntax.msg) if syntax.msg else None
            return Call(site, node, convention, None, [], message, None, None, None)
        if convention.form in ("returned-error", "returned-exit"):
            return Call(site, node, convention, None, [], node, None, None, None)
        arguments = node.parts()
        called = node.at(syntax.func) if isinstance(syntax, cst.Call) else node
        return Call(
            site,
            node,
            convention,
            callee=next(iter(called.symbols()), None),
            arguments=arguments,
            message=_argument(arguments, convention.message),
            reason=_argument(arguments, convention.reason),
            status=_argument(arguments, convention.status),
            limit=_argument(arguments, convention.limit),
        )

    def symbols(self, dotted_name: str) -> list[Symbol]:
        """What a name such as `shop.errors.Code` stands for."""
        return symbols_among(imports.resolve(self._project, dotted_name), self._project)

    def names(self, path: str, name: str) -> list[Node]:
        """Each place where a file's code has a name: as a variable, an attribute or a keyword."""
        file, source = self.file(path), self._project.source(path)
        if file is None or source is None:
            return []
        found = []
        for statement in dict.fromkeys(map(source.at, source.offsets(name))):
            for syntax in statement.parents:
                if isinstance(syntax, cst.Name) and syntax.value == name:
                    found.append(Node(syntax, statement, file, self._project))
        return found

    def _syntax_at(self, statement: Statement, start: int, end: int) -> cst.CSTNode:
        if statement not in self._nodes:
            self._nodes[statement] = dict(_possible_sites(statement))
        if (start, end) not in self._nodes[statement]:
            raise SiteNotFound
        return self._nodes[statement][start, end]


def _argument(arguments: list[Part], slot: Slot | None) -> Node | None:
    if slot is None:
        return None
    for argument in arguments:
        if argument.name in slot.keywords:
            return argument.value
    if slot.position is None or slot.position >= len(arguments):
        return None
    if any(argument.name or argument.is_starred for argument in arguments[: slot.position + 1]):
        return None
    return arguments[slot.position].value


def _possible_sites(statement: Statement) -> Iterator[tuple[tuple[int, int], cst.CSTNode]]:
    """Each node that could be a site, by its span. Of two with one span, the later is the site."""
    for syntax, parent in statement.parents.items():
        match syntax, parent:
            case cst.Assert(test), _:
                yield span(statement, test), syntax
            case cst.Call(func), _ if name_of(func) and not isinstance(parent, cst.Assert):
                yield span(statement, syntax), syntax
            case cst.Name() | cst.Attribute(), cst.Raise() | cst.AssignTarget() | cst.AnnAssign() | cst.AugAssign():
                yield span(statement, syntax), syntax
            case cst.Name(), cst.Subscript(value) if value is syntax:
                yield span(statement, syntax), syntax
            case cst.Tuple(), cst.IfExp():
                yield span(statement, syntax), syntax
            case cst.BaseExpression(), cst.Return():
                yield span(statement, syntax), syntax
