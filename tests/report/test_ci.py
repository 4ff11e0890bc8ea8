"""`guard check` for GitHub annotations, SARIF and GitLab Code Quality."""

import json
import os
import shutil
import sys
from urllib.parse import unquote

import pytest

from tests.conftest import DJANGO

STRICT = '[settings]\nunlisted = "error"\n'


def bare(*messages):
    return DJANGO + "def f():\n" + "".join(f"    raise ValidationError({message!r})\n" for message in messages)


def output(project, name, *args, exit=1, **how):
    return project.guard("check", "--format", name, *args, exit=exit, **how).stdout


def commands(text):
    """Each workflow command as (level, properties, message), read as the runner reads it."""
    found = []
    for line in text.split("\n"):
        if line.lstrip().startswith("::"):
            head, message = line[2:].split("::", 1)
            level, properties = head.split(" ", 1)
            pairs = (pair.split("=", 1) for pair in properties.split(","))
            found.append((level, {name: unquote(value) for name, value in pairs}, unquote(message)))
    return found


def github(text):
    return [(level == "error", at["file"], int(at["line"])) for level, at, _ in commands(text)]


def gitlab(text):
    return [(i["severity"] != "info", i["location"]["path"], i["location"]["lines"]["begin"]) for i in json.loads(text)]


def sarif(text):
    found = ((r["level"], r["locations"][0]["physicalLocation"]) for r in json.loads(text)["runs"][0]["results"])
    return [
        (level == "error", unquote(at["artifactLocation"]["uri"]), at["region"]["startLine"]) for level, at in found
    ]


@pytest.fixture(params=[github, gitlab, sarif])
def places(request):
    """Whether each result fails the check, with its path and line, in each format."""
    return lambda project, *args, **how: request.param(output(project, request.param.__name__, *args, **how))


def test_a_clean_check_reports_nothing(library, places):
    assert places(library, exit=0) == []


def test_paths_start_at_the_repository_and_not_at_the_ledger(project, places):
    project.write("services/api/sites.toml", STRICT + '[sites."gone.py::f"]\nreasons = ["required"]\n')
    project.write("services/api/a: b, 100%.py", bare("no"))
    expected = [(True, "services/api/a: b, 100%.py", 3), (True, "services/api/sites.toml", 3)]
    assert places(project, cwd="services/api") == expected
    assert places(project, "--root", "services/api") == expected


def test_outside_git_paths_start_at_the_checkout_or_else_the_working_folder(project, places):
    shutil.rmtree(project.root / ".git")
    project.write("api/sites.toml", STRICT)
    project.write("api/app.py", bare("no"))
    assert places(project, cwd="api", GITHUB_WORKSPACE=str(project.root)) == [(True, "api/app.py", 3)]
    assert places(project, "--root", "api") == [(True, "api/app.py", 3)]
    assert places(project, cwd="api", CI_PROJECT_DIR="") == [(True, "app.py", 3)]


def test_unreadable_files_come_first_and_notices_last(project, places):
    project.write("sites.toml", STRICT)
    project.write("a.py", DJANGO + 'def f():\n    raise ValidationError("no", code="required")\n')
    project.write("b.py", bare("no"))
    project.write("c.py", DJANGO + '\nraise ValidationError("no"\n')
    assert places(project, exit=2) == [(True, "c.py", 3), (True, "b.py", 3), (False, "a.py", 2)]


def fingerprints(project, **how):
    return [issue["fingerprint"] for issue in json.loads(output(project, "gitlab", **how))]


def test_fingerprints_are_unique_and_survive_moved_lines(project):
    for package in ("one", "two"):
        project.write(f"{package}/sites.toml", STRICT)
        project.write(f"{package}/app.py", bare("same", "same", "other"))
    before = fingerprints(project, cwd="one")
    assert len({*before, *fingerprints(project, cwd="two")}) == 6
    project.write("one/app.py", "\n\n" + bare("new", "same", "same", "other"))
    assert fingerprints(project, cwd="one")[1:] == before
    results = json.loads(output(project, "sarif", cwd="one"))["runs"][0]["results"]
    assert [result["partialFingerprints"] for result in results[1:]] == [{"guardFinding/v1": f} for f in before]


def test_text_cannot_start_a_workflow_command(project):
    project.write("sites.toml", STRICT)
    project.write("::warning::x.py", bare("100%0A\n::error::x ##[error]y"))
    [(level, at, message)] = commands(output(project, "github"))
    assert (level, at["file"]) == ("error", "::warning::x.py")
    assert "100%0A" in message
    text = output(project, "text")
    assert commands(text) == []
    assert "##[" not in text


def test_github_gets_columns_only_within_one_line(project):
    project.write("sites.toml", STRICT)
    project.write("app.py", bare("no") + '    raise ValidationError(\n        "never"\n    )\n')
    short, long = (at for _, at, _ in commands(output(project, "github")))
    assert (short["col"], short["endColumn"]) == ("11", "32")
    assert long == {"file": "app.py", "line": "4", "endLine": "6", "title": "guard (missing-reason)"}


def test_the_github_log_has_every_place_and_the_total(project):
    project.write("sites.toml", STRICT)
    project.write("app.py", bare(*"abcdefghijkl"))
    text = output(project, "github")
    assert commands(text)[-1][2].startswith("app.py:14:11: missing-reason: in f, ")
    assert "only the first 10" in text
    assert text.endswith("12 errors, 0 notices.\n")


def test_sarif_has_what_code_scanning_requires(project):
    project.write("sites.toml", STRICT)
    project.write("café #1.py", bare("see [here](there) {0}"))
    log = json.loads(output(project, "sarif"))
    [run] = log["runs"]
    [result] = run["results"]
    rules = run["tool"]["driver"]["rules"]
    assert (log["version"], run["columnKind"]) == ("2.1.0", "unicodeCodePoints")
    assert "sarif-2.1.0" in log["$schema"]
    assert rules[result["ruleIndex"]]["id"] == result["ruleId"] == "missing-reason"
    for part in ("shortDescription", "fullDescription", "help"):
        assert all(0 < len(rule[part]["text"]) <= 1024 for rule in rules)
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "caf%C3%A9%20%231.py"},
        "region": {"startLine": 3, "startColumn": 11, "endLine": 3, "endColumn": 51},
    }
    assert r"see \[here\](there) {{0}}" in result["message"]["text"]
    assert run["invocations"][0]["executionSuccessful"]


def test_sarif_does_not_call_a_run_with_an_unreadable_file_complete(project):
    project.write("sites.toml", STRICT)
    project.write("app.py", DJANGO + "raise ValidationError(\n")
    [invocation] = json.loads(output(project, "sarif", exit=2))["runs"][0]["invocations"]
    assert not invocation["executionSuccessful"]
    assert "syntax error" in invocation["toolExecutionNotifications"][0]["message"]["text"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_utf8_leaves_the_reports_valid(project):
    project.write("sites.toml", STRICT)
    project.write(os.fsdecode(b"caf\xe9.py"), bare("no"))
    assert "caf%E9.py" in output(project, "sarif")
    assert gitlab(output(project, "gitlab")) == [(True, r"caf\udce9.py", 3)]


def test_a_finding_has_the_id_of_its_site(library):
    library.edit("library/isbn.py", "    return text", '    raise ValidationError("no")')
    [finding] = library.json("check", exit=1)["findings"]
    assert finding["id"] == library.json("audit", "library/isbn.py")["sites"][1]["id"]
