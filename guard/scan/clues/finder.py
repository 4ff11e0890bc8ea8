"""The clues of one file."""

from __future__ import annotations

import re

import libcst as cst

from guard.conventions import Convention, Slot
from guard.conventions.builtin import idiom
from guard.conventions.learning import NAMES_A_PUBLIC_ERROR, Clue, names_bad_input
from guard.scan.clues import extensions, handled, handlers, registrations, shapes, statuses
from guard.scan.clues.answers import Answer
from guard.scan.clues.handled import EXITS
from guard.scan.clues.notebook import Notebook, classes_in, own_exceptions, without_status
from guard.scan.filters.narrow import in_order
from guard.scan.sites.catching import errors_given_to
from guard.scan.sites.status_tables import spellings
from guard.scan.syntax.nodes import name_of
from guard.scan.syntax.source import Source, Statement
from guard.scan.values import classes, receivers
from guard.scan.values.model import Definition, External, Text, Unknown, Values, all_are
from guard.scan.values.project import Place, Project

_NAME_OF_A_RESOLVER = re.compile(r"resolve_\w+|mutate\w*|perform_mutation")
_NAME_OF_A_COMMAND = re.compile(r"main|run|handle|execute|(?:cmd|do)_\w+|\w+_(?:cmd|command|func)")
_TAKES_OPTIONS = frozenset({"args", "argv", "options", "opts", "Namespace"})
_NAMES_OF_A_KEY = ("key", "error_key", "error_code", "errcode")


def clues_of(project: Project, source: Source) -> Notebook:
    return _Finder(project, source).find()


class _Finder:
    def __init__(self, project: Project, source: Source) -> None:
        self._project = project
        self._source = source
        self._narrowing = project.narrowing(source)
        self._notebook = Notebook(project)
        self._clauses: set[Statement] = set()
        """The `except` and `if` headers that may answer for an exception."""
        self._functions: set[Statement] = set()
        """The functions that may do so, by their names."""

    def find(self) -> Notebook:
        project, source = self._project, self._source
        words = project.leads(source).given_words
        for word in sorted(words):
            project.depend_on(source, f"+{word}")
            for statement in self._narrowing.mentions(word):
                self._read_mention(Place(project, statement), word)
        telling = tuple(cls for cls in classes_in(project, source) if _is_telling(cls.short_name))
        self._notebook.names.update(cls.short_name for cls in own_exceptions(project, telling))
        found = list(registrations.registered_in(project, source, words))
        for function in in_order(self._functions):
            found += handlers.by_annotation(project, function)
        for handler in found:  # a function in another file has its branches read there
            if handler.statements and (owner := handler.statements[0].owner) and owner.source is source:
                self._note_branches(owner)
        for header in in_order(self._clauses):
            found += handlers.clauses_at(project, header)
        for handler in found:
            handled.read(self._notebook, handler)
        return self._notebook

    def _note_branches(self, function: Statement) -> None:
        """The `isinstance` tests of a function that is given an error."""
        if function.source.offsets("isinstance", function) and errors_given_to(function):
            tests = self._narrowing.mentions("isinstance", function)
            self._clauses.update(filter(handlers.may_be_clause, tests))

    def _read_mention(self, place: Place, word: str) -> None:
        statement = place.statement
        if statement.keyword in ("from", "import", "@"):
            return
        if statement.owner:
            self._note_branches(statement.owner)
        if word in registrations.words():
            return
        self._clauses.update(filter(handlers.may_be_clause, (statement, *statement.ancestors())))
        if statuses.is_spelling(self._project, word):
            self._read_status(place, word)
        elif word not in EXITS and (word.isupper() or word.islower()):
            for cls, slot, reason in statuses.looked_up_in_table(place, word):
                self._notebook.suggest(place, cls, "table", slot, Answer(status_key=reason))
        elif statement.keyword == "raise" and word not in EXITS:
            self._read_raise(place, word)
        if word in EXITS:  # `sys.exit(main())`, where `main` has the handler
            self._project.depend_on(self._source, "+except")
            self._clauses.update(filter(handlers.may_be_clause, self._narrowing.mentions("except")))
        if statement.owner and "handle" in statement.owner.name.lower():
            self._functions.add(statement.owner)

    def _read_status(self, place: Place, word: str) -> None:
        project, statement = self._project, place.statement
        self._notebook.names.update(extensions.named_by_status(place))
        for cls, name in statuses.carriers(place, word):
            root = shapes.root_with_status(project, cls, name)
            status, key = statuses.held_under(project, root, name)
            self._notebook.suggest(place, root, "status", status, Answer(status_key=key), is_base=root != cls)
        if (table := statuses.table_name(statement)) and table not in self._notebook.names:
            for cls, given in statuses.classes_in_table(place):
                if fixed := self._status_among(given):
                    self._notebook.suggest(place, cls, "table", fixed, Answer())
            if statuses.is_keyed_by_code(place):
                self._notebook.names.add(table)
                self._read_classes_beside_table(place, table)
        if statement.keyword in ("raise", "return"):
            self._read_unknown_refusal(place)

    def _read_classes_beside_table(self, place: Place, table: str) -> None:
        """An exception that is given a code and no status, in the file of a table from codes to statuses, uses it."""
        project = self._project
        for cls in own_exceptions(project, classes_in(project, self._source)):
            first = shapes.signature_of(project, cls).positional[:1]
            if first and first[0] in _NAMES_OF_A_KEY and not shapes.status_name(project, cls):
                status = Slot(table=f"{project.modules.name_of(self._source.path)}.{table}")
                self._notebook.suggest(place, cls, "table", status, Answer(reason_attributes=(first[0],)))

    def _read_unknown_refusal(self, place: Place) -> None:
        """`return library.problem(400, "Too long")`, which no convention explains."""
        call = next((node for node in place.statement.parents if type(node) is cst.Call), None)
        if call is None or not name_of(call.func):
            return
        callees = place.value_of(call.func)
        if not all_are(callees, External, Unknown) or any(classes.convention_of(self._project, v) for v in callees):
            return
        given = [value for argument in call.args for value in statuses.shallow_value(place, argument.value)]
        has_prose = any(isinstance(value, Text) and value.prose for value in given)
        status = self._status_among(tuple(given))
        if status and statuses.may_refuse(self._project, status) and (has_prose or place.statement.keyword == "raise"):
            if not receivers.guessed_convention(place, call):
                names = [callee.name for callee in callees if isinstance(callee, External)]
                self._notebook.add(place, Clue(names[0] if names else name_of(call.func), "raised", "", 0, ""))

    def _read_raise(self, place: Place, word: str) -> None:
        """A class that has only its name to go by."""
        raised = next(node.exc for node in place.statement.parents if type(node) is cst.Raise)
        named = raised.func if type(raised) is cst.Call else raised
        if named is None or name_of(named) != word:
            return
        meanings = place.value_of(named)
        project, function = self._project, place.statement.owner
        role = _entry_role(function) if function else ""
        for cls in own_exceptions(project, meanings):
            if len(meanings) == 1:  # the other may be a stand-in for type checkers
                self._notebook.note(place, cls, "raised", self._in_a_program(cls))
            if role:
                convention = without_status(project, cls, Answer(), optional=role == "command")
                self._notebook.note(place, cls, "command" if role == "command" else "resolver", convention)

    def _in_a_program(self, cls: Definition) -> Convention | None:
        """The convention that a class has by its name alone, if the project is a command-line program."""
        if not names_bad_input(cls.short_name):
            return None
        return without_status(self._project, cls, Answer(hands_on_error=False), optional=True)

    def _status_among(self, values: Values) -> Slot | None:
        return statuses.fixed_slot(self._project, spellings(values))


def _is_telling(name: str) -> bool:
    """Whether a class's name says that it is for bad input, or for clients."""
    return names_bad_input(name) or re.fullmatch(NAMES_A_PUBLIC_ERROR, name) is not None


def _entry_role(function: Statement) -> str:
    """`resolver`, `tool` or `command`, by a function's decorators or its name. Empty if it is none."""
    for name in function.decorator_names():
        if name.rpartition(".")[2] in ("tool", "command"):
            return name.rpartition(".")[2]
        if name.endswith(idiom("resolver-decorators")):
            return "resolver"
    if _NAME_OF_A_COMMAND.fullmatch(function.name) and not _TAKES_OPTIONS.isdisjoint(function.words()):
        return "command"
    return "resolver" if _NAME_OF_A_RESOLVER.fullmatch(function.name) and function.has_word("info") else ""
