"""The examples and the CI recipes in the manual do what it says."""

import re
import shlex
import shutil
import sysconfig
from pathlib import Path

import pytest
import yaml

from guard.ledger import read
from tests.conftest import DJANGO
from tests.ratchet.steps import STRICT, begin, check, error, failing, function, module, regenerate, update

DOCS = Path(__file__).parents[2] / "docs"
EXAMPLES = re.findall(
    r"### (.*?)\n.*?```diff\n(.*?)```\n```console\n(.*?)```", (DOCS / "ratchet.md").read_text(), re.DOTALL
)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (DOCS / page).read_text(), re.MULTILINE | re.DOTALL)


def side(diff, sign):
    return DJANGO + "".join(f"{line[1:]}\n" for line in diff.splitlines() if line[:1] in (" ", sign))


@pytest.mark.parametrize(("title", "diff", "session"), EXAMPLES, ids=[title for title, _, _ in EXAMPLES])
def test_when_code_changes(project, title, diff, session):
    begin(project, {"app.py": side(diff, "-")})
    project.write("app.py", side(diff, "+"))
    for step in session.split("$ guard ")[1:]:
        command, *lines = step.splitlines()
        fails = any(re.match(r"[a-z]+-[a-z]+: in ", line) for line in lines)
        output = project.guard(*shlex.split(command), exit=int(fails)).stdout
        assert [line for line in lines if line not in output] == [], output


def test_every_example_is_run():
    assert len(EXAMPLES) == len(blocks("ratchet.md", "diff")) > 0


def test_the_four_forms_of_new_debt(project):
    (diff,) = blocks("rules.md", "diff")
    source = side(diff, "-")
    project.write("sites.toml", STRICT)
    project.write("app.py", source)
    marked = [(number, line.partition("# ")[2]) for number, line in enumerate(source.splitlines(), 1) if "#" in line]
    assert [(finding.line, finding.rule) for finding in check(project).errors] == marked
    project.write("app.py", side(diff, "+"))
    assert failing(project) == set()


@pytest.mark.parametrize("text", blocks("ledger.md", "toml"))
def test_example_ledgers_are_valid(text):
    assert read.parse(text) != read.parse("")


def github(workflow, event):
    steps = yaml.safe_load(workflow)["jobs"]["guard"]["steps"]
    other = "'push'" if event == "pull_request" else "'pull_request'"
    return [
        step["run"] for step in steps if step.get("run", "").startswith("guard") and other not in step.get("if", "")
    ]


ACTIONS, SCANNING, GITLAB = blocks("ci.md", "yaml")
GITLAB_SCRIPT = yaml.safe_load(GITLAB)["guard"]["script"]
RECIPES = {
    "actions": (github(ACTIONS, "pull_request"), github(ACTIONS, "push")),
    "code scanning": (github(SCANNING, "pull_request"), github(SCANNING, "push")),
    "gitlab": (GITLAB_SCRIPT, GITLAB_SCRIPT),
}
needs_bash = pytest.mark.skipif(not shutil.which("bash"), reason="the recipes are written for a POSIX shell")


def is_green(project, commands, **variables):
    script = f'PATH="{sysconfig.get_path("scripts")}:$PATH"\n' + "\n".join(commands)
    done = project.run("bash", "-ec", script, GITHUB_STEP_SUMMARY="../summary.md", **variables)
    assert done.returncode in (0, 1), done.stderr
    project.git("clean", "--force", "--quiet")
    return done.returncode == 0


@needs_bash
@pytest.mark.parametrize("recipe", RECIPES)
def test_a_pull_request_is_green_only_once_main_would_be(library, recipe):
    on_request, on_main = RECIPES[recipe]
    library.git("update-ref", "refs/remotes/origin/main", "main")
    request = {"GITHUB_BASE_REF": "main", "CI_MERGE_REQUEST_DIFF_BASE_SHA": library.git("rev-parse", "main").strip()}
    library.git("checkout", "--quiet", "-b", "topic")
    library.git("mv", "library/isbn.py", "library/codes.py")
    library.commit()
    assert not is_green(library, on_request, **request)
    update(library)
    library.commit()
    assert is_green(library, on_request, **request)
    assert is_green(library, on_main)


@needs_bash
def test_a_merged_results_pipeline_does_not_blame_the_request_for_main(library):
    fork = library.git("rev-parse", "main").strip()
    library.git("branch", "topic")
    library.write("library/new.py", module(function("f", error("let in on purpose"))))
    regenerate(library)
    library.commit()
    target = library.git("rev-parse", "main").strip()
    library.git("checkout", "--quiet", "topic")
    library.commit()
    library.git("merge", "--quiet", "--no-edit", "main")
    assert not is_green(library, GITLAB_SCRIPT, CI_MERGE_REQUEST_DIFF_BASE_SHA=fork)
    assert is_green(
        library, GITLAB_SCRIPT, CI_MERGE_REQUEST_DIFF_BASE_SHA=fork, CI_MERGE_REQUEST_TARGET_BRANCH_SHA=target
    )
