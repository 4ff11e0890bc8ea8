"""Which file an import names, in a project whose source roots are not configured."""

import sys
from collections import defaultdict
from functools import cached_property
from itertools import takewhile

from guard.scan.tree import Tree

INIT = "__init__.py"


class Modules:
    """A module is given by its path: that of a `.py` file, or of a package's folder with a `/` at the end."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._found: dict[tuple[str, str], tuple[str, ...]] = {}

    def find(self, folder: str, name: str) -> tuple[str, ...]:
        """The modules that a file in `folder` means by a dotted name. Only a namespace package has several."""
        if (folder, name) not in self._found:
            relative = name.startswith(".")
            self._found[folder, name] = self._relative(folder, name) if relative else self._absolute(folder, name)
        return self._found[folder, name]

    def name_of(self, path: str) -> str:
        """A file's dotted name, from its outermost package down."""
        parts = path.removesuffix(".py").removesuffix("/__init__").split("/")
        first = next((n for n in range(len(parts)) if self._is_package("/".join([*parts[:n], ""]))), len(parts))
        if first == 0:
            return ".".join([*self._tree.package, *(part for part in parts if part != "__init__")])
        return ".".join(parts[first - 1 :])

    def _is_package(self, folder: str) -> bool:
        return folder + INIT in self._tree.stamps

    @cached_property
    def _folders(self) -> set[str]:
        folders = {""}
        for folder in {path[: path.rfind("/") + 1] for path in self._tree.stamps}:
            while folder not in folders:
                folders.add(folder)
                folder = folder[: folder.rfind("/", 0, -1) + 1]
        return folders

    @cached_property
    def _roots(self) -> dict[str, list[str]]:
        """For each name, the folders that hold a folder of that name."""
        roots = defaultdict(list)
        for folder in sorted(self._folders - {""}, key=lambda folder: (folder.count("/"), folder)):
            parent, slash, name = folder[:-1].rpartition("/")
            roots[name].append(parent + slash)
        return roots

    @cached_property
    def _plain_folders(self) -> list[str]:
        """The folders near the top that are no packages, such as `src/`, whose files anyone may import."""
        return sorted(f for f in self._folders if f.count("/") <= 2 and not self._is_package(f))

    def _at(self, stem: str) -> str | None:
        if not stem or self._is_package(stem + "/"):
            return stem + "/" if stem else "./"
        if stem + ".py" in self._tree.stamps:
            return stem + ".py"
        return stem + "/" if stem + "/" in self._folders else None

    def _relative(self, folder: str, name: str) -> tuple[str, ...]:
        rest = name.lstrip(".")
        parts = folder.split("/")[:-1]
        up = len(name) - len(rest) - 1
        if up > len(parts):
            return ()
        package, inside = parts[: len(parts) - up], list(filter(None, rest.split(".")))
        found = [self._at("/".join([*portion, *inside])) for portion in self._portions(package)]
        return self._chosen(list(filter(None, found)))

    def _portions(self, package: list[str]) -> list[list[str]]:
        """A package's folder, and if it is a namespace package, its other portions.

        `core/src/shop/` and `tax/src/shop/` are two portions of `shop`, as long as neither has an `__init__.py`.
        """
        if not package or self._is_package("/".join([*package, ""])):
            return [package]
        others = [(root + package[-1]).split("/") for root in self._roots.get(package[-1], ())]
        others = [other for other in others if other != package and not self._is_package("/".join([*other, ""]))]
        return [package, *sorted(others, key=lambda other: -_shared_ending(other, package))]

    def _chosen(self, modules: list[str]) -> tuple[str, ...]:
        """The first module or regular package, as Python takes it, or else all portions of a namespace package."""
        for module in modules:
            if module.endswith(".py") or self._is_package(module):
                return (module,)
        return tuple(modules)

    def _absolute(self, folder: str, name: str) -> tuple[str, ...]:
        parts = name.split(".")
        own = self._tree.package
        if own and tuple(parts[: len(own)]) == own:
            return self._relative("", "." + ".".join(parts[len(own) :]))
        above = [folder[: n + 1] for n in range(len(folder) - 1, -1, -1) if folder[n] == "/"] + [""]
        roots = [root for root in above if not self._is_package(root)]
        if parts[0] not in sys.stdlib_module_names:
            others = self._roots.get(parts[0], [])
            roots += [root for root in others if not self._is_package(root)]
            if len(parts) == 1:
                roots += self._plain_folders
            # A package is no source root, but a stray __init__.py makes one of `src/` or `apps/`.
            roots += [root for root in (*above, *others) if root.count("/") <= 1 and (len(parts) > 1 or not root)]
        found = [module for root in dict.fromkeys(roots) if (module := self._at(root + "/".join(parts)))]
        return self._chosen(found)


def _shared_ending(one: list[str], other: list[str]) -> int:
    """How many of their last folders two paths have in common."""
    pairs = zip(reversed(one), reversed(other), strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
