"""The commands as a person runs them: what they print, where, and their exit codes."""

import json
import shlex

import pytest

import guard
from guard.ratchet.rules import RULES
from tests.conftest import DJANGO
from tests.ratchet.steps import ISBN, LOAN, entries, error, function, module, put

CODE = ', code="too_long"'


def test_finding_gives_its_place_scope_and_next_step_and_the_run_its_counts(library):
    library.edit("library/isbn.py", CODE, "")
    done = library.guard("check", exit=1)
    *_, bare, counts = done.stdout.splitlines()
    assert bare.startswith("library/isbn.py:6:15: missing-reason: in parse_isbn, ")
    assert "give it code=" in bare
    assert counts.startswith("Checked 3 files, 3 sites, 2 pending: 2 errors")
    assert not done.stderr


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("library/isbn.py", None),
        ("library/isbn.py", function("parse_isbn")),
        ("library/loans.py", None),
        ("library/a b.py", module(function("f", error("new")))),
    ],
)
def test_the_command_that_a_finding_names_clears_it(library, path, source):
    put(library, {path: source})
    library.guard(*shlex.split(library.guard("check", exit=1).stdout.split("`")[1])[1:])
    library.guard("check", "--locked")


def test_paths_in_any_spelling_give_the_findings_of_a_full_run_once(library):
    library.edit("library/isbn.py", CODE, "")
    library.edit("library/loans.py", "a loan lasts at least a day", "closed")
    expected = [f for f in library.json("check", exit=1)["findings"] if f["path"] == "library/isbn.py"]
    spellings = ["library/isbn.py", "./library/isbn.py", "library\\isbn.py", str(library.root / "library/isbn.py")]
    assert library.json("check", *spellings, exit=1)["findings"] == expected
    assert library.json("check", "isbn.py", cwd="library", exit=1)["findings"] == expected
    assert (
        library.json("check", "--root", "project", "project/library/isbn.py", cwd="..", exit=1)["findings"] == expected
    )


def test_deleted_file_can_be_asked_about_and_a_mistyped_one_cannot(library):
    put(library, {"library/isbn.py": None})
    assert library.rules("library/isbn.py") == {"missing-site"}
    assert "does not exist" in library.guard("check", "library/isbm.py", exit=2).stderr


def test_unreadable_file_outranks_findings_which_are_still_reported(library):
    library.edit("library/isbn.py", CODE, "")
    library.edit("library/loans.py", "days <= 0", "(days <= 0")
    output = library.guard("check", exit=2).stdout
    assert "missing-reason" in output
    assert "library/loans.py: cannot be checked" in output
    assert "was not written" in library.guard("update", exit=2).stdout
    library.guard("exempt", "library/isbn.py:6", "--why", "ours", exit=2)
    assert library.git("diff", "sites.toml") == ""


@pytest.mark.parametrize("command", [["check"], ["update"], ["exempt", "app.py:1", "--why", "ours"]])
def test_missing_ledger(project, command):
    project.write("app.py", "")
    done = project.guard(*command, exit=2)
    assert "guard init" in done.stderr
    assert not done.stdout


@pytest.mark.parametrize(("args", "path"), [([], "sites.toml"), (["--nonsense"], None)])
def test_fatal_error_as_json_is_one_object_on_stdout(project, args, path):
    done = project.guard("check", *args, "--format", "json", exit=2)
    assert json.loads(done.stdout).keys() >= {"error", "kind", "path"}
    assert json.loads(done.stdout)["path"] == path


def test_init_neither_overwrites_nor_writes_half_a_ledger(library):
    assert "already exists" in library.guard("init", cwd="library", exit=2).stderr
    put(library, {"sites.toml": None, "broken.py": module("raise ValidationError(")})
    assert "broken.py" in library.guard("init", exit=2).stdout
    assert not (library.root / "sites.toml").exists()


def test_init_with_value_errors(project):
    project.write("pool.py", function("size", "raise ValueError"))
    assert "1 scope, 0 Reasons, 1 pending" in project.guard("init", "--value-errors").stdout
    project.guard("check", "--locked")


def test_update_says_what_it_did(library):
    assert "up to date" in library.guard("update").stdout
    library.git("mv", "library/isbn.py", "library/code.py")
    library.edit("library/loans.py", 'a day"', 'a day", code="too_short"')
    assert "1 move recorded, 1 Reason recorded, 1 pending item cleared" in library.guard("update").stdout


def test_retire_takes_a_scope_relative_to_the_working_folder(library):
    library.write("library/isbn.py", function("parse_isbn"))
    assert "1 Reason retired" in library.guard("update", "--retire", "isbn.py::parse_isbn", cwd="library").stdout
    assert entries(library)[ISBN].reasons == ()


@pytest.mark.parametrize(
    ("place", "why", "cause"),
    [
        ("library/loans.py", "ours", "PATH:LINE"),
        ("library/loans.py:1", "ours", "no bare site"),
        ("library/isbn.py:6", "ours", "no bare site"),
        ("library/loans.py:7", " ", "--why"),
        ("library/lost.py:7", "ours", "does not exist"),
    ],
)
def test_exempt_refuses(library, place, why, cause):
    assert cause in library.guard("exempt", place, "--why", why, exit=2).stderr
    assert library.git("status", "--porcelain") == ""


def test_exempt_takes_a_place_as_check_prints_it(library):
    library.guard("exempt", "loans.py:7:19:", "--why", 'the "desk" sets it', cwd="library")
    assert entries(library)[LOAN].exempt == (("ValidationError: a loan lasts at least a day", 'the "desk" sets it'),)
    assert len(entries(library)[LOAN].pending) == 1


def test_exempt_takes_a_sites_id(library):
    site = next(site for site in library.json("audit")["sites"] if site["verdict"] == "bare")
    assert site["text"] in library.guard("exempt", site["id"], "--why", "ours").stdout
    assert len(entries(library)[LOAN].exempt) == 1


def test_explain(project):
    assert [line.split()[0] for line in project.guard("explain").stdout.splitlines()[: len(RULES)]] == list(RULES)
    bad, good = project.guard("explain", "missing-reason").stdout.split("Bad:")[1].split("Good:")
    assert (CODE in bad, CODE in good) == (False, True)
    assert "missing-reason" in project.guard("explain", "missing", exit=2).stderr


def test_python_api_gives_what_the_commands_print(library):
    assert guard.check(library.root)
    library.edit("library/isbn.py", CODE, "")
    result = guard.check(str(library.root))
    assert not result
    assert str(result) == library.guard("check", exit=1).stdout
    printed = library.json("audit")["sites"]
    assert [(s.path, s.line, s.verdict) for s in guard.audit(library.root).sites] == [
        (s["path"], s["line"], s["verdict"]) for s in printed
    ]


def test_check_with_nothing_to_parse_imports_no_parser_and_no_writer(library):
    library.guard("check", "--base", "HEAD")
    imported = library.guard("check", "--base", "HEAD", PYTHONPROFILEIMPORTTIME="1").stderr
    assert "guard.commands.checking" in imported
    assert not [name for name in ("libcst", "tomlkit", "difflib") if name in imported]


def test_a_check_of_one_path_still_judges_the_settings(library):
    library.edit("sites.toml", 'unlisted = "error"', 'unlisted = "allow"')
    assert library.rules("library/isbn.py", "--base", "main") == {"ledger-loosened"}


@pytest.mark.parametrize(
    ("needed", "use"),
    [
        ('LATE = "late"\n', 'from needed import LATE\ndef f():\n    raise ValidationError("a", LATE)\n'),
        ("class Late(ValidationError): ...\n", 'from needed import Late\ndef f():\n    raise Late("a")\n'),
    ],
)
def test_a_file_that_needs_a_broken_one_is_not_checked(project, needed, use):
    project.write("needed.py", DJANGO + needed)
    project.write("app.py", DJANGO + use)
    project.write("other.py", DJANGO + 'raise ValidationError("a", "b")\n')
    project.guard("init")
    project.write("needed.py", DJANGO + needed + "(")
    for paths in ([], ["app.py"]):
        result = project.json("check", *paths, exit=2)
        assert (result["findings"], [problem["path"] for problem in result["problems"]]) == ([], ["needed.py"])
    project.guard("check", "other.py")


def test_a_repository_that_git_cannot_read_is_not_taken_for_none(library):
    library.write(".git/index", "damaged")
    assert "index" in library.guard("check", exit=2).stderr


def test_the_advice_names_the_keyword_of_a_declared_error(project):
    project.write("app.py", 'class Refused(Exception): ...\ndef f():\n    raise Refused("no")\n')
    project.write("sites.toml", '[errors."app.Refused"]\nkeyword = "why"\n[sites."app.py"]\n')
    assert "give it why=" in project.guard("check", exit=1).stdout


def test_exempt_takes_the_innermost_site_around_a_line(project):
    inner = 'ValidationError(\n            "inner"\n        )'
    project.write("app.py", DJANGO + f'def f():\n    raise ValidationError([\n        "outer",\n        {inner}])\n')
    project.guard("init")
    assert "inner" in project.guard("exempt", "app.py:6", "--why", "ours").stdout
