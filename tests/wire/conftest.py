import re
import sys

import pytest

HEADINGS = {
    "FAILED": "lost",
    "Codes that are sent only on request": "on-request",
    "Codes that are missing from a response that is not JSON": "not-json",
    "Codes that are missing from a response with another status": "other-status",
    "Validation responses that came from no known site": "no-site",
}


@pytest.fixture
def run_pytest(project):
    def run(*args, exit=0, **how):
        done = project.run(sys.executable, "-m", "pytest", "-q", *args, **how)
        assert done.returncode == exit, done.stdout + done.stderr
        assert "fault in the plugin" not in done.stdout, done.stdout
        return done.stdout + done.stderr

    return run


@pytest.fixture
def expect(project, run_pytest):
    """Run the tests. The plugin must list just the lines of app.py that end in `#= outcome`, each under its heading."""

    def check(*args):
        marked = enumerate(project.read("app.py").splitlines(), 1)
        wanted = {(number, line.partition("#= ")[2]) for number, line in marked if "#= " in line}
        output = run_pytest("--guard-wire", *args, exit=int(any(outcome == "lost" for _, outcome in wanted)))
        assert " failed" not in output.splitlines()[-1], output
        listed, outcome = set(), None
        for line in output.splitlines():
            outcome = HEADINGS.get(line.partition(":")[0], outcome)
            if place := re.match(r"  app\.py:(\d+)", line):
                listed.add((int(place[1]), outcome))
        assert listed == wanted, output
        assert "Where it was built is not known" not in output, output
        return output

    return check
