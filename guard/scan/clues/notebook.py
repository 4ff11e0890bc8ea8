"""The clues of one file, as they are written down."""

from __future__ import annotations

from dataclasses import replace

from guard.conventions import Convention, Slot
from guard.conventions.learning import Clue, Evidence, names_bad_input
from guard.scan.clues import shapes, statuses
from guard.scan.clues.answers import Answer
from guard.scan.syntax.source import Source
from guard.scan.values import classes
from guard.scan.values.model import Definition, Values
from guard.scan.values.project import Place, Project


class Notebook:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.clues: list[Clue] = []
        self.names: set[str] = set()
        """The file's classes and tables whose uses elsewhere may be clues too."""

    def suggest(
        self,
        place: Place,
        cls: Definition,
        evidence: Evidence,
        status: Slot | None,
        answer: Answer,
        *,
        is_base: bool = False,
    ) -> None:
        """Note the convention that a class has, given its status and what is sent for it."""
        convention = shapes.convention_for(self._project, cls, status, answer, is_base=is_base)
        self.note(place, cls, evidence, convention, refuses=statuses.may_refuse(self._project, status))

    def note(
        self, place: Place, cls: Definition, evidence: Evidence, convention: Convention | None, *, refuses: bool = True
    ) -> None:
        project = self._project
        names = [shapes.name_in_ledger(project, base) for base in classes.own_lineage(project, cls)]
        self.add(place, Clue(names[0], evidence, "", 0, "", convention, tuple(names[1:]), refuses))

    def add(self, place: Place, clue: Clue) -> None:
        """Note a clue with its file, line and scope."""
        statement = place.statement
        if clue.name:
            decorated = next((each for each in statement.following() if each.defines), statement)
            scope = decorated.qualified_name if statement.keyword == "@" else statement.scope
            line = statement.source.line(statement.start)
            self.clues.append(replace(clue, path=statement.source.path, line=line, scope=scope))


def own_exceptions(project: Project, values: Values) -> list[Definition]:
    return [cls for cls in values if isinstance(cls, Definition) and shapes.is_own_exception(project, cls)]


def classes_in(project: Project, source: Source) -> tuple[Definition, ...]:
    project.depend_on(source, "+class")
    return tuple(Definition(each) for each in project.narrowing(source).mentions("class") if each.keyword == "class")


def without_status(project: Project, cls: Definition, answer: Answer, *, optional: bool) -> Convention:
    """The convention of a class with no status. It reports other failures too, unless it is named for bad input."""
    is_for_input = names_bad_input(cls.short_name) and "Usage" not in cls.short_name
    convention = shapes.convention_for(project, cls, None, answer)
    return replace(convention, counts="always" if is_for_input else "on-input", optional=optional)
