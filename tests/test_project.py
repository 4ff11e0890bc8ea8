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
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!\w+:)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), (page, target)


@pytest.mark.parametrize("example", blocks("docs/sites.md", "python"))
def test_examples_of_sites(example):
    expect(example.replace("  # site: ", "  #= "))


@pytest.mark.skipif(not shutil.which("bash"), reason="the tutorial is written for a POSIX shell")
def test_tutorial(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "clone/examples")
    (tmp_path / "clone/.venv/bin").mkdir(parents=True)
    (tmp_path / "clone/.venv/bin/activate").write_text(f'PATH="{sysconfig.get_path("scripts")}:$PATH"')
    steps = [step.splitlines() for step in "".join(blocks("docs/tutorial.md", "console")).split("$ ")[1:]]
    script = "".join(f"{command}\necho '\x1e'$?\n" for command, *_ in steps)
    done = subprocess.run(["bash"], input=script, cwd=tmp_path / "clone", capture_output=True, text=True)
    results = re.findall(r"(.*?)\x1e(\d+)\n", done.stdout, re.DOTALL)
    assert done.stderr == ""
    for (command, *lines), (output, code) in zip(steps, results, strict=True):
        assert all(line in output for line in lines), (command, output)
        assert code == ("1" if any("-reason:" in line or "loosened" in line for line in lines) else "0"), command
    (tmp_path / "bookshop/test_guard.py").write_text(*blocks("docs/tutorial.md", "python"))
    assert subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=tmp_path / "bookshop").returncode == 0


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
