"""`guard fix` as a user runs it."""

import pytest

from tests.conftest import DRF

APP = DRF + (
    "def f(ids, name):\n"
    '    if len(set(ids)) != len(ids):\n        raise ValidationError("twice")\n'
    '    if not name:\n        raise ValidationError(\n            "who?"\n        )\n'
    '    raise ValidationError("no")\n'
)


@pytest.fixture
def app(project):
    project.write("app.py", APP)
    return project


def test_it_prints_a_diff_and_suggestions_and_writes_nothing(app):
    out = app.guard("fix").stdout
    assert '+        raise ValidationError("twice", code="duplicate")\n' in out
    assert "app.py:6:15: suggestion: required (field name); " in out
    assert "Would fix 1 site in 1 file; 1 suggested; 1 without a suggestion." in out
    assert app.read("app.py") == APP


def test_the_diff_is_what_write_does(project):
    site = 'def f(form):\n    form.add_error(\n        "a", "too long",\n    )\n'
    source = "import os\n" + site + "x = 1\n" * 9 + site + "x = 2\n" + site.rstrip()
    project.write("app.py", source)
    project.git("apply", input=project.guard("fix").stdout)
    applied = project.read("app.py")
    project.write("app.py", source)
    project.guard("fix", "--write")
    assert applied == project.read("app.py") != source


@pytest.mark.parametrize("place", ["app.py:6", "app.py:7", "app.py:6:15"])
def test_a_reason_goes_to_the_named_site_alone_and_only_once(app, place):
    for _ in range(2):
        app.guard("fix", place, "--reason", "anonymous", "--write")
        assert app.read("app.py") == APP.replace('"who?"', '"who?",\n            code="anonymous",')


@pytest.mark.parametrize(
    ("args", "error"),
    [
        (["app.py:4", "--reason", "invalid"], "unlike `invalid`"),
        (["app.py:4", "--reason", 'x")\nimport os'], "no spaces"),
        (["app.py:4", "--reason", ""], "no spaces"),
        (["--reason", "odd"], "PATH:LINE"),
        (["app.py", "--reason", "odd"], "holds 3 bare sites"),
        (["app.py:4", "app.py:2"], "holds no bare site"),
        (["gone.py"], "does not exist"),
    ],
)
def test_bad_input_changes_nothing(app, args, error):
    assert error in app.guard("fix", *args, "--write", exit=2).stderr
    assert app.read("app.py") == APP


def test_paths_narrow_the_run_from_any_folder(app):
    app.write("shop/views.py", APP)
    app.write("sites.toml", "")
    app.guard("fix", "views.py", "--write", cwd="shop")
    assert (app.read("app.py"), "duplicate" in app.read("shop/views.py")) == (APP, True)


@pytest.mark.parametrize(
    ("answers", "codes"),
    [
        ("y\ny\nclosed\n", ["duplicate", "required", "closed"]),
        ("n\n\ny\nx\ninvalid\nclosed\n", ["closed"]),
        ("y\nq\nclosed\n", ["duplicate"]),
        ("y\n", ["duplicate"]),
        ("", []),
    ],
)
def test_interactive(app, answers, codes):
    app.guard("fix", "-i", input=answers)
    assert [site["reason"] for site in app.json("audit")["sites"] if site["reason"]] == codes


def test_the_ledger_is_updated(library):
    assert "Updated sites.toml" in library.guard("fix", "--write").stdout
    assert "exceeds_max" in library.read("sites.toml")
    library.guard("check", "--locked")


def test_it_says_when_a_violation_has_made_sites_of_its_neighbours(library):
    library.write("app.py", 'def f(x):\n    if x:\n        raise ValueError("a")\n    raise ValueError("b")\n')
    out = library.guard("fix", "app.py:3", "--reason", "not_allowed", "--write").stdout
    assert "`guard check` reports 1 error;" in out


def test_a_line_of_context_is_no_command_to_a_ci_runner(app):
    app.edit("app.py", "def f(ids, name):\n", 'def f(ids, name):\n    """\n    ::error::boo"""\n')
    assert "    \\x3a:error::boo" in app.guard("fix").stdout


def test_no_ledger_is_made(app):
    app.guard("fix", "--write")
    assert not (app.root / "sites.toml").exists()


def test_exempt_and_excluded_sites_are_left_alone(app):
    app.write("vendor.py", APP)
    app.write("sites.toml", '[exclude]\n"vendor.py" = "theirs"\n[sites."app.py::f"]\n')
    app.guard("exempt", "app.py:4", "--why", "internal")
    app.guard("fix", "--write")
    assert app.read("app.py") == app.read("vendor.py") == APP


def test_a_file_that_does_not_parse_is_reported_and_the_rest_is_fixed(app):
    app.write("broken.py", DRF + "raise ValidationError(\n")
    assert "broken.py" in app.guard("fix", "--write", exit=2).stdout
    assert "duplicate" in app.read("app.py")


@pytest.mark.parametrize("args", [[], ["-i"]])
def test_source_cannot_steer_the_terminal(project, args):
    project.write("\x1b[2J.py", APP.replace("twice", "\x1b[31m\u202e").replace('"no"', '"\x07"'))
    out = project.guard("fix", *args, input="y\nn\nn\n").stdout
    assert "\\x1b[31m" in out
    assert not set(out) & set("\x1b\x07\u202e")


def test_what_a_class_needs_is_said_once_and_with_a_name_that_is_free(project):
    project.write("sites.toml", '[errors."app.Fault"]\nstatus = { keyword = "code", position = 1 }\n')
    fault = "class Fault(Exception):\n    def __init__(self, text, code): ...\n"
    project.write("app.py", fault + 'raise Fault("too long", 400)\nraise Fault("too short", 400)\n')
    said = project.guard("fix").stdout
    assert said.count("add a parameter `reason=None`") == 1
    assert "too_short; the same obstacle as at app.py:3:7" in said
