"""Classes: what they inherit from, and which row of the table they belong to."""

from __future__ import annotations

import builtins
from collections.abc import Iterator
from dataclasses import replace

import libcst as cst

from guard.scan.ecosystems import BY_CLASS, VALUE_ERROR, Kind, declared_kind
from guard.scan.meaning import evaluate, imports, members, names, verdicts
from guard.scan.meaning.project import Place, Project
from guard.scan.meaning.values import (
    OPAQUE,
    Definition,
    Error,
    External,
    Foreign,
    Instance,
    Value,
    Values,
)
from guard.scan.model import Declared
from guard.scan.syntax.bindings import parameters_of
from guard.scan.syntax.source import Statement

Class = Definition | External


def lineage(project: Project, cls: Class) -> tuple[Class, ...]:
    """A class and all that it inherits from, in the order of lookup."""
    if isinstance(cls, External) or cls.statement.keyword != "class":
        return (cls,)

    def work_out() -> tuple[Class, ...]:
        place = Place(project, cls.statement)
        line: list[Class] = []
        for base in cst.ensure_type(cls.statement.node, cst.ClassDef).bases:
            node = base.value.value if isinstance(base.value, cst.Subscript) else base.value
            for value in evaluate.value_of(place, node):
                if isinstance(value, Class) and value != cls:
                    line += (value,) if kind_of(project, value) else lineage(project, value)
        return (cls, *reversed(dict.fromkeys(reversed(line))))  # a shared base comes after all that inherit from it

    return project.remember(("lineage", cls), work_out, (cls,))


def own_lineage(project: Project, cls: Class) -> Iterator[Definition]:
    """The classes in its lineage that are neither a library's nor themselves in the table."""
    return (base for base in lineage(project, cls) if isinstance(base, Definition) and not kind_of(project, base))


def kind_of(project: Project, value: Value) -> Kind | None:
    """The row for this very class or function."""
    if isinstance(value, External):
        return imports.known_kind(project, value.name) or _declared(project).get(value)
    if not isinstance(value, Definition):
        return None
    return _declared(project).get(value) or imports.known_kind(project, full_name(project, value))


def inherited_kind(project: Project, value: Value) -> Kind | None:
    """The row for a class or the nearest class that it inherits from."""
    if not isinstance(value, Class):
        return None
    if kind := kind_of(project, value):
        return kind
    kinds = [kind for base in lineage(project, value)[1:] if (kind := kind_of(project, base))]
    return next((kind for kind in kinds if kind is not VALUE_ERROR), kinds[0] if kinds else None)


def error_kind(project: Project, value: Value) -> Kind | None:
    """The row for a class whose instances are validation errors."""
    kind = inherited_kind(project, value)
    if kind and kind.status is BY_CLASS and not (isinstance(value, Definition) and status_counts(project, value)):
        return None
    return kind if kind and kind is not VALUE_ERROR and kind.form in ("error", "caught") else None


def fixed_status(project: Project, cls: Definition) -> Values:
    """The HTTP status that a class sets in its body."""
    return members.class_attribute(project, cls, "status_code") or members.class_attribute(project, cls, "code")


def status_counts(project: Project, cls: Definition) -> bool:
    return verdicts.is_among(fixed_status(project, cls), project.config.statuses)


def instance_of(project: Project, cls: Value) -> Values:
    if not isinstance(cls, Class) or (isinstance(cls, Definition) and cls.statement.keyword != "class"):
        return ()
    if kind := error_kind(project, cls):
        return (Error(kind),)
    outside = [base.name for base in lineage(project, cls) if isinstance(base, External)]
    if any(name.endswith(("Error", "Exception")) for name in outside):
        return (Foreign(),)
    plain = isinstance(cls, External) and (cls.name.startswith("typing") or hasattr(builtins, short_name(cls)))
    return () if plain else (Instance(cls),)


def instance_in(place: Place, *, above: bool) -> Values:
    """For looking up a method: `type(self)`, or with `above`, `super()`."""
    method = place.statement.owner
    if method is None or method.owner is None or method.owner.keyword != "class":
        return OPAQUE
    return tuple(map(Instance, lineage(place.project, Definition(method.owner))[above:][:1])) or OPAQUE


def short_name(value: Class) -> str:
    return value.statement.name if isinstance(value, Definition) else value.name.rpartition(".")[2]


def full_name(project: Project, value: Definition) -> str:
    """The dotted name of a definition that shares its name with a row, as the framework's own does."""
    statement = value.statement
    if statement.name not in project.kinds:
        return ""
    path = statement.source.path
    project.used.update(f"{path[: n + 1]}__init__.py" for n in range(-1, len(path)) if n < 0 or path[n] == "/")
    return f"{project.modules.name_of(path)}.{statement.qualified_name}"


def _declared(project: Project) -> dict[Value, Kind]:
    def work_out() -> dict[Value, Kind]:
        found = ((error, value) for error in project.config.errors for value in imports.resolve(project, error.name))
        return {value: declared_kind(_completed(project, error, value)) for error, value in found}

    return project.remember("declared", work_out, {}) if project.config.errors else {}


def _completed(project: Project, error: Declared, value: Value) -> Declared:
    """With whichever of the keyword and the position is left out, where the definition shows it."""
    if not isinstance(value, Definition):
        return error
    function = value.statement if value.statement.keyword == "def" else initializer(project, value)
    if function is None:
        return error
    params = parameters_of(function)
    ordered = [param.name.value for param in (*params.posonly_params, *params.params)][names.takes_self(function) :]
    if error.position is None and error.keyword in ordered:
        return replace(error, position=ordered.index(error.keyword))
    if error.keyword is None and error.position is not None and error.position < len(ordered):
        return replace(error, keyword=ordered[error.position])
    return error


def initializer(project: Project, cls: Definition) -> Statement | None:
    """A class's own `__init__`."""
    found = names.in_scope(project, cls.statement.source, cls.statement, "__init__", None)
    return next((value.statement for value in found if isinstance(value, Definition)), None)
