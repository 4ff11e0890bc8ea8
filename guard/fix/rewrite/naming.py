"""A name for a class, function or member at a site, and the import that it takes."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

import libcst as cst

from guard.fix.model import Edit, Import
from guard.fix.rewrite.layout import quoted
from guard.fix.spelling import LIBRARY, Spelling
from guard.fix.target import Target
from guard.scan.meaning import lineages
from guard.scan.meaning.evaluate import value_of
from guard.scan.meaning.project import Project
from guard.scan.meaning.values import Definition, External, Value
from guard.scan.modules import INIT
from guard.scan.syntax.bindings import Binding, bound_by
from guard.scan.syntax.source import Source, Statement

_DOCSTRING = re.compile(r'[uUrR]?"+')
_HEADER = re.compile(r"(?:[ \t\f]*#.*\n)*")


class Naming:
    """The names that one fix uses."""

    def __init__(self, target: Target) -> None:
        self._target = target
        self._project = target.place.project
        self.imports: list[Import] = []

    def outside(self, module: str, name: str) -> str:
        """Something of a library's."""
        return self._in_sight(External(f"{module}.{name}"), name) or self._imported(module, name)

    def reason(self, spelling: Spelling) -> str:
        """The member if it can be imported here, or else its value."""
        member = spelling.member
        if member and (enum := self._enum(member.enum)):
            return f"{enum}.{member.name}{member.suffix}"
        return spelling.code if member and spelling.code.isdigit() else quoted(spelling.code, self._target.whole)

    def _enum(self, enum: Definition | External) -> str | None:
        if isinstance(enum, External):
            return self.outside(*LIBRARY.name.rsplit(".", 1))
        header, place = enum.statement, self._target.place
        if header.source is place.statement.source:
            defined = header.index < place.statement.index or _in_function(place.statement)
            return header.qualified_name if defined and not _in_function(header) else None
        if seen := self._in_sight(enum, header.name):
            return seen
        path, module = header.source.path, self._project.modules.name_of(header.source.path)
        reachable = all(part.isidentifier() for part in module.split(".")) and header.owner is None
        if not reachable or place.statement.source.path in _loaded_with(self._project, path):
            return None
        return self._imported(module, header.name)

    def _in_sight(self, wanted: Definition | External, name: str) -> str | None:
        """A way to name it through an import that surely ran before the site."""
        place = self._target.place
        for binding in _imports_of(self._project, place.statement.source):
            block = binding.statement.parent
            in_force = binding.statement.index < place.statement.index and (not block or block.holds(place.statement))
            assert binding.origin
            last = (binding.origin.names or ("",))[0]
            if in_force and (last == name or last.islower() or not last):
                spelt = binding.name if last == name else name if binding.how == "star" else f"{binding.name}.{name}"
                node = cst.Name(spelt) if "." not in spelt else cst.Attribute(cst.Name(binding.name), cst.Name(name))
                values = value_of(place, node) if self._may_hold(binding, wanted, last == name) else ()
                if values and all(self._same(value, wanted) for value in values):
                    return spelt
        return None

    def _may_hold(self, binding: Binding, wanted: Definition | External, by_name: bool) -> bool:
        """A library cannot be looked into, so only the modules that are known to export a name will do."""
        if by_name or isinstance(wanted, Definition):
            return True
        holders = (wanted.name.rpartition(".")[0], "django.forms")
        assert binding.origin
        return ".".join((*binding.origin.module, *binding.origin.names)) in holders

    def _same(self, value: Value, wanted: Value) -> bool:
        kind = lineages.kind_of(self._project, wanted)
        return value == wanted or (kind is not None and lineages.kind_of(self._project, value) is kind)

    def _imported(self, module: str, name: str) -> str:
        """Import it under its own name, unless the file has that word for something else."""
        source = self._target.source
        parts = [part.title().replace("_", "") for part in module.split(".")]
        alias = name
        if _stands_alone(source, alias):
            alias = f"{parts[0]}{name}" if name[0].isupper() else f"{parts[0].lower()}_{name}"
        while _stands_alone(source, alias):
            alias += "_"
        self.imports.append(Import(module, name, alias))
        return alias


def import_edit(source: Source, needed: Sequence[Import]) -> Edit:
    """Lines for new imports, after those that open the file."""
    modules: dict[str, list[str]] = {}
    for each in sorted(set(needed), key=lambda each: (each.module, each.name)):
        spelt = each.name if each.alias == each.name else f"{each.name} as {each.alias}"
        modules.setdefault(each.module, []).append(spelt)
    lines = "".join(f"from {module} import {', '.join(spelt)}\n" for module, spelt in modules.items())
    last = None
    for statement in (source[0], *source[0].following()):
        opens = statement.keyword in ("import", "from") or (not last and _DOCSTRING.fullmatch(statement.code))
        if not opens or (";" in statement.code and "(" in statement.code):
            break
        last = statement
    if last is None:
        header = _HEADER.match(source.text)
        at = header.end() if header else 0
        return Edit(at, at, lines if source.text.startswith("\n", at) else f"{lines}\n")
    at = source.text.index("\n", last.end) + 1
    return Edit(at, at, lines if last.keyword in ("import", "from") else f"\n{lines}")


def _stands_alone(source: Source, word: str) -> bool:
    return any(source.masked[offset - 1 : offset] != "." for offset in source.offsets(word))


def _in_function(statement: Statement) -> bool:
    owner = statement.owner
    return owner is not None and (owner.keyword == "def" or _in_function(owner))


def _imports_of(project: Project, source: Source) -> list[Binding]:
    def work_out() -> list[Binding]:
        statements = project.narrow(source).mentions("import")
        return [binding for statement in statements for binding in bound_by(statement) if binding.origin]

    return project.remember(("imports of", source), work_out, [])


def _loaded_with(project: Project, path: str) -> set[str]:
    """The files that importing one runs. To import it into any of them would close a cycle."""

    def work_out() -> set[str]:
        found, todo = {path}, [path]
        for each in todo:
            new = set(_imported_by(project, each)) - found
            found |= new
            todo += new
        return found

    return project.remember(("loaded with", path), work_out, set())


def _imported_by(project: Project, path: str) -> Iterator[str]:
    source = project.source(path)
    for binding in _imports_of(project, source) if source else ():
        assert binding.origin
        if not _in_function(binding.statement):
            level, module, imported = binding.origin
            for name in (module, (*module, *imported)):
                found = project.find(path[: path.rfind("/") + 1], "." * level + ".".join(name))
                yield from (each.removeprefix("./") + INIT if each.endswith("/") else each for each in found)
