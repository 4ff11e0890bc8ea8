"""A method of something whose class is out of sight, such as the `form` of `form.add_error(...)`."""

from __future__ import annotations

import re

import libcst as cst

from guard.conventions import Convention
from guard.scan.syntax.nodes import name_of
from guard.scan.values import classes
from guard.scan.values.model import Collection, Instance, Text, any_is, with_guesses
from guard.scan.values.project import Place

_CALLED_FORMS = ("error", "response", "method", "exit")


def guessed_convention(place: Place, call: cst.Call) -> Convention | None:
    if type(call.func) is not cst.Attribute:
        return None
    for convention in place.project.catalog.named(call.func.attr.value):
        if convention.receiver and convention.form in _CALLED_FORMS and _has_its_arguments(call, convention):
            if _seems_to_receive(place, convention, call.func.value):
                return convention
    return None


def _has_its_arguments(call: cst.Call, convention: Convention) -> bool:
    """With fewer arguments it is some namesake."""
    if convention.status and convention.status.fixed is not None:
        return True
    needed = convention.status if convention.status and convention.status.is_argument else convention.message
    return len(call.args) > (needed.position or 0) or any(
        name_of(each.keyword) in needed.keywords for each in call.args
    )


def is_named_like(place: Place, convention: Convention, receiver: cst.BaseExpression) -> bool:
    """Whether something is a form, say, by its own name or the names of its classes."""
    names = [name_of(receiver.value if type(receiver) is cst.Subscript else receiver)]
    for value in with_guesses(place.value_of(receiver)):
        if isinstance(value, Instance):
            names += [base.short_name for base in classes.lineage(place.project, value.of)]
    return any(re.search(convention.receiver, name) for name in names)


def _seems_to_receive(place: Place, convention: Convention, receiver: cst.BaseExpression) -> bool:
    """Whether something is a form, say: by its name, or by how its function uses it."""
    values = with_guesses(place.value_of(receiver))
    if any_is(values, Text, Collection):
        return False
    if is_named_like(place, convention, receiver):
        return True
    own_classes = [value.of for value in values if isinstance(value, Instance)]
    source, function = place.statement.source, place.statement.owner
    if name_of(receiver) == "self" and any("Mixin" in cls.short_name for cls in own_classes):
        if any(place.project.has_word(source, package) for package in convention.packages):
            return True
    if function is None or function.keyword != "def":
        return any(place.project.has_word(source, word) for word in convention.companions)
    return any(source.offsets(word, function) for word in convention.companions)
