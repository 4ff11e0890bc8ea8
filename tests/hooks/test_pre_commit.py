"""The hooks, installed by the real pre-commit from a git URL, and run by real commits."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.ratchet.steps import error, function, module, regenerate, update

SOURCE = Path(__file__).parents[2]
NEW = module(function("f", error("brand new")))


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    """A repository of the guard as it is now, and the variables under which pip installs it with no network."""
    folder = tmp_path_factory.mktemp("published")
    repository, libraries = folder / "guard", folder / "libraries"
    shutil.copytree(SOURCE / "guard", repository / "guard", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml"):
        shutil.copy(SOURCE / name, repository)
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for args in (["init"], ["add", "--all"], ["commit", "--message=release"], ["tag", "v0"]):
        how = {"env": env | {"GIT_CONFIG_GLOBAL": os.devnull}, "check": True, "capture_output": True}
        subprocess.run([*git, *args], cwd=repository, **how)
    # Every library that the tests have, except the guard itself: the hook must run the copy that pip installs.
    libraries.mkdir()
    for item in Path(sysconfig.get_path("purelib")).iterdir():
        if "guard" not in item.name and not item.name.startswith("pip"):
            (libraries / item.name).symlink_to(item)
    return repository.as_uri(), {
        "PRE_COMMIT_HOME": str(folder / "home"),
        "PYTHONPATH": str(libraries),
        "PIP_NO_INDEX": "1",
        "PIP_NO_DEPS": "1",
        "PIP_NO_BUILD_ISOLATION": "0",  # pip reads this as the value of `build_isolation`
        "VIRTUALENV_NO_PERIODIC_UPDATE": "1",
    }


@pytest.fixture
def install(published, monkeypatch):
    url, variables = published
    for name, value in variables.items():
        monkeypatch.setenv(name, value)

    def install(project, hook="{id: guard}"):
        project.write(".pre-commit-config.yaml", f"repos:\n- repo: {url}\n  rev: v0\n  hooks: [{hook}]\n")
        project.git("add", ".pre-commit-config.yaml")
        done = project.run(sys.executable, "-m", "pre_commit", "install", "--install-hooks")
        assert done.returncode == 0, done.stdout + done.stderr

    return install


def blocked(project, *args, **how):
    """What the hook printed for a commit that it stopped."""
    done = project.run("git", "commit", "--message=change", *args, **how)
    assert done.returncode
    return done.stdout + done.stderr


def test_hook_runs_the_installed_copy(library, install, published):
    install(library)
    (python,) = Path(published[1]["PRE_COMMIT_HOME"]).glob("*/py_env-*/bin/python")
    found = library.run(python, "-c", "import guard; print(guard.__file__)").stdout
    assert found.startswith(str(python.parents[1]))


def test_clean_commit_passes_whatever_is_untracked_or_unstaged(library, install):
    install(library)
    library.write("scratch.py", NEW)
    library.edit("library/isbn.py", ', code="too_long"', "")
    library.git("commit", "--message=change")
    assert library.git("status", "--porcelain") == " M library/isbn.py\n?? scratch.py\n"


def test_regression_is_blocked_also_under_a_new_ledger_and_can_be_skipped(library, install):
    install(library)
    library.commit()
    library.edit("library/isbn.py", ', code="too_long"', "")
    assert "missing-reason" in blocked(library, "library/isbn.py")
    regenerate(library)
    assert "ledger-loosened" in blocked(library, "--all")
    library.git("commit", "--all", "--message=revert", SKIP="guard")


def test_commit_that_only_deletes_is_blocked(library, install):
    install(library)
    library.commit()
    library.git("rm", "--quiet", "library/isbn.py")
    assert "missing-site" in blocked(library)


def test_a_part_of_the_work_is_committed_with_the_whole_ledger(library, install):
    install(library)
    library.commit()
    library.write("library/new.py", module(function("f", error("taken", "duplicate"))))
    library.edit("library/loans.py", 'a day"', 'a day", code="too_short"')
    library.edit("library/isbn.py", "def parse_isbn", "def read_isbn")
    update(library)
    library.git("commit", "--message=rename", "library/isbn.py", "sites.toml")
    library.commit()
    library.guard("check", "--locked")


def test_first_commit_of_a_package_in_a_folder(project, install):
    project.write("api/app.py", NEW)
    regenerate(project, "api")
    install(project, "{id: guard, args: [--root, api]}")
    project.commit()
    project.git("worktree", "add", "--quiet", "../linked")
    project.write("../linked/api/app.py", NEW + function("g", error("newer")))
    assert "app.py:8:15: missing-reason" in blocked(project, "--all", cwd="../linked")


def test_merge_commit_brings_in_what_the_other_branch_adopted(library, install):
    library.git("checkout", "--quiet", "-b", "other")
    library.write("library/new.py", NEW)
    update(library, adopt=True)
    library.commit()
    library.git("checkout", "--quiet", "main")
    library.git("merge", "--quiet", "--no-ff", "--no-commit", "other")
    install(library)
    library.commit()
    assert library.git("rev-parse", "HEAD^2") == library.git("rev-parse", "other")


def test_guard_update_writes_the_ledger_and_does_not_stage_it(library, install):
    install(library, "{id: guard-update}")
    library.commit()
    library.edit("library/loans.py", 'a day"', 'a day", code="too_short"')
    library.git("add", "--all")
    assert "1 pending item cleared" in blocked(library)
    assert library.git("status", "--porcelain") == "M  library/loans.py\n M sites.toml\n"
    library.commit()
