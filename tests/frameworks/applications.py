"""Each application in `apps/`, as the guard reads it and as its client sees it.

An application is a module with these parts, in this order:

    refuses_*            a function or class that refuses the request
    hides_*              one that does so with a code that the source does not tell
    crashes_*            one that tries to, but gives the framework a code that makes it fail
    lookalike_*          one that fails in another way, or not at all
    send(case)           runs one case under the real framework, and gives a `Reply`
    send_with_handler    the same with an error handler, where the stock one drops codes
    STOCK_CODES          the codes that the framework sends of its own accord

No case says what its verdict is: the reply does. The guard is shown the source above `send`.
"""

import ast
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tests.frameworks.client import Reply, is_case
from tests.scan.marked import scan

FOLDER = Path(__file__).parent / "apps"
ROOT = Path(__file__).parents[2]
NEED_A_NEWER_PYTHON = ("homeassistant", "voluptuous")
"""These files' Reasons are not run. Home Assistant, and probatio, voluptuous's fork, do not install on Python 3.11."""
SEND = "\ndef send("


class Application:
    def __init__(self, file, module):
        self.name = file.stem
        self.module = module
        self.source = file.read_text(encoding="utf-8")
        self._folder = file.parent

    def __str__(self):
        return self.name

    @cached_property
    def cases(self):
        cases = []
        for node in ast.parse(self.source).body:
            if is_case(getattr(node, "name", "")):
                cases.append(Case(self, node.name, range(node.lineno, node.end_lineno + 1)))
        return cases

    @cached_property
    def bases(self):
        """For each of its classes, the name of the one that it inherits from."""
        classes = [node for node in ast.parse(self.source).body if isinstance(node, ast.ClassDef) and node.bases]
        return {node.name: ast.unparse(node.bases[0]).rpartition(".")[2] for node in classes}

    @cached_property
    def sites(self):
        found = scan({"app.py": self.source.partition(SEND)[0]})
        assert not found.problems
        return [site for site in found.sites if not site.latent]

    @cached_property
    def stock_codes(self):
        for node in ast.parse(self.source).body:
            if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "STOCK_CODES":
                return ast.literal_eval(node.value)
        return set()

    @cached_property
    def replies(self):
        """A process for each application, since frameworks keep their settings and event loops in globals."""
        return json.loads(run_module("tests.frameworks.client", self.module, path=self._folder.parent))


@dataclass(frozen=True)
class Case:
    app: Application
    name: str
    lines: range

    def __str__(self):
        return f"{self.app}.{self.name}"

    @property
    def sites(self):
        return [site for site in self.app.sites if site.line in self.lines]

    def reply(self, how="send"):
        return Reply(**self.app.replies[self.name][how])

    def reply_with_reasons(self):
        """The reply that should hold its Reasons: through an error handler, if the guard says that they need one."""
        if any(site.reasons and site.needs_handler for site in self.sites):
            return self.reply("send_with_handler")
        return self.reply()


def run_module(*arguments, path=ROOT):
    command = [sys.executable, "-m", *arguments]
    environment = os.environ | {"PYTHONPATH": str(path)}
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return done.stdout


APPS = [Application(file, f"tests.frameworks.apps.{file.stem}") for file in sorted(FOLDER.glob("*.py"))]
