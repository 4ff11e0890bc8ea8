"""The cache saves work and never changes a result."""

import os
import sys
from pathlib import Path

import pytest

import guard
from guard.files import listing
from tests.conftest import DJANGO


@pytest.fixture(autouse=True)
def _files_settle_at_once(monkeypatch):
    monkeypatch.setattr(listing, "_SETTLED_NS", 0)


def verdicts(project):
    sites = guard.audit(project.root).sites
    assert sites == guard.audit(project.root, options=guard.Options(use_cache=False)).sites
    return [(site.verdict, site.reason) for site in sites]


def test_an_edit_that_keeps_size_and_time(project):
    project.write("app.py", DJANGO + 'raise ValidationError("a", "b")')
    assert verdicts(project) == [("reasoned", "b")]
    before = (project.root / "app.py").stat()
    project.edit("app.py", ', "b"', "     ")
    os.utime(project.root / "app.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert verdicts(project) == [("bare", None)]


def test_changes_in_other_files(project):
    project.write("app.py", 'from errors import Late\nfrom codes import CODE\nraise Late("a", CODE)')
    assert verdicts(project) == []
    project.write("errors.py", DJANGO + "class Late(ValidationError): ...")
    assert verdicts(project) == [("reasoned", None)]
    project.write("codes.py", 'CODE = "late"')
    assert verdicts(project) == [("reasoned", "late")]
    project.write("codes/__init__.py", "CODE = None")
    assert verdicts(project) == [("bare", None)]
    (project.root / "errors.py").unlink()
    assert verdicts(project) == []


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-9], lambda data: data.replace(b"bare", b"barf")]
)
def test_a_damaged_cache_is_ignored(project, damage):
    project.write("app.py", DJANGO + 'raise ValidationError("a")')
    verdicts(project)
    (file,) = Path(os.environ["GUARD_CACHE_DIR"]).iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert verdicts(project) == [("bare", None)]


def test_a_cache_that_cannot_be_written_is_done_without(project, monkeypatch):
    project.write("app.py", DJANGO + 'raise ValidationError("a")')
    monkeypatch.setenv("GUARD_CACHE_DIR", str(project.root / "app.py" / "cache"))
    assert verdicts(project) == [("bare", None)]


def test_libcst_is_imported_only_to_parse(library):
    probe = "import sys, guard; assert guard.check(); print('libcst' in sys.modules, 'tomlkit' in sys.modules)"
    assert library.run(sys.executable, "-c", probe).stdout == "False False\n"
    library.write("library/refusals.py", DJANGO + "def refuse(code):\n    raise ValidationError('a', code)\n")
    assert library.run(sys.executable, "-c", probe).stdout == "True False\n"
    assert library.run(sys.executable, "-c", probe).stdout == "False False\n"
    library.edit("library/isbn.py", "17", "13")
    assert library.run(sys.executable, "-c", probe).stdout == "True False\n"


def test_a_large_audit_estimates_the_value_errors_that_it_leaves_out(project):
    for n in range(30):
        project.write(f"m{n}.py", "def f():\n    raise ValueError('a')\n")
    assert guard.audit(project.root).value_errors_left_out == 30
    assert len(guard.audit(project.root, value_errors=True).sites) == 30
    project.write("sites.toml", '[sites."m1*.py"]')
    assert len(guard.audit(project.root).sites) == 11
