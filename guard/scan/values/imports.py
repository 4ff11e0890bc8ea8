"""What an import gives: something of the project's, or the dotted name of something outside it."""

from __future__ import annotations

from collections.abc import Sequence

from guard.conventions import library
from guard.conventions.builtin import idiom
from guard.scan.modules import INIT
from guard.scan.syntax.bindings import Binding, bound_by
from guard.scan.syntax.source import Source
from guard.scan.values import scopes
from guard.scan.values.model import UNKNOWN, Collection, External, Module, Text, Value, Values, all_are, flatten, union
from guard.scan.values.project import Project


def imported(project: Project, binding: Binding, depth: int) -> Values:
    """What an import binds. For a star import, the module."""
    origin, path = binding.origin, binding.statement.source.path
    assert origin
    module_name = ".".join(origin.module)
    dotted_name = ".".join((*origin.module, *origin.names))
    if not origin.level and project.catalog.matching(dotted_name):
        return (External(dotted_name),)  # no need to open the framework, where it is itself the project
    modules = project.find(path[: path.rfind("/") + 1], "." * origin.level + module_name)
    found = _descend(project, tuple(_module(project, module) for module in modules), origin.names, depth)
    if origin.level or (found and (origin.names or not _are_namespaces(project, modules))):
        return found or UNKNOWN
    # A folder that happens to bear a library's name does not hide the library.
    return found + _descend(project, (External(module_name),), origin.names, depth)


def resolve(project: Project, dotted_name: str) -> Values:
    """What a name from the settings means. Empty if its module is the project's and lacks it."""
    parts = dotted_name.split(".")
    for cut in range(len(parts) - 1, 0, -1):
        modules = project.find("", ".".join(parts[:cut]))
        if not _are_namespaces(project, modules):
            return _descend(project, tuple(_module(project, module) for module in modules), parts[cut:], 0)
    return (External(dotted_name),)


def in_module(project: Project, module: Module, name: str, depth: int) -> Values:
    """What `module.name` holds."""
    if found := _bound_in(project, module, name, depth):
        return found
    if module.path.endswith("/") and (submodules := project.find(module.path.removeprefix("./"), f".{name}")):
        return tuple(_module(project, submodule) for submodule in submodules)
    source = source_of(project, module)
    return guess_from_star(project, source, name) if source else ()


def through_star(project: Project, binding: Binding, name: str, depth: int) -> Values:
    """What `from module import *` binds to a name, if anything."""
    found = []
    for module in _starred(project, binding):
        if isinstance(module, Module) and _is_public(project, module, name):
            found.append(_bound_in(project, module, name, depth))
        elif isinstance(module, External) and module.short_name in idiom("error-modules"):
            convention = project.catalog.matching(f"{module.name}.{name}")
            if convention and convention.form == "error":
                found.append((External(f"{module.name}.{name}"),))
    return union(found)


def guess_from_star(project: Project, source: Source, name: str) -> Values:
    """A name that nothing binds must come from a star import, and of a library's only the name is known."""

    def work_out() -> Values:
        guesses: list[Value] = []
        for module in reversed(_star_imported(project, source)):
            if isinstance(module, External):
                guesses += project.member((module,), name)
            elif isinstance(module, Module) and (inner := source_of(project, module)):
                guesses += guess_from_star(project, inner, name)
        known = [guess for guess in guesses if isinstance(guess, External) and project.catalog.matching(guess.name)]
        return tuple(known or guesses)[:1]

    return project.remember(("star guess", source, name), work_out, ())


def is_copy_of_library(project: Project, folder: str) -> bool:
    """Whether a folder holds `guard.errors`, under any name."""
    return all(project.has(folder + name) for name in library.OWN_FILES)


def _module(project: Project, path: str) -> Module | External:
    """A copy of `guard.errors` stands for the original."""
    if path.endswith("/") and is_copy_of_library(project, path):
        return External(library.PACKAGE)
    return Module(path)


def _star_imported(project: Project, source: Source) -> Values:
    project.depend_on(source, "*")
    modules = []
    for statement in project.narrowing(source).star_imports:
        modules += [_starred(project, binding) for binding in bound_by(statement) if binding.how == "star"]
    return union(modules)


def _starred(project: Project, binding: Binding) -> Values:
    return project.remember(("starred", binding), lambda: imported(project, binding, 0), ())


def _bound_in(project: Project, module: Module, name: str, depth: int) -> Values:
    source = source_of(project, module)
    return scopes.global_value(project, source, name, depth) if source else ()


def _is_public(project: Project, module: Module, name: str) -> bool:
    """Whether a star import takes a name: by `__all__` if all of that can be read, and else by its underscore."""
    listed = _bound_in(project, module, "__all__", 0)
    names = [value.value if isinstance(value, Text) else None for value in flatten(listed)]
    if listed and None not in names and all_are(listed, Collection):
        return name in names
    return not name.startswith("_")


def _descend(project: Project, values: Values, attributes: Sequence[str], depth: int) -> Values:
    for name in attributes:
        values = project.member(values, name, depth)
    return values


def _are_namespaces(project: Project, modules: Sequence[str]) -> bool:
    return all(module.endswith("/") and not project.has(module.removeprefix("./") + INIT) for module in modules)


def source_of(project: Project, module: Module) -> Source | None:
    if module.path.endswith("/"):
        return project.source(module.path.removeprefix("./") + INIT)
    return project.source(module.path)
