"""From a site back to the call that builds it."""

from __future__ import annotations

from dataclasses import dataclass

import libcst as cst

from guard.conventions import Convention, Slot
from guard.scan.face.files import File
from guard.scan.face.nodes import Node, Part
from guard.scan.face.symbols import Symbol, symbols_among
from guard.scan.model import Config, Site
from guard.scan.sites.describe import span
from guard.scan.syntax.nodes import name_of
from guard.scan.syntax.source import Statement
from guard.scan.tree import Tree
from guard.scan.values import classes, imports
from guard.scan.values.evaluator import open_project
from guard.scan.values.project import Place


class SiteNotFound(Exception):
    """The file no longer holds the site, because it changed after the scan."""


@dataclass(frozen=True)
class Call:
    """What builds a site's error: a call, a class that is raised without one, or a returned tuple."""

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
        self._nodes: dict[Statement, dict[tuple[int, int], cst.BaseExpression]] = {}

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
        if statement not in self._nodes:
            self._nodes[statement] = {span(statement, syntax): syntax for syntax in _possible_sites(statement)}
        syntax = self._nodes[statement].get((start, end))
        if syntax is None:
            raise SiteNotFound
        node = Node(syntax, statement, file, self._project)
        called = syntax.func if isinstance(syntax, cst.Call) else syntax
        convention = self._convention(site, statement, called)
        arguments = node.parts()
        return Call(
            site,
            node,
            convention,
            callee=next(iter(node.at(called).symbols()), None),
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

    def _convention(self, site: Site, statement: Statement, called: cst.BaseExpression) -> Convention:
        """Several conventions may share a kind, so the callee has the first word."""
        project = self._project
        inherited = [classes.inherited_convention(project, each) for each in Place(project, statement).value_of(called)]
        candidates = (*inherited, *project.catalog.named(site.error), *project.catalog.conventions)
        return next(convention for convention in candidates if convention and convention.kind == site.kind)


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


def _possible_sites(statement: Statement) -> list[cst.BaseExpression]:
    found: list[cst.BaseExpression] = []
    for syntax, parent in statement.parents.items():
        match syntax, parent:
            case cst.Call(func), _ if name_of(func):
                found.append(syntax)
            case ((cst.Name() | cst.Attribute()), (cst.Raise() | cst.AssignTarget() | cst.AnnAssign())):
                found.append(syntax)
            case cst.Tuple(), (cst.Return() | cst.IfExp()):
                found.append(syntax)
    return found
