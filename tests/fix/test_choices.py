"""The whole job from a script: one listing, and one command with the choices."""

import json
import re
import sys
from pathlib import Path

import pytest

from guard.errors import Reason
from tests.conftest import DJANGO

APP = DJANGO + (
    "def f(ids, name):\n"
    '    if len(set(ids)) != len(ids):\n        raise ValidationError(\n            "twice",\n        )\n'
    '    if odd(name):\n        raise ValidationError("no")\n'
    '    if even(name):\n        raise ValidationError("no")\n'
    '    raise ValidationError("never", code="invalid")\n'
)


@pytest.fixture
def app(project):
    project.write("app.py", APP)
    return project


def ids(project):
    return [site["id"] for site in project.json("fix")["sites"]]


def choose(project, choices, *args, **kwargs):
    return project.guard("fix", "--choices", "-", *args, input=json.dumps(choices), **kwargs)


def test_the_listing_has_each_site_in_debt_with_its_condition(app):
    first, second, _, generic = app.json("fix")["sites"]
    assert (first["line"], first["suggestions"], first["sure"], first["changes"]) == (4, ["duplicate"], True, None)
    assert "if odd(name):" in second["source"]
    assert (second["suggestions"], second["sure"], second["obstacle"]) == ([], False, None)
    assert "clients that branch on `invalid`" in generic["changes"]


def test_ids_outlast_other_edits_and_the_fixing_of_a_twin(app):
    app.write("app.py", APP + '    raise ValidationError("twin")\n' * 2)
    before = ids(app)
    app.edit("app.py", "def f(ids, name):\n", "x = 1\n\ndef f(ids, name):\n    log(name)\n")
    app.guard("fix", before[4], "--reason", "first", "--write")
    assert ids(app) == [*before[:4], before[5]]
    assert len(set(before)) == 6


def test_choices_finish_the_job_and_can_be_run_again(app):
    app.guard("init")
    choices = dict(zip(ids(app), ["duplicate", "odd", "even", "closed"], strict=True))
    assert 'code="odd"' in choose(app, choices).stdout
    assert app.read("app.py") == APP
    for _ in range(2):
        choose(app, choices, "--write")
        assert [site["reason"] for site in app.json("audit")["sites"]] == list(choices.values())
    app.guard("check", "--locked")


def test_json_says_what_was_written_and_what_is_left(app):
    first, *others = ids(app)
    report = json.loads(choose(app, {first: "duplicate"}, "--write", "--format", "json").stdout)
    assert [(fix["id"], fix["reasons"]) for fix in report["fixed"]] == [(first, ["duplicate"])]
    assert [(site["id"], site["line"]) for site in report["sites"]] == list(zip(others, [9, 11, 12], strict=True))


def test_the_lines_that_are_listed_after_writing_are_the_new_ones(app):
    said = app.guard("fix", "--write").stdout
    assert re.findall(r"^app\.py:(\d+):", said, re.MULTILINE) == ["9", "11", "12"]


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ('{"ID": "odd", "nowhere": "odd"}', "nowhere"),
        ('{"ID": "odd", "ID": "even"}', "only once"),
        ('{"ID": "bad_request"}', "unlike `bad_request`"),
        ('{"ID": "two words"}', "no spaces"),
        ('{"ID": null}', "must be a Reason"),
        ('["ID"]', "a JSON object"),
        ('{"ID": "odd",}', "line 1"),
        ("", "a JSON object"),
    ],
)
def test_bad_choices_write_nothing(app, text, error):
    app.write("choices.json", text.replace("ID", ids(app)[0]))
    assert error in app.guard("fix", "--choices", "choices.json", "--write", exit=2).stderr
    assert app.read("app.py") == APP


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_choices_as_windows_saves_them(app, encoding):
    app.write("choices.json", json.dumps({ids(app)[1]: "odd"}, indent=1).replace("\n", "\r\n").encode(encoding))
    assert 'code="odd"' in app.guard("fix", "--choices", "choices.json").stdout


def test_a_reason_that_clients_have_is_not_replaced(app):
    first = ids(app)[0]
    choose(app, {first: "duplicate"}, "--write")
    assert "has a Reason already" in choose(app, {first: "other"}, "--write", exit=2).stdout


def test_each_message_of_a_site_can_have_its_own_reason(project):
    project.write("app.py", DJANGO + 'raise ValidationError({"a": "is too long", "b": "no"})\n')
    (site,) = project.json("fix")["sites"]
    assert [(each["text"], each["suggestions"]) for each in site["messages"]] == [
        ("is too long", ["too_long"]),
        ("no", []),
    ]
    choose(project, {site["id"]: ["too_long", "odd"]}, "--write")
    assert [each["reason"] for each in project.json("audit")["sites"]] == ["too_long", "odd"]


def test_unsafe_says_what_would_change_and_then_does_it(project):
    source = 'from fastapi import HTTPException\nraise HTTPException(400, "It is too long")\n'
    project.write("app.py", source)
    said = project.guard("fix", "--write").stdout
    assert "--unsafe would fix 1 more site, with these changes:\n     1  clients get an object" in said
    assert project.read("app.py") == source
    assert "app.py:2:7: note: clients get an object" in project.guard("fix", "--unsafe", "--write").stdout
    assert '{"code": "too_long", "message": "It is too long"}' in project.read("app.py")


def test_a_second_listing_needs_no_parser_and_an_edit_is_seen(app):
    first = app.json("fix")
    again = app.run(sys.executable, "-X", "importtime", "-m", "guard", "fix", "--format", "json")
    assert json.loads(again.stdout) == first
    assert "libcst" not in again.stderr
    app.edit("app.py", "odd(name)", "name <= 0")
    assert app.json("fix")["sites"][1]["suggestions"][0] == "not_positive"


PAGE = (Path(__file__).parents[2] / "docs/agents.md").read_text()


def test_the_example_of_a_listing(project):
    example = json.loads(re.findall(r"```json\n(.*?)```", PAGE, re.DOTALL)[0])
    project.write(example["path"], DJANGO + "\n" * 10 + example["source"] + "\n")
    (listed,) = project.json("fix")["sites"]
    assert listed == example | {"id": listed["id"]}


def test_the_page_says_when_to_choose_each_reason():
    for_scanners = {"invalid", "secret_detected", "too_large_to_scan"}
    assert {reason for reason in Reason if f"`{reason}`" not in PAGE} <= for_scanners
