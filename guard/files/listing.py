"""Which files of a project are read."""

import os
import re
import stat
import threading
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import filterfalse
from pathlib import Path

from guard.failure import FAILURES
from guard.files import git
from guard.scan.limits import Unreadable
from guard.scan.modules import INIT
from guard.scan.tree import Tree

_TEST = re.compile(r"(?:^|/)(?:tests/|(?:tests|conftest|test_[^/]*|[^/]*_test)\.py$)")
_SOURCE_SUFFIXES = (".py", ".pyi", ".pyw", "")
_SETTLED_NS = 2_000_000_000
"""A file system's clock may tick this slowly, so a file this young could change again and keep its times."""


def is_test(path: str) -> bool:
    return "test" in path and _TEST.search(path) is not None


def tree_of(
    root: Path,
    *,
    named: Iterable[str] = (),
    listed: Collection[str] = (),
    tracked_only: bool = False,
    staged: bool = False,
    lasts: bool = True,
) -> Tree:
    """The project's files, with those that the command line names and those that the ledger lists by exact path.

    With `staged`, their content is that of git's index. Unless what is learnt from the tree `lasts`, its stamps
    need hold only for this run.
    """
    tracked_only = tracked_only or staged
    in_git, stamps = _ask_git(root, tracked_only)
    found = in_git.paths if in_git else list(_walk(str(root)))
    paths = {path for path in found if not is_test(path)}
    if not in_git and not lasts:  # the walk has seen that each is a regular file
        stamps = dict.fromkeys(sorted(paths), 1)

    scripts = [path for path in listed if not path.endswith(".py")]
    paths.update(scripts)
    paths.update(set(found).intersection(listed) if tracked_only else listed)
    for name in named:
        paths.update(_named_files(root, name, tracked_only))
    stamps |= _stamps(root, sorted(paths.difference(stamps)))
    tree = Tree(str(root), stamps, package=_package(root))

    if in_git and (staged or in_git.is_sparse or not all(os.path.lexists(root / path) for path in scripts)):
        return _with_index(tree, paths, git.index(root, scripts), every_file=staged)
    return tree


def has_content(tree: Tree, path: str, blob: str) -> bool:
    """Whether a tree's file has the content of a blob."""
    try:
        return path in tree.stamps and git.is_content_of(blob, tree.read(path))
    except Unreadable:
        return False


def _ask_git(root: Path, tracked_only: bool) -> tuple[git.Listing | None, dict[str, int]]:
    """Git's listing, and the stamps of the tracked files, which are taken while git looks for the untracked ones."""
    stamps: dict[str, int] = {}
    if tracked_only:
        return git.python_files(root, tracked_only=True), stamps

    def stamp_tracked_files() -> None:
        with suppress(*FAILURES):  # the listing beside it fails alike
            if tracked := git.python_files(root, tracked_only=True):
                stamps.update(_stamps(root, filterfalse(is_test, tracked.paths)))

    meanwhile = threading.Thread(target=stamp_tracked_files, daemon=True)
    meanwhile.start()
    listing = git.python_files(root, tracked_only=False)
    meanwhile.join()
    return listing, stamps


def _with_index(tree: Tree, paths: set[str], index: dict[str, git.IndexEntry], *, every_file: bool) -> Tree:
    """Take from git's index the files that it marks skip-worktree, which count as unchanged, or else every file."""
    blobs = {}
    for path, entry in index.items():
        if path in paths and (every_file or entry.skip_worktree) and not has_content(tree, path, entry.blob):
            blobs[path] = entry.blob
    git.prefetch(Path(tree.root), blobs.values())
    overlay = git.contents(Path(tree.root), blobs)
    return replace(tree, stamps={**tree.stamps, **dict.fromkeys(overlay, 0)}, overlay=overlay)


def _named_files(root: Path, name: str, tracked_only: bool) -> list[str]:
    """The files that a path on the command line adds to the project's."""
    path = root / name
    if not name:
        return []
    if not path.is_dir():
        return [name] if path.suffix in _SOURCE_SUFFIXES else []
    in_git = git.python_files(path, tracked_only=tracked_only)
    found = in_git.paths if in_git else _walk(str(path))
    return [f"{name}/{below}" for below in found if not is_test(below)]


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
