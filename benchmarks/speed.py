"""Time the guard beside its peers. Usage: python -m benchmarks.speed [PART ...]

The parts are audits, hooks, warm, scale, commands and library.
"""

import itertools
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks import wheels
from benchmarks.timing import GIT, Timing, commit, medians, run

AUDIT = ("guard", "audit", "--no-cache")
HOOK = ("guard", "check", "--base", "HEAD", "--tracked")
AST_GREP = ("ast-grep", "run", "-l", "py", "-p", "ValidationError($$$)")
RUFF = ("ruff", "check", "--isolated", "--select", "TRY003", "--target-version", "py314")
DENSE = ("pretix==2026.10.1", "litellm==1.115.1", "matrix-synapse==1.167.1")
EDITED = {
    "pretix==2026.10.1": ("pretix/api/serializers/order.py", "pretix/api/serializers/i18n.py"),
    "litellm==1.115.1": ("litellm/proxy/management_endpoints/team_endpoints.py", "litellm/proxy/_types.py"),
}
"""In each, a long file with many sites, and one with base classes that many files import."""
SETTLED = 2.5
"""The guard reads a file again for as long as it is younger than two seconds."""

FUNCTION = """
def check_{n}(value):
    if len(value) > {n}:
        raise ValidationError("value {n} is too long", code="too_long")
    if len(set(value)) != len(value):
        raise ValidationError("value {n} has a repeat")
"""


def against(work: str, ours: Timing, peer: str, theirs: Timing) -> None:
    ratio = ours.seconds / theirs.seconds
    print(f"| {work} | {ours.seconds:.2f} s, {ours.megabytes:.0f} MB | {peer}: {theirs.seconds:.2f} s | {ratio:.2f} |")


def peer(folder: Path, *argv: str) -> partial[Timing]:
    return partial(run, folder, *argv, exits=(0, 1))


def adopted(source: Path, folder: Path) -> Path:
    """A copy in git, with a ledger."""
    shutil.copytree(source, folder)
    run(folder, "guard", "init")
    commit(folder)
    time.sleep(SETTLED)
    return folder


def edited(file: Path, change: Callable[[str, int], str], then: partial[Timing]) -> Callable[[], Timing]:
    """A command that follows a new edit of one file, staged as for a commit."""
    text, numbers = file.read_text(), itertools.count()

    def command() -> Timing:
        file.write_text(change(text, next(numbers)))
        run(file.parent, *GIT, "add", file.name)
        return then()

    return command


def with_a_new_function(text: str, number: int) -> str:
    return f"{text}\n\ndef unrelated(rows):\n    return sum(rows) + {number}\n"


def with_a_new_message(text: str, number: int) -> str:
    """Reword the first error that is raised with a message in plain quotes."""
    changed, count = re.subn(r"""(raise \w+\([^"']*["']\w+ )""", rf"\g<1>{number} ", text, count=1)
    assert count
    return changed


def audits(work: Path) -> None:
    for pin in (wheels.HOME_ASSISTANT, *DENSE, wheels.DJANGO):
        folder = wheels.unpacked(pin)
        ours, grep = medians(peer(folder, *AUDIT), peer(folder, *AST_GREP), runs=5)
        against(f"Audit of {pin.replace('==', ' ')}, no cache", ours, "ast-grep", grep)


def hooks(work: Path) -> None:
    for pin, (with_sites, much_imported) in EDITED.items():
        name = pin.partition("==")[0]
        repo = adopted(wheels.unpacked(pin), work / name)
        for what, path, change in (
            ("a function is added to a file with sites", with_sites, with_a_new_function),
            ("a function is added to a much-imported file", much_imported, with_a_new_function),
            ("one site is reworded", with_sites, with_a_new_message),
        ):
            hook = edited(repo / path, change, partial(run, repo, *HOOK))
            ours, ruff = medians(hook, peer(repo, *RUFF, "--no-cache"), runs=7)
            against(f"The hook in {name}: {what}", ours, "ruff, no cache", ruff)
            run(repo, *GIT, "reset", "--hard")
    programs = ("pass", "import libcst")
    empty, libcst = medians(*(partial(run, work, sys.executable, "-c", code) for code in programs), runs=9)
    print(f"Python starts in {empty.seconds:.3f} s. Importing libcst adds {libcst.seconds - empty.seconds:.2f} s.")


def warm(work: Path) -> None:
    repo = adopted(wheels.unpacked(wheels.HOME_ASSISTANT), work / "home")
    ours, cached = medians(peer(repo, "guard", "check"), peer(repo, *RUFF, f"--cache-dir={work}/ruff"), runs=9)
    against("`check` of Home Assistant, nothing changed", ours, "ruff, cached", cached)
    repo = adopted(wheels.unpacked(DENSE[0]), work / "dense")
    reports = ("audit --format html", "audit --format csv", "fix --format json")
    audit, *others = medians(*(peer(repo, "guard", *command.split()) for command in ("audit", *reports)), runs=7)
    for command, timing in zip(reports, others, strict=True):
        against(f"`{command}` of pretix, a second time", timing, "`audit`, a second time", audit)


def scale(work: Path) -> None:
    home = wheels.unpacked(wheels.HOME_ASSISTANT)
    for n in range(10):  # the copies keep the original's absolute imports of its error class, which is in the table
        for file in (home / "homeassistant").rglob("*.py"):
            copy = work / f"ten/home{n}" / file.relative_to(home / "homeassistant")
            copy.parent.mkdir(parents=True, exist_ok=True)
            text = file.read_bytes().replace(b"from homeassistant", b"from home%d" % n)
            known = b"from home%d.exceptions import" % n
            copy.write_bytes(text.replace(known, b"from homeassistant.exceptions import"))
    ten, one = medians(peer(work / "ten", *AUDIT), peer(home, *AUDIT), runs=2)
    against("Audit of ten copies of Home Assistant", ten, "one copy", one)


def generated(folder: Path, files: int, functions: int) -> Path:
    (folder / "app").mkdir(parents=True)
    for file in range(files):
        bodies = (FUNCTION.format(n=file * functions + n) for n in range(functions))
        (folder / f"app/m{file}.py").write_text(
            "from django.core.exceptions import ValidationError\n" + "".join(bodies)
        )
    return folder


def commands(work: Path) -> None:
    """Each once, in the order of a migration, so that each finds the cache as the one before left it."""
    sizes = {"20 sites": (2, 5), "2,000 in one file": (1, 1000), "20,000 in 500 files": (500, 20)}
    columns = []
    for name, size in sizes.items():
        folder = generated(work / name, *size)
        step = partial(run, folder)
        column = {"`init`": step("guard", "init")}
        commit(folder)
        time.sleep(SETTLED)
        step("guard", "check")
        for format_ in ("text", "json", "sarif"):
            column[f"`check --format {format_}`"] = step("guard", "check", "--format", format_)
        column["`guard.check()` in a new interpreter"] = step(
            sys.executable, "-c", "import guard; assert guard.check()"
        )
        for format_ in ("text", "markdown", "csv", "html"):
            column[f"`audit --format {format_}`"] = step("guard", "audit", "--format", format_)
        step(*GIT, "mv", "app", "moved")
        column["`check --base` after every file moved"] = step("guard", "check", "--base", "main")
        column["`update`, to record that"] = step("guard", "update")
        column["`exempt`"] = step("guard", "exempt", "moved/m0.py:7", "--why", "internal")
        column["`fix --write`, of half the sites"] = step("guard", "fix", "--write")
        columns.append(column)
    print(f"| Seconds | {' | '.join(sizes)} |\n|---|{'--:|' * len(sizes)}")
    for row in columns[0]:
        print(f"| {row} | {' | '.join(f'{column[row].seconds:.2f}' for column in columns)} |")
    if shutil.which("pre-commit"):
        repo = adopted(wheels.unpacked(wheels.HOME_ASSISTANT), work / "hooked")
        here = Path(__file__).parents[1]
        rev = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=here, text=True).strip()
        (repo / ".pre-commit-config.yaml").write_text(f"repos: [{{repo: '{here}', rev: '{rev}', hooks: [id: guard]}}]")
        commit(repo)
        file = repo / "homeassistant/components/mealie/services.py"
        (hook,) = medians(edited(file, with_a_new_function, partial(run, repo, "pre-commit", "run")), runs=5)
        print(f"Through pre-commit, a one-file commit to Home Assistant takes {hook.seconds:.2f} s.")


def library(work: Path) -> None:
    import pydantic

    from guard.errors import Location, Reason, envelope, violate

    class Model(pydantic.BaseModel):
        ttl: int = pydantic.Field(le=30)

    def with_pydantic() -> object:
        try:
            return Model(ttl=60)
        except pydantic.ValidationError as error:
            return error.errors()

    def with_ours(field: str = "ttl") -> object:
        return envelope(violate(field, Location.BODY, Reason.EXCEEDS_MAX, limit=30, unit="seconds", value=60))

    programs = ("pass", "import guard.errors", "from pydantic import BaseModel")
    empty, ours, theirs = medians(*(partial(run, work, sys.executable, "-c", code) for code in programs), runs=20)
    for name, timing in (("guard.errors", ours), ("pydantic", theirs)):
        print(f"Importing {name}: {1e3 * (timing.seconds - empty.seconds):.0f} ms.")
    fields = map(str, itertools.count())
    calls = {
        "ours": with_ours,
        "ours, for a new field each time": lambda: with_ours(next(fields)),
        "pydantic": with_pydantic,
    }
    for name, call in calls.items():
        print(f"One violation, {name}: {min(timeit.repeat(call, number=20_000, repeat=7)) * 50:.1f} us.")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (audits, hooks, warm, scale, commands, library)}
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as work:
            os.environ |= {"GUARD_CACHE_DIR": f"{work}/cache", "PRE_COMMIT_HOME": f"{work}/pre-commit"}
            parts[name](Path(work))
