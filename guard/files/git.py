"""Everything that the guard knows about git. No call here changes a ref, the index or a file of the project."""

import hashlib
import os
import re
import subprocess
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from guard.failure import Fault, refuse

_OVERRIDES = {
    "color.ui": "never",
    "core.fsmonitor": "",  # a monitor that is out of date hides files
    "diff.orderFile": os.devnull,  # `log` dies if the user's file is missing
    "i18n.logOutputEncoding": "UTF-8",
    "log.follow": "false",
    "log.showSignature": "false",
}
"""The user's settings that would change what the commands below print."""
_UNSET = ("GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS")

_PYTHON = "*.py"
_SKIP_WORKTREE = "S"
# These two match regular files alone, so not links or submodules.
_TREE_ENTRY = re.compile(r"100\d{3} blob (\w+)\t([^\0]*)\0")
_INDEX_ENTRY = re.compile(r"(\S) 100\d{3} (\w+) \d\t([^\0]*)\0")
_SHA1_LENGTH = 40
_MAIN_BRANCHES = ("main", "master", "origin/HEAD", "origin/main", "origin/master")


@dataclass(frozen=True)
class Listing:
    paths: list[str]
    is_sparse: bool = False
    """Git marks some of the paths skip-worktree, as it does in a sparse checkout."""


@dataclass(frozen=True)
class IndexEntry:
    blob: str
    skip_worktree: bool


def _environment() -> dict[str, str]:
    env = dict(os.environ, GIT_OPTIONAL_LOCKS="0", LC_ALL="C")
    for name in _UNSET:
        env.pop(name, None)
    if "GIT_WORK_TREE" not in env:
        # A hook in a linked worktree gets GIT_DIR, with which git takes whatever folder it runs in for the top.
        env.pop("GIT_DIR", None)
    for name in env.keys() & {"GIT_DIR", "GIT_WORK_TREE"}:
        env[name] = os.path.abspath(env[name])
    return env


def _run(folder: Path, args: Sequence[str], given: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    command = ["git"]
    for name, value in _OVERRIDES.items():
        command += ["-c", f"{name}={value}"]
    return subprocess.run([*command, *args], cwd=folder, env=_environment(), input=given, capture_output=True)


def _output(folder: Path, *args: str, given: bytes = b"") -> bytes:
    """The output of a command that must succeed."""
    done = _run(folder, args, given)
    if done.returncode:
        raise _failure(done.stderr)
    return done.stdout


def _ask(folder: Path, *args: str, sure: bool = False) -> str | None:
    """The answer to a question that may have none. A question that is `sure` has one in any sound repository."""
    try:
        done = _run(folder, args)
    except FileNotFoundError:  # git is not installed
        return None
    if done.returncode == 0:
        return os.fsdecode(done.stdout).removesuffix("\n")
    if sure and b"not a git repository" not in done.stderr:
        raise _failure(done.stderr)
    return None


def _failure(errors: bytes) -> Exception:
    return refuse("git", Fault.GIT_FAILED, cause=" ".join(os.fsdecode(errors).split()))


def prefix(folder: Path) -> str | None:
    """The folder's path in its repository, with a `/` at the end unless it is the top. None outside git."""
    return _ask(folder, "rev-parse", "--show-prefix")


def top(folder: Path) -> Path:
    return (folder / (_ask(folder, "rev-parse", "--show-cdup") or "")).resolve()


def python_files(folder: Path, *, tracked_only: bool) -> Listing | None:
    """The Python files below a folder that git does not ignore. None outside git, or if it ignores the folder."""
    flags = ["-z", "-t", "--cached"]
    if not tracked_only:
        flags += ["--others", "--exclude-standard"]
    output = _ask(folder, "ls-files", *flags, "--", _PYTHON, sure=True)
    if output is None:
        return None
    if not output and not tracked_only and _ask(folder, "check-ignore", ".") is not None:
        return None
    paths = [line[2:] for line in output.split("\0")[:-1]]  # each follows a letter and a space
    return Listing(paths, is_sparse=f"\0{_SKIP_WORKTREE} " in f"\0{output}")


def index(folder: Path, others: Iterable[str] = ()) -> dict[str, IndexEntry]:
    """What is staged for the Python files below a folder, and for some other paths. Empty outside git."""
    literal = [f":(literal){path}" for path in others]
    output = _ask(folder, "ls-files", "-z", "-t", "--stage", "--", _PYTHON, *literal, sure=True) or ""
    return {path: IndexEntry(blob, tag == _SKIP_WORKTREE) for tag, blob, path in _INDEX_ENTRY.findall(output)}


def is_left_out(file: Path) -> bool:
    """Whether a file is missing from the disk because a sparse checkout leaves it out."""
    if os.path.lexists(file):
        return False
    folder = next(above for above in file.parents if above.is_dir())
    output = _ask(folder, "ls-files", "-t", "--", f":(literal){file.relative_to(folder).as_posix()}") or ""
    return output.startswith(_SKIP_WORKTREE)


def commit(folder: Path, ref: str) -> str | None:
    return _ask(folder, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")


def merge_base(folder: Path, *refs: str) -> str | None:
    return _ask(folder, "merge-base", *refs)


def main_branch(folder: Path) -> str | None:
    """The name of the branch that work is merged into, as far as convention tells."""
    return next((name for name in _MAIN_BRANCHES if commit(folder, name)), None)


def last_change(folder: Path, name: str) -> str | None:
    """The short id of the latest commit that changed a file."""
    found = _ask(folder, "rev-list", "-1", "HEAD", "--", name)
    return found[:12] if found else None


def parents(folder: Path) -> list[str]:
    """The parents of the next commit: none outside git or before a first commit, and two during a merge."""
    # `rev-list` takes both names in one call, and passes over one that does not exist.
    output = _ask(folder, "rev-list", "--no-walk=unsorted", "--ignore-missing", "HEAD", "MERGE_HEAD", "--")
    return (output or "").split()


def bases(folder: Path, ref: str) -> list[str]:
    """The commits that a change is judged against: the parents for `HEAD`, and the merge base for any other ref."""
    tips = parents(folder)
    if ref == "HEAD" or (not tips and prefix(folder) is None):
        return tips
    target = commit(folder, ref)
    if target is None:
        raise refuse(ref, Fault.UNKNOWN_REF, advice=f"check the name, or run `{_fetch_command(folder, ref)}`")
    if not tips:
        return [target]
    if base := merge_base(folder, target, *tips):
        return [base]
    advice = "give another ref"
    if _is_shallow(folder):
        advice = f"it is shallow, so run `git fetch --unshallow {_remote_of(folder, ref)}`"
    raise refuse(ref, Fault.NO_MERGE_BASE, advice=advice)


def _is_shallow(folder: Path) -> bool:
    return _ask(folder, "rev-parse", "--is-shallow-repository") == "true"


def _remote_of(folder: Path, ref: str) -> str:
    """`upstream` for `upstream/main`, and `origin` for a ref that names no remote."""
    name, slash, _ = ref.partition("/")
    if slash and name in (_ask(folder, "remote") or "").split():
        return name
    return "origin"


def _fetch_command(folder: Path, ref: str) -> str:
    remote = _remote_of(folder, ref)
    words = ["git", "fetch", remote]
    if _is_shallow(folder):
        words.insert(2, "--unshallow")
    if set("~^@") & set(ref):  # no branch has such a name
        return " ".join(words)
    if ref.startswith(f"{remote}/"):
        return " ".join([*words, f"{ref.removeprefix(f'{remote}/')}:refs/remotes/{ref}"])
    return " ".join([*words, f"{ref}:{ref}"])


def files_of(folder: Path, commit: str, within: str = "./") -> dict[str, str]:
    """Each file that a commit has below a folder, with its blob. `within` is `./`, or a path from the top."""
    output = os.fsdecode(_output(folder, "ls-tree", "-z", "-r", "--full-tree", f"{commit}:{within}"))
    return {path: blob for blob, path in _TREE_ENTRY.findall(output)}


def is_content_of(blob: str, data: bytes) -> bool:
    """Whether some bytes are a blob's content, as they are or before git converted their line ends."""
    algorithm = "sha1" if len(blob) == _SHA1_LENGTH else "sha256"
    for content in {data, data.replace(b"\r\n", b"\n")}:
        if hashlib.new(algorithm, b"blob %d\0" % len(content) + content, usedforsecurity=False).hexdigest() == blob:
            return True
    return False


def read(folder: Path, names: Sequence[str]) -> list[bytes | None]:
    """The content of each blob, named by its id or as `commit:./path`. None for one that does not exist."""
    if not names:
        return []
    request = b"".join(os.fsencode(name) + b"\n" for name in names)
    output = _output(folder, "cat-file", "--batch", "--follow-symlinks", given=request)
    contents: list[bytes | None] = []
    position = 0
    for _ in names:
        start = output.index(b"\n", position) + 1
        *words, size = output[position:start].split()
        if not size.isdigit():  # the header ends in "missing", and nothing follows it
            contents.append(None)
            position = start
            continue
        end = start + int(size)
        contents.append(output[start:end] if words[-1] == b"blob" else None)
        position = end + 1
    return contents


def contents(folder: Path, blobs: dict[str, str]) -> dict[str, bytes]:
    """The content of each path, given its blob. A blob that the clone lacks is an error, and never an empty file."""
    found = {}
    for path, data in zip(blobs, read(folder, list(blobs.values())), strict=True):
        if data is None:
            raise refuse("git", Fault.GIT_FAILED, cause=f"this clone does not hold the content of {path}")
        found[path] = data
    return found


def prefetch(folder: Path, blobs: Iterable[str]) -> None:
    """Have a partial clone fetch `HEAD`'s Python files in one request if it lacks some. `read` would ask for each."""
    if _ask(folder, "config", "--get-regexp", r"^remote\..*\.promisor$") is None:
        return
    objects = _ask(folder, "rev-list", "--objects", "--no-object-names", "--missing=print", "--no-walk", "HEAD") or ""
    missing = {line.removeprefix("?") for line in objects.split() if line.startswith("?")}
    if not missing.isdisjoint(blobs):
        empty_tree = _output(folder, "hash-object", "-t", "tree", "--stdin").decode().strip()
        _output(folder, "diff-tree", "-r", "--shortstat", empty_tree, "HEAD", "--", _PYTHON)  # a diff fetches in bulk


def stages(folder: Path, name: str) -> list[bytes | None]:
    """The base, ours and theirs of a file that has conflict markers, as far as git still knows them."""
    if prefix(folder) is None:
        return [None] * 3
    found = read(folder, [f":{stage}:./{name}" for stage in (1, 2, 3)])
    if any(found):
        return found
    # The markers were staged, or committed.
    for common, ours, theirs in (
        (merge_base(folder, "HEAD", "MERGE_HEAD"), "HEAD", "MERGE_HEAD"),
        (commit(folder, "REBASE_HEAD^"), "HEAD", "REBASE_HEAD"),
        (merge_base(folder, "HEAD^1", "HEAD^2"), "HEAD^1", "HEAD^2"),
    ):
        if common:
            return read(folder, [f"{tip}:./{name}" for tip in (common, ours, theirs)])
    return found


def versions(folder: Path, name: str) -> list[tuple[str, int, str]]:
    """The commits on the first-parent line that changed a file, the oldest first, with Unix time and subject."""
    options = ("-z", "--first-parent", "--no-show-signature", "--reverse", "--format=%H %ct %s")
    found = []
    for entry in (_ask(folder, "log", *options, "--", name) or "").split("\0")[:-1]:
        commit, time, subject = entry.split(" ", 2)
        found.append((commit, int(time), subject))
    return found
