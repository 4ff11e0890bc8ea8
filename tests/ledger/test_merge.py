"""Branches merge, and `update` resolves the ledger when they do not."""

import pytest

import guard
from guard.commands import updating
from guard.ledger import read
from guard.ledger.model import Entry
from tests.ratchet.steps import LOAN, begin, check, entries, error, failing, function, module, update


def diverge(project, ours, theirs, command="merge", style="merge"):
    """Make each change on a branch, and bring the two together. True if the ledger has a conflict."""
    project.git("branch", "other")
    for branch, change in (("other", theirs), ("main", ours)):
        project.git("checkout", "--quiet", branch)
        change(project)
        update(project)
        project.commit()
    project.run("git", "-c", f"merge.conflictStyle={style}", command, "other")
    return read.has_conflict(project.read("sites.toml"))


def migrate(text, code, path="library/loans.py"):
    return lambda project: project.edit(path, f'{text}"', f'{text}", code="{code}"')


def edit_ledger(old, new):
    return lambda project: project.edit("sites.toml", old, new)


SHORT, LONG = migrate("a day", "too_short"), migrate("lend for", "exceeds_max")


def test_neighbouring_functions_merge_without_a_conflict(project):
    begin(project, {"app.py": module(function("f", error("one")), function("g", error("two")))})
    assert not diverge(project, migrate("one", "a", "app.py"), migrate("two", "b", "app.py"))
    assert not check(project, locked=True).findings


@pytest.mark.parametrize("style", ["merge", "diff3", "zdiff3"])
@pytest.mark.parametrize("command", ["merge", "rebase", "cherry-pick"])
@pytest.mark.parametrize("staged", [False, True])
def test_both_migrations_are_kept(library, command, style, staged):
    assert diverge(library, SHORT, LONG, command, style)
    if staged:
        library.git("add", "sites.toml")
    with pytest.raises(guard.FAILURES, match="conflict markers; run `guard update`"):
        check(library)
    assert update(library).merged
    assert entries(library)[LOAN] == Entry(reasons=("exceeds_max", "too_short"))
    assert failing(library, locked=True, base="HEAD") == set()


def test_migration_that_the_merged_code_lacks_is_a_finding(library):
    assert diverge(library, SHORT, LONG)
    library.git("checkout", "main", "--", "library")
    update(library)
    assert failing(library) == {"missing-reason", "lost-reason"}


def test_exemption_follows_a_rename_made_on_the_other_branch(library):
    def exempt(project):
        project.edit("library/isbn.py", "    return text", '    raise ValueError("no table")')
        updating.exempt(project.root, "library/isbn.py", 7, None, "ours")

    assert diverge(library, lambda project: project.git("mv", "library/isbn.py", "library/zone.py"), exempt)
    update(library)
    assert entries(library).keys() == {LOAN, "library/zone.py::parse_isbn"}
    assert entries(library)["library/zone.py::parse_isbn"].exempt == (("ValueError: no table", "ours"),)
    assert failing(library, locked=True) == set()


def test_helper_pulled_out_of_a_function_that_the_other_branch_renamed(project):
    taken = error("taken", "duplicate")
    begin(project, {"app.py": module(function("f", taken))})

    def extract(project):
        project.write("app.py", module(function("f", "helper(value)")))
        project.write("rules.py", module(function("helper", taken)))

    assert diverge(project, lambda project: project.edit("app.py", "def f", "def g"), extract)
    project.write("app.py", module(function("g", "helper(value)")))
    update(project)
    assert entries(project) == {"app.py::g": Entry(), "rules.py::helper": Entry(reasons=("duplicate",))}


def test_settings_and_comments_of_both_sides_are_kept(library):
    ours = edit_ledger('"error"\n', '"error"\nstatuses = [400, 409]\n[exclude]\n"a" = "ours"  # by us\n')
    theirs = edit_ledger('"error"\n', '"error"\nstatuses = [400, 404]\n[exclude]\n"b" = "theirs"  # by them\n')
    assert diverge(library, ours, theirs)
    update(library)
    text = library.read("sites.toml")
    assert (read.parse(text).settings.statuses, read.parse(text).exclude) == (
        (400, 404, 409),
        {"a": "ours", "b": "theirs"},
    )
    assert "# by us" in text
    assert "# by them" in text


def test_two_values_for_one_setting_are_left_to_a_person(library):
    sides = (edit_ledger("[settings]", f'[errors."other.Error"]\nposition = {n}\n[settings]') for n in (1, 2))
    assert diverge(library, *sides)
    before = library.read("sites.toml")
    with pytest.raises(guard.FAILURES, match="different values for position"):
        update(library)
    assert library.read("sites.toml") == before


def test_what_a_person_typed_during_the_merge_is_kept(library):
    assert diverge(library, SHORT, LONG)
    library.write("sites.toml", library.read("sites.toml") + '\n[sites."library/**"]\n')
    update(library)
    assert "library/**" in entries(library)


def test_both_branches_adopted_the_guard(project):
    project.write("app.py", module(function("f", error("old"))))
    project.commit()

    def adopt(name):
        return lambda p: (p.write(f"{name}.py", module(function(name, error(name)))), updating.init(p.root))

    assert diverge(project, adopt("a"), adopt("b"))
    update(project)
    assert entries(project).keys() == {"a.py::a", "app.py::f", "b.py::b"}


def test_markers_alone_are_enough(tmp_path):
    (tmp_path / "new.py").write_text(module(function("f", error("no", "required"))))
    sides = [f'[sites."{name}.py::f"]\r\nreasons = ["required"]\r\n' for name in ("old", "new")]
    (tmp_path / "sites.toml").write_bytes("<<<<<<< a\r\n{}=======\r\n{}>>>>>>> b\r\n".format(*sides).encode())
    updating.update(tmp_path)
    assert (tmp_path / "sites.toml").read_bytes().decode() == sides[1]


@pytest.mark.parametrize("text", ["<<<<<<< a\n", ">>>>>>> b\n", "<<<<<<< a\n[\n=======\n>>>>>>> b\n"])
def test_broken_markers_are_left_alone(library, text):
    library.write("sites.toml", text)
    with pytest.raises(guard.FAILURES, match="by hand"):
        update(library)
    assert library.read("sites.toml") == text
