"""From a site back to its place in the source."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import libcst as cst

from guard.fix.model import Unfixable
from guard.fix.pieces import Piece, pieces
from guard.scan.ecosystems import KINDS, Kind, Slot
from guard.scan.meaning import lineages
from guard.scan.meaning.evaluate import value_of
from guard.scan.meaning.project import Place, Project
from guard.scan.meaning.sites import span
from guard.scan.meaning.values import Value, Values, guessed
from guard.scan.model import Site
from guard.scan.syntax.mask import line_starts
from guard.scan.syntax.nodes import name_of
from guard.scan.syntax.source import Source, Statement

CHANGED = "its file changed during the run; run the command again"


@dataclass(frozen=True)
class Target:
    site: Site
    place: Place
    whole: Piece

    @property
    def source(self) -> Source:
        return self.whole.source

    @cached_property
    def callee(self) -> Value | None:
        """The class or function that builds the error, if it is in sight."""
        node = self.whole.node
        callees = value_of(self.place, node.func if isinstance(node, cst.Call) else node)
        return next((callee for callee in callees if isinstance(callee, lineages.Class)), None)

    @cached_property
    def kind(self) -> Kind:
        """Its row. Several rows may share a name, so the callee has the first word."""
        project = self.place.project
        rows = [self.callee and lineages.inherited_kind(project, self.callee), *project.kinds.get(self.site.error, ())]
        return next(row for row in (*rows, *KINDS) if row and row.name == self.site.kind)

    @cached_property
    def arguments(self) -> list[Piece]:
        node = self.whole.node
        if not isinstance(node, cst.Tuple):
            return self.whole.parts()
        return pieces(self.source, [element.value for element in node.elements], self.whole.start, self.whole.end)

    def argument(self, slot: Slot | None, call: Piece | None = None) -> Piece | None:
        """What the site's call, or another, gives in a slot."""
        node, given = (call.node, call.parts()) if call else (self.whole.node, self.arguments)
        keywords = [name_of(arg.keyword) or arg.star for arg in getattr(node, "args", ())] or [""] * len(given)
        for position, (keyword, piece) in enumerate(zip(keywords, given, strict=True)):
            if slot and (keyword in slot.keywords or (position == slot.position and not any(keywords[: position + 1]))):
                return piece
        return None

    def values(self, piece: Piece) -> Values:
        return guessed(value_of(self.place, piece.node))


class Offsets:
    """From the lines and columns of a text, which count from 1, to its offsets."""

    def __init__(self, text: str) -> None:
        self._starts = line_starts(text)

    def of(self, line: int, column: int) -> int:
        return self._starts[min(line, len(self._starts)) - 1] + column - 1


class Targets:
    """Finds the node of each site of a project."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._nodes: dict[Statement, dict[tuple[int, int], cst.BaseExpression]] = {}
        self._files: dict[str, tuple[Source, Offsets]] = {}

    def of(self, site: Site) -> Target:
        source, offsets = self._file(site.path)
        start, end = offsets.of(site.line, site.column), offsets.of(site.end_line, site.end_column)
        statement = source.at(start)
        if statement not in self._nodes:
            self._nodes[statement] = {span(statement, node): node for node in _possible_sites(statement)}
        node = self._nodes[statement].get((start, end))
        if node is None:
            raise Unfixable(CHANGED)
        return Target(site, Place(self._project, statement), Piece(source, node, start, end))

    def text(self, path: str, first: int, last: int) -> str:
        """Some whole lines of a file."""
        source, offsets = self._file(path)
        return source.text[offsets.of(first, 1) : offsets.of(last + 1, 0)]

    def _file(self, path: str) -> tuple[Source, Offsets]:
        if path not in self._files:
            source = self._project.source(path)
            if not source:
                raise Unfixable(CHANGED)
            self._files[path] = source, Offsets(source.text)
        return self._files[path]


def _possible_sites(statement: Statement) -> list[cst.BaseExpression]:
    return [
        node
        for node, above in statement.parents.items()
        if (isinstance(node, cst.Call) and name_of(node.func))
        or (
            isinstance(node, cst.Name | cst.Attribute)
            and isinstance(above, cst.Raise | cst.AssignTarget | cst.AnnAssign)
        )
        or (isinstance(node, cst.Tuple) and isinstance(above, cst.Return))
    ]
