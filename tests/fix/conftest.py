"""Run the fixer in this process on a folder, without git or the command line."""

import textwrap

import pytest

from guard.commands.workspace import Options, Workspace
from guard.fix import fixing, suggestions
from guard.fix.selection import Spot, selected


class Folder:
    def __init__(self, root):
        self.root = root
        root.mkdir()

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(textwrap.dedent(content).encode() if isinstance(content, str) else content)

    def read(self, path="app.py"):
        return (self.root / path).read_bytes().decode()

    def open(self):
        return Workspace.open(self.root, options=Options(use_cache=False))

    def suggestion(self, source):
        """That of the only site in debt."""
        self.write("app.py", source)
        workspace = self.open()
        (site,) = (site for site in workspace.scan.sites if site.verdict != "reasoned")
        return suggestions(workspace, [site]).get(site)

    def run(self, reason=None, path="app.py", unsafe=False):
        """Fix what is sure, or give `reason` to each site in debt of a file. Several Reasons have spaces between."""
        workspace = self.open()
        lines = {s.line for s in workspace.scan.sites if s.verdict != "reasoned" and s.path == path and reason}
        spots = [Spot(path, line) for line in lines]
        sites = selected(workspace, spots, reason)
        if reason is None:
            return fixing.fix_sure(workspace, sites, unsafe=unsafe, write=True)
        return fixing.fix_chosen(workspace, [], dict.fromkeys(sites, tuple(reason.split())), write=True)

    def fixed(self, source, reason=None, path="app.py"):
        """The source after a run that refuses nothing, and that a second run leaves alone."""
        self.write(path, source)
        assert not self.run(reason, path).refused
        assert not self.run().patches
        return self.read(path)

    def refusal(self, source, reason):
        self.write("app.py", source)
        before = self.read()
        outcome = self.run(reason)
        assert (self.read(), outcome.exit_code) == (before, 2)
        (why,) = outcome.refused.values()
        return why


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path / "folder")
