"""`--base`: the ledger cannot be edited, or made again, to let a regression through."""

import os

import pytest

import guard
from guard.commands import updating
from tests.ratchet.steps import (
    ISBN,
    STRICT,
    assert_blocked,
    begin,
    check,
    error,
    failing,
    function,
    module,
    notices,
    put,
    regenerate,
    update,
)

LOOSENED = {"ledger-loosened"}
NEW = module(function("f", error("brand new")))
CODE = ', code="too_long"'


def adopt(project):
    update(project, adopt=True, retire=["**"])


@pytest.mark.parametrize("cover_up", [regenerate, adopt])
@pytest.mark.parametrize("change", ["strip", "add", "move and strip"])
def test_new_debt_cannot_be_made_pending(library, change, cover_up):
    if change == "add":
        library.write("library/new.py", NEW)
    else:
        library.edit("library/isbn.py", CODE, "")
    if change == "move and strip":
        library.git("mv", "library/isbn.py", "library/codes.py")
    cover_up(library)
    assert failing(library) == set()
    assert failing(library, base="main") == LOOSENED
    assert failing(library, base="main", allow_loosened=True) == set()
    assert notices(library, "ledger-loosened", base="main", allow_loosened=True)


def test_ledger_made_again_from_the_same_code_passes(library):
    library.git("mv", "library/loans.py", "library/lending.py")
    regenerate(library)
    assert not check(library, base="main").findings


RICH = """\
[settings]
unlisted = "error"
value-errors = true
statuses = [400, 404]
registry = ["too_long"]
[errors."errors.Refused"]
keyword = "code"
[sites."a*.py"]
[sites."tests/rules.py"]
"""


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"error"', '"allow"'),
        ('unlisted = "error"', ""),
        ("true", "false"),
        ("400, 404", "400"),
        ('registry = ["too_long"]', ""),
        ('[errors."errors.Refused"]\nkeyword = "code"', ""),
        ('[sites."a*.py"]', ""),
        ('[sites."a*.py"]', '[sites."api.py"]'),
        ('[sites."tests/rules.py"]', ""),
        ('[sites."app.py::f"]\nreasons = ["too_long"]', '[sites."app.py::f"]'),
        ('[sites."b.py::g"]\nreasons = ["too_long"]', ""),
        ("[settings]", '[exclude]\n"b.py" = "noisy"\n[settings]'),
    ],
)
def test_each_way_to_loosen_the_ledger(project, old, new):
    reasoned = function("f", error("no", "too_long"))
    files = {"app.py": module(reasoned), "b.py": module(reasoned.replace("def f", "def g")), "tests/rules.py": ""}
    files["errors.py"] = "class Refused(Exception): ...\n"
    files["api.py"] = "from errors import Refused\n" + function("h", "raise Refused('no', code=value)")
    begin(project, files, RICH)
    project.edit("sites.toml", old, new)
    project.write("tests/rules.py", "edited = True\n")
    assert "ledger-loosened" in failing(project, base="main")


def test_tightening_and_adopting_old_errors_pass(project):
    view = "from fastapi import HTTPException\n" + function("get", 'raise HTTPException(404, "gone")')
    own = "class Refused(Exception): ...\n" + function("g", 'raise Refused("no")')
    files = {"view.py": view, "own.py": own, "new.py": NEW, "pool.py": function("size", "raise ValueError")}
    begin(project, files, '[exclude]\n"new.py" = "later"\n')
    project.write(
        "sites.toml",
        STRICT + 'value-errors = true\nstatuses = [400, 404, 413, 422]\n[errors."own.Refused"]\nposition = 1',
    )
    assert {finding.path for finding in check(project, base="main").errors} == files.keys()
    update(project, adopt=True)
    assert not check(project, base="main").findings


def test_reasoned_site_cannot_be_exempted_but_others_can_with_their_why(library):
    library.write("library/new.py", NEW)
    updating.exempt(library.root, "library/new.py", 4, None, "never reaches a client")
    library.write("vendor/old.py", NEW)
    library.edit("sites.toml", "[settings]", '[exclude]\n"vendor" = "not ours"\n[settings]')
    assert failing(library, base="main") == set()
    assert [text.rpartition(": ")[2] for text in notices(library, "waiver", base="main")] == [
        "never reaches a client",
        "not ours",
    ]
    library.edit("library/isbn.py", CODE, "")
    updating.exempt(library.root, "library/isbn.py", 6, None, "too much work")
    adopt(library)
    assert failing(library, base="main") == LOOSENED


def test_retired_and_pruned_reasons_are_printed_by_name(library):
    library.edit("library/isbn.py", f'ValidationError("ISBN is too long"{CODE})', 'RuntimeError("ISBN is too long")')
    assert [finding.rule for finding in check(library, base="main").errors] == ["lost-reason"]
    for _ in ("retired", "pruned"):
        update(library, retire=[ISBN], prune=True)
        assert failing(library, base="main") == set()
        assert notices(library, "retired-reason", base="main") == [f'Reason "too_long" is retired from {ISBN}']
        library.write("library/isbn.py", "")


TAKEN = error("the name is taken", "duplicate")
TWIN = error("the slug is in use", "duplicate")
CRASH = error("the name is taken", cls="RuntimeError")
UNSEEN = {
    "another class": function("f", TWIN, CRASH),
    "another class and text": function("f", TWIN, error("oops", cls="RuntimeError")),
    "no call": function("f", TWIN, "raise RuntimeError"),
    "unknown": function("f", TWIN, "raise ValidationError(value.payload)"),
    "another status": "from fastapi import HTTPException\n" + function("f", TWIN, "raise HTTPException(500)"),
    "renamed": function("g", TWIN, CRASH),
    "in a helper": function("f", TWIN, "g(value)") + function("g", "raise RuntimeError(value.payload)"),
    "its twin in a helper": function("f", "g(value)", CRASH) + function("g", TWIN),
    "beside a new site": function("f", TWIN, error("oops", cls="KeyError")) + function("g", error("no", "duplicate")),
}


@pytest.mark.parametrize("name", UNSEEN)
def test_lost_reason_that_only_the_base_can_show(project, name):
    begin(project, {"app.py": module(function("f", TWIN, TAKEN))})
    project.write("app.py", module(UNSEEN[name]))
    update(project)
    assert failing(project, base="main") - {"unknown-verdict"} == {"lost-reason"}


@pytest.mark.parametrize(
    ("pending", "after"),
    [
        (function("f", TWIN, TAKEN, error("that name is taken")), function("f", TWIN, error("the name is taken"))),
        (function("f", TWIN, TAKEN, error("oops", cls="RuntimeError")), function("f", TWIN, CRASH)),
    ],
)
def test_stripped_site_does_not_pass_for_a_rewording_of_a_deleted_one(project, pending, after):
    begin(project, {"app.py": module(pending)})
    project.write("app.py", module(after))
    assert failing(project, base="main") & {"lost-reason", "ledger-loosened"}


def test_deleting_one_of_two_sites_with_a_code_passes(project):
    begin(project, {"app.py": module(function("f", TWIN, TAKEN, error("bug", cls="RuntimeError")))})
    project.write("app.py", module(function("f", TWIN, error("a bug", cls="RuntimeError"))))
    assert failing(project, base="main") == set()


def test_findings_of_the_base_are_inherited_wherever_they_move(library):
    library.write("library/new.py", NEW)
    library.edit("library/isbn.py", "too_long", "long")
    library.edit("library/loans.py", 'a day"', 'a day", code="too_short"')
    library.commit()
    library.git("mv", "library/new.py", "library/newer.py")
    assert failing(library) == {"missing-reason", "lost-reason", "stale-ledger"}
    assert failing(library, base="main", locked=False) == set()
    library.write("library/newer.py", module(function("f", error("brand new"), error("brand new"))))
    assert len(check(library, base="main").errors) == 1


def test_base_is_the_merge_base(library):
    library.git("branch", "feature")
    library.edit("library/loans.py", 'a day"', 'a day", code="too_short"')
    update(library)
    library.commit()
    library.git("checkout", "--quiet", "feature")
    assert failing(library, base="main") == set()
    library.write("library/new.py", NEW)
    adopt(library)
    library.commit()
    assert (failing(library, base="main"), failing(library, base="HEAD")) == (LOOSENED, set())


@pytest.mark.parametrize("history", ["no commit", "no ledger", "a broken ledger", "another package's ledger"])
def test_first_adoption(project, history):
    if history == "a broken ledger":
        project.write("new/sites.toml", "[")
    if history == "another package's ledger":
        project.write("old/sites.toml", '[sites."gone.py"]\n')
    if history != "no commit":
        project.commit()
    (project.root / "old/sites.toml").unlink(missing_ok=True)
    project.write("new/app.py", NEW)
    regenerate(project, "new")
    assert failing(project, "new", base="HEAD") == set()


@pytest.fixture
def monorepo(project):
    project.write("api/app.py", module(function("f", TAKEN, error("old"))))
    project.write("jobs/run.py", NEW)
    regenerate(project, "api")
    project.commit()
    return project


def test_package_of_a_monorepo(monorepo):
    monorepo.write("jobs/more.py", NEW)
    assert failing(monorepo, "api", base="main") == set()
    monorepo.write("api/more.py", NEW)
    regenerate(monorepo, "api")
    assert failing(monorepo, "api", base="main") == LOOSENED


@pytest.mark.parametrize(
    ("moved", "root", "app"), [("api", "web", "web/app.py"), ("api/sites.toml", ".", "api/app.py")]
)
def test_ledger_is_followed_when_it_moves(monorepo, moved, root, app):
    monorepo.git("mv", moved, root)
    regenerate(monorepo, root)
    assert failing(monorepo, root, base="main") == set()
    monorepo.edit(app, ', code="duplicate"', "")
    regenerate(monorepo, root)
    assert failing(monorepo, root, base="main") == LOOSENED


def test_ledger_cannot_move_away_from_code_that_it_listed(monorepo):
    monorepo.git("mv", "api/sites.toml", ".")
    regenerate(monorepo)
    monorepo.commit()
    monorepo.git("mv", "sites.toml", "jobs")
    regenerate(monorepo, "jobs")
    assert failing(monorepo, "jobs", base="main") == LOOSENED
    regenerate(monorepo, "api")
    assert failing(monorepo, "jobs", base="main") == failing(monorepo, "api", base="main") == set()


def test_listed_script_is_compared_too(project):
    begin(project, {"bin/tool": module(function("f", TAKEN))}, '[sites."bin/tool"]\n')
    project.edit("bin/tool", ', code="duplicate"', "")
    adopt(project)
    assert failing(project, base="main") == LOOSENED


@pytest.mark.parametrize("staged", [False, True])
def test_index_and_files_are_untouched(library, staged):
    library.edit("library/isbn.py", CODE, "")
    adopt(library)
    if staged:
        library.git("add", "--all")
    os.utime(library.root / "library/loans.py", (1, 1))  # `git diff` would now write the index

    def everything():
        return {file: file.read_bytes() for file in library.root.rglob("*") if file.is_file()}

    before = everything()
    assert failing(library, base="HEAD") == LOOSENED
    assert everything() == before


def test_what_is_staged_and_undone_again_is_no_change(library):
    library.edit("library/isbn.py", CODE, "")
    library.git("add", "--all")
    library.edit("library/isbn.py", 'long")', f'long"{CODE})')
    assert not check(library, base="HEAD").findings


def test_linked_worktree_with_the_variables_of_a_hook(monorepo, monkeypatch):
    monorepo.git("worktree", "add", "--quiet", "../linked")
    monorepo.write("../linked/api/more.py", NEW)
    regenerate(monorepo, "../linked/api")
    monkeypatch.setenv("GIT_DIR", str(monorepo.root / ".git/worktrees/linked"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(monorepo.root / ".git/worktrees/linked/index"))
    assert [finding.path for finding in check(monorepo, "../linked/api", base="HEAD").errors] == ["more.py"]


@pytest.mark.parametrize("only", ["--single-branch", "--no-single-branch"])
def test_shallow_clone_is_told_a_fetch_that_works(library, only):
    library.git("checkout", "--quiet", "-b", "feature")
    library.commit()
    library.git("clone", "--quiet", "--depth=1", only, library.root.as_uri(), "../clone")
    with pytest.raises(guard.FAILURES) as raised:
        check(library, "../clone", base="origin/main")
    library.git(*str(raised.value).split("`")[1].split()[1:], cwd="../clone")
    assert check(library, "../clone", base="origin/main")


def test_outside_git(tmp_path):
    (tmp_path / "sites.toml").touch()
    with pytest.raises(guard.FAILURES, match="not in a git repository"):
        guard.check(tmp_path, base="HEAD")


def test_merge_may_bring_in_what_the_other_branch_was_allowed(library):
    library.git("checkout", "--quiet", "-b", "other")
    put(library, {"library/new.py": NEW})
    adopt(library)
    library.write("library/red.py", module(function("g", error("slipped in"))))
    library.commit()
    library.git("checkout", "--quiet", "main")
    library.git("merge", "--quiet", "--no-ff", "--no-commit", "other")
    assert failing(library, base="HEAD") == set()
    library.edit("library/isbn.py", CODE, "")
    adopt(library)
    assert {finding.path for finding in check(library, base="HEAD").errors} == {"library/isbn.py"}


def test_merge_may_not_undo_what_one_parent_gained(library):
    library.git("checkout", "--quiet", "-b", "other")
    library.write("notes.txt", "")
    library.commit()
    library.git("checkout", "--quiet", "main")
    library.edit("library/loans.py", 'a day"', 'a day", code="too_short"')
    update(library)
    library.commit()
    library.git("merge", "--quiet", "--no-commit", "other")
    assert failing(library, base="HEAD") == set()
    library.git("checkout", "other", "--", ".")
    assert failing(library, base="HEAD") == LOOSENED


def test_an_unrecorded_reason_is_lost_when_its_status_stops_counting(library):
    library.write("library/api.py", 'from flask import abort\ndef f():\n    abort(400, {"code": "late"})\n')
    library.commit()
    library.edit("library/api.py", '400, {"code": "late"}', '500, "it is late"')
    assert library.rules("--base", "main") == {"lost-reason"}


@pytest.mark.parametrize("others", [0, 60])
def test_an_unstaged_loss_is_found_without_a_cache(library, others):
    put(library, {f"library/m{n}.py": "" for n in range(others)})
    library.write("library/late.py", module(function("f", error("late", "late"))))
    library.commit()
    library.edit("library/late.py", "raise ValidationError", "raise RuntimeError")
    assert library.rules("--base", "main", "--no-cache") == {"lost-reason"}


def test_a_value_error_that_a_tool_begins_to_call_is_new_debt(project):
    tool = 'from mcp.server.fastmcp import FastMCP\nfrom lib import limit\nmcp = FastMCP("a")\n'
    tool += "@mcp.tool()\ndef take(count: int):\n    return count\n"
    helper = 'def limit(count):\n    if count > 5:\n        raise ValueError("count must be at most 5")\n'
    begin(project, {"app.py": tool, "lib.py": helper})
    project.edit("app.py", "return count", "limit(count)")
    assert_blocked(project, "bare-error")
