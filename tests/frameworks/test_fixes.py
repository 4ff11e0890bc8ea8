"""Whatever `guard fix` writes into an application, the real framework sends."""

import json

import pytest

from tests.conftest import Project
from tests.frameworks.applications import APPS, SEND, Application

REASON = "duplicate"
MESSAGE = "It is too long."


@pytest.fixture(scope="module")
def fixed(tmp_path_factory):
    """The folder of the applications, after each site in debt was given the same Reason."""
    project = Project(tmp_path_factory.mktemp("fixes") / "fixed")
    for app in APPS:
        project.write(f"{app}_app.py", app.source.partition(SEND)[0])
    sites = json.loads(project.guard("fix", "--format=json", "--no-cache").stdout)["sites"]
    choices = json.dumps({site["id"]: REASON for site in sites})
    project.guard("fix", "--choices=-", "--write", "--no-cache", input=choices, exit=2)  # some cannot be fixed
    assert REASON in project.read("falcon_app.py").lower()
    for app in APPS:
        project.write(f"{app}_app.py", project.read(f"{app}_app.py") + SEND + app.source.partition(SEND)[2])
    return project.root


@pytest.mark.parametrize("original", APPS, ids=str)
def test_the_reason_that_a_fix_writes_reaches_the_client(fixed, original):
    app = Application(fixed / f"{original}_app.py", f"fixed.{original}_app")
    for case in app.cases:
        is_fixed = any(REASON in site.reasons for site in case.sites)
        needs_an_adapter = any(site.kind == "guard-violate" for site in case.sites)  # tests/errors runs those
        failed_before = case.name.lower().startswith("crashes")
        if is_fixed and not needs_an_adapter and not failed_before:
            reply = case.reply_with_reasons()
            assert REASON in reply.values, case.name
            if MESSAGE in str(original.replies[case.name]):
                assert MESSAGE in str(reply.body), case.name
