"""Code may move, and stays guarded. Nothing else passes for a move."""

import pytest

from tests.ratchet.steps import (
    STRICT,
    assert_caught,
    assert_followed,
    assert_routine,
    begin,
    entries,
    error,
    failing,
    function,
    module,
    notices,
    put,
    update,
)

LONG = error("the title is too long", "too_long")
BLANK = error("a title cannot be blank")
SHELF = error("there is no such shelf", cls="ValueError")
YEAR = function("parse_year", error("the year is in the future", "exceeds_max"))
BEFORE = {"books/forms.py": module(function("Book.clean", LONG, BLANK, SHELF), YEAR)}


def _helper(path, call):
    helper = function("check_title", LONG, BLANK)
    rest = [function("Book.clean", call, SHELF, error("x", cls="KeyError")), YEAR]
    return (
        {"books/forms.py": module(helper, *rest)}
        if not path
        else {"books/forms.py": module(*rest), path: module(helper)}
    )


MOVES = {
    "file": {"books/forms.py": None, "books/inputs.py": BEFORE["books/forms.py"]},
    "package": {"books/forms.py": None, "titles/forms.py": BEFORE["books/forms.py"]},
    "method": {"books/forms.py": module(function("Book.verify", LONG, BLANK, SHELF), YEAR)},
    "class": {"books/forms.py": module(function("Volume.clean", LONG, BLANK, SHELF), YEAR)},
    "file and name": {"books/forms.py": module(YEAR), "books/new.py": module(function("verify", LONG, BLANK, SHELF))},
    "split": {
        "books/forms.py": None,
        "books/forms/book.py": module(function("Book.clean", LONG, BLANK, SHELF)),
        "books/forms/year.py": module(YEAR),
    },
    "helper": _helper(None, "check_title(value)"),
    "helper in another file": _helper("books/rules.py", "rules.check_title(value)"),
    "cut in two": {"books/forms.py": module(function("title", LONG), function("rest", BLANK, SHELF), YEAR)},
    "rewording": {
        "books/forms.py": BEFORE["books/forms.py"].replace("a title cannot be blank", "Title can't be blank.")
    },
}
LEDGERS = {"unlisted": STRICT, "glob": '[sites."**/*.py"]\n', "function": '[sites."books/forms.py::Book.clean"]\n'}


@pytest.mark.parametrize("ledger", LEDGERS)
@pytest.mark.parametrize("move", MOVES)
def test_move_passes_and_hides_no_regression(project, move, ledger):
    begin(project, BEFORE, LEDGERS[ledger])
    recorded = project.read("sites.toml")
    for regression in (error("the title is too long"), error("the title is too long", cls="RuntimeError")):
        put(project, {path: text and text.replace(LONG, regression) for path, text in MOVES[move].items()})
        assert_caught(project)
        put(project, {**BEFORE, "sites.toml": recorded})
    put(project, MOVES[move])
    assert notices(project, "moved")
    assert failing(project, locked=True) == {"stale-ledger"}
    assert_followed(project)
    assert sum(len(entry.pending) for entry in entries(project).values()) == 2


@pytest.mark.parametrize("move", MOVES)
def test_exemption_and_story_go_with_the_code(project, move):
    kept = '[sites."books/forms.py::Book.clean"]\nstory = "titles"\n'
    begin(project, BEFORE, STRICT + kept + 'exempt = { "ValidationError: a title cannot be blank" = "ours" }\n')
    put(project, MOVES[move])
    assert not notices(project, "waiver", base="HEAD")
    assert_followed(project)
    assert [(e.story, e.exempt[0][1]) for e in entries(project).values() if e.exempt] == [("titles", "ours")]


@pytest.mark.parametrize(
    ("scope", "move", "now"),
    [
        ("books/forms.py", "file", {"books/inputs.py"}),
        ("books/forms.py", "split", {"books/forms/book.py", "books/forms/year.py"}),
        ("books", "package", {"titles"}),
        ("books/**", "package", {"titles/**"}),
        ("books/forms.py::Book", "class", {"books/forms.py::Volume"}),
        ("books/forms.py::Book", "file", {"books/inputs.py::Book"}),
    ],
)
def test_wide_scope_goes_with_its_functions(project, scope, move, now):
    begin(project, BEFORE, f'[sites."{scope}"]\n')
    put(project, MOVES[move])
    assert_followed(project)
    assert now <= entries(project).keys()
    assert scope not in entries(project)


def test_file_that_is_listed_with_its_reasons_is_followed_by_them(project):
    put(project, {"new.py": module(YEAR), "sites.toml": '[sites."old.py"]\nreasons = ["exceeds_max"]\n'})
    assert_followed(project)
    assert "new.py" in entries(project)


HELPED = module(function("clean", "helper(value)", error("taken", "duplicate")), function("helper", LONG))
INNOCENT = {
    "helper inlined": (HELPED, module(function("clean", LONG, error("taken", "duplicate")))),
    "check moved up to the caller": (
        HELPED,
        module(function("clean", "helper(value)", LONG, error("taken", "duplicate")), function("helper")),
    ),
    "from clean to the field's own hook": (
        module(function("Form.clean", LONG)),
        module(function("Form.clean"), function("X.clean_title", LONG).partition("\n")[2]),
    ),
    "into a base class": (
        module(function("Form.clean", LONG)),
        module(function("Base.clean", LONG), function("Form.clean", "super().clean()").replace("Form", "Form(Base)")),
    ),
    "into a decorator": (module(function("f", LONG)), module(function("checked", LONG), "@checked\n", function("f"))),
    "into a helper, beside a new reasoned site": (
        module(function("f", BLANK)),
        module(function("f", "helper(value)", LONG), function("helper", BLANK)),
    ),
    "into a helper, leaving a reasoned site of the same text": (
        module(function("f", BLANK, error("a title cannot be blank", "required"))),
        module(function("f", "helper(value)", error("a title cannot be blank", "required")), function("helper", BLANK)),
    ),
    "one of two equal errors": (
        module(function("f", BLANK, BLANK)),
        module(function("f", BLANK, "g(value)"), function("g", BLANK)),
    ),
    "a ValueError into a helper of its own": (
        module(function("f", LONG, SHELF)),
        module(function("f", LONG, "g(value)"), function("g", SHELF)),
    ),
    "an error without text, with its function": (
        module(function("f", "raise ValidationError(str(value))")),
        module(function("g", "raise ValidationError(str(value))")),
    ),
    "renamed and reworded": (module(function("f", BLANK)), module(function("g", error("A title cannot be blank!")))),
    "two functions swap places": (module(function("f", BLANK), YEAR), module(YEAR, function("f", BLANK))),
}


@pytest.mark.parametrize("name", INNOCENT)
def test_innocent_change_passes(project, name):
    begin(project, {"app.py": INNOCENT[name][0]})
    project.write("app.py", INNOCENT[name][1])
    assert_followed(project)


SHOWN_BY_THE_BASE = {
    "other words": (function("f", BLANK), function("f", error("say what it is called"))),
    "another class": (function("f", BLANK), function("f", error("a title cannot be blank", cls="ValueError"))),
    "renamed, with other words": (function("f", BLANK), function("g", error("say what it is called"))),
    "into a helper, with other words": (
        function("f", BLANK),
        function("f", "g(value)") + function("g", error("say what it is called")),
    ),
    "debt into a migrated function": (
        function("f", BLANK) + function("g", LONG),
        function("f", "g(value)") + function("g", LONG, BLANK),
    ),
    "an error without text, alone": (
        function("f", LONG, "raise ValidationError(str(value))"),
        function("f", LONG, "g(value)") + function("g", "raise ValidationError(str(value))"),
    ),
    "a Reason into a helper that records it": (
        function("f", LONG, "g(value)") + function("g", error("the name is too long", "too_long")),
        function("f", "g(value)") + function("g", error("the name is too long", "too_long"), LONG),
    ),
    "a ValueError whose function gains a Reason": (function("f", SHELF), function("f", SHELF, LONG)),
}


@pytest.mark.parametrize("name", SHOWN_BY_THE_BASE)
def test_innocent_change_that_only_the_base_shows(project, name):
    before, after = SHOWN_BY_THE_BASE[name]
    begin(project, {"app.py": module(before)})
    project.write("app.py", module(after))
    assert failing(project, base="HEAD") == set()
    assert_routine(project)


def test_listed_function_without_sites_is_followed_through_a_rename(project):
    begin(project, {"app.py": function("parse")}, '[sites."app.py::parse"]\nstory = "tags"\n')
    project.write("app.py", function("read"))
    assert_routine(project)
    assert entries(project)["app.py::read"].story == "tags"


def test_top_level_reason_moves_to_another_module(project):
    declared = 'TOO_LONG = ValidationError("too long", code="too_long")\n'
    begin(project, {"app.py": module(declared, YEAR)})
    put(project, {"app.py": module(YEAR), "codes.py": module(declared)})
    assert_followed(project)


CRASH = error("oops", cls="RuntimeError")
GUILTY = {
    "copy": (module(function("f", BLANK)), module(function("f", BLANK), function("g", BLANK))),
    "copy within the function": (module(function("f", BLANK)), module(function("f", BLANK, BLANK))),
    "renamed and copied": (module(function("f", BLANK)), module(function("g", BLANK), function("h", BLANK))),
    "migrated here and written again there": (
        module(function("f", BLANK)),
        module(function("f", error("a title cannot be blank", "required")), function("g", BLANK)),
    ),
    "migrated under other words, and written again": (
        module(function("f", BLANK)),
        module(function("f", error("give a title", "required")), function("g", BLANK)),
    ),
    "migrated, and a like one added": (
        module(function("f", BLANK)),
        module(function("f", error("give a title", "required"), error("a subtitle cannot be blank"))),
    ),
    "deleted, and another added": (
        module(function("f", BLANK)),
        module(function("f", "pass", error("the year is odd"))),
    ),
    "a stranger gains the lost Reason": (
        module(function("f", LONG)),
        module(function("f", CRASH), function("g", error("no", "too_long"))),
    ),
    "a namesake gains it": (
        module(function("A.clean", LONG, "super().clean()")),
        module(function("A.clean", CRASH, "super().clean()"), function("B.clean", error("no", "too_long"))),
    ),
    "another field's hook gains it": (
        module(function("A.clean_title", LONG)),
        module(function("A.clean_title", CRASH), function("A.clean_year", error("no", "too_long")).partition("\n")[2]),
    ),
    "a helper's pending error is migrated to it": (
        module(function("f", LONG, "g(value)"), function("g", BLANK)),
        module(function("f", CRASH, "g(value)"), function("g", error("a title cannot be blank", "too_long"))),
    ),
}


@pytest.mark.parametrize("name", GUILTY)
def test_lookalike_of_a_move_fails(project, name):
    begin(project, {"app.py": GUILTY[name][0]})
    project.write("app.py", GUILTY[name][1])
    assert_caught(project)


def test_deleted_file_is_not_taken_for_a_migration_elsewhere(project):
    begin(project, {"a.py": module(function("f", LONG)), "b.py": module(function("g", BLANK, SHELF))})
    put(project, {"a.py": None, "b.py": module(function("g", error("a title cannot be blank", "too_long"), SHELF))})
    assert failing(project) == {"missing-site", "stale-ledger"}


def test_deleted_debt_does_not_settle_on_an_error_that_was_always_there(project):
    begin(
        project, {"a.py": module(function("f", LONG, BLANK)), "b.py": module(function("g", BLANK))}, '[sites."a.py"]\n'
    )
    project.write("a.py", module(function("f", LONG)))
    assert failing(project) == {"stale-ledger"}
    update(project)
    assert "b.py::g" not in entries(project)


@pytest.mark.parametrize("change", ["Error: {}.", "{}, sorry", "Oh, {}"])
def test_many_messages_of_one_function_are_reworded_at_once(project, change):
    texts = [f"the value of field {n} is out of its range" for n in range(60)]
    begin(project, {"app.py": module(function("f", *map(error, texts)))})
    project.write("app.py", module(function("f", *(error(change.format(text)) for text in texts))))
    assert_followed(project)


def test_many_equal_functions_move_at_once(project):
    source = module(*(function(f"f{n}", LONG, BLANK) for n in range(60)))
    begin(project, {"app.py": source})
    put(project, {"app.py": None, "new.py": source.replace("def f", "def g")})
    assert_followed(project)
