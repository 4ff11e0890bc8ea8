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
    for file in Path(os.environ["GUARD_CACHE_DIR"]).iterdir():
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


BASE = (
    DJANGO
    + "LATE = 'late'\n\nclass Refused(ValidationError):\n    def __init__(self, text):\n        super().__init__(text, code=LATE)\n"
)
CART = "from base import Refused\n\ndef add(item):\n    raise Refused('It is too late')\n"
UNRELATED = "\ndef unrelated(number):\n    return number + 1\n"


@pytest.mark.parametrize(
    ("path", "new", "line"),
    [
        ("base.py", BASE + "# a comment\n", 4),
        ("base.py", BASE + "\n    def other(self): ...\n" + UNRELATED, 4),
        ("base.py", "import os\n" + BASE, 4),
        ("cart.py", CART + UNRELATED, 4),
        ("cart.py", UNRELATED + CART, 7),
    ],
)
def test_an_edit_elsewhere_in_a_file_needs_no_parsing(project, path, new, line):
    project.write("base.py", BASE)
    project.write("cart.py", CART)
    probe = "import sys, guard; [site] = guard.audit().sites; print(site.line, site.reason, 'libcst' in sys.modules)"
    assert project.run(sys.executable, "-c", probe).stdout == "4 late True\n"
    project.write(path, new)
    assert project.run(sys.executable, "-c", probe).stdout == f"{line} late False\n"


@pytest.mark.parametrize(
    "new",
    [BASE + "LATE = None\n", BASE.replace("code=LATE", "code=None"), BASE + "    def __init__(self, text): ...\n"],
)
def test_an_edit_to_a_definition_that_was_read(project, new):
    project.write("base.py", BASE)
    project.write("cart.py", CART)
    assert verdicts(project) == [("reasoned", "late")]
    project.write("base.py", new)
    assert verdicts(project) == [("bare", None)]


def test_a_typo_in_an_unrelated_function_is_still_named(project):
    project.write("base.py", BASE)
    project.write("cart.py", CART)
    assert not guard.audit(project.root).problems
    project.write("cart.py", CART + UNRELATED.replace("+ 1", "+"))
    assert [problem.path for problem in guard.audit(project.root).problems] == ["cart.py"]
