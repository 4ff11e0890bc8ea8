"""A name for a class, function or member at a site, and the import that it takes."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from guard.fix.model import NewImport, Unfixable
from guard.fix.rewrite.layout import quoted
from guard.fix.spelling import Spelling
from guard.fix.surroundings import Surroundings
from guard.scan.face import Node, Symbol


class Naming:
    """The names that one fix uses."""

    def __init__(self, site: Node, surroundings: Surroundings) -> None:
        self._site = site
        self._surroundings = surroundings
        self.imports: list[NewImport] = []

    def reason(self, spelling: Spelling, near: Node | None = None) -> str:
        """The member of an enum if that can be named here, or else its value, in the quotes of `near` or the site."""
        member = spelling.member
        if member and (enum := self.of_symbol(member.enum)):
            return f"{enum}.{member.name}{member.suffix}"
        if spelling.is_number:
            return spelling.code
        return quoted(spelling.code, near or self._site)

    def of_library(self, module: str, name: str, *also_in: str) -> str:
        """A library's class or function, which the modules `also_in` export too."""
        modules = (module, *also_in)
        wanted = {symbol for each in modules for symbol in self._surroundings.inspector.symbols(f"{each}.{name}")}
        return self._already_imported(name, wanted.__contains__) or self._import(module, name)

    def of_module(self, module: str) -> str:
        """A module of the standard library, such as `json`."""
        for each in self._site.file.imports:
            if each.module == module and not each.imported_name and self._site.start in each.in_force:
                return each.bound_name
        if self._site.file.has_name(module):
            raise Unfixable(f"it needs the module {module}, and its file uses that name otherwise; fix it by hand")
        self.imports.append(NewImport(module))
        return module

    def of_symbol(self, symbol: Symbol) -> str | None:
        """None if it cannot be named here: it is local, or defined later, or its import would close a cycle."""
        site = self._site
        if symbol.path is None:
            return self.of_library(*symbol.qualified_name.rsplit(".", 1))
        if symbol.path == site.file.path:
            is_defined = symbol.start < site.start or site.is_in_function
            return symbol.qualified_name if is_defined and not _is_local(symbol) else None
        if name := self._already_imported(symbol.name, symbol.__eq__):
            return name
        file = self._surroundings.inspector.file(symbol.path)
        if file is None or symbol.owner or not all(part.isidentifier() for part in file.module.split(".")):
            return None
        if site.file.path in self._surroundings.loaded_with(symbol.path):
            return None
        return self._import(file.module, symbol.name)

    def _already_imported(self, name: str, is_wanted: Callable[[Symbol], bool]) -> str | None:
        for candidate in self._possible_names(name):
            symbols = self._site.look_up(candidate)
            if symbols and all(map(is_wanted, symbols)):
                return candidate
        return None

    def _possible_names(self, name: str) -> Iterator[str]:
        """`Code`, `C` or `codes.Code`, by the imports that have surely run before the site."""
        for each in self._site.file.imports:
            if self._site.start not in each.in_force:
                continue
            if each.imported_name == name:
                yield each.bound_name
            elif each.bound_name == "*":
                yield name
            elif each.imported_name.islower() or not each.imported_name:
                yield f"{each.bound_name}.{name}"

    def _import(self, module: str, name: str) -> str:
        """Import it under its own name, unless the file uses that name for something else."""
        file, package = self._site.file, module.partition(".")[0]
        alias = name
        if file.has_name(alias) and name[0].isupper():
            alias = package.title().replace("_", "") + name
        elif file.has_name(alias):
            alias = f"{package}_{name}"
        while file.has_name(alias):
            alias += "_"
        self.imports.append(NewImport(module, name, alias))
        return alias


def _is_local(symbol: Symbol) -> bool:
    owner = symbol.owner
    return owner is not None and (not owner.is_class or _is_local(owner))
