"""A project's subclass of a framework's error that adds a code, which a handler of its own sends.

class ApiError(HTTPException):
    def __init__(self, status_code, detail, code=None): ...
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from guard.conventions import Convention, Slot
from guard.scan.clues import shapes
from guard.scan.clues.handlers import Handler
from guard.scan.sites import subclasses
from guard.scan.sites.arguments import Arguments
from guard.scan.values import classes
from guard.scan.values.model import Constant, Definition, is_class
from guard.scan.values.project import Place, Project


def extended_by(project: Project, handler: Handler) -> Iterator[tuple[Definition, Convention]]:
    """Each such class that a handler answers for, with its convention."""
    for cls in handler.classes:
        if not isinstance(cls, Definition) or not is_class(cls) or shapes.is_own_exception(project, cls):
            continue
        framework = classes.inherited_convention(project, cls)
        if framework is None or not framework.packages or classes.is_from_framework(project, cls):
            continue
        answer = handler.answer
        if not shapes.sends_its_reason(project, cls, answer):
            continue
        convention = shapes.convention_for(project, cls, _status(project, cls, framework), answer)
        if not _adds_a_code(project, cls, convention, framework):
            continue
        if not classes.initializers(project, cls):  # it is called as the framework's class is
            convention = replace(convention, message=framework.message)
        yield cls, convention


def named_by_status(place: Place) -> Iterator[str]:
    """The class that sets this status in its body, if it has a code too. Its handlers may be anywhere."""
    header = place.statement.owner
    if header and header.keyword == "class" and not place.statement.defines:
        cls = Definition(header)
        if classes.inherited_convention(place.project, cls) and shapes.has(place.project, cls, "error_code"):
            yield cls.short_name


def _adds_a_code(project: Project, cls: Definition, own: Convention, framework: Convention) -> bool:
    """False for the `code` that is Werkzeug's status, or Django's own Reason."""
    known = {name for slot in (framework.status, framework.reason) if slot for name in slot.keywords + slot.attributes}
    names = own.reason.attributes if own.reason else ()
    return any(name not in known and shapes.has(project, cls, name) for name in names)


def _status(project: Project, cls: Definition, framework: Convention) -> Slot | None:
    """Where the class is given its status, and the status that it has when it is given none."""
    slot = framework.status
    if slot is None or not classes.initializers(project, cls):
        return slot
    signature = shapes.signature_of(project, cls)
    name = next((each for each in (*slot.keywords, "status_code", "status") if each in signature.keywords), "")
    given = signature.slot(name) if name else Slot()
    plain = subclasses.built_by(project, cls, Arguments())
    fixed = [value.value for value in plain.status if isinstance(value, Constant)] if plain else []
    usual = next((status for status in fixed if isinstance(status, int)), None)
    return replace(slot, keywords=given.keywords, position=given.position, fixed=usual)
