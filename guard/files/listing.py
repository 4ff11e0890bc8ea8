"""Which files of a project are read."""

import os
import re
import stat
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from guard.failure import FAILURES
from guard.files import git
from guard.scan.modules import INIT
from guard.scan.tree import Tree

_TEST = re.compile(r"(?:^|/)(?:tests/|(?:tests|conftest|test_[^/]*|[^/]*_test)\.py$)")
_SETTLED_NS = 2_000_000_000
"""A file system's clock may tick this slowly, so a file this young could change again and keep its times."""


def is_test(path: str) -> bool:
    return "test" in path and _TEST.search(path) is not None


def tree_of(
    root: Path, *, named: Iterable[str] = (), listed: Iterable[str] = (), tracked_only: bool = False, lasts: bool = True
) -> Tree:
    """The project's files, with those that the command line names and those that the ledger lists by exact path.

    Unless what is learnt from it `lasts`, its stamps need hold only for this run.
    """
    stamps: dict[str, int] = {}

    def look_at_tracked() -> None:
        with suppress(*FAILURES):  # the listing beside it fails alike
            tracked = () if tracked_only else git.python_files(root, tracked_only=True) or ()
            stamps.update(_stamps(root, (path for path in tracked if not is_test(path))))

    meanwhile = threading.Thread(target=look_at_tracked, daemon=True)  # git is slow to find the untracked files
    meanwhile.start()
    in_git = git.python_files(root, tracked_only=tracked_only)
    meanwhile.join()
    found = list(_walk(str(root))) if in_git is None else in_git
    paths = {path for path in found if not is_test(path)}
    if in_git is None and not lasts:  # a walk has seen that each is a regular file
        stamps = dict.fromkeys(sorted(paths), 1)
    listed = set(listed) - paths
    if tracked_only:
        listed = {path for path in listed if not path.endswith(".py")} | listed.intersection(found)
    paths |= listed
    for name in named:
        if not (root / name).is_dir():
            paths.update([name] if name.endswith(".py") or _is_script(root / name) else ())
        elif name:
            paths.update(f"{name}/{path}" for path in _below(root / name, tracked_only) if not is_test(path))
    stamps |= _stamps(root, sorted(paths.difference(stamps)))
    return Tree(str(root), stamps, package=_package(root))


def _is_script(file: Path) -> bool:
    return not file.suffix or file.suffix in (".pyi", ".pyw")


def _below(folder: Path, tracked_only: bool) -> list[str]:
    listed = git.python_files(folder, tracked_only=tracked_only)
    return list(_walk(str(folder))) if listed is None else listed


def _walk(root: str) -> Iterator[str]:
    stack = [""]
    while stack:
        folder = stack.pop()
        try:
            with os.scandir(f"{root}/{folder}") as scan:
                entries = {entry.name: entry for entry in scan}
        except OSError:
            yield folder + INIT  # which cannot be read either, so the folder is named as a problem
            continue
        if folder and ("pyvenv.cfg" in entries or "conda-meta" in entries):
            continue
        for name, entry in entries.items():
            if entry.is_dir(follow_symlinks=False):
                if name[0] != "." and name != "__pycache__":
                    stack.append(f"{folder}{name}/")
            elif name.endswith(".py") and entry.is_file(follow_symlinks=False):
                yield folder + name


def _stamps(root: Path, paths: Iterable[str]) -> dict[str, int]:
    # Only the change time shows an edit that keeps size and mtime, and Windows has none.
    settled = time.time_ns() - _SETTLED_NS if os.name == "posix" else 0
    stamps = {}
    prefix = f"{root}/"
    for path in paths:
        try:
            info = os.lstat(prefix + path)
        except (FileNotFoundError, NotADirectoryError, ValueError):
            continue
        except OSError:
            stamps[path] = 0
            continue
        if stat.S_ISREG(info.st_mode):
            changed = info.st_ctime_ns
            stamps[path] = hash((changed, info.st_mtime_ns, info.st_size, info.st_ino)) if changed < settled else 0
    return stamps


def _package(root: Path) -> tuple[str, ...]:
    names: list[str] = []
    while os.path.isfile(root / INIT) and root.name:
        names.insert(0, root.name)
        root = root.parent
    return tuple(names)
