"""A method of something whose class is out of sight, such as the `form` of `form.add_error(...)`."""

from __future__ import annotations

import re

import libcst as cst

from guard.conventions import Convention
from guard.scan.syntax.nodes import name_of
from guard.scan.values import classes
from guard.scan.values.model import Collection, Instance, Text, any_is, with_guesses
from guard.scan.values.project import Place


def guessed_convention(place: Place, call: cst.Call) -> Convention | None:
    if type(call.func) is not cst.Attribute:
        return None
    for convention in place.project.catalog.named(call.func.attr.value):
        if convention.receiver and convention.form != "validator" and _has_its_arguments(call, convention):
            if _seems_to_receive(place, convention, call.func.value):
                return convention
    return None


def _has_its_arguments(call: cst.Call, convention: Convention) -> bool:
    """With fewer arguments it is some namesake."""
    needed = convention.status if convention.status and convention.status.is_argument else convention.message
    return len(call.args) > (needed.position or 0)


def _seems_to_receive(place: Place, convention: Convention, receiver: cst.BaseExpression) -> bool:
    """Whether something is a form, say: by its name, the names of its classes, or how its function uses it."""
    values = with_guesses(place.value_of(receiver))
    if any_is(values, Text, Collection):
        return False
    own_classes = [value.of for value in values if isinstance(value, Instance)]
    names = [name_of(receiver.value if type(receiver) is cst.Subscript else receiver)]
    for cls in own_classes:
        names += [base.short_name for base in classes.lineage(place.project, cls)]
    if any(re.search(convention.receiver, name) for name in names):
        return True
    source, function = place.statement.source, place.statement.owner
    if name_of(receiver) == "self" and any("Mixin" in cls.short_name for cls in own_classes):
        if any(place.project.has_word(source, package) for package in convention.packages):
            return True
    if function is None or function.keyword != "def":
        return any(place.project.has_word(source, word) for word in convention.companions)
    return any(source.offsets(word, function) for word in convention.companions)
