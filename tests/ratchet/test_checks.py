"""Each check keeps its code, and any change that adds no debt and loses no code costs one `guard update`."""

import shlex
import textwrap

import pytest

from guard.ledger.model import Entry
from tests.conftest import DJANGO
from tests.ratchet.steps import (
    ISBN,
    LOAN,
    assert_blocked,
    assert_routine,
    begin,
    check,
    entries,
    error,
    failing,
    function,
    module,
    notices,
    put,
    update,
)

BOOK = DJANGO + textwrap.dedent("""
    from isbnlib import Fault

    def clean(book):
        if not book.title:
            raise ValidationError("A title is required", code="required")
        if not book.author:
            raise ValidationError("An author is required", code="required")
        if len(book.isbn) > 17:
            raise ValidationError("The ISBN is too long", code="too_long")
        if book.year > 2100:
            raise ValidationError("The year is too late", code="invalid")
        if book.pages < 1:
            raise ValidationError("A book has pages")
        if not book.isbn.isdigit():
            raise ValidationError("The ISBN has letters", code=Fault.LETTERS)
        if book.is_lost:
            raise ValidationError(book.note, code=book.state)
        if book.is_torn:
            raise ValidationError(book.damage)

    def clean_loan(loan):
        errors = {}
        if not loan.start:
            errors["start"] = "Say when the loan starts."
        if not loan.reader:
            errors["reader"] = "Choose a reader."
        if errors:
            raise ValidationError(errors)
    """)
AUTHOR = 'raise ValidationError("An author is required", code="required")'
LONG = 'raise ValidationError("The ISBN is too long", code="too_long")'
PAGES = 'raise ValidationError("A book has pages")'
START = '"Say when the loan starts."'
STARTS = f'ValidationError({START}, code="required")'
DESK = '    if not loan.desk:\n        errors["desk"] = "Name the desk."\n    if errors:'


def edited(project, edits):
    begin(project, {"app.py": BOOK})
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        project.edit("app.py", old, new)


LOSSES = {
    "another code beside a neighbour that keeps it": (AUTHOR, AUTHOR.replace('"required"', '"blank"')),
    "a neighbour's code": (AUTHOR, AUTHOR.replace('"required"', '"too_long"')),
    "swapped codes": (AUTHOR, AUTHOR.replace('"required"', '"too_long"'), LONG, LONG.replace('"too_long"', '"required"')),
    "other words and another code": (AUTHOR, error("Who wrote it?", "blank")),
    "another condition and another code": ("not book.author", "book.author is None", AUTHOR, AUTHOR.replace('"required"', '"blank"')),
    "a code that is now computed": (AUTHOR, AUTHOR.replace('"required"', "book.state")),
    "a member of a library's enum for another": ("Fault.LETTERS", "Fault.CHECKSUM"),
    "a generic code taken away": (', code="invalid"', ""),
    "one generic code for another": ('"invalid"', '"bad_request"'),
    "another exception": (AUTHOR, "raise KeyError(book)"),
    "another exception in place of a computed code": ("ValidationError(book.note, code=book.state)", "KeyError(book)"),
    "another exception, with nearly the same words and condition": (
        "len(book.isbn) > 17", "len(book.isbn) >= 18", LONG, 'raise KeyError("The ISBN is far too long")',
    ),
    "the message is returned": (LONG, 'return "The ISBN is too long"'),
    "an assert": (f"if len(book.isbn) > 17:\n        {LONG}", 'assert len(book.isbn) < 18, "The ISBN is too long"'),
    "a helper that raises something else": (LONG, "fail(book)", "def clean(", "def fail(book):\n    raise KeyError(book)\n\ndef clean("),
    "a renamed function": ("def clean(", "def verify(", AUTHOR, AUTHOR.replace('"required"', '"blank"')),
}  # fmt: skip


@pytest.mark.parametrize("name", LOSSES)
def test_a_lost_code_is_blocked_until_the_ledger_shows_it(project, name):
    edited(project, LOSSES[name])
    assert_blocked(project, "lost-reason")
    before = project.read("sites.toml")
    update(project, retire=["app.py"])
    assert project.read("sites.toml") != before
    assert failing(project, base="HEAD", locked=True) == set()
    assert notices(project, "retired-reason", base="HEAD")


NEW_DEBT = {
    "a generic code": (LONG, LONG.replace("too_long", "invalid")),
    "a message that the source does not show": (PAGES, f"{PAGES}\n    if book.x:\n        raise ValidationError(book.x)"),
    "other words and another condition": ("book.pages < 1", "book.price < 0", "A book has pages", "Give a price"),
    "alike words under another condition": ("book.pages < 1", "not book.plates", "A book has pages", "A book has plates"),
    "the code of a message that the source does not show, beside an equal pending error": (", code=book.state", ""),
    "a second error under the same condition": (PAGES, f'book.warn(ValidationError("Count them"))\n        {PAGES}'),
    "one more message in an errors dict": ("    if errors:", DESK),
    "one message migrated and another added": (START, STARTS, "    if errors:", DESK),
    "one message exchanged for another check": ("loan.reader", "loan.desk", "Choose a reader.", "Name the desk."),
}  # fmt: skip


@pytest.mark.parametrize("name", NEW_DEBT)
def test_new_debt_is_blocked_even_when_it_is_adopted(project, name):
    edited(project, NEW_DEBT[name])
    assert_blocked(project)
    update(project, adopt=True, retire=["app.py"])
    assert failing(project, base="HEAD") == {"ledger-loosened"}


INNOCENT = {
    "a check is deleted": (f"    if len(book.isbn) > 17:\n        {LONG}\n", ""),
    "a check is commented out": (LONG, f"pass\n        # {LONG}"),
    "a check is deleted beside a new exception": ("len(book.isbn) > 17", "isinstance(book, dict)", LONG, 'raise TypeError("no Book")'),
    "a check is deleted beside a new one": ("len(book.isbn) > 17", "book.copies < 0", LONG, error("Count the copies", "negative")),
    "a generic check is deleted": ('raise ValidationError("The year is too late", code="invalid")', "pass"),
    "everything is deleted": (BOOK, ""),
    "a generic code becomes specific": ('"invalid"', '"exceeds_max"'),
    "a bare error gets a generic code": (PAGES, PAGES.replace('")', '", code="invalid")')),
    "other words": ("A book has pages", "Count them again"),
    "other words for a reasoned check": ("The ISBN is too long", "Give 17 characters at most"),
    "another condition": ("book.pages < 1", "not book.pages"),
    "a limit in both the words and the condition": ("book.pages < 1", "book.pages < 2", "has pages", "has 2 pages"),
    "a longer message, and a new condition": ("book.pages < 1", "is_empty(book)", "A book has pages", "A book has pages and {book.cover}"),
    "the message is handed in, and the condition grows": ("book.pages < 1", "book.pages < 1 or x", '"A book has pages"', "str(book)"),
    "the message moves to a constant": ('"A book has pages"', "NO_PAGES", "def clean(", 'NO_PAGES = "A book has pages"\ndef clean('),
    "a new helper is handed the message": (PAGES, 'refuse("A book has pages")', "def clean(", "def refuse(message):\n    raise ValidationError(str(message))\n\ndef clean("),
    "raise becomes add_error": (PAGES, 'book.add_error("pages", ValidationError("A book has pages"))'),
    "a message of an errors dict is migrated": (START, STARTS),
    "a message of an errors dict is reworded": ("Choose a reader.", "Who takes it home?"),
    "a message of an errors dict is deleted": (f'errors["start"] = {START}', "pass"),
    "a message of an errors dict is raised at once": (f'errors["start"] = {START}', f"raise ValidationError({START})"),
}  # fmt: skip


@pytest.mark.parametrize("name", INNOCENT)
def test_one_update_finishes_an_innocent_change(project, name):
    edited(project, INNOCENT[name])
    assert_routine(project)


def test_the_finding_names_both_codes_and_its_command_shows_in_the_diff(project):
    edited(project, LOSSES["another code beside a neighbour that keeps it"])
    (finding,) = check(project, base="HEAD").errors
    assert 'gave Reason "required" in the base, and now gives Reason "blank"' in finding.message
    assert finding.message in project.guard("update", exit=1).stdout
    project.guard(*shlex.split(finding.message.split("`")[1])[1:])
    assert entries(project)["app.py::clean"].recoded == ("required -> blank",)


def test_a_line_under_recoded_allows_one_change_once(project):
    edited(project, LOSSES["another code beside a neighbour that keeps it"])
    project.edit("app.py", PAGES, f"{PAGES}\n    if not book.shelf:\n        {error('Name a shelf', 'required')}")
    update(project, retire=["app.py::clean"])
    project.commit()
    project.edit("app.py", 'title is required", code="required"', 'title is required", code="blank"')
    assert_blocked(project, "lost-reason")


def test_a_generic_code_pays_off_nothing(library):
    library.edit("library/loans.py", 'a day"', 'a day", code="invalid"')
    assert not update(library).changed


def test_settings_name_the_generic_codes(project):
    begin(
        project,
        {"app.py": module(function("f", error("no", "Oops"), error("nor", "invalid")))},
        '[settings]\ngeneric = ["OOPS"]\nunlisted = "error"\n',
    )
    assert entries(project) == {"app.py::f": Entry(reasons=("invalid",), pending=("ValidationError: no",))}
    project.edit("sites.toml", '"OOPS"', "")
    update(project)
    assert failing(project, base="HEAD") == {"ledger-loosened"}


def test_a_code_cannot_be_called_generic_in_order_to_change_it(library):
    library.edit("sites.toml", "[settings]", '[settings]\ngeneric = ["too_long"]')
    library.edit("library/isbn.py", "too_long", "long")
    update(library)
    assert [f for f in check(library, base="HEAD").errors if 'generic now has "too_long"' in f.message]


CHANGES = {
    "deleted file": lambda project: put(project, {"library/isbn.py": None}),
    "deleted check": lambda project: project.write("library/isbn.py", function("parse_isbn")),
    "other words": lambda project: project.edit("library/loans.py", "a loan lasts at least a day", "Give a number of days"),
}  # fmt: skip


@pytest.mark.parametrize("name", CHANGES)
@pytest.mark.parametrize(("where", "base"), [("uncommitted", []), ("topic", ["--base", "main"]), ("main", ["--base"])])
def test_the_advice_names_the_base_that_shows_the_change(library, name, where, base):
    if where == "topic":
        library.git("checkout", "--quiet", "-b", "topic")
    CHANGES[name](library)
    if where != "uncommitted":
        library.commit()
        update(library)  # which cannot see the change, and must lose nothing
    (finding,) = check(library).errors
    command = shlex.split(finding.message.split("`")[1])
    assert command[: 2 + len(base)] == ["guard", "update", *base]
    library.guard(*command[1:])
    assert failing(library, locked=True) == failing(library, locked=True, base="main") == set()


def test_update_keeps_the_item_of_a_site_that_it_reports(library):
    library.edit("library/loans.py", "days <= 0", "self.is_closed")
    library.edit("library/loans.py", "a loan lasts at least a day", "The desk is closed")
    assert not update(library).changed
    assert failing(library) == {"missing-reason"}


def test_a_migration_that_was_never_committed_can_be_taken_back(library):
    before = library.read("sites.toml")
    library.edit("library/loans.py", 'a day"', 'a day", code="too_short"')
    update(library)
    library.git("checkout", "library")
    assert failing(library) == {"missing-reason", "lost-reason"}
    assert_routine(library)
    assert library.read("sites.toml") == before


def test_a_part_of_the_work_can_be_committed_with_a_ledger_of_its_own(library):
    library.edit("library/loans.py", 'a day"', 'a day", code="too_short"')
    put(library, {"library/isbn.py": None})
    update(library)
    library.git("add", "library/loans.py")
    library.guard("update", "--staged")
    assert entries(library).keys() == {ISBN, LOAN}
    library.git("commit", "--quiet", "--message=part", "library/loans.py", "sites.toml")
    library.git("clone", "--quiet", ".", "../clone")
    assert failing(library, "../clone", locked=True, base="HEAD~") == set()
    assert_routine(library)


def test_update_does_not_drop_a_misspelt_scope(library):
    library.write("sites.toml", library.read("sites.toml") + '\n[sites."library/isbn.py::prase"]\n')
    update(library)
    assert failing(library) == {"missing-site"}
