"""The project itself: its layers, its docs, its package and its own ledger."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

import guard
from guard.cli.group import app
from guard.errors.cli import assert_installed
from tests.scan.marked import expect

ROOT = Path(__file__).parents[1]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL)


needs_bash = pytest.mark.skipif(not shutil.which("bash"), reason="the docs are written for a POSIX shell")


@pytest.fixture
def clone(tmp_path):
    """What the tutorials use of a clone. Its `activate` does nothing, since `follow` sets the PATH."""
    shutil.copytree(ROOT / "examples", tmp_path / "clone/examples")
    (tmp_path / "clone/.venv/bin").mkdir(parents=True)
    (tmp_path / "clone/.venv/bin/activate").touch()
    return tmp_path / "clone"


def follow(page, folder):
    """Run a page's commands in one shell. Each must print the lines under it, and fail only if they show an error."""
    steps = [step.splitlines() for step in "".join(blocks(page, "console")).split("$ ")[1:]]
    script = "".join(f"{command}\necho '\x1e'$?\n" for command, *_ in steps)
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    done = subprocess.run(
        ["bash"], input=script, cwd=folder, env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    assert done.stderr == ""
    results = re.findall(r"(.*?)\x1e(\d+)\n", done.stdout, re.DOTALL)
    for (command, *shown), (output, exit_code) in zip(steps, results, strict=True):
        assert shows(shown, output), (command, output)
        fails = any(re.search(r": (\w+-reason|ledger-loosened): (?!\(notice)", line) for line in shown)
        assert int(exit_code) == fails, command


def shows(shown, output):
    """Whether these are whole lines of the output, in its order. `...` stands for any part of a line."""
    printed = iter(output.splitlines())
    for line in shown:
        pattern = ".*".join(map(re.escape, line.split("...")))
        if not any(re.fullmatch(pattern, each) for each in printed):
            return False
    return True


def test_only_the_cutter_and_the_text_filters_read_masked_text():
    readers = set()
    for file in ROOT.glob("guard/**/*.py"):
        if re.search(r"\.masked\b|(?:statement|header|decorator)\.code\b", file.read_text()):
            readers.add(file.parent.name)
    assert readers == {"syntax", "filters"}


def test_the_guard_holds_its_own_errors():
    assert_installed(app)
    result = guard.check(ROOT, locked=True)
    assert (result.ok, result.pending) == (True, 0), str(result)
    assert result.sites > 20


def test_ci_runs_the_readmes_test_command():
    (command,) = (block.strip() for block in blocks("README.md", "sh") if "pytest" in block)
    assert command in (ROOT / ".ci/run").read_text()


def test_links_between_pages():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for target, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", page.read_text()):
            linked = page.parent / (target or page.name)
            assert linked.exists(), (page, target)
            assert not anchor or anchor in anchors(linked), (page, target, anchor)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("example", blocks("docs/sites.md", "python"))
def test_examples_of_sites(example):
    expect(example.replace("  # site: ", "  #= "))


def test_the_architectures_example_of_a_test():
    exec(*blocks("docs/architecture.md", "python"))


@needs_bash
def test_the_readmes_finding_and_fix(clone):
    shop = clone / "examples/bookshop"
    (shop / "sites.toml").write_text('[sites."bookshop/forms.py::OrderForm.clean_isbns"]\n')
    follow("README.md", shop)


@needs_bash
def test_the_django_tutorial(clone):
    follow("docs/tutorial.md", clone)
    shop = clone.parent / "bookshop"
    (shop / "test_guard.py").write_text(*blocks("docs/tutorial.md", "python"))
    assert subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=shop).returncode == 0


@needs_bash
def test_the_fastapi_tutorial(clone):
    follow("docs/tutorial-fastapi.md", clone)


def test_the_fastapi_tutorial_quotes_its_example():
    errors, handler = blocks("docs/tutorial-fastapi.md", "python")
    assert errors == (ROOT / "examples/bookings/bookings/errors.py").read_text()
    assert handler in (ROOT / "examples/bookings/bookings/app.py").read_text()


def test_the_wheel_runs_outside_the_checkout(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
        assert "guard/py.typed" in wheel.namelist()
    shutil.copytree(ROOT / "examples/bookshop", tmp_path / "shop")
    program = "import guard.cli; print(guard.__file__); guard.cli.main()"
    done = subprocess.run(
        [sys.executable, "-c", program, "audit", "--format", "html"],
        cwd=tmp_path / "shop",
        env=os.environ | {"PYTHONPATH": str(tmp_path / "site")},
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    assert done.stdout.startswith(str(tmp_path / "site"))
    assert "List each book once." in done.stdout
