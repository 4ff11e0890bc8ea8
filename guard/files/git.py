"""Everything that the guard knows about git. No call here writes to the repository, its index included."""

import os
import subprocess
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from guard.failure import Fault, refuse

_FILE_MODES = ("100644", "100755")
_PYTHON = "*.py"
_FEW = 50


def _start(folder: Path, *args: str) -> subprocess.Popen[bytes]:
    env = dict(os.environ, GIT_OPTIONAL_LOCKS="0", LC_ALL="C")
    for name in ("GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS"):
        env.pop(name, None)
    if "GIT_WORK_TREE" in env:
        env |= {name: os.path.abspath(env[name]) for name in ("GIT_DIR", "GIT_WORK_TREE") if name in env}
    else:
        # A hook in a linked worktree gets GIT_DIR, with which git takes whatever folder it runs in for the top.
        env.pop("GIT_DIR", None)
    pipe = subprocess.PIPE
    return subprocess.Popen(["git", *args], cwd=folder, env=env, stdin=pipe, stdout=pipe, stderr=pipe)


def _finish(process: subprocess.Popen[bytes], given: bytes = b"") -> bytes:
    output, errors = process.communicate(given)
    if process.returncode:
        raise _failure(errors)
    return output


def _ask(folder: Path, *args: str, sure: bool = False) -> str | None:
    """The answer to a question that may have none. One that is `sure` has an answer in any sound repository."""
    try:
        process = _start(folder, *args)
    except FileNotFoundError:  # git is not installed
        return None
    output, errors = process.communicate()
    if process.returncode and sure and b"not a git repository" not in errors:
        raise _failure(errors)
    return None if process.returncode else os.fsdecode(output).removesuffix("\n")


def _failure(errors: bytes) -> Exception:
    return refuse("git", Fault.GIT_FAILED, cause=" ".join(os.fsdecode(errors).split()))


def _split(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]


def prefix(folder: Path) -> str | None:
    """The folder's path in its repository, with a `/` at the end unless it is the top. None outside git."""
    return _ask(folder, "rev-parse", "--show-prefix")


def python_files(folder: Path, *, tracked_only: bool) -> list[str] | None:
    """The Python files below a folder that git does not ignore. None outside git, or if it ignores the folder."""
    others = () if tracked_only else ("--others", "--exclude-standard")
    listed = _ask(folder, "ls-files", "-z", "--cached", *others, "--", _PYTHON, sure=True)
    if listed is None or (not listed and not tracked_only and _ask(folder, "check-ignore", ".") is not None):
        return None
    return listed.split("\0")[:-1]


def commit(folder: Path, ref: str) -> str | None:
    return _ask(folder, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")


def merge_base(folder: Path, *refs: str) -> str | None:
    return _ask(folder, "merge-base", *refs)


def bases(folder: Path, ref: str) -> list[str]:
    """The commits that a change is judged against: none outside git or before a first commit, two in a merge."""
    tips = [tip for name in ("HEAD", "MERGE_HEAD") if (tip := commit(folder, name))]
    if ref == "HEAD" or (not tips and prefix(folder) is None):
        return tips
    shallow = _ask(folder, "rev-parse", "--is-shallow-repository") == "true"
    remote, _, branch = ref.partition("/")
    if not branch or remote not in ("origin", *(_ask(folder, "remote") or "").split()):
        remote, branch = "origin", ref
    depth = " --unshallow" if shallow else ""
    target = commit(folder, ref)
    if target is None:
        fetch = f"git fetch{depth} {remote}"
        if not set("~^@") & set(ref):
            fetch += f" {branch}:refs/remotes/{remote}/{branch}" if ref != branch else f" {branch}:{branch}"
        raise refuse(ref, Fault.UNKNOWN_REF, advice=f"check the name, or run `{fetch}`")
    base = merge_base(folder, target, *tips) if tips else target
    if base is None:
        advice = f"it is shallow, so run `git fetch --unshallow {remote}`" if shallow else "give another ref"
        raise refuse(ref, Fault.NO_MERGE_BASE, advice=advice)
    return [base]


def changes(
    folder: Path, base: str, scripts: Iterable[str], may_differ: Callable[[str, str], bool], *, tracked_only: bool
) -> dict[str, str | None]:
    """The Python files and `scripts` below a folder that differ from a commit, each with its blob there, if any.

    `may_differ` is given each path and its staged blob. Asking it spares git a second look at every file, unless a
    filter or converted line ends make too many seem changed. `git diff` is no use, as it would refresh the index.
    """
    paths = ("--", _PYTHON, *(f":(literal){script}" for script in scripts))
    staged = _start(folder, "diff-index", "-z", "--cached", "--no-renames", "--relative", base, *paths)
    found: dict[str, str | None] = {}
    if not tracked_only:
        others = _start(folder, "ls-files", "-z", "--others", "--exclude-standard", *paths)
        found = dict.fromkeys(_split(_finish(others)))

    def index(*flags: str) -> Iterator[tuple[str, str, str]]:
        for line in _split(_finish(_start(folder, "ls-files", "-z", "--stage", *flags, *paths))):
            entry, _, path = line.partition("\t")
            yield path, entry[:6], entry[7:-2]

    unstaged = [(path, mode, blob) for path, mode, blob in index() if may_differ(path, blob)]
    for path, mode, blob in unstaged if len(unstaged) <= _FEW else index("--modified"):
        found[path] = blob if mode in _FILE_MODES else None
    fields = _split(_finish(staged))
    for entry, path in zip(fields[::2], fields[1::2], strict=True):
        mode, _, blob, _, _ = entry[1:].split()
        found[path] = blob if mode in _FILE_MODES else None
    return found


def files_of(folder: Path, base: str, within: str) -> dict[str, str]:
    """Each file in a commit's folder, given from the top of the repository, with its blob."""
    found = {}
    for line in _split(_finish(_start(folder, "ls-tree", "-z", "-r", "--full-tree", f"{base}:{within}"))):
        entry, _, path = line.partition("\t")
        mode, _, blob = entry.split()
        if mode in _FILE_MODES:
            found[path] = blob
    return found


def top(folder: Path) -> Path:
    return (folder / (_ask(folder, "rev-parse", "--show-cdup") or "")).resolve()


def read(folder: Path, names: Sequence[str]) -> list[bytes | None]:
    """The content of each blob, named by its id or as `commit:./path`. None for one that does not exist."""
    if not names:
        return []
    request = b"".join(os.fsencode(name) + b"\n" for name in names)
    output = _finish(_start(folder, "cat-file", "--batch", "--follow-symlinks"), request)
    found: list[bytes | None] = []
    at = 0
    for _ in names:
        end = output.index(b"\n", at)
        *what, size = output[at:end].split()
        at = end + 1
        found.append(output[at : at + int(size)] if what[-1] == b"blob" and size.isdigit() else None)
        at += int(size) + 1 if size.isdigit() else 0
    return found


def stages(folder: Path, name: str) -> list[bytes | None]:
    """The base, ours and theirs of a file that has conflict markers, as far as git still knows them."""
    if prefix(folder) is None:
        return [None] * 3
    found = read(folder, [f":{stage}:./{name}" for stage in (1, 2, 3)])
    if not any(found):  # the markers were staged, or committed
        for ours, theirs in (("HEAD", "MERGE_HEAD"), ("HEAD", "REBASE_HEAD"), ("HEAD^1", "HEAD^2")):
            common = commit(folder, f"{theirs}^") if theirs == "REBASE_HEAD" else merge_base(folder, ours, theirs)
            if common:
                return read(folder, [f"{tip}:./{name}" for tip in (common, ours, theirs)])
    return found


def versions(folder: Path, name: str) -> list[tuple[str, int]]:
    """The commits on the first-parent line that changed a file, the oldest first, each with its Unix time."""
    log = _ask(folder, "log", "--first-parent", "--no-show-signature", "--reverse", "--format=%H %ct", "--", name)
    return [(commit, int(time)) for commit, time in map(str.split, (log or "").splitlines())]
