"""A real git repository, and the real command run in it."""

import json
import os
import subprocess
import sys
import textwrap

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

DJANGO = "from django.core.exceptions import ValidationError\n"
DRF = "from rest_framework.exceptions import ValidationError\n"


@pytest.fixture(autouse=True)
def _own_environment(tmp_path, monkeypatch):
    """No test sees the user's cache or git settings, nor those of a hook or CI job that runs the tests."""
    for name in [name for name in os.environ if name.startswith(("GIT_", "GITHUB_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GUARD_CACHE_DIR", str(tmp_path / "guard-cache"))
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "Test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.com")


class Project:
    def __init__(self, root):
        self.root = root
        root.mkdir(parents=True)
        self.git("init", "--quiet", "--initial-branch=main")

    def run(self, *argv, cwd=".", input=None, **env):
        return subprocess.run(
            argv, cwd=self.root / cwd, env=os.environ | env, input=input, capture_output=True, encoding="utf-8"
        )

    def git(self, *args, **how):
        done = self.run("git", *args, **how)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def commit(self):
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message=change")

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(textwrap.dedent(content).encode() if isinstance(content, str) else content)

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def edit(self, path, old, new):
        text = self.read(path)
        assert old in text
        self.write(path, text.replace(old, new, 1).encode())

    def guard(self, *args, exit=0, **how):
        done = self.run(sys.executable, "-m", "guard", *args, **how)
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == exit, done.stdout + done.stderr
        return done

    def json(self, *args, **how):
        return json.loads(self.guard(*args, "--format", "json", **how).stdout)

    def errors(self, *args, **how):
        """The (rule, path, line) of each error of a check, which must fail."""
        findings = self.json("check", *args, exit=1, **how)["findings"]
        return {(f["rule"], f["path"], f["line"]) for f in findings if f["severity"] == "error"}

    def rules(self, *args, **how):
        return {rule for rule, _, _ in self.errors(*args, **how)}


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "project")


@pytest.fixture
def library(project):
    """A committed project with a ledger. isbn.py is migrated, and loans.py has two pending errors."""
    project.write("library/__init__.py", "")
    project.write(
        "library/isbn.py",
        f"{DJANGO}\n\ndef parse_isbn(text):\n    if len(text) > 17:\n"
        '        raise ValidationError("ISBN is too long", code="too_long")\n    return text\n',
    )
    project.write(
        "library/loans.py",
        f"{DJANGO}\n\nclass Loan:\n    def clean(self, days):\n"
        '        if days <= 0:\n            raise ValidationError("a loan lasts at least a day")\n'
        '        if days > 28:\n            raise ValidationError(f"{days} days is more than we lend for")\n',
    )
    project.guard("init")
    project.commit()
    return project
