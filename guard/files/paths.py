"""The project's root, and the paths that a user gives, as the ledger spells them."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from guard.failure import Fault, refuse
from guard.ledger import store

StrPath = str | os.PathLike[str]


def find_root(root: StrPath | None = None, paths: Sequence[StrPath] = ()) -> Path:
    """The given root, else the folder of the nearest ledger, else the folder that is named, else the working one."""
    if root is not None:
        if not os.path.isdir(root):
            raise refuse(os.fspath(root), Fault.NO_SUCH_PATH)
        return Path(os.path.realpath(root))
    here = Path.cwd()
    named = [_real(path, here) for path in paths]
    found = store.nearest(here)
    if found and all(path.is_relative_to(found) for path in named):
        return found
    is_one_folder = len(named) == 1 and named[0].is_dir()
    if not is_one_folder and all(path.is_relative_to(here) for path in named):
        return here
    common = Path(os.path.commonpath(named))
    if not common.is_dir():
        common = common.parent
    return store.nearest(common) or common


def relative(root: Path, paths: Iterable[StrPath], known: Iterable[str] = ()) -> list[str]:
    """Paths as the ledger spells them. One may be missing only if it is `known`, as a file just deleted is."""
    found = []
    for given in paths:
        path = _real(given, Path.cwd())
        if not (os.path.lexists(path) and path.is_relative_to(root)) and os.path.lexists(other := _real(given, root)):
            path = other
        if not path.is_relative_to(root):
            if not os.path.lexists(path):
                raise refuse(os.fspath(given), Fault.NO_SUCH_PATH)
            raise refuse(os.fspath(given), Fault.OUTSIDE_ROOT, root=str(root))
        name = "/".join(path.relative_to(root).parts)
        if not os.path.lexists(path) and not any(f"{other}/".startswith(f"{name}/") for other in known):
            raise refuse(os.fspath(given), Fault.NO_SUCH_PATH)
        found.append(name)
    return list(dict.fromkeys(found))


def _real(path: StrPath, start: Path) -> Path:
    """A path from a folder, without links. A backslash is a separator, unless a file really has one in its name."""
    text = os.fspath(path)
    if not os.path.lexists(start / text):
        text = text.replace("\\", "/")
    return Path(os.path.realpath(start / text))
