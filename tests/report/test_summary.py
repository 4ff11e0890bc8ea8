"""The figures that every format of the audit shares."""

import pytest

import guard
from guard.report.inventory.spellings import near_duplicates
from guard.report.inventory.summary import Tally, summarise


def summary(project, *paths):
    return summarise(guard.audit(project.root, [project.root / path for path in paths]))


def bare(tallies):
    return [(tally.name, tally.bare) for tally in tallies]


@pytest.mark.parametrize(
    "codes",
    [
        ("invalid_date", "invalid_data", "invalid_rate"),
        ("min_length", "max_length"),
        ("invalid_mode", "invalid_model"),
        ("start_after_end", "end_after_start"),
        ("E1001", "E1011", "E101", "E0011"),
        ("invalid_ipv4", "invalid_ipv6"),
        ("import_failed", "export_failed"),
        ("-", "?"),
    ],
)
def test_codes_that_mean_different_things_are_not_duplicates(codes):
    assert near_duplicates(codes) == []


@pytest.mark.parametrize(
    "codes",
    [
        ["too_long", "tooLong", "TOO-LONG", "toolong", "to_long"],
        ["invalid_email", "email_invalid"],
        ["missing_field", "missing_fields"],
        ["required", "requried", "requird"],
        ["max_length", "max_lenght"],
        ["unauthorized", "unauthorised"],
    ],
)
def test_spellings_of_one_code_are_grouped(codes):
    assert near_duplicates([*codes, "other"]) == [codes]


@pytest.mark.parametrize(
    ("reasoned", "left", "percent"), [(0, 0, None), (0, 5, 0), (1, 999, 1), (2, 1, 67), (999, 1, 99), (5, 0, 100)]
)
def test_rounding_never_says_nothing_or_everything(reasoned, left, percent):
    assert Tally("", reasoned, left).percent == percent


def test_a_folder_with_most_of_the_sites_is_split(project, write_sites):
    write_sites("src/shop/billing/tax/rates.py", "a", "b")
    write_sites("src/shop/billing/forms.py", "a")
    write_sites("src/shop/tags/forms.py", "a", "b")
    write_sites("src/shop/urls.py", "a")
    write_sites("manage.py", codes=["required"])
    expected = [("src/shop/billing", 3), ("src/shop/tags", 2), ("src/shop", 1), ("(top level)", 0)]
    assert bare(summary(project).packages) == expected


def test_stories_keep_the_ledgers_order(project, write_sites):
    write_sites("a.py", "a", "b")
    write_sites("m.py", "a")
    write_sites("z.py", codes=["required"])
    project.write("later.py", "")
    stories = {"z.py": "zebra", "later.py": "later", "a.py::f": "apple"}
    project.write("sites.toml", "".join(f'[sites."{key}"]\nstory = "{story}"\n' for key, story in stories.items()))
    assert bare(summary(project).stories) == [("zebra", 0), ("later", 0), ("apple", 2), ("(no story)", 1)]
    assert bare(summary(project, "a.py").stories) == [("apple", 2)]


def test_pending_sites_are_debt_and_exempt_ones_are_not(project, write_sites):
    write_sites("app.py", "pending", "exempt", "new", codes=["required"])
    excuses = 'pending = ["ValidationError: pending"]\nexempt = { "ValidationError: exempt" = "internal" }\n'
    project.write("sites.toml", f'[sites."app.py"]\n{excuses}')
    total = summary(project).total
    assert (total.sites, total.bare, total.pending, total.exempt) == (3, 2, 1, 1)


def test_computed_reasons_and_near_duplicates_are_counted(project, write_sites):
    write_sites("app.py", codes=["tooLong", "too_long", "too_long"])
    project.write("app.py", project.read("app.py") + "    raise ValidationError('no', code=chosen())\n")
    found = summary(project)
    assert found.reasons == [("too_long", 2), ("tooLong", 1)]
    assert found.near_duplicates == [found.reasons]
    assert found.computed == 1


def test_generic_and_unknown_sites_are_debt_that_the_ledger_can_hold(project, write_sites):
    write_sites("app.py", "no", codes=["invalid", "required"])
    project.write("app.py", project.read("app.py") + "def g(given):\n    raise ValidationError(**given)\n")
    project.guard("init")
    found = summary(project)
    assert found.total == Tally("", reasoned=1, bare=1, generic=1, unknown=1, pending=3)
    assert (found.reasons, found.generic_codes) == ([("required", 1)], [("invalid", 1)])
    for name in ("text", "markdown", "html"):
        report = project.guard("audit", "--format", name).stdout
        assert "3 sites in 1 file (1 bare, 1 generic, 1 unknown), 3 of them pending" in report


def test_usage_errors_are_in_the_share_only_where_they_are_most_of_the_sites(project, write_sites):
    project.write("cli.py", 'import click\ndef f(x):\n    raise click.BadParameter("no")\n')
    assert summary(project).total == Tally("", bare=1)
    write_sites("app.py", codes=["required", "too_long"])
    assert summary(project).total == Tally("", reasoned=2, uncounted=1)
    assert "Left out: 1 site whose framework has no place" in project.guard("audit").stdout
    assert [site["in_share"] for site in project.json("audit")["sites"]] == [True, True, False]
