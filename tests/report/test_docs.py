"""The examples in the pages on codes and on the plugin, run as they are written."""

import os
import shutil
import sysconfig

import pytest

from tests.test_project import blocks

pytestmark = pytest.mark.skipif(not shutil.which("bash"), reason="the examples are written for a POSIX shell")


def follow(project, page):
    """Run each command of a page, which must print the lines under it. Give the exit codes."""
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    exit_codes = []
    for step in "".join(blocks(page, "console")).split("$ ")[1:]:
        command, *lines = step.splitlines()
        done = project.run("bash", "-c", command, PATH=path)
        assert set(lines) <= set(done.stdout.splitlines()), done.stdout + done.stderr
        exit_codes.append(done.returncode)
    return exit_codes


def test_the_page_on_codes(project):
    project.write("api.py", *blocks("docs/codes.md", "python"))
    project.commit()
    assert follow(project, "docs/codes.md") == [0, 0, 0]


def test_the_page_on_the_plugin(project):
    app, test, _ = blocks("docs/wire.md", "python")
    project.write("app.py", app)
    project.write("test_app.py", test)
    assert follow(project, "docs/wire.md") == [1]
