"""How often does the guard stop a real commit? Usage: python -m benchmarks.history GIT_DIR COUNT [TIP]

It replays the last COUNT first-parent commits that touch Python source, and runs the `guard-update` hook's command
before each. A commit that is stopped is printed with its findings, for a reader to judge, and the ledger is then
written afresh. After each other commit, `guard check --locked` must pass, as it would on the main branch.
"""

import os
import subprocess
import sys
import tempfile
from itertools import pairwise
from pathlib import Path

from guard.ledger import read

SOURCE = ("*.py", ":!*/tests/*", ":!tests/*")
EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"
AUTHOR = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com")


def git(folder: Path, *args: str, given: bytes = b"") -> bytes:
    return subprocess.run(["git", "-C", folder, *args], input=given, capture_output=True, check=True).stdout


def guard(folder: Path, *args: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([sys.executable, "-m", "guard", *args], cwd=folder, capture_output=True, text=True)


def stage(repository: Path, work: Path, before: str, after: str) -> None:
    patch = git(repository, "diff-tree", "--patch", "--binary", "--no-renames", before, after, "--", *SOURCE)
    git(work, "apply", "--index", "--allow-empty", "--whitespace=nowarn", given=patch)


def commit(work: Path) -> None:
    git(work, "add", "--all")
    git(work, *AUTHOR, "commit", "--quiet", "--allow-empty", "--message=next")


def start_afresh(work: Path) -> None:
    """While a file does not parse, no ledger can be written, so the old one stays."""
    ledger = work / "sites.toml"
    ledger.unlink(missing_ok=True)
    if guard(work, "init").returncode:
        git(work, "checkout", "HEAD", "--", ledger.name)


def pending(work: Path) -> int:
    ledger = read.parse((work / "sites.toml").read_text(encoding="utf-8"))
    return sum(len(entry.pending) for entry in ledger.entries.values())


def replay(repository: Path, work: Path, count: int, tip: str) -> None:
    listed = git(repository, "rev-list", "--first-parent", "--reverse", f"-{count + 1}", tip, "--", *SOURCE)
    commits = listed.decode().split()
    git(work, "init", "--quiet")
    stage(repository, work, EMPTY_TREE, commits[0])
    start_afresh(work)
    commit(work)

    stopped = rewritten = red = 0
    for before, after in pairwise(commits):
        debt = pending(work)
        stage(repository, work, before, after)
        done = guard(work, "update", "--base", "HEAD", "--tracked")
        if done.returncode:
            stopped += 1
            start_afresh(work)
            subject = git(repository, "log", "-1", "--format=%h %s", after).decode().strip()
            print(f"{subject} (pending: {debt} -> {pending(work)})\n{done.stdout}{done.stderr}", flush=True)
        else:
            rewritten += "Updated sites.toml" in done.stdout
            red += guard(work, "check", "--locked").returncode != 0
            for line in done.stdout.splitlines():
                if line.startswith("Retired"):
                    print(f"(passed) {after[:9]} {line}", flush=True)
        commit(work)
    print(f"{commits[0][:9]}..{commits[-1][:9]}: {len(commits) - 1} commits, {stopped} stopped, ", end="")
    print(f"{rewritten} others changed the ledger, {red} passed and then failed `check --locked`")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        os.environ["GUARD_CACHE_DIR"] = f"{temporary}/cache"
        folder = Path(temporary, "project")
        folder.mkdir()
        replay(Path(sys.argv[1]), folder, int(sys.argv[2]), sys.argv[3] if len(sys.argv) > 3 else "HEAD")
