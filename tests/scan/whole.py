"""The scanner without its narrowing, to compare the real one with.

It parses every file whole, takes statements and positions from libcst's own metadata, and looks at every call in every
statement. Only the code that decides what nodes mean is shared.
"""

from collections import defaultdict
from functools import cached_property

import libcst as cst
from libcst.metadata import MetadataWrapper, PositionProvider

from guard.scan.filters import terms
from guard.scan.filters.leads import Leads
from guard.scan.filters.narrow import Narrowing
from guard.scan.sites.finder import sites_of
from guard.scan.syntax.blocks import Blocks
from guard.scan.syntax.mask import decode, line_starts
from guard.scan.syntax.source import Source
from guard.scan.syntax.words import Words
from guard.scan.values.evaluator import EVALUATOR
from guard.scan.values.imports import is_copy_of_library
from guard.scan.values.project import Project

STRINGS = (cst.SimpleString, cst.FormattedString, cst.TemplatedString)


class Incomparable(Exception):
    """libcst cannot parse the file, or does not give its text back, so its positions are off."""


class WholeSource(Source):
    def __init__(self, path, data):
        self.path, self.text = path, decode(data)
        try:
            self.module = cst.parse_module(self.text)
            self.ranges = MetadataWrapper(self.module, unsafe_skip_copy=True).resolve(PositionProvider)
        except Exception as error:
            raise Incomparable(path) from error
        if self.module.code != self.text:
            raise Incomparable(path)
        self.line_starts, self._counted = line_starts(self.text), (0, 1)
        self.masked = self.mask()
        self.blocks, self.nodes = Blocks(), []
        self.add_block(self.module, -1)
        self._statements, self._words = {}, Words(self.masked)

    def span(self, node):
        found = self.ranges[node]
        return tuple(self.line_starts[at.line - 1] + at.column for at in (found.start, found.end))

    def mask(self):
        masked = list(self.text)
        for kinds, blank in ((cst.Comment, " "), (STRINGS, '"')):
            for node in self.ranges:
                if isinstance(node, kinds):
                    start, end = self.span(node)
                    start += len(
                        node.prefix if isinstance(node, cst.SimpleString) else getattr(node, "start", "").rstrip("'\"")
                    )
                    masked[start:end] = blank * (end - start)
        return "".join(masked).replace("\\\n", "  ")

    def add(self, node, parent, start, end):
        self.nodes.append(node)
        self.blocks.starts.append(start)
        self.blocks.ends.append(end)
        self.blocks.parents.append(parent)
        return len(self.nodes) - 1

    def add_block(self, block, parent):
        for statement in [block] if isinstance(block, cst.SimpleStatementSuite) else block.body:
            if isinstance(statement, cst.SimpleStatementLine | cst.SimpleStatementSuite):
                line = cst.SimpleStatementLine(statement.body)
                start, end = self.span(statement.body[0])[0], self.span(statement.body[-1])[1]
                # A node's position leaves out the parentheses around it.
                after = self.masked[end:].partition("\n")[0] if self.masked[end : end + 1] != "\n" else ""
                self.add(line, parent, start, end + len(after.rstrip()))
            else:
                self.add_compound(statement, parent)

    def add_compound(self, node, parent):
        for decorator in getattr(node, "decorators", ()):
            self.add(decorator, parent, *self.span(decorator))
        inner = node.cases[0] if isinstance(node, cst.Match) else node.body
        inner = getattr(inner, "body", [None])[0] if not isinstance(node, cst.Match) else inner
        first = self.span((getattr(inner, "decorators", None) or [inner])[0])[0]
        index = self.add(node, parent, self.span(node)[0], self.masked.rindex(":", 0, first) + 1)
        if isinstance(node, cst.Match):
            for case in node.cases:
                self.add_compound(case, index)
        else:
            self.add_block(node.body, index)
        self.blocks.stops[index] = len(self.nodes)
        for part in (*getattr(node, "handlers", ()), getattr(node, "orelse", None), getattr(node, "finalbody", None)):
            if part is not None:
                self.add_compound(part, parent)

    def parse(self, statement):
        node = self.nodes[statement.index]
        return cst.Pass() if isinstance(node, cst.Try | cst.TryStar | cst.Else | cst.Finally) else node

    def locate(self, statement, name):
        return self.span(name)[0]


class Everything(Narrowing):
    def statements(self, within=None):
        indexes = range(within.index, within.stop) if within else range(len(self.source))
        return [self.source[index] for index in indexes]

    @cached_property
    def by_owner(self):
        found = defaultdict(list)
        for statement in self.statements():
            found[statement.owner].append(statement)
        return found

    @cached_property
    def star_imports(self):
        return [s for s in self.by_owner[None] if any(isinstance(node, cst.ImportStar) for node in s.parents)]

    def has_inner_scope(self, statement):
        return True

    def binders(self, name, scope):
        named = (s for s in self.by_owner[scope] if any(getattr(node, "value", None) == name for node in s.parents))
        return [scope] * (scope is not None and scope.keyword == "def") + list(named)

    def import_of(self, statement, name):
        return statement.node

    def header_with(self, function, name):
        return function.node

    def setters(self, attribute, within=None):
        return self.statements(within)

    def fillers(self, name, within):
        return self.statements(within) if within else self.by_owner[None]


class EveryLead(Leads):
    def matters(self, name):
        return True

    @cached_property
    def builders(self):
        return self._narrowing.statements()

    def templates(self, function, statuses):
        return self._narrowing.statements(function)

    def statuses_in(self, statement, more):
        return set()

    def may_set_status(self, statement, more):
        return True

    def setters_in_handlers(self, attributes):
        return self.builders

    def has_parameter(self, name):
        return True

    def classes(self):
        return [s for s in self.builders if s.keyword == "class" and (s.owner is None or s.owner.keyword == "class")]

    def decorated(self):
        return (statement for statement in self.builders if statement.keyword == "def")


class WholeProject(Project):
    def __init__(self, tree, config):
        super().__init__(tree, config, EVALUATOR)

    def has_sign_anywhere(self, signs):
        return any(sign.encode() in self.tree.read(path) for sign in signs for path in self.tree.stamps)

    def open(self, path):
        return Everything(WholeSource(path, self.tree.read(path)))

    def leads(self, source):
        return EveryLead(self.narrowing(source), ())


def whole_sites(project, paths):
    """The sites of some files, read again until none of them marks another function."""
    while True:
        found = [sites_of(project, project.source(path)) for path in paths if not is_library(project, path)]
        marks = defaultdict(set)
        for mark in (mark for each in found for mark in each.marks):
            marks[mark.path].add(terms.mark(mark))
        if marks == project.words:
            return [site for each in found for site in each.sites]
        project.use_words(dict(marks))


def is_library(project, path):
    return is_copy_of_library(project, path[: path.rfind("/") + 1])
