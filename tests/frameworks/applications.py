"""Each application in `apps/`, as the guard reads it and as its client sees it.

An application is a module with these parts, in this order:

    refuses_*            a function or class that refuses the request
    crashes_*            one that tries to, but gives the framework a code that makes it fail
    lookalike_*          one that fails in another way, or not at all
    send(case)           runs one case under the real framework, and gives a `Reply`
    send_with_handler    the same with an error handler, where the stock one drops codes
    STOCK_CODES          the codes that the framework sends of its own accord

No case says what its verdict is: the reply does. The guard is shown the source above `send`.
"""

import ast
import json
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from tests.frameworks.client import Reply, is_case
from tests.scan.marked import scan

FOLDER = Path(__file__).parent / "apps"
ROOT = Path(__file__).parents[2]
APPS = sorted(file.stem for file in FOLDER.glob("*.py"))
NEED_A_NEWER_PYTHON = ("homeassistant", "voluptuous")
"""These files' Reasons are not run. Home Assistant, and probatio, voluptuous's fork, do not install on Python 3.11."""


@dataclass(frozen=True)
class Case:
    app: str
    name: str
    lines: range

    def __str__(self):
        return f"{self.app}.{self.name}"

    @property
    def sites(self):
        return [site for site in sites_of(self.app) if site.line in self.lines]

    def reply(self, how="send"):
        return Reply(**_replies_of(self.app)[self.name][how])


def cases_of(app):
    cases = []
    for node in ast.parse(_source_of(app)).body:
        if is_case(getattr(node, "name", "")):
            cases.append(Case(app, node.name, range(node.lineno, node.end_lineno + 1)))
    return cases


@cache
def sites_of(app):
    above_send, _, _ = _source_of(app).partition("\ndef send(")
    found = scan({"app.py": above_send})
    assert not found.problems
    return [site for site in found.sites if not site.latent]


def stock_codes_of(app):
    for node in ast.parse(_source_of(app)).body:
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "STOCK_CODES":
            return ast.literal_eval(node.value)
    return set()


def run_module(*arguments):
    done = subprocess.run([sys.executable, "-m", *arguments], cwd=ROOT, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return done.stdout


def _source_of(app):
    return (FOLDER / f"{app}.py").read_text(encoding="utf-8")


@cache
def _replies_of(app):
    """A process for each application, since frameworks keep their settings and event loops in globals."""
    return json.loads(run_module("tests.frameworks.client", app))
