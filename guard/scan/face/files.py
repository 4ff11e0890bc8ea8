"""One file of the project: its text and its imports."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property

import libcst as cst

from guard.scan.modules import INIT
from guard.scan.syntax.bindings import bound_by
from guard.scan.syntax.mask import line_starts
from guard.scan.syntax.source import Source, Statement
from guard.scan.values.project import Project


@dataclass(frozen=True)
class Import:
    """One name that an import binds. `from ..a.b import c as d` binds `d` to `c` of the module `..a.b`."""

    bound_name: str
    """`*` for a star import."""
    module: str
    imported_name: str
    """Empty for `import a.b`, and for a star import."""
    in_force: range
    """The offsets at which it has surely run."""
    in_function: bool


@dataclass(frozen=True)
class Opening:
    """One of the statements that open a file: its docstring, or an import."""

    start: int
    end: int
    module: str | None
    """The first module that it imports from. None for the docstring."""
    is_from_import: bool


class File:
    def __init__(self, project: Project, source: Source) -> None:
        self._project = project
        self._source = source
        self.path = source.path
        self.text = source.text
        """As Python reads it: each line ends with a line feed. All offsets refer to it."""

    @cached_property
    def _line_starts(self) -> list[int]:
        return line_starts(self.text)

    def offset(self, line: int, column: int) -> int:
        """The offset of a line and column, which count from 1."""
        return self._line_starts[min(line, len(self._line_starts)) - 1] + column - 1

    def line_of(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def statement_span(self, offset: int) -> tuple[int, int]:
        """The start and end of the statement that holds an offset. A block's header is a statement of its own."""
        statement = self._source.at(offset)
        return statement.start, statement.end

    @property
    def module(self) -> str:
        """Its dotted name."""
        return self._project.modules.name_of(self.path)

    def has_word(self, word: str) -> bool:
        """Whether its code holds a word. Strings and comments do not count."""
        return bool(self._source.offsets(word))

    def has_name(self, name: str) -> bool:
        """Whether its code holds a name anywhere but after a dot."""
        return any(self.text[offset - 1 : offset] != "." for offset in self._source.offsets(name))

    @cached_property
    def imports(self) -> list[Import]:
        found = []
        for statement in self._project.narrowing(self._source).mentions("import"):
            found += _imports_in(statement)
        return found

    @cached_property
    def opening(self) -> list[Opening]:
        """The docstring and the imports that come before any other code."""
        found = []
        for statement in (self._source[0], *self._source[0].following()):
            if statement.is_header or not isinstance(statement.node, cst.SimpleStatementLine):
                break
            first, *others = statement.node.body
            is_text = isinstance(first, cst.Expr) and isinstance(first.value, cst.SimpleString)
            if is_text and not others and statement.index == 0:
                found.append(Opening(statement.start, statement.end, None, is_from_import=False))
            elif all(isinstance(each, cst.Import | cst.ImportFrom) for each in (first, *others)):
                module = _imports_in(statement)[0].module
                found.append(Opening(statement.start, statement.end, module, isinstance(first, cst.ImportFrom)))
            else:
                break
        return found

    def files_imported(self) -> set[str]:
        """The project's files that run when this one is imported, one step away."""
        folder = self.path[: self.path.rfind("/") + 1]
        paths = set()
        for each in self.imports:
            if each.in_function:
                continue
            submodule = each.module + each.imported_name
            if each.imported_name and not each.module.endswith("."):
                submodule = f"{each.module}.{each.imported_name}"
            for path in (*self._project.find(folder, each.module), *self._project.find(folder, submodule)):
                paths.add(path.removeprefix("./") + INIT if path.endswith("/") else path)
        return paths


def is_in_function(statement: Statement) -> bool:
    owner = statement.owner
    while owner and owner.keyword != "def":
        owner = owner.owner
    return owner is not None


def _imports_in(statement: Statement) -> list[Import]:
    source = statement.source
    end = source[statement.parent.stop - 1].end if statement.parent else len(source.text)
    found = []
    for binding in bound_by(statement):
        if binding.origin:
            module = "." * binding.origin.level + ".".join(binding.origin.module)
            name = ".".join(binding.origin.names)
            found.append(Import(binding.name, module, name, range(statement.end, end), is_in_function(statement)))
    return found
