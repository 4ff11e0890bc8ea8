"""Which function leads to which, judged by the names in their source. It tells a helper from a stranger."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from guard.ledger.scopes import last_name, owner_of, split

if TYPE_CHECKING:
    from guard.scan.references import References

_DEPTH = 3
"""How many helpers may stand between two functions."""
_CALLED_UNNAMED = ("__", "validate")
"""Methods that run when their class is used."""
_HOOKS = ("clean", "validate")


class Calls:
    def __init__(self, read: Callable[[str], bytes]) -> None:
        self._read = read
        self._files: dict[str, References] = {}
        self._reached: dict[tuple[str, str], set[str]] = {}

    def names_in(self, key: str) -> set[str]:
        """The names that a function uses."""
        path, name = split(key)
        return self._references(path).used_by.get(name, set())

    def scopes_in(self, path: str) -> list[str]:
        """The keys of a file's functions and classes, whether or not it holds sites."""
        return [f"{path}::{name}" for name in self._references(path).used_by]

    def leads_to(self, origin: str, target: str) -> bool:
        """Whether one function names another, itself or through other functions of the same two files."""
        path, name = split(origin)
        target_path, target_name = split(target)
        reached = self._reach(origin, target_path)
        called, target_owner = last_name(target_name), owner_of(target_name)
        if not target_owner or (path == target_path and target_owner in (name, owner_of(name))):
            return called in reached
        if last_name(target_owner) in reached:
            return called in reached or called.startswith(_CALLED_UNNAMED)
        # Every form has a `clean`, so a method of another class counts only if that class is a base or a member.
        return called in reached and last_name(target_owner) in self.names_in(f"{path}::{owner_of(name)}")

    def _reach(self, origin: str, other_path: str) -> set[str]:
        if (origin, other_path) in self._reached:
            return self._reached[origin, other_path]
        files = [self._references(split(origin)[0]), self._references(other_path)]
        reached = set(self.names_in(origin))
        for _ in range(_DEPTH):
            for name in list(reached):
                for file in files:
                    reached.update(file.behind.get(name, ()))
        self._reached[origin, other_path] = reached
        return reached

    def _references(self, path: str) -> References:
        from guard.scan.references import references_in

        if path not in self._files:
            self._files[path] = references_in(path, self._read(path))
        return self._files[path]


def are_sibling_hooks(one: str, other: str) -> bool:
    """True for `Form.clean` and `Form.clean_title`. A framework calls both, so a check can move between them."""
    general, special = sorted([one, other])
    return bool(owner_of(split(general)[1])) and last_name(general) in _HOOKS and special.startswith(f"{general}_")
