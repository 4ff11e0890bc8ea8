"""A handler that turns the project's exception into its framework's: `error = ValidationError(error.text)`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

import libcst as cst

from guard.conventions import Convention, Slot
from guard.conventions.statuses import status_named
from guard.scan.clues.answers import Answer, attribute_read
from guard.scan.clues.handlers import Handler
from guard.scan.clues.parts import Part
from guard.scan.sites import subclasses
from guard.scan.sites.arguments import Arguments
from guard.scan.syntax.nodes import name_of
from guard.scan.values import classes, instances
from guard.scan.values.model import External, Value

_START_OF_A_WORD = re.compile(r"(?<=[a-z])(?=[A-Z])")


def raises_refusal(handler: Handler) -> bool:
    """True for `except InvalidInput as error: raise BadRequest(str(error))`."""
    project = handler.place.project
    for part in handler.parts:
        statement = part.place.statement
        if statement.keyword != "raise" or not statement.has_word(handler.error):
            continue
        for _, cls in _classes_called(part):
            error = subclasses.built_by(project, cls, Arguments())
            if error and error.convention.form == "error" and error.convention.counts == "always":
                return instances.is_refusal(project, error.convention, error.status)
    return False


def converted(handler: Handler, answer: Answer) -> tuple[Slot | None, Answer]:
    """The status of the error that a handler builds in turn, if any, and its answer with the code that it passes on."""
    for part in handler.parts:
        if part.place.statement.keyword not in ("raise", "return", handler.error) and not part.expression:
            continue
        for call, cls in _classes_called(part):
            convention = classes.inherited_convention(handler.place.project, cls)
            if status := _status_of(cls, convention):
                passed = _code_by_position(call, convention, handler.error)
                return Slot(fixed=status), replace(answer, reason_attributes=answer.reason_attributes + passed)
    return None, answer


def _classes_called(part: Part) -> Iterator[tuple[cst.Call, Value]]:
    for node in part.parents:
        if type(node) is cst.Call and name_of(node.func)[:1].isupper():
            for cls in part.place.value_of(node.func):
                yield node, cls


def _status_of(cls: Value, convention: Convention | None) -> int | str | None:
    """The status of a framework's error, by its convention or else by its name, as 404 is for `NotFound`."""
    if convention and convention.form == "error":
        if status := convention.sent_as or (convention.status and convention.status.fixed):
            return status
    if not isinstance(cls, External):
        return None
    if cls.short_name == "PermissionDenied":
        return status_named("FORBIDDEN")
    return status_named(_START_OF_A_WORD.sub("_", cls.short_name).upper())


def _code_by_position(call: cst.Call, convention: Convention | None, error: str) -> tuple[str, ...]:
    """The `code` of `ValidationError(error.text, error.code)`."""
    position = convention.reason.position if convention and convention.reason else None
    if position is None or position >= len(call.args) or call.args[position].keyword:
        return ()
    attribute = attribute_read(call.args[position].value, error)
    return (attribute,) if attribute else ()
