"""Facts about the whole project that decide whether a rewrite is safe. Each is worked out when it is first needed."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

import libcst as cst

from guard.conventions import library
from guard.scan.face import Inspector, Node, Unreadable, name_of


class Surroundings:
    def __init__(self, inspector: Inspector) -> None:
        self.inspector = inspector
        self._matches: dict[bytes, list[str]] = {}
        self._names: dict[str, list[Node]] = {}
        self._loaded: dict[str, set[str]] = {}

    def files_with(self, text: str) -> list[str]:
        """The files that hold some text, in code or elsewhere."""
        needle = text.encode()
        if needle not in self._matches:
            self._matches[needle] = [path for path, data in self._contents.items() if needle in data]
        return self._matches[needle]

    def has_any(self, texts: Sequence[str]) -> bool:
        return any(map(self.files_with, texts))

    def names(self, name: str) -> list[Node]:
        """Each variable, attribute or keyword of a name, in all the files that can be read."""
        if name not in self._names:
            self._names[name] = []
            for path in self.files_with(name):
                with suppress(Unreadable):  # the scan reports it, if it could hold a site
                    self._names[name] += self.inspector.names(path, name)
        return self._names[name]

    @cached_property
    def readers_of_args(self) -> list[Node]:
        """The `error` of each `error.args`, where that is an exception that was caught."""
        found: list[Node] = []
        for path in self.files_with(".args"):
            for name in set(re.findall(rb"\bexcept\b[^:]*\bas (\w+)", self._contents[path])):
                if name + b".args" in self._contents[path]:
                    found += self._owners_of_args(path, name.decode())
        return found

    def _owners_of_args(self, path: str, name: str) -> Iterator[Node]:
        with suppress(Unreadable):
            for node in self.inspector.names(path, "args"):
                attribute = node.parent
                if (
                    attribute
                    and isinstance(attribute.syntax, cst.Attribute)
                    and name_of(attribute.syntax.value) == name
                ):
                    yield attribute.at(attribute.syntax.value)

    def loaded_with(self, path: str) -> set[str]:
        """The files that run when one is imported. To import it into any of them would close a cycle."""
        if path not in self._loaded:
            found, waiting = {path}, [path]
            while waiting:
                file = self.inspector.file(waiting.pop())
                new = file.files_imported() - found if file else set()
                found |= new
                waiting += new
            self._loaded[path] = found
        return self._loaded[path]

    @cached_property
    def library(self) -> str:
        """The module to import `violate` from: the project's own copy of `guard.errors`, if it has one."""
        file = self._library_folder and self.inspector.file(f"{self._library_folder}/__init__.py")
        return file.module if file else library.PACKAGE

    def library_has(self, name: str) -> bool:
        """Whether the library has a Reason or a Location of this name, which an older copy may lack."""
        return not self._library_folder or f"{self._library_folder}/_reasons.py" in self.files_with(f" {name} = ")

    def has_adapter(self, adapter: str) -> bool:
        """Whether the project imports one of the library's adapters, such as `cli`."""
        package = self.library.rpartition(".")[2]
        imports = rf"\b{package}\.{adapter}\b|\b{package} import (?:\([^)]*|.*)\b{adapter}\b"
        own_files = f"{self._library_folder}/"
        paths = [path for path in self.files_with(adapter) if not path.startswith(own_files)]
        return any(re.search(imports.encode(), self._contents[path]) for path in paths)

    @cached_property
    def _library_folder(self) -> str | None:
        paths = self.inspector.tree.stamps
        for path in paths:
            folder, _, name = path.rpartition("/")
            if name == library.OWN_FILES[-1] and all(f"{folder}/{each}" in paths for each in library.OWN_FILES):
                return folder
        return None

    @cached_property
    def _contents(self) -> dict[str, bytes]:
        contents = {}
        for path in self.inspector.tree.stamps:
            with suppress(Unreadable):
                contents[path] = self.inspector.tree.read(path)
        return contents
