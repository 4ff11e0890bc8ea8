"""What an instance of a class is, as a call, an annotation or an `except` clause gives one."""

from __future__ import annotations

import builtins

import libcst as cst

from guard.conventions import Convention
from guard.scan.syntax.nodes import name_of
from guard.scan.values import attributes, classes
from guard.scan.values.model import (
    TEXT_OR_CODE,
    UNKNOWN,
    Collection,
    Definition,
    Error,
    External,
    Instance,
    Named,
    OtherException,
    Parameter,
    Value,
    Values,
    is_function,
    literals,
    union,
)
from guard.scan.values.project import DEEPEST, Place, Project

EXCEPTION_ENDINGS = ("Error", "Exception")
_SEQUENCES = frozenset({"list", "List", "set", "Set", "tuple", "Tuple", "Sequence", "Iterable"})
_MAPPINGS = frozenset({"dict", "Dict", "Mapping"})
_WRAPPERS = frozenset({"Optional", "Annotated", "Final"})


def is_refusal(project: Project, convention: Convention, status: Values) -> bool:
    """Whether an error with this status refuses input. A parameter counts by its default."""
    if convention.status is None or convention.form == "exit":
        return True
    given = union((*v.default, *v.fallback) if isinstance(v, Parameter) else (v,) for v in status)
    names = [value.short_name for value in given if isinstance(value, External)]
    return any(project.catalog.is_refusal(convention, spelling) for spelling in (*literals(given), *names))


def error_convention(project: Project, cls: Value) -> Convention | None:
    """The convention of a class whose instances are validation errors."""
    convention = classes.inherited_convention(project, cls)
    if convention is None or convention.form not in ("error", "caught") or convention.counts == "when-given":
        return None
    status = convention.status
    if convention.counts == "on-input" or (status and status.is_argument and not convention.packages):
        return None  # most of its instances report other failures
    if status is None or status.is_argument or status.fixed is not None:
        return convention
    if not isinstance(cls, Definition):
        return None
    fixed = attributes.first_class_attribute(project, cls, status.attributes)
    return convention if is_refusal(project, convention, fixed) else None


def instance_of(project: Project, cls: Value) -> Values:
    """Empty if it is no class, or one like `object` that tells nothing."""
    if not isinstance(cls, Named) or is_function(cls):
        return ()
    if convention := error_convention(project, cls):
        return (Error(convention),)
    if is_exception(project, cls):
        return (OtherException(),)
    if isinstance(cls, External) and (cls.name.startswith("typing") or hasattr(builtins, cls.short_name)):
        return ()
    return (Instance(cls),)


def is_exception(project: Project, cls: Named) -> bool:
    bases = classes.lineage(project, cls)
    return any(isinstance(base, External) and base.name.endswith(EXCEPTION_ENDINGS) for base in bases)


def error_named(place: Place, node: cst.BaseExpression) -> Values:
    """An instance of what a name stands for, if that is an exception. No file is opened for any other name."""
    name = name_of(node)
    if name and (place.project.catalog.named(name) or place.leads.matters(name)):
        conventions = [error_convention(place.project, cls) for cls in place.value_of(node)]
        if any(conventions):
            return tuple(Error(convention) for convention in conventions if convention)
    if name.endswith(EXCEPTION_ENDINGS):
        return (OtherException(),)
    return ()


def classes_caught(place: Place, node: cst.BaseExpression | None) -> Values:
    """The classes that an `except` clause names."""
    if node is None:
        return (External("builtins.BaseException"),)
    return union(value.members if isinstance(value, Collection) else (value,) for value in place.value_of(node))


def caught(place: Place, node: cst.BaseExpression | None) -> Values:
    """The `error` of `except Refused as error`."""
    found: list[Values] = []
    for cls in classes_caught(place, node):
        if convention := error_convention(place.project, cls):
            found.append((Error(convention, caught=True),))
        else:
            found.append((OtherException(),))
    return union(found) or (OtherException(),)


def annotated(place: Place, node: cst.Annotation | cst.BaseExpression | None) -> Values:
    """What an annotation says that something holds. Empty if it says nothing of use."""
    if type(node) is cst.Annotation:
        return annotated(place, node.annotation)
    if type(node) is cst.BinaryOperation:  # `str | None`
        sides = [annotated(place, side) for side in (node.left, node.right) if name_of(side) != "None"]
        return union(sides) if all(sides) else ()
    if type(node) is cst.Subscript:
        return _generic(place, node)
    if type(node) is not cst.Name and type(node) is not cst.Attribute:
        return ()
    if node.value in ("dict", "list"):
        return (Collection(UNKNOWN),)
    if node.value == "str":
        return TEXT_OR_CODE
    if place.depth >= DEEPEST:
        return error_named(place, node)
    return union(instance_of(place.project, cls) for cls in place.value_of(node))


def _generic(place: Place, node: cst.Subscript) -> Values:
    """`list[str]`, `dict[str, Refused]` or `Optional[str]`."""
    inside = [element.slice.value for element in node.slice if type(element.slice) is cst.Index]
    outer = name_of(node.value)
    if not inside:
        return ()
    if outer in _SEQUENCES:
        return (Collection(annotated(place, inside[0]) or UNKNOWN),)
    if outer in _MAPPINGS:
        return (Collection(annotated(place, inside[-1]) or UNKNOWN),)
    if outer in _WRAPPERS:
        return annotated(place, inside[0])
    return ()
