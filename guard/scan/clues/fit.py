"""Whether a table under `[errors]` still names the parameters and attributes that its class has."""

from __future__ import annotations

from guard.conventions import Convention, Slot, tables
from guard.scan.clues import shapes
from guard.scan.syntax.bindings import parameters_of
from guard.scan.values import attributes, classes, imports
from guard.scan.values.model import Definition, is_class
from guard.scan.values.project import Project


def misfits(project: Project, convention: Convention) -> tuple[str, ...]:
    """The parts, such as `reason`, that are not where a table says. Empty if it is for no class of the project."""
    meanings = imports.resolve(project, convention.name)
    cls = next((each for each in meanings if isinstance(each, Definition) and is_class(each)), None)
    if cls is None:
        return ()
    written = tables.to_table(convention)
    slots: dict[str, Slot] = {part: getattr(convention, part) for part in tables.PARTS if part in written}
    return tuple(part for part, slot in slots.items() if not _fits(project, cls, slot))


def _fits(project: Project, cls: Definition, slot: Slot) -> bool:
    signature = shapes.signature_of(project, cls)
    if slot.attributes and signature.attributes.keys().isdisjoint(slot.attributes):
        if not attributes.first_class_attribute(project, cls, slot.attributes):
            return False
    keyword = next((name for name in slot.keywords if name in signature.keywords), None)
    if keyword:
        return slot.position in (None, signature.slot(keyword).position)
    return not slot.keywords or not signature.keywords or _takes_any_keyword(project, cls)


def _takes_any_keyword(project: Project, cls: Definition) -> bool:
    for base in classes.own_lineage(project, cls):
        if init := classes.initializer(project, base):
            return parameters_of(init).star_kwarg is not None
    return False
