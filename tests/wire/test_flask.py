"""`pytest --guard-wire` on Flask applications, and all that does not depend on the framework."""

import re
import shutil
import textwrap

import pytest

APP = """\
from flask import Flask, abort, jsonify, request
app = Flask(__name__)

@app.post("/book/<int:nights>")
def book(nights):
    if nights > 30:
        abort(400, {{"code": "exceeds_max", "message": "At most 30 nights."}})  {mark}
    guest = request.args["guest"]
    return ({{"é": "é", "code": "unlucky"}}, 422) if nights == 13 else guest
"""
TESTS = """
import pytest
from app import app

@pytest.mark.parametrize(("path", "status"), [("31", 400), ("13?guest=a", 422), ("2?guest=a", 200), ("2", 400)])
def test_book(path, status):
    assert app.test_client().post(f"/book/{path}").status_code == status
"""
DROPS = "\n@app.errorhandler(400)\ndef handler(error):\n    return jsonify(ok=False), error.code\n"
PASSES = "\n@app.errorhandler(400)\ndef handler(error):\n    return jsonify(error.description), error.code\n"


@pytest.fixture
def app(project):
    def write(mark="", more=""):
        project.write("app.py", APP.format(mark=mark) + textwrap.dedent(more))
        project.write("test_app.py", TESTS)

    return write


@pytest.mark.parametrize(("handler", "mark"), [("", "#= not-json"), (DROPS, "#= lost"), (PASSES, "")])
def test_what_becomes_of_a_dict_given_to_abort(app, expect, handler, mark):
    app(mark, handler)
    expect()


def test_the_adapter_has_the_code_of_an_html_page_on_request(app, expect):
    app("#= on-request", "from guard.errors.flask import install\ninstall(app)\n")
    expect()


def test_workers_give_what_one_process_gives(app, expect):
    app("#= lost", DROPS)
    alone, shared = (re.findall(r"guard wire.*\n((?:.*\n)*).*passed", expect(*args)) for args in ([], ["-n", "2"]))
    assert alone == shared
    assert "POST /book/31 -> 400" in alone[0]


def test_without_the_flag_nothing_is_imported_or_probed(project, app, run_pytest):
    app("", DROPS)
    run_pytest("--guard-wire", exit=1)
    project.write(
        "test_idle.py",
        """
        import sys, app

        def test_idle():
            loaded = {name for name in sys.modules if name.startswith(("guard", "libcst"))}
            assert loaded == {"guard", "guard.wire", "guard.wire.plugin"}
            assert "__guard_wire__" not in app.book.__code__.co_names
        """,
    )
    assert "guard wire" not in run_pytest()


def test_a_failing_test_fails_as_it_did(project, app, run_pytest):
    app("", PASSES)
    project.write("test_app.py", "from app import book\ndef test_direct():\n    book(31)\n")
    plain, watched = (run_pytest("--tb=short", *args, exit=1) for args in ([], ["--guard-wire"]))
    assert plain.splitlines()[:-3] == watched.splitlines()[:-5]
    assert "No request was seen" in watched


def test_an_installed_copy_of_the_project_is_watched(project, app, run_pytest, tmp_path):
    app("", DROPS)
    (project.root / "src").mkdir()
    shutil.move(project.root / "app.py", project.root / "src")
    shutil.copytree(project.root / "src", tmp_path / "site-packages")
    assert "src/app.py:7: exceeds_max" in run_pytest("--guard-wire", exit=1, PYTHONPATH=str(tmp_path / "site-packages"))


def test_a_file_that_cannot_be_watched_is_named(project, app, run_pytest):
    app("", DROPS)
    project.write("broken.py", "from flask import abort\nabort(400,\n")
    output = run_pytest("--guard-wire", "-p", "app")
    assert "Not watched: app.py" in output
    assert "Not watched: broken.py" in output


def test_a_bad_ledger_or_root_stops_the_run_before_it_starts(project, app, run_pytest):
    app()
    assert "nowhere" in run_pytest("--guard-wire", "--guard-root=nowhere", exit=4)
    project.write("sites.toml", "[")
    output = run_pytest("--guard-wire", exit=4)
    assert "sites.toml" in output
    assert "Traceback" not in output


def test_a_warning_of_the_compiler_fails_no_test(project, app, run_pytest):
    app("", PASSES + 'DIGITS = "\\d"\n')
    run_pytest(PYTHONDONTWRITEBYTECODE="")
    run_pytest("--guard-wire", "-W", "error:invalid escape sequence")


def test_a_file_that_is_too_deep_for_probes_runs_without_them(app, run_pytest):
    loops = "".join(f"{' ' * depth}for _ in range(1):\n" for depth in range(1, 21))
    app("", f"def deep():\n{loops}{' ' * 21}abort(400)\n")
    assert "4 passed" in run_pytest("--guard-wire")
