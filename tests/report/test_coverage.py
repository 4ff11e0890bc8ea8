"""Every format says what stands behind the headline."""

import pytest

from tests.conftest import DRF

FORMATS = ["text", "markdown", "html", "csv"]
OWN = """\
from flask import Flask, jsonify
app = Flask(__name__)

class Refusal(Exception):
    def __init__(self, message, code=None):
        self.message, self.code = message, code

@app.errorhandler(Refusal)
def handle(error):
    return jsonify(code=error.code, message=error.message), 400

def book(nights):
    raise Refusal("At most 30.", code="exceeds_max")
"""


def report(project, name):
    done = project.guard("audit", "--format", name)
    return done.stderr if name == "csv" else done.stdout


@pytest.mark.parametrize("name", FORMATS)
def test_reasons_that_stop_at_the_handler_are_counted_until_it_is_cured(project, name):
    project.write("api.py", f'{DRF}def f():\n    raise ValidationError("no", code="required")\n')
    assert "Stopped at the error handler: 1 Reason. DRF" in report(project, name)
    assert "guard.errors.django.middleware" in report(project, name)
    project.write("settings.py", 'MIDDLEWARE = ["guard.errors.django.middleware"]\n')
    assert "Stopped" not in report(project, name)


def test_json_and_the_reference_name_the_sites_that_stop_at_the_handler(project):
    project.write("api.py", f'{DRF}def f():\n    raise ValidationError("no", code="required")\n')
    audit = project.json("audit")
    assert audit["stopped_at_handler"] == [audit["sites"][0]["id"]]
    assert project.json("codes")["codes"][0]["sites"][0]["stops_at_handler"]


def test_a_learnt_convention_is_shown_with_its_evidence_until_the_ledger_has_it(project):
    project.write("app.py", OWN)
    [learnt] = project.json("audit")["conventions"]
    assert (learnt["name"], learnt["path"], learnt["in_use"]) == ("app.Refusal", "app.py", True)
    assert learnt["line"] in range(8, 11)
    for name in FORMATS[:3]:
        for part in ("Learnt from the source, and counted: 1 convention", "app.Refusal", f"app.py:{learnt['line']}"):
            assert part in report(project, name)
    project.write("sites.toml", "")
    assert not project.json("audit")["conventions"][0]["in_use"]
    assert "Not counted: 1 convention of the project's own that sites.toml lacks." in report(project, "text")
    project.guard("update", "--adopt")
    assert "convention" not in report(project, "text")


@pytest.mark.parametrize("name", FORMATS)
def test_what_could_not_be_placed_stands_beside_the_headline(project, name):
    project.write("app.py", "class InvalidInput(Exception): ...\ndef f():\n" + '    raise InvalidInput("no")\n' * 3)
    assert "Not counted: 3 uses of 1 error that it saw and could not place." in report(project, name)
    assert project.json("audit")["unplaced"] == [{"name": "app.InvalidInput", "count": 3, "path": "app.py", "line": 3}]
