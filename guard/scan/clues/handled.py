"""What a handler shows of the classes that it answers for."""

from __future__ import annotations

import re
from dataclasses import replace

import libcst as cst

from guard.conventions import Slot
from guard.conventions.builtin import idiom
from guard.conventions.learning import Clue, hints_at_bad_input, names_bad_input
from guard.scan.clues import conversions, extensions, shapes, statuses
from guard.scan.clues.answers import Answer, attribute_read
from guard.scan.clues.handlers import Handler
from guard.scan.clues.notebook import Notebook, classes_in, own_exceptions, without_status
from guard.scan.clues.parts import block_of
from guard.scan.sites.status_tables import spellings
from guard.scan.values import classes
from guard.scan.values.model import Definition
from guard.scan.values.project import Project

EXITS = frozenset({"exit", "SystemExit", "Exit", "ClickException"})
_NOT_FOR_USERS = re.compile("Config|Setting|Internal|Auth|Connect|Timeout|NotFound|Permission|Abort|Interrupt")


def read(notebook: Notebook, handler: Handler) -> None:
    """Write down the clues that a handler gives."""
    project = handler.place.project
    if handler.kind == "registered":
        notebook.add(handler.place, Clue("a handler", "server", "", 0, ""))
    if handler.answers_all:
        for cls, convention in extensions.extended_by(project, handler):
            notebook.note(handler.place, cls, "handler", convention)
    for cls in own_exceptions(project, handler.classes):
        _read_class(notebook, handler, cls)


def _read_class(notebook: Notebook, handler: Handler, cls: Definition) -> None:
    place, project, answer = handler.place, handler.place.project, handler.answer
    if not handler.answers_all:  # a code that one view gives is not that of every place that raises the class
        answer = replace(answer, fixed_code="")
    status, answer = _status_sent(handler, cls, answer)
    is_named = names_bad_input(cls.short_name)
    if is_named and status and str(status.fixed).startswith("4") and not statuses.may_refuse(project, status):
        convention = shapes.convention_for(project, cls, None, answer)
        notebook.note(place, cls, "caught", replace(convention, sent_as=status.fixed))
    elif status and handler.answers_all:
        notebook.suggest(place, cls, "handler", status, answer, is_base=_is_base(project, cls, status, answer))
    elif status and (hints_at_bad_input(cls.short_name) or shapes.sends_its_reason(project, cls, answer)):
        notebook.suggest(place, cls, "caught", status, answer, is_base=status.fixed is None)
    elif is_named and (_collects(handler) or conversions.raises_refusal(handler)):
        notebook.suggest(place, cls, "caught", None, answer)
    elif handler.kind == "registered":
        for member in (cls, *_subclasses_beside(project, cls)):
            if names_bad_input(member.short_name):
                notebook.suggest(place, member, "family", None, answer)
    elif handler.answers_all and _prints_and_exits(handler) and not _NOT_FOR_USERS.search(cls.short_name):
        notebook.note(place, cls, "command", without_status(project, cls, Answer(hands_on_error=False), optional=True))


def _status_sent(handler: Handler, cls: Definition, answer: Answer) -> tuple[Slot | None, Answer]:
    """The status that a handler sends, and its answer with what the way to that status adds."""
    project = handler.place.project
    own = statuses.fixed_slot(project, spellings(answer.statuses))
    if name := _status_read(handler, cls, answer, has_own=own is not None):
        status, key = statuses.held_under(project, cls, name)
        has_fallback = any(each.has_word("or") and each.has_word(name) for each in handler.statements)
        if own and has_fallback and not status.table:
            status = replace(status, fixed=own.fixed)  # `error.status or 400`
        return status, replace(answer, status_key=key)
    for lookup in answer.lookups:
        is_sent = lookup.key in answer.reason_attributes or answer.hands_on_error
        if is_sent and (table := statuses.looked_up(cls, lookup)):
            return table, replace(answer, status_key=lookup.key)
    if own is None and handler.kind != "except":
        return conversions.converted(handler, answer)
    return own, answer


def _status_read(handler: Handler, cls: Definition, answer: Answer, *, has_own: bool) -> str:
    """The attribute of the exception that a handler takes its status from. Empty if it takes none."""
    project = handler.place.project
    read = [name for name in answer.attributes if shapes.NAME_OF_A_STATUS.fullmatch(name)]
    sure = shapes.status_name(project, cls)
    if sure and (sure in read or (has_own and not handler.is_function)):
        return sure
    if has_own or not handler.is_function:
        return ""
    keys = {lookup.key for lookup in answer.lookups if lookup.table}.union(answer.reason_attributes)
    keys -= _returned_as_status(handler)
    return next((name for name in read if name not in keys and shapes.has(project, cls, name)), "")


def _returned_as_status(handler: Handler) -> set[str]:
    """The `code` of `return body, error.code`, which the body may hold too."""
    found = set()
    for part in handler.parts:
        for node, above in part.parents.items():
            if type(node) is cst.Tuple and type(above) is cst.Return and len(node.elements) > 1:
                found.add(attribute_read(node.elements[1].value, handler.error))
    return found


def _is_base(project: Project, cls: Definition, status: Slot, answer: Answer) -> bool:
    """Whether the class's own code is a catch-all, which its subclasses replace."""
    if status.fixed is None or status.table:
        return True
    return bool((answer.reason_attributes or answer.sends_class_name) and _subclasses_beside(project, cls))


def _subclasses_beside(project: Project, cls: Definition) -> list[Definition]:
    """The subclasses in a class's own file."""
    family = {cls.short_name}
    found = []
    for other in classes_in(project, cls.statement.source):
        if other != cls and not family.isdisjoint(other.statement.words()):
            if cls in classes.own_lineage(project, other):
                family.add(other.short_name)
                found.append(other)
    return found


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
    exits = not EXITS.isdisjoint(words)
    function = handler.place.statement.owner
    exits_later = function is not None and any(not EXITS.isdisjoint(each.words()) for each in block_of(function))
    return bool(handler.error) and (exits or (prints and ("return" in words or exits_later)))
