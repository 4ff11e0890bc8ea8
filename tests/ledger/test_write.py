"""A rewrite changes what it must, whole or not at all."""

import os
import textwrap
from concurrent.futures import ThreadPoolExecutor

import pytest

import guard
from guard.ledger import store
from tests.ratchet.steps import begin, entries, error, failing, function, module, put, regenerate, update


def test_init_writes_one_sorted_table_for_each_function(library):
    assert library.read("sites.toml").partition("\n")[2] == textwrap.dedent("""\
        format = 1

        [settings]
        unlisted = "error"

        [sites."library/isbn.py::parse_isbn"]
        reasons = ["too_long"]

        [sites."library/loans.py::Loan.clean"]
        pending = [
          "ValidationError: a loan lasts at least a day",
          "ValidationError: {} days is more than we lend for",
        ]
        """)


def test_updates_arrive_at_the_bytes_that_init_would_write(library):
    library.git("mv", "library/isbn.py", "library/zone.py")
    library.write("library/added.py", module(function("f", error("no", "required"))))
    library.edit("library/loans.py", 'a day"', 'a day", code="too_short"')
    update(library)
    updated = library.read("sites.toml")
    regenerate(library)
    assert library.read("sites.toml") == updated


def test_comments_and_hand_written_forms_survive(library):
    library.write(
        "sites.toml",
        """\
        # Owned by the lending team.
        [sites.'library/**']  # all of it

        # ISBNs were the first.
        [ sites.'library/isbn.py::parse_isbn' ]
        story='codes'
        reasons = ['too_long']  # the app shows this

        [sites."library/loans.py::Loan.clean"]
        pending = [
            # ask the desk
            'ValidationError: {} days is more than we lend for',  # next
            'ValidationError: a loan lasts at least a day',  # first
        ]

        # Nothing is left of this.
        [sites."library/old.py::f"]
        pending = ["ValueError"]
        """,
    )
    library.git("mv", "library/isbn.py", "library/zone.py")
    library.edit("library/loans.py", 'a day"', 'a day", code="too_short"')
    update(library)
    assert library.read("sites.toml") == textwrap.dedent("""\
        # Owned by the lending team.
        [sites.'library/**']  # all of it

        [sites."library/loans.py::Loan.clean"]
        pending = [
          # ask the desk
          "ValidationError: {} days is more than we lend for",  # next
        ]
        reasons = ["too_short"]
        # first

        # Nothing is left of this.

        # ISBNs were the first.
        [ sites."library/zone.py::parse_isbn" ]
        story='codes'
        reasons = ['too_long']  # the app shows this
        """)


def test_writers_at_the_same_time_lose_nothing(project):
    begin(project, {"app.py": module(function("f", *(error(f"fault {n}") for n in range(4))))})
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: project.guard("exempt", f"app.py:{4 + 2 * n}", "--why", f"why {n}"), range(4)))
    assert entries(project)["app.py::f"].exempt == tuple((f"ValidationError: fault {n}", f"why {n}") for n in range(4))


def test_update_starts_again_when_another_writer_got_in_between(library, monkeypatch):
    def late(root, old, new):
        monkeypatch.setattr(store, "replace", replace)
        library.write("sites.toml", library.read("sites.toml") + "# from the other\n")
        return replace(root, old, new)

    replace = store.replace
    monkeypatch.setattr(store, "replace", late)
    library.git("mv", "library/isbn.py", "library/code.py")
    update(library)
    assert "# from the other" in library.read("sites.toml")
    assert failing(library, locked=True) == set()


@pytest.mark.parametrize("step", ["fsync", "replace"])
def test_interrupted_write_leaves_the_old_ledger_and_nothing_else(library, monkeypatch, step):
    def interrupt(*args):
        raise KeyboardInterrupt

    library.git("mv", "library/isbn.py", "library/code.py")
    library.commit()
    guard.check(library.root)
    monkeypatch.setattr(os, step, interrupt)
    with pytest.raises(KeyboardInterrupt):
        update(library)
    assert library.git("status", "--porcelain") == ""


def test_mode_and_link_are_kept_and_the_temporary_folder_is_not_used(library):
    library.git("mv", "sites.toml", "real.toml")
    (library.root / "sites.toml").symlink_to("real.toml")
    (library.root / "real.toml").chmod(0o640)
    library.git("mv", "library/isbn.py", "library/code.py")
    library.guard("update", TMPDIR=os.devnull)
    assert "code.py" in library.read("real.toml")
    assert (library.root / "sites.toml").is_symlink()
    assert (library.root / "real.toml").stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize("name", ["back\\slash.py", os.fsdecode(b"caf\xe9.py")])
def test_file_that_the_ledger_cannot_name_is_refused(library, name):
    put(library, {name: module(function("f", error("no", "required")))})
    with pytest.raises(guard.FAILURES, match="rename or exclude"):
        update(library)
    assert library.git("diff") == ""
