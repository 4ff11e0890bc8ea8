"""A subclass that sets the message or the Reason of the error which its base class raises.

class Slug(RegexValidator):
    code = "not_a_slug"        # the site
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import libcst as cst

from guard.scan.sites import builders, direct
from guard.scan.sites.model import BuiltError, Found
from guard.scan.syntax.nodes import name_of
from guard.scan.values import attributes, classes, scopes
from guard.scan.values.model import Definition, Values
from guard.scan.values.project import Place, Project


def attribute_used_as_reason(found: Found) -> str:
    """The `code` of `ValidationError(self.message, code=self.code)`. Empty if the Reason is no attribute of `self`."""
    slot = found.error.convention.reason
    if slot is None or found.error.indirect:
        return ""
    for position, argument in enumerate(getattr(found.node, "args", ())):
        is_reason = name_of(argument.keyword) in slot.keywords if argument.keyword else position == slot.position
        if is_reason and type(argument.value) is cst.Attribute and name_of(argument.value.value) == "self":
            return argument.value.attr.value
    return ""


def inherited_errors(project: Project, cls: Definition) -> list[tuple[str, BuiltError]]:
    """The errors of a class's bases whose Reason it may set, each with the attribute that does so."""
    convention = classes.inherited_convention(project, cls)
    if convention and convention.counts == "when-given" and convention.reason and convention.reason.attributes:
        stock = BuiltError(convention, convention.short_name, reason=direct.fixed(convention.reason))
        return [(convention.reason.attributes[0], stock)]
    return [each for base in classes.own_lineage(project, cls)[1:] for each in _errors_of(project, base)]


def overrides_in(project: Project, cls: Definition) -> Iterator[tuple[Place, Found]]:
    for attribute, inherited in dict(inherited_errors(project, cls)).items():
        message_attributes = inherited.convention.message.attributes
        for name in (attribute, *message_attributes):
            if assignment := _assignment(project, cls, name):
                reason = attributes.class_attribute(project, cls, attribute) or inherited.reason
                message = _own_value(project, cls, (*message_attributes, "message"))
                error = replace(inherited, reason=reason, message=message, indirect=True, is_given=True)
                yield assignment[0], Found(assignment[1], error)
                break


def _errors_of(project: Project, base: Definition) -> list[tuple[str, BuiltError]]:
    def work_out() -> list[tuple[str, BuiltError]]:
        header = base.statement
        project.depend_on(header.source, f"{header.qualified_name}.*")
        errors = []
        for statement in project.leads(header.source).templates(header, ()):
            if statement.has_word("self") and attributes.class_of(statement) == base:
                for found in builders.errors_in(Place(project, statement)):
                    if attribute := attribute_used_as_reason(found):
                        errors.append((attribute, found.error))
        return errors

    return project.remember(("errors with the Reason of self", base), work_out, [])


def _assignment(project: Project, cls: Definition, name: str) -> tuple[Place, cst.Name] | None:
    """Where a class's own body assigns a name."""
    for binding in scopes.bindings_of(project, scopes.Variable(cls.statement.source, cls.statement, name))[-1:]:
        if binding.how == "assigned":
            node = next(node for node in binding.statement.parents if type(node) is cst.Name and node.value == name)
            return Place(project, binding.statement), node
    return None


def _own_value(project: Project, cls: Definition, names: tuple[str, ...]) -> Values:
    for name in names:
        if values := scopes.value_in(project, scopes.Variable(cls.statement.source, cls.statement, name), 0):
            return values
    return ()
