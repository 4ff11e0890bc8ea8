"""What a listed scope may hold, and what `update` records."""

import pytest

import guard
from guard.commands import updating
from guard.ledger.model import Entry
from tests.ratchet.steps import (
    ISBN,
    LOAN,
    STRICT,
    assert_caught,
    assert_followed,
    begin,
    check,
    entries,
    error,
    failing,
    function,
    module,
    notices,
    put,
    regenerate,
    update,
)

BARE = error("no")
CLICK = "import click\n" + function("option", 'raise click.BadParameter("no")')
UNKNOWN = "raise ValidationError(value.payload)"


@pytest.mark.parametrize(
    ("scope", "held"),
    [
        ("app/a.py::Form.clean", {"app/a.py::Form.clean"}),
        ("app/a.py::Form", {"app/a.py::Form.clean"}),
        ("app/a.py::<module>", {"app/a.py::<module>"}),
        ("app/a.py", {"app/a.py::Form.clean", "app/a.py::<module>"}),
        ("app/*.py", {"app/a.py::Form.clean", "app/a.py::<module>"}),
        ("app/[b]", {"app/[b]/c.py::parse"}),
        ("**/c.py", {"app/[b]/c.py::parse"}),
        ("app/**::*.clean", {"app/a.py::Form.clean"}),
        ("./app\\\\[b]\\\\c.py", {"app/[b]/c.py::parse"}),
        ("app/**", {"app/a.py::Form.clean", "app/a.py::<module>", "app/[b]/c.py::parse"}),
    ],
)
def test_scope_holds_what_is_inside_it(project, scope, held):
    put(project, {"app/a.py": module(function("Form.clean", BARE), f"{BARE}\n"), "sites.toml": f'[sites."{scope}"]\n'})
    put(project, {"app/[b]/c.py": function("parse", "raise ValueError"), "apple.py": module(function("f", BARE))})
    assert {finding.key for finding in check(project).errors} == held


def test_one_error_is_fixed_and_another_added(library):
    library.edit(
        "library/loans.py", 'a day")\n', 'a day", code="too_short")\n        raise ValidationError("closed")\n'
    )
    assert [(f.line, f.column) for f in check(library).errors if f.rule == "missing-reason"] == [(8, 15)]
    assert_caught(library)


def test_update_records_progress_beside_a_regression_and_does_not_absorb_it(library):
    library.edit("library/loans.py", 'a day"', 'a day", code="too_short"')
    library.edit("library/isbn.py", ', code="too_long"', "")
    update(library, prune=True)
    assert entries(library) == {
        ISBN: Entry(reasons=("too_long",)),
        LOAN: Entry(reasons=("too_short",), pending=("ValidationError: {} days is more than we lend for",)),
    }
    assert failing(library) == {"missing-reason", "lost-reason"}


def test_layout_aliases_and_variable_names_leave_the_bytes_alone(library):
    before = library.read("sites.toml")
    source = """\
        from django import forms as f
        class Loan:
          def clean(self, n):
            text = '%d days is more than we lend for' % n
            if n > 28: raise f.ValidationError(text)
            raise f.ValidationError(
                message='a loan lasts '  # at least
                        '''at least a day''')
        """
    library.write("library/loans.py", source)
    library.write("library/loans.py", library.read("library/loans.py").replace("\n", "\r\n").encode())
    assert not check(library, locked=True).findings
    assert not update(library).changed
    assert library.read("sites.toml") == before


def test_unprintables_are_escaped_alike_on_every_python(project):
    # U+1FAE8 is printable from Python 3.12 on, by its Unicode tables.
    begin(project, {"app.py": module(function("f", error("a\\n\\x1b é \U0001fae8")))})
    assert entries(project)["app.py::f"].pending == ("ValidationError: a\\n\\x1b é \U0001fae8",)


def test_deleted_scope_is_one_finding_until_it_is_pruned(library):
    put(library, {"library/isbn.py": None})
    library.commit()
    assert [(f.rule, f.path, f.line) for f in check(library).errors] == [("missing-site", "sites.toml", 7)]
    update(library)
    assert ISBN in entries(library)
    update(library, prune=True)
    assert list(entries(library)) == [LOAN]


def test_deleted_debt_is_stale_and_update_drops_it(library):
    put(library, {"library/loans.py": None})
    assert failing(library) == {"stale-ledger"}
    update(library)
    assert list(entries(library)) == [ISBN]


def test_function_stays_listed_when_its_last_error_goes(library):
    library.write("library/loans.py", function("Loan.clean"))
    update(library)
    library.write("library/loans.py", function("Loan.clean", "raise ValueError"))
    assert failing(library) == {"bare-error"}


@pytest.mark.parametrize("scope", [ISBN, "library/isbn.py", "library\\isbn.py::parse_isbn", "library/**"])
def test_retire_drops_only_what_is_lost(library, scope):
    library.edit("library/isbn.py", "too_long", "invalid_format")
    update(library, retire=[LOAN])
    assert failing(library) == {"lost-reason"}
    update(library, retire=[scope])
    assert entries(library)[ISBN].reasons == ("invalid_format",)


def test_retire_refuses_a_scope_that_is_not_listed(library):
    with pytest.raises(guard.FAILURES, match="is not listed"):
        update(library, retire=["library/isbn.py::parse"])


def test_new_reasoned_site_is_a_notice(library):
    library.write("library/new.py", module(function("f", error("no", "required"))))
    assert [(f.rule, f.severity) for f in check(library).findings] == [("unrecorded-reason", "notice")]
    assert failing(library, locked=True) == {"stale-ledger"}
    assert_followed(library)


WEB = {"web.py": module(function("f", BARE))}


def test_errors_that_cannot_comply_are_held_only_once_their_function_is_listed(project):
    put(project, {"cli.py": CLICK, **WEB})
    regenerate(project)
    assert entries(project).keys() == {"web.py::f"}
    project.write("cli.py", module(CLICK.replace("return value", error("bad", "mismatch"))))
    assert_followed(project)
    assert entries(project)["cli.py::option"] == Entry(reasons=("mismatch",), pending=("BadParameter: no",))


@pytest.mark.parametrize(("others", "in_share"), [({}, True), (WEB, False)])
def test_usage_errors_count_where_they_are_most_of_the_sites(project, others, in_share):
    put(project, {"cli.py": CLICK, **others})
    for _ in ("without a ledger", "with one"):
        audit = guard.audit(project.root)
        assert audit.workspace.is_in_share(audit.sites[0]) == in_share
        regenerate(project)
    assert ("codeless-errors = true" in project.read("sites.toml")) == in_share
    project.write("more.py", CLICK)
    assert failing(project) == ({"bare-error"} if in_share else set())


def test_usage_errors_cannot_be_let_go_unnoticed(project):
    put(project, {"cli.py": CLICK})
    regenerate(project)
    project.commit()
    project.edit("sites.toml", "codeless-errors = true", "codeless-errors = false")
    assert failing(project, base="HEAD") == {"ledger-loosened"}


def test_value_errors_holds_them_and_plain_ones(project):
    begin(project, {"cli.py": CLICK, "pool.py": function("size", "raise ValueError")})
    project.write("sites.toml", STRICT + "value-errors = true\n")
    assert {finding.path for finding in check(project).errors} == {"cli.py", "pool.py"}
    update(project, adopt=True)
    assert_followed(project)


def test_update_does_not_list_a_function_whose_bare_errors_are_allowed(project):
    begin(project, {"app.py": module(function("f", BARE, error("no", "required")))}, "")
    assert entries(project) == {}
    assert not check(project, locked=True).findings


def test_excluded_files_are_neither_held_nor_required_to_parse(project):
    put(project, {"vendor/a.py": module(function("f", BARE)), "vendor/b.py": module("raise ValidationError(")})
    project.write("sites.toml", STRICT + '[exclude]\n"vendor/**" = "not ours"\n')
    assert not check(project).findings


@pytest.mark.parametrize("scope", ["app.py::f", "app.py", "*.py"])
def test_file_that_does_not_parse_is_never_progress(project, scope):
    ledger = STRICT + f'[sites."{scope}"]\nreasons = ["required"]\npending = ["ValidationError: no"]\n'
    put(
        project, {"app.py": module("def f(:\n    raise ValidationError"), "new.py": module(function("g", error("new")))}
    )
    project.write("sites.toml", ledger)
    result = guard.check(project.root)
    assert (result.exit_code, [p.path for p in result.problems]) == (2, ["app.py"])
    assert [(f.rule, f.path) for f in result.findings] == [("missing-reason", "new.py")]
    update(project, prune=True, adopt=True)
    assert project.read("sites.toml") == ledger


def test_test_file_is_read_when_it_is_listed_exactly(project):
    project.write("tests/rules.py", module(function("f", BARE)))
    project.write("sites.toml", STRICT + '[sites."tests/rules.py"]\n')
    assert failing(project) == {"missing-reason"}


@pytest.mark.parametrize("codes", [['"a"'], ["self.code"], ['"a"', '"a"']])
@pytest.mark.parametrize("beside", [[], [UNKNOWN]])
def test_stripping_the_reason_of_a_message_that_the_source_does_not_show(project, codes, beside):
    source = module(function("f", *beside, *(f"raise ValidationError(value.payload, code={code})" for code in codes)))
    begin(project, {"app.py": source})
    project.write("app.py", source.replace(f", code={codes[0]}", "", 1))
    assert "unknown-verdict" in failing(project)
    assert_caught(project)


def exempt(project, line, why="ours"):
    updating.exempt(project.root, project.root / "app.py", line, None, why)
    return entries(project)["app.py::f"]


def test_exemption_takes_the_place_of_a_pending_item_and_goes_with_its_site(project):
    begin(project, {"app.py": module(function("f", error("see rule #2")))})
    exempt(project, 4)
    assert exempt(project, 4, "better") == Entry(exempt=(("ValidationError: see rule #2", "better"),))
    assert '"ValidationError: see rule #2" = "better"' in project.read("sites.toml")
    project.write("app.py", module(function("f")))
    assert failing(project) == {"stale-ledger"}


def test_exemption_excuses_one_of_several_equal_sites(project):
    begin(project, {"app.py": module(function("f", BARE))})
    project.write("app.py", module(function("f", BARE, BARE, BARE)))
    exempt(project, 4)
    assert len(check(project).errors) == 1
    assert exempt(project, 4).pending == ("ValidationError: no",)
    assert failing(project, locked=True) == set()


def test_exempting_a_site_that_has_just_moved_leaves_nothing_pending(project):
    begin(project, {"app.py": module(function("f", BARE))})
    project.write("app.py", module(f"def f():\n    def inner():\n        {BARE}\n"))
    assert exempt(project, 4) == Entry()
    assert failing(project, locked=True) == set()


ENUM = 'import enum\nclass Code(enum.StrEnum):\n    TOO_LONG = "too_long"\n    REQUIRED = enum.auto()\n'


@pytest.mark.parametrize("registry", ['"codes.Code"', '"too_long", "required", "auth.EXPIRED", "Range.Low", "a.b"'])
def test_registry_closes_the_reasons(project, registry):
    given = ["raise ValidationError('no', code=Code.TOO_LONG)", "raise ValidationError('no', code=value)"]
    source = module("from codes import Code\n", function("f", *given, error("no", "required")))
    begin(project, {"codes.py": ENUM, "app.py": source}, f"[settings]\nregistry = [{registry}]\n")
    assert not check(project, locked=True).findings
    project.write("new.py", module(function("g", error("no", "to_long"))))
    update(project)
    (finding,) = check(project).errors
    assert (finding.rule, finding.line) == ("unknown-reason", 4)
    assert 'did you mean "too_long"?' in finding.message
    assert "to_long" not in project.read("sites.toml")


def test_registry_names_an_enum_that_is_not_there(project):
    put(project, {"codes.py": ENUM, "sites.toml": '[settings]\nregistry = ["codes.Cod"]\n'})
    with pytest.raises(guard.FAILURES, match=r"codes\.Cod "):
        check(project)


def test_declared_error_that_is_not_defined_protects_nothing(project):
    put(
        project,
        {"errors.py": "class Refused(Exception): ...\n", "sites.toml": '[errors."errors.Refuse"]\nposition = 0'},
    )
    assert failing(project) == {"missing-site"}


def test_notice_says_where_code_came_from(library):
    library.git("mv", "library/isbn.py", "library/codes.py")
    why = "same name, Reasons and errors"
    assert notices(library, "moved") == [f"this code moved here from {ISBN} ({why}); run `guard update` to record that"]
