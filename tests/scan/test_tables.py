"""One schema serves the built-in frameworks and `[errors]`."""

import re
from pathlib import Path
from typing import get_args

import pytest

from guard.conventions import tables
from guard.conventions.builtin import FOLDER, frameworks
from guard.conventions.catalog import Catalog
from guard.conventions.schema import Body, Counts, Form
from guard.ledger import read
from tests.scan.marked import expect
from tests.scan.test_ecosystems import CASES


@pytest.mark.parametrize("convention", frameworks().conventions, ids=lambda convention: convention.name)
def test_a_ledger_can_say_all_that_a_framework_does(convention):
    from_ledger = tables.from_table(convention.name, tables.to_table(convention))
    assert vars(from_ledger) == vars(convention) | {"framework": ""}


@pytest.mark.parametrize("framework", ["tornado", "grpc"])
def test_a_framework_can_be_added_from_a_ledger(framework, monkeypatch):
    def without_it(declared, statuses):
        catalog = Catalog(
            declared, statuses, [each for each in frameworks().conventions if each.framework != framework]
        )
        assert not any(convention.framework == framework for convention in catalog.conventions)
        return catalog

    monkeypatch.setattr("guard.scan.values.project.catalog_for", without_it)
    monkeypatch.setattr("guard.scan.vocabulary.catalog_for", without_it)
    expect(CASES[framework].replace("#= ", "# "))
    data = (FOLDER / f"{framework}.toml").read_text().partition("[idioms]")[0]
    expect(CASES[framework], config=read.parse(data).config)


def test_conventions_of_one_name_do_not_shadow_each_other():
    ledger = """
        [errors."rpc.Context.abort"]
        form = "method"
        receiver = "^call$"
        status = { position = 0, refusals = ["BAD_ARGUMENT"] }
        reason = { keyword = "why" }
        """
    source = """
        import rpc

        def handle(call, api):
            call.abort(rpc.Status.BAD_ARGUMENT, "It is too long", why="too_long")  #= reasoned:too_long
            call.abort(rpc.Status.GONE, "It is gone")
            api.abort(400, "It is too long")  #= bare
        """
    expect(source, config=read.parse(ledger).config)


@pytest.mark.parametrize(
    ("table", "said"),
    [
        ("stauts = 400", "did you mean status?"),
        ("status = { keywrod = 'a' }", "did you mean keyword?"),
        ("status = true", "a table that says where it is"),
        ("form = 'class'", 'one of "error"'),
        ("receiver = '('", "a regular expression"),
        ("keyword = 'a'\nreason = { position = 1 }", "left out"),
    ],
)
def test_a_wrong_table_is_refused(table, said):
    with pytest.raises(ValueError, match=r"errors\.") as refusal:
        read.parse(f'[errors."shop.Refused"]\n{table}')
    assert said in str(refusal.value)


PAGE = (Path(__file__).parents[2] / "docs/conventions.md").read_text()


def test_the_manual_has_every_key_and_choice():
    words = [*tables._KEYS, *tables._SLOT_KEYS, *get_args(Form), *get_args(Body), *get_args(Counts)]
    assert [word for word in words if not re.search(rf'`"?{word}[ "`]', PAGE)] == []


def test_the_manuals_tables_open_and_its_example_is_what_init_writes(project):
    first, *others = re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL)
    assert all(read.parse(table).errors for table in others)
    project.write("shop.py", re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1])
    project.guard("init")
    assert first in project.read("sites.toml")
