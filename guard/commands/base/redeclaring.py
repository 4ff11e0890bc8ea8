"""Follow a class or helper under `[errors]` that a change moved, renamed or deleted."""

from __future__ import annotations

from collections import Counter

from guard.commands.workspace import Workspace
from guard.ledger.scopes import last_name, split
from guard.ratchet.change import Change
from guard.ratchet.code import Code


def new_names(workspace: Workspace, change: Change) -> dict[str, str | None]:
    """For each declared name whose definition has left its module: its name today, or None if it was deleted."""
    if workspace.problems or not workspace.ledger.errors:
        return {}
    old, new = _definitions(change.before, change), _definitions(change.after, change)
    names = {}
    for error in workspace.ledger.errors:
        for key in old - new:
            dotted = _dotted(key)
            if f".{dotted}".endswith(f".{error.name}") and not _still_resolves(workspace, error.name, split(key)[0]):
                target = _successor(key, sorted(new - old), change)
                source_root = dotted.removesuffix(error.name)  # such as `src.`
                names[error.name] = _dotted(target).removeprefix(source_root) if target else None
    return names


def _definitions(code: Code, change: Change) -> set[str]:
    return {key for path in change.edited for key in code.calls.scopes_in(path)}


def _dotted(key: str) -> str:
    """`src.shop.errors.Refused` for `src/shop/errors.py::Refused`."""
    path, name = split(key)
    return f"{path.removesuffix('.py').removesuffix('/__init__').replace('/', '.')}.{name}"


def _still_resolves(workspace: Workspace, name: str, old_path: str) -> bool:
    """Whether the old module is still there, as a file or a package, and imports the name from its new place."""
    module = old_path.removesuffix(".py").removesuffix("/__init__")
    is_there = f"{module}.py" in workspace.tree.stamps or f"{module}/__init__.py" in workspace.tree.stamps
    return is_there and workspace.scan.names[name] is not None


def _successor(key: str, came: list[str], change: Change) -> str | None:
    """A new definition with the same name, or else with the name that the old one's sites now use."""
    old_sites = {(change.where(site.key), site.text) for site in change.old_sites if site.error == last_name(key)}
    errors = change.after.other_errors(change.edited.intersection(change.after.paths))
    used = Counter(error.error for error in errors if (error.key, error.text) in old_sites)
    for name in (last_name(key), *(name for name, _ in used.most_common(1))):
        for candidate in came:
            if last_name(candidate) == name:
                return candidate
    return None
