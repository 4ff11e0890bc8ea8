"""Short ways to write source, and to run the guard on a project through its Python API."""

import textwrap

import guard
from guard.commands import updating
from guard.ledger import read
from guard.ratchet.tighten import Allowed
from tests.conftest import DJANGO

STRICT = '[settings]\nunlisted = "error"\n'
ISBN = "library/isbn.py::parse_isbn"
LOAN = "library/loans.py::Loan.clean"


def error(text, code=None, cls="ValidationError"):
    return f'raise {cls}("{text}"' + f', code="{code}"' * bool(code) + ")"


def function(name, *statements):
    """`name` may be `Class.method`."""
    owner, _, name = name.rpartition(".")
    body = "".join(f"    if value == {n}:\n        {statement}\n" for n, statement in enumerate(statements))
    source = f"def {name}(self, value):\n{body}    return value\n"
    return f"class {owner}:\n{textwrap.indent(source, '    ')}" if owner else source


def module(*functions):
    return DJANGO + "".join(functions)


def put(project, files):
    """Write these files, and delete those that are None."""
    for path, source in files.items():
        if source is None:
            (project.root / path).unlink()
        else:
            project.write(path, source)


def begin(project, files, ledger=STRICT):
    """Commit the files, with a ledger that starts as given and under which they pass."""
    put(project, {**files, "sites.toml": ledger})
    update(project, adopt=True)
    project.commit()


def update(project, root=".", base=None, **allowed):
    return updating.update(project.root / root, Allowed(**allowed), base=base)


def regenerate(project, root="."):
    (project.root / root / "sites.toml").unlink(missing_ok=True)
    updating.init(project.root / root)


def check(project, root=".", **how):
    result = guard.check(project.root / root, **how)
    assert not result.problems
    return result


def failing(project, root=".", **how):
    """The rules that fail a check."""
    return {finding.rule for finding in check(project, root, **how).errors}


def notices(project, rule, **how):
    return [f.message for f in check(project, **how).findings if (f.rule, f.severity) == (rule, "notice")]


def entries(project):
    return read.parse(project.read("sites.toml")).entries


def assert_followed(project):
    """The change passes before and after it is recorded, and against the last commit too."""
    assert failing(project) == failing(project, base="HEAD") == set()
    update(project)
    assert failing(project, base="HEAD", locked=True) == set()


def assert_routine(project):
    """One plain `update` finishes the uncommitted change."""
    update(project)
    assert failing(project, locked=True) == failing(project, base="HEAD", locked=True) == set()
    assert not update(project).changed


def assert_blocked(project, *rules):
    """The uncommitted change fails against the last commit, with these rules among others, and `update` is no help."""
    for _ in ("before", "after"):
        assert failing(project, base="HEAD") >= {*rules}
        assert failing(project, base="HEAD") - {"stale-ledger"}
        update(project)


def assert_caught(project):
    """The change fails, and `update` does not take it in."""
    assert failing(project) - {"stale-ledger"}
    update(project)
    assert failing(project)
    assert failing(project, base="HEAD")
