"""What an import gives: something of the project's, or the dotted name of something outside it."""

from __future__ import annotations

from collections.abc import Sequence

from guard.scan.ecosystems import Kind
from guard.scan.meaning import lineages, members, names
from guard.scan.meaning.project import Project
from guard.scan.meaning.values import OPAQUE, External, Group, Module, Text, Value, Values, leaves, union
from guard.scan.modules import INIT
from guard.scan.syntax.bindings import Binding, Import, bound_by
from guard.scan.syntax.source import Source

_HOMES_OF_ERRORS = ("exceptions", "forms", "serializers")
"""A star import from a library's module of such a name surely binds its errors, even over an earlier import."""


def imported(project: Project, path: str, origin: Import) -> Values:
    whole = ".".join((*origin.module, *origin.names))
    if not origin.level and known_kind(project, whole):
        return (External(whole),)  # no need to open the framework, where it is itself the project
    modules = project.find(path[: path.rfind("/") + 1], "." * origin.level + ".".join(origin.module))
    found = _descend(project, tuple(map(Module, modules)), origin.names)
    if origin.level or (found and not all(_is_namespace(project, module) for module in modules)):
        return found or OPAQUE
    # A folder that happens to bear a library's name does not hide the library.
    outside = _descend(project, (External(".".join(origin.module)),), origin.names)
    return found if found and origin.names else found + outside


def resolve(project: Project, name: str) -> Values:
    """What a dotted name from the settings means. Empty if its module is the project's and lacks it."""
    parts = name.split(".")
    for cut in range(len(parts) - 1, 0, -1):
        modules = project.find("", ".".join(parts[:cut]))
        if not all(_is_namespace(project, module) for module in modules):
            return _descend(project, tuple(map(Module, modules)), parts[cut:])
    return (External(name),)


def known_kind(project: Project, name: str) -> Kind | None:
    """The built-in row for a dotted name."""
    for kind in project.kinds.get(name.rpartition(".")[2], ()):
        if any(name.startswith(f"{package}.") for package in kind.packages):
            return kind
    return None


def in_module(project: Project, module: Module, name: str) -> Values:
    """What `module.name` holds."""
    if found := _bound_in(project, module, name):
        return found
    if module.path.endswith("/") and (submodules := project.find(module.path.removeprefix("./"), f".{name}")):
        return tuple(map(Module, submodules))
    source = _source(project, module.path)
    return guess_from_star(project, source, name) if source else ()


def through_star(project: Project, binding: Binding, name: str) -> Values:
    """What `from module import *` binds to a name, if anything."""
    found = []
    for module in names.held(project, binding):
        if isinstance(module, Module) and _is_public(project, module, name):
            found.append(_bound_in(project, module, name))
        elif isinstance(module, External) and lineages.short_name(module) in _HOMES_OF_ERRORS:
            kind = lineages.kind_of(project, External(f"{module.name}.{name}"))
            found.append((External(f"{module.name}.{name}"),) if kind and kind.form == "error" else ())
    return union(found)


def guess_from_star(project: Project, source: Source, name: str) -> Values:
    """A name that nothing binds must come from a star import, and of a library's only the name is known."""

    def work_out() -> Values:
        stars = (binding for statement in project.narrow(source).star_imports for binding in bound_by(statement))
        guesses: list[Value] = []
        for module in reversed(union(names.held(project, binding) for binding in stars if binding.how == "star")):
            if isinstance(module, External):
                guesses += members.member(project, module, name)
            elif isinstance(module, Module) and (inner := _source(project, module.path)):
                guesses += guess_from_star(project, inner, name)
        return tuple([guess for guess in guesses if lineages.kind_of(project, guess)] or guesses)[:1]

    return project.remember(("guess", source, name), work_out, ())


def _bound_in(project: Project, module: Module, name: str) -> Values:
    source = _source(project, module.path)
    return names.from_afar(project, source, name) if source else ()


def _is_public(project: Project, module: Module, name: str) -> bool:
    listed = _bound_in(project, module, "__all__")
    given = [value.value if isinstance(value, Text) else None for value in leaves(listed)]
    if listed and None not in given and all(isinstance(value, Group) for value in listed):
        return name in given
    return not name.startswith("_")


def _descend(project: Project, values: Values, attributes: Sequence[str]) -> Values:
    for name in attributes:
        values = union(members.member(project, value, name) for value in values)
    return values


def _is_namespace(project: Project, module: str) -> bool:
    return module.endswith("/") and not project.has(module.removeprefix("./") + INIT)


def _source(project: Project, module: str) -> Source | None:
    return project.source(module.removeprefix("./") + INIT if module.endswith("/") else module)
