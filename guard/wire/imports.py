"""An import hook that gives the project's files their probes, and calls back when a framework's module is ready."""

from __future__ import annotations

import ast
import os
import sys
import warnings
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from importlib.abc import Loader
from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path, PurePath
from types import CodeType, ModuleType

from guard.scan.model import Site
from guard.wire import probes
from guard.wire.plan import Plan

OnImport = Callable[[ModuleType], None]

_PLAIN_LOADERS = ("SourceFileLoader", "AssertionRewritingHook")
"""Loaders that ours can stand in for. pytest uses the second for every package that holds a plugin."""


class Importer:
    """A finder for `sys.meta_path`. It leaves the finding to the others, and only changes how a file is loaded."""

    def __init__(self, plan: Plan, on_import: Mapping[str, OnImport]) -> None:
        self.declared: set[int] = set()
        """The sites of imported files that have no probe, since they run on import and not in a request."""
        self._root = plan.root
        self._on_import = on_import
        self._sites: dict[str, dict[int, Site]] = defaultdict(dict)
        for number, site in enumerate(plan.sites):
            self._sites[site.path][number] = site
        self._paths_by_name: dict[str, list[str]] = defaultdict(list)
        for path in self._sites:
            self._paths_by_name[_module_name(self._root / path)].append(path)
        self._packages: set[str] = set()
        """The folders of the project's packages, which need not be under the root if they are installed."""

    def install(self) -> None:
        sys.meta_path.insert(0, self)
        for name, on_import in self._on_import.items():
            if name in sys.modules:
                on_import(sys.modules[name])

    def uninstall(self) -> None:
        if self in sys.meta_path:
            sys.meta_path.remove(self)

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name not in self._on_import and name.rpartition(".")[2] not in self._paths_by_name:
            return None
        spec = self._spec_from_others(name, path, target)
        if spec is None or spec.origin is None or spec.loader is None:
            return spec
        if name in self._on_import:
            spec.loader = _CallingLoader(spec, spec.loader, self._on_import[name])
        elif type(spec.loader).__name__ in _PLAIN_LOADERS and (project_path := self.path_of(spec.origin)):
            self._packages.add(_top_package(name, Path(spec.origin)))
            spec.loader = _ProbingLoader(name, spec.origin, lambda file: self._compile(file, project_path))
        return spec

    def path_of(self, file: str) -> str | None:
        """The path in the project of a file with sites, or of its installed copy, as under tox."""
        paths = self._paths_by_name.get(_module_name(PurePath(file)), [])
        real = os.path.realpath(file)
        for path in paths:
            if real == os.path.realpath(self._root / path):
                return path
        for path in paths:
            if _have_same_content(Path(file), self._root / path):
                return path
        return None

    def is_project(self, file: str) -> bool:
        """Whether a frame's file is the project's own, and not a library's."""
        path = Path(file)
        if any(path.is_relative_to(package) for package in self._packages):
            return True
        return path.is_relative_to(self._root) and "site-packages" not in path.relative_to(self._root).parts

    def without_probes(self) -> set[str]:
        """The files with sites that were imported before this hook was installed, or through another hook."""
        found = set()
        for name, module in list(sys.modules.items()):
            if name.rpartition(".")[2] in self._paths_by_name and type(module) is ModuleType:
                file = vars(module).get("__file__")
                if file and probes.GLOBAL_NAME not in vars(module) and (path := self.path_of(file)):
                    found.add(path)
        return found

    def _spec_from_others(self, name: str, path: Sequence[str] | None, target: ModuleType | None) -> ModuleSpec | None:
        for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
            if hasattr(finder, "find_spec") and (spec := finder.find_spec(name, path, target)):
                return spec
        return None

    def _compile(self, file: str, path: str) -> CodeType:
        source = Path(file).read_bytes()
        with warnings.catch_warnings(action="ignore"):  # a run without the plugin reads a .pyc, and sees none
            tree = ast.parse(source, file)
            probed = probes.add_probes(tree, source, self._sites[path])
            code = compile(tree, file, "exec", dont_inherit=True)
        self.declared = self.declared | (self._sites[path].keys() - probed)  # a new set: another thread may be reading
        return code


class _ProbingLoader(SourceFileLoader):
    """Runs a module with its probes. They never enter `__pycache__`, where a later run would find them."""

    def __init__(self, name: str, file: str, compile_file: Callable[[str], CodeType]) -> None:
        super().__init__(name, file)
        self._compile_file = compile_file

    def exec_module(self, module: ModuleType) -> None:
        __tracebackhide__ = True
        try:
            code = self._compile_file(self.path)
        except (SyntaxError, RecursionError):  # Python's limits on nesting are tighter for a tree with probes
            super().exec_module(module)
        else:
            vars(module)[probes.GLOBAL_NAME] = probes
            exec(code, vars(module))


class _CallingLoader(Loader):
    """Has a module's own loader run it, and then calls back."""

    def __init__(self, spec: ModuleSpec, loader: Loader, on_import: OnImport) -> None:
        self._spec = spec
        self._loader = loader
        self._on_import = on_import

    def exec_module(self, module: ModuleType) -> None:
        module.__loader__ = self._spec.loader = self._loader
        self._loader.exec_module(module)
        self._on_import(module)


def _module_name(file: PurePath) -> str:
    """The last part of the name that a file is imported by."""
    if file.stem == "__init__":
        return file.parent.name
    return file.stem


def _top_package(name: str, file: Path) -> str:
    """`/lib/shop` for the module `shop.api.views` in `/lib/shop/api/views.py`."""
    top = file.parent if file.stem == "__init__" else file
    for _ in range(name.count(".")):
        top = top.parent
    return str(top)


def _have_same_content(one: Path, other: Path) -> bool:
    try:
        return one.read_bytes() == other.read_bytes()
    except OSError:
        return False
