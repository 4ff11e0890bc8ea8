"""The clues of one file."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

import libcst as cst

from guard.conventions import Convention, Slot
from guard.conventions.builtin import idiom
from guard.conventions.learning import NAMES_A_PUBLIC_ERROR, Clue, Evidence, hints_at_bad_input, names_bad_input
from guard.conventions.schema import Counts
from guard.scan.clues import extensions, handlers, shapes, statuses
from guard.scan.clues.answers import Answer, answer_of, block_of
from guard.scan.clues.handlers import Handler
from guard.scan.filters.narrow import in_order
from guard.scan.sites import subclasses
from guard.scan.sites.arguments import Arguments
from guard.scan.sites.catching import is_general
from guard.scan.sites.status_tables import spellings
from guard.scan.syntax.nodes import name_of
from guard.scan.syntax.source import Source, Statement
from guard.scan.values import classes, instances, receivers
from guard.scan.values.model import Definition, External, Text, Unknown, Value, Values, all_are
from guard.scan.values.project import Place, Project

_NAME_OF_A_RESOLVER = re.compile(r"resolve_\w+|mutate\w*|perform_mutation")
_NAME_OF_A_COMMAND = re.compile(r"main|run|handle|execute|(?:cmd|do)_\w+|\w+_(?:cmd|command|func)")
_TAKES_OPTIONS = frozenset({"args", "argv", "options", "opts", "Namespace"})
_NOT_FOR_USERS = re.compile("Config|Setting|Internal|Auth|Connect|Timeout|NotFound|Permission|Abort|Interrupt")
_NAMES_OF_A_KEY = ("key", "error_key", "error_code", "errcode")
_EXITS = frozenset({"exit", "SystemExit", "Exit", "ClickException"})


@dataclass
class FileClues:
    clues: list[Clue] = field(default_factory=list)
    names: set[str] = field(default_factory=set)
    """Its classes and tables whose uses elsewhere may be clues too."""


def clues_of(project: Project, source: Source) -> FileClues:
    return _Finder(project, source).find()


class _Finder:
    def __init__(self, project: Project, source: Source) -> None:
        self._project = project
        self._source = source
        self._narrowing = project.narrowing(source)
        self._result = FileClues()
        self._clauses: set[Statement] = set()
        """The `except` and `if` headers that may answer for an exception."""
        self._functions: set[Statement] = set()
        """The functions that may do so, by their names."""

    def find(self) -> FileClues:
        project, source = self._project, self._source
        words = project.leads(source).given_words
        for word in sorted(words):
            project.depend_on(source, f"+{word}")
            for statement in self._narrowing.mentions(word):
                self._read_mention(Place(project, statement), word)
        self._result.names.update(cls.short_name for cls in self._own_exceptions(self._classes_with_telling_names()))
        for handler in handlers.registered_in(project, source, words):
            self._read_handler(handler)
        for function in in_order(self._functions):
            for handler in handlers.by_annotation(project, function):
                self._read_handler(handler)
        for header in in_order(self._clauses):
            if clause := handlers.clause_at(project, header):
                self._read_handler(clause)
        return self._result

    def _classes_with_telling_names(self) -> Values:
        headers = self._classes()
        telling = [
            each for each in headers if names_bad_input(each.name) or re.fullmatch(NAMES_A_PUBLIC_ERROR, each.name)
        ]
        return tuple(map(Definition, telling))

    def _read_mention(self, place: Place, word: str) -> None:
        statement = place.statement
        if statement.keyword in ("from", "import", "@") or word in handlers.registration_words():
            return
        self._clauses.update(header for header in (statement, *statement.ancestors()) if _may_be_clause(header))
        if statuses.is_spelling(self._project, word):
            self._read_status(place, word)
        elif word not in _EXITS and (word.isupper() or word.islower()):
            for cls, slot, reason in statuses.looked_up_in_table(place, word):
                self._suggest(place, cls, "table", slot, Answer(reason_attributes=(reason,)))
        elif statement.keyword == "raise" and word not in _EXITS:
            self._read_raise(place, word)
        if word in _EXITS:  # `sys.exit(main())`, where `main` has the handler
            self._project.depend_on(self._source, "+except")
            self._clauses.update(each for each in self._narrowing.mentions("except") if _may_be_clause(each))
        if statement.owner and "handle" in statement.owner.name.lower():
            self._functions.add(statement.owner)

    def _read_status(self, place: Place, word: str) -> None:
        project, statement = self._project, place.statement
        self._result.names.update(extensions.named_by_status(place))
        for cls, name in statuses.carriers(place, word):
            root = shapes.root_with_status(project, cls, name)
            status = shapes.signature_of(project, root).slot(name)
            self._suggest(place, root, "status", status, Answer(), is_base=root != cls)
        if (table := statuses.table_name(statement)) and table not in self._result.names:
            for cls, given in statuses.classes_in_table(place):
                if fixed := self._status_among(given):
                    self._suggest(place, cls, "table", fixed, Answer())
            if statuses.is_keyed_by_code(place):
                self._result.names.add(table)
                self._read_classes_beside_table(place, table)
        if statement.keyword in ("raise", "return"):
            self._read_unknown_refusal(place)

    def _read_classes_beside_table(self, place: Place, table: str) -> None:
        """An exception that is given a code and no status, in the file of a table from codes to statuses, uses it."""
        project = self._project
        for cls in self._own_exceptions(tuple(map(Definition, self._classes()))):
            first = shapes.signature_of(project, cls).positional[:1]
            if first and first[0] in _NAMES_OF_A_KEY and not shapes.status_name(project, cls):
                status = Slot(table=f"{project.modules.name_of(self._source.path)}.{table}")
                self._suggest(place, cls, "table", status, Answer(reason_attributes=(first[0],)))

    def _classes(self) -> list[Statement]:
        self._project.depend_on(self._source, "+class")
        return [statement for statement in self._narrowing.mentions("class") if statement.keyword == "class"]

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
        if status and self._refuses(status) and (has_prose or place.statement.keyword == "raise"):
            if not receivers.guessed_convention(place, call):
                names = [callee.name for callee in callees if isinstance(callee, External)]
                self._add(place, Clue(names[0] if names else name_of(call.func), "raised", "", 0, ""))

    def _read_raise(self, place: Place, word: str) -> None:
        """A class that has only its name to go by."""
        raised = next(node.exc for node in place.statement.parents if type(node) is cst.Raise)
        named = raised.func if type(raised) is cst.Call else raised
        if named is None or name_of(named) != word:
            return
        meanings = place.value_of(named)
        for cls in self._own_exceptions(meanings):
            if len(meanings) == 1:  # the other may be a stand-in for type checkers
                self._add(place, self._clue(cls, "raised", None))
            function = place.statement.owner
            if function and (role := _entry_role(function)):
                convention = shapes.convention_for(self._project, cls, None, Answer())
                convention = replace(convention, counts=_counts(cls), optional=role == "command")
                self._add(place, self._clue(cls, "command" if role == "command" else "resolver", convention))

    def _read_handler(self, handler: Handler) -> None:
        if handler.is_registered or is_general(handler.place):
            for cls, convention in extensions.extended_by(self._project, handler):
                self._add(handler.place, self._clue(cls, "handler", convention))
        caught = self._own_exceptions(handler.classes)
        if not caught:
            return
        answer = answer_of(self._project, handler.statements, handler.error)
        answers_all = handler.is_registered or is_general(handler.place)
        if not answers_all:  # a code that one view gives is not that of every place that raises the class
            answer = replace(answer, fixed_code="")
        for cls in caught:
            status = self._status_from(cls, answer, is_registered=handler.is_registered)
            is_named = names_bad_input(cls.short_name)
            if is_named and status and str(status.fixed).startswith("4") and not self._refuses(status):
                convention = replace(shapes.convention_for(self._project, cls, None, answer), sent_as=status.fixed)
                self._add(handler.place, self._clue(cls, "caught", convention))
            elif status and (
                answers_all or hints_at_bad_input(cls.short_name) or shapes.sends_its_reason(self._project, cls, answer)
            ):
                evidence: Evidence = "handler" if answers_all else "caught"
                self._suggest(handler.place, cls, evidence, status, answer, is_base=status.fixed is None)
            elif is_named and (_collects(handler) or self._refuses_in_turn(handler)):
                self._suggest(handler.place, cls, "caught", None, answer)
            elif answers_all and _prints_and_exits(handler) and not _NOT_FOR_USERS.search(cls.short_name):
                convention = shapes.convention_for(self._project, cls, None, Answer(hands_on_error=False))
                self._add(
                    handler.place, self._clue(cls, "command", replace(convention, counts=_counts(cls), optional=True))
                )

    def _refuses_in_turn(self, handler: Handler) -> bool:
        """True for `except InvalidInput as error: raise BadRequest(str(error))`."""
        for statement in handler.statements:
            if statement.keyword == "raise" and statement.has_word(handler.error):
                place = handler.place.at(statement)
                calls = (node for node in statement.parents if type(node) is cst.Call)
                for cls in place.value_of(call.func) if (call := next(calls, None)) else ():
                    error = subclasses.built_by(self._project, cls, Arguments())
                    if error and error.convention.form == "error" and error.convention.counts == "always":
                        return instances.is_refusal(self._project, error.convention, error.status)
        return False

    def _status_from(self, cls: Definition, answer: Answer, *, is_registered: bool) -> Slot | None:
        """The status that a handler sends: one that it reads from the exception, or else its own."""
        project = self._project
        read = [name for name in answer.attributes if shapes.NAME_OF_A_STATUS.fullmatch(name)]
        own = self._status_among(answer.statuses)
        sure = shapes.status_name(project, cls)
        if sure and (sure in read or (own and not is_registered)):
            return shapes.signature_of(project, cls).slot(sure)
        unsent = [name for name in read if name not in answer.reason_attributes and shapes.has(project, cls, name)]
        if unsent and own is None and is_registered:
            return shapes.signature_of(project, cls).slot(unsent[0])
        return own

    def _status_among(self, values: Values) -> Slot | None:
        return statuses.fixed_slot(self._project, spellings(values))

    def _refuses(self, status: Slot | None) -> bool:
        return status is None or status.fixed is None or status.fixed in self._project.catalog.every_refusal

    def _own_exceptions(self, values: tuple[Value, ...]) -> list[Definition]:
        own = [value for value in values if isinstance(value, Definition)]
        return [cls for cls in own if shapes.is_own_exception(self._project, cls)]

    def _suggest(
        self,
        place: Place,
        cls: Definition,
        evidence: Evidence,
        status: Slot | None,
        answer: Answer,
        *,
        is_base: bool = False,
    ) -> None:
        convention = shapes.convention_for(self._project, cls, status, answer, is_base=is_base)
        self._add(place, replace(self._clue(cls, evidence, convention), refuses=self._refuses(status)))

    def _clue(self, cls: Definition, evidence: Evidence, convention: Convention | None) -> Clue:
        project = self._project
        names = [shapes.name_in_ledger(project, base) for base in classes.own_lineage(project, cls)]
        return Clue(names[0], evidence, "", 0, "", convention, tuple(names[1:]))

    def _add(self, place: Place, clue: Clue) -> None:
        statement = place.statement
        if clue.name:
            decorated = next((each for each in statement.following() if each.defines), statement)
            scope = decorated.qualified_name if statement.keyword == "@" else statement.scope
            line = self._source.line(statement.start)
            self._result.clues.append(replace(clue, path=self._source.path, line=line, scope=scope))


def _counts(cls: Definition) -> Counts:
    """A class with no status reports other failures too, unless its name says that it is for bad input."""
    return "always" if names_bad_input(cls.short_name) and "Usage" not in cls.short_name else "on-input"


def _may_be_clause(header: Statement) -> bool:
    return header.keyword == "except" or (header.keyword in ("if", "elif") and header.has_word("isinstance"))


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


def _collects(handler: Handler) -> bool:
    """True for a handler such as `errors[key].append(error.text)`."""
    for statement in handler.statements:
        words = statement.words()
        if words and "error" in words[0].lower() and handler.error in words[1:] and statement.keyword != "raise":
            return True
    return False


def _prints_and_exits(handler: Handler) -> bool:
    words = [word for statement in handler.statements for word in statement.words()]
    prints = any(part in idiom("prints") for word in words for part in word.split("_"))
    function = handler.place.statement.owner
    later = [word for statement in block_of(function) for word in statement.words()] if function else []
    leaves = "return" in words or not _EXITS.isdisjoint(words + later)
    return bool(handler.error) and (prints or not _EXITS.isdisjoint(words)) and leaves
