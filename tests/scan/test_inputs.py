"""Source files as people save them, broken ones, and ones past the limits."""

import os

import pytest

import guard
from guard.scan import index, limits, workers
from tests.conftest import DJANGO
from tests.scan.marked import scan

SITE = 'def f():\n    raise ValidationError("café")\n'
SAVED = {
    "utf-8 with a BOM": (DJANGO + SITE).encode("utf-8-sig"),
    "CRLF": (DJANGO + SITE).replace("\n", "\r\n").encode(),
    "CR": (DJANGO + SITE).replace("\n", "\r").encode(),
    "cp1252": ("# coding: cp1252\n" + DJANGO + SITE).encode("cp1252"),
    "no last line end": (DJANGO + SITE).rstrip().encode(),
    "tabs": (DJANGO + SITE).replace("    ", "\t").encode(),
    "form feeds": (DJANGO + "\f\n\f" + SITE).encode(),
    "a lone backslash": (DJANGO + "if x:\n    \\\n  y = 1\n\\\n" + SITE).encode(),
    "what libcst rejects": (DJANGO + '(x): int = 1\ny = t"a" t"b"\nz = () if 0 else(lambda:())\n' + SITE).encode(),
    "deep data": (DJANGO + "x = " + "[" * 150 + "]" * 150 + "\n" + SITE).encode(),
    "a long sum": (DJANGO + "x = " + "+".join("a" * 20_000) + "\n" + SITE).encode(),
}


@pytest.mark.parametrize("form", SAVED)
def test_as_saved(form):
    found = scan({"app.py": SAVED[form]})
    last = len(SAVED[form].splitlines())
    assert ([(site.line, site.scope, site.text) for site in found.sites], found.problems) == ([(last, "f", "café")], ())


def test_a_message_of_many_parts():
    (site,) = scan({"app.py": DJANGO + "raise ValidationError(" + " + ".join(["'a'"] * 900) + ")"}).sites
    assert site.text == "a" * 900


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        ("def g(:\n    pass", "never closed"),
        ("x = [1)", "matches no opening"),
        ("x = 'open", "not closed"),
        ('x = """open', "not closed"),
        ('x = f"{a"', "not closed"),
        ("if x\n    pass", "expected ':'"),
        ("if x:\npass", "expected an indented block"),
        ("x = 1\n    y = 2", "unexpected indent"),
        ("if x:\n        a\n    b", "matches no outer block"),
        ("<<<<<<< HEAD\nx = 1\n=======\nx = 2\n>>>>>>> other", "line 2"),
        ("x = = 1", "line 2"),
        ("x =", "line 2"),
        ("if x <= :\n    pass", "line 2"),
        ("if x = 1:\n    pass", "line 2"),
        ('print "x"', "line 2"),
        ("this is no python at all", "line 2"),
        ("def (x):\n    pass", "line 2"),
        ("class (ValidationError):\n    pass", "line 2"),
        ("class .a(ValidationError):\n    x = Y\n\n  \n    z = 1", "line 2"),
        ("f(a,, b)", "line 2"),
        ("x = $1", "line 2"),
        ("x =\u00a01", "U+00A0"),
        ("raise ValidationError(a=1, 2)", "line 2"),
    ],
)
def test_a_syntax_error_is_named(broken, cause):
    found = scan({"app.py": f"{DJANGO}{broken}\n{SITE}", "other.py": DJANGO + SITE})
    (problem,) = found.problems
    assert (problem.path, [site.path for site in found.sites]) == ("app.py", ["other.py"])
    assert cause in problem.message


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ((DJANGO + SITE).encode("utf-16"), "UTF-16"),
        ((DJANGO + SITE).encode("cp1252"), "encoding"),
        (("# coding: nonsense\n" + DJANGO + SITE).encode(), "nonsense"),
        (DJANGO + "raise ValidationError(" + "[" * 5000 + "]" * 5000 + ")", "deeper than the limit"),
        (DJANGO + "raise ValidationError([" + "a," * limits.STATEMENT_CHARACTERS + "])", "longer than the limit"),
        (DJANGO + "raise ValidationError(" + "+".join("a" * 100_000) + ")", "crashed"),
        (b"#" * (limits.FILE_BYTES + 1), "larger than the limit"),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_what_cannot_be_read_takes_no_other_file_with_it(data, cause):
    found = scan({"a.py": DJANGO + SITE, "bad.py": data, "c.py": DJANGO + SITE})
    assert [site.path for site in found.sites] == ["a.py", "c.py"]
    assert [(problem.path, cause in problem.message) for problem in found.problems] == [("bad.py", True)]


def test_a_broken_file_that_could_hold_no_site_is_no_problem():
    assert scan({"old.py": 'print "no errors here"\n'}).problems == ()


def test_a_broken_file_that_a_reason_comes_from_is_named():
    found = scan(
        {"codes.py": "LATE = (", "app.py": DJANGO + 'from codes import LATE\nraise ValidationError("a", LATE)'}
    )
    assert ([problem.path for problem in found.problems], len(found.sites)) == (["codes.py"], 1)


def test_a_worker_that_dies_loses_one_job():
    done = workers.run(lambda n: os._exit(1) if n == 5 else n * n, range(9), batch=4, crashed=lambda n: None)
    assert dict(done) == {n: None if n == 5 else n * n for n in range(9)}


def test_workers_that_are_spawned_find_the_same(monkeypatch):
    files = {"app.py": DJANGO + SITE + "def g():\n    raise ValueError('a')", "bad.py": DJANGO + "("}
    forked = scan(files)
    monkeypatch.setattr(workers, "FORKS", False)
    monkeypatch.setattr(index, "_SURVEYED_ALONE", 1)
    assert scan(files) == forked


def read(root, *paths):
    cached, fresh = (
        guard.audit(root, [root / path for path in paths], options=guard.Options(use_cache=use))
        for use in (True, False)
    )
    assert cached == fresh
    return [site.path for site in cached.sites]


@pytest.mark.parametrize("in_git", [True, False])
def test_which_files_are_read(project, tmp_path, in_git):
    skipped = [
        "tests/a.py",
        "a/tests/b/c.py",
        "tests.py",
        "test_a.py",
        "a_test.py",
        "conftest.py",
        ".tox/a.py",
        "env/a.py",
    ]
    for path in ["a.py", "contest.py", "latest/a b.py", "notes.txt", *skipped]:
        project.write(path, DJANGO + SITE)
    project.write("env/pyvenv.cfg", "")
    project.write(".gitignore", ".tox\nenv\n")
    os.symlink("a.py", project.root / "link.py")
    os.symlink("..", project.root / "latest/up")
    if not in_git:
        (project.root / ".git").rename(tmp_path / "elsewhere")
    assert read(project.root) == ["a.py", "contest.py", "latest/a b.py"]
    assert read(project.root, "test_a.py", "tests", ".tox/a.py") == [".tox/a.py", "test_a.py", "tests/a.py"]
    project.write("sites.toml", '[sites."tests.py::f"]\n[sites."tests/**"]\n[exclude]\n"latest/**" = "made by a tool"')
    assert read(project.root) == ["a.py", "contest.py", "tests.py"]


def test_a_package_audited_from_inside(project):
    project.write("shop/__init__.py", "")
    project.write("shop/errors.py", DJANGO + "class Late(ValidationError): ...")
    project.write("shop/cart.py", "from shop.errors import Late\nraise Late('a')")
    assert read(project.root / "shop") == ["cart.py"]
