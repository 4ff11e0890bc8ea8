"""Classes: what they inherit, what their attributes hold, and which row of the table they belong to."""

from __future__ import annotations

import builtins
from collections.abc import Iterator
from dataclasses import replace

import libcst as cst

from guard.errors import Reason
from guard.scan.ecosystems import VALUE_ERROR, Kind, declared_kind
from guard.scan.meaning import additions, evaluate, imports, names
from guard.scan.meaning.project import Place, Project
from guard.scan.meaning.values import (
    OPAQUE,
    TEXT,
    Constant,
    Definition,
    Error,
    External,
    Foreign,
    Group,
    Instance,
    Module,
    Parameter,
    StatusCode,
    Text,
    Value,
    Values,
    data,
    distant,
    is_empty,
    literal,
    union,
)
from guard.scan.model import Declared
from guard.scan.statuses import status_named
from guard.scan.syntax.bindings import attribute_assignments, parameters_of
from guard.scan.syntax.nodes import name_of
from guard.scan.syntax.source import Statement

_ERRORS = frozenset(
    "errors _errors error_list error_dict non_field_errors non_form_errors unique_error_message "
    "date_error_message".split()
)
_TEXT_OF_ERROR = frozenset({"message", "msg", "error_message", "as_text", "as_ul"})
_TEXTS_OF_ERROR = frozenset({"messages", "message_dict", "args"})

SELF = "self."

Class = Definition | External


def member(project: Project, value: Value, name: str) -> Values:
    """What `value.name` holds."""
    found = _member(project, value, name)
    if name == "status_code" and not isinstance(value, Module):
        return tuple(StatusCode(held.value) if isinstance(held, Constant) else held for held in found)
    return found


def _member(project: Project, value: Value, name: str) -> Values:
    match value:
        case Module():
            return imports.in_module(project, value, name)
        case External():
            return _of_external(value, name)
        case Definition() if value.statement.keyword == "class":
            return class_attribute(project, value, name) or _inherited_from_outside(project, value, name)
        case Instance():
            return _of_instance(project, value.of, name) or _of_anything(name)
        case Parameter():
            return union(member(project, guess, name) for guess in value.guess)
        case Text() | Constant() if name == "value":  # of an enum's member
            return (value,)
        case Error():
            return _of_error(value, name)
        case Foreign():
            return _of_anything(name) if name in _ERRORS or name.endswith(("code", "reason", "type")) else TEXT
    return _of_anything(name)


def of_self(place: Place, name: str) -> Values:
    """What `self.name` holds, where the method that reads it tells more than its class does."""
    project, method = place.project, place.statement.owner
    if method is None or method.owner is None or method.owner.keyword != "class":
        return ()
    cls = Definition(method.owner)
    if method.name == "__init__" and inherited_kind(project, cls):
        earlier = [values for _, values in set_on_self(place.at(method), name, before=place.statement)]
        # Each subclass may set another value, so it is as good as a parameter.
        return union(earlier) or (Parameter(method, f"{SELF}{name}", _of_instance(project, cls, name) or OPAQUE),)
    return additions.in_attribute(place, method.owner, name)


def instance_in(place: Place, *, above: bool) -> Values:
    """For looking up a method: `type(self)`, or with `above`, `super()`."""
    method = place.statement.owner
    if method is None or method.owner is None or method.owner.keyword != "class":
        return OPAQUE
    return tuple(map(Instance, lineage(place.project, Definition(method.owner))[above:][:1])) or OPAQUE


def holds_errors(name: str) -> bool:
    """Whether an attribute or method of this name gives validation errors, whatever it belongs to."""
    return name in _ERRORS


def class_attribute(project: Project, cls: Definition, name: str) -> Values:
    """What a class of the project, or one of the project's that it inherits from, sets in its body."""
    for base in own_lineage(project, cls):
        statement = base.statement
        if found := names.in_scope(project, statement.source, statement, name, None):
            return _enum_value(project, cls, statement, name) or distant(found)
    return ()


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
    return kind if kind and kind is not VALUE_ERROR and kind.form in ("error", "caught") else None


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


def _of_external(value: External, name: str) -> Values:
    if value.name == "guard.errors.Reason" and name in Reason.__members__:
        return (literal(Reason[name].value),)
    if status := status_named(name):
        return (Constant(status),)
    if value.name == "requests.codes" and (status := status_named(name.upper())):
        return (StatusCode(status),)
    return (External(f"{value.name}.{name}"),)


def _of_anything(name: str) -> Values:
    if name in _ERRORS:
        return (Error(),)
    if name.startswith("HTTP_") and (status := status_named(name)):
        return (Constant(status),)
    return names.by_name(name)


def _of_error(error: Error, name: str) -> Values:
    if name in _TEXT_OF_ERROR:
        return TEXT
    if name in _TEXTS_OF_ERROR and not (error.kind and error.kind.optional):  # marshmallow's are all that it has
        return (Group(TEXT),)
    return OPAQUE if name.endswith(("code", "key", "params", "reason")) else (error,)


def _of_instance(project: Project, cls: Class, name: str) -> Values:
    if isinstance(cls, External):
        return _inherited_from_outside(project, cls, name)
    found = class_attribute(project, cls, name)
    if any(isinstance(value, Definition) for value in found):
        computed = (d for v in found if isinstance(v, Definition) for d in v.statement.decorators())
        return () if any("property" in decorator.code for decorator in computed) else found
    if name in _ERRORS:
        return ()
    found = union([found, *(_set_in_init(project, base, name) for base in own_lineage(project, cls))])
    # A subclass or a caller may set what the class leaves empty.
    found = tuple(
        value for value in found if not is_empty(value) and not (isinstance(value, Group) and not value.members)
    )
    return _inherited_from_outside(project, cls, name) if evaluate.is_opaque(found) else found


def _set_in_init(project: Project, cls: Definition, name: str) -> Values:
    def work_out() -> Values:
        init = initializer(project, cls)
        found = union(values for _, values in set_on_self(Place(project, init), name)) if init else ()
        return distant(union(data((value,)) if isinstance(value, Parameter) else (value,) for value in found))

    return project.remember(("set in init", cls, name, project.depth), work_out, ())


def initializer(project: Project, cls: Definition) -> Statement | None:
    """A class's own `__init__`."""
    found = names.in_scope(project, cls.statement.source, cls.statement, "__init__", None)
    return next((value.statement for value in found if isinstance(value, Definition)), None)


def set_on_self(method: Place, name: str, before: Statement | None = None) -> Iterator[tuple[Statement, Values]]:
    """Each `self.name = ...` of a method."""
    for statement in method.narrowing.setters(name, method.statement):
        if before and statement.index >= before.index:
            break
        for target, value in attribute_assignments(statement):
            if target.attr.value == name and isinstance(target.value, cst.Name) and target.value.value == "self":
                yield statement, evaluate.value_of(method.at(statement), value)


def _inherited_from_outside(project: Project, cls: Class, name: str) -> Values:
    """A method that is in the table."""
    for base in lineage(project, cls):
        if isinstance(base, External):
            method = External(f"{base.name}.{name}")
            if (kind := kind_of(project, method)) and (kind.form == "method" or not kind.packages):
                return (method,)
    return ()


def _enum_value(project: Project, cls: Definition, owner: Statement, name: str) -> Values:
    """The value of a member that is not simply what is assigned: `auto()`, or Django's value and label."""
    bases = {short_name(base) for base in lineage(project, cls)}
    if not bases & {"StrEnum", "TextChoices"}:
        return ()
    for statement in project.narrow(owner.source).binders(name, owner):
        match statement.node:
            case cst.SimpleStatementLine(body=[cst.Assign(value=cst.Call(func))]) if name_of(func) == "auto":
                return (literal(name.lower() if "StrEnum" in bases else name),)
            case cst.SimpleStatementLine(body=[cst.Assign(value=cst.Tuple([first, *_]))]):
                return distant(evaluate.value_of(Place(project, statement), first.value))
    return ()
