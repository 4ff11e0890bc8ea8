"""A table under `[errors]` follows its class, and cannot be changed so as to hide a site."""

import pytest

from guard.ledger import read
from tests.ratchet.steps import STRICT, assert_routine, begin, entries, error, failing, function, put, update

TABLE = '# Raised by every view.\n[errors."shop.errors.Refused"]\nkeyword = "code"\n'
DEFINITION = "class Refused(Exception):\n    def __init__(self, message, code=None): ...\n"
VIEW = "from shop.errors import Refused\n" + function(
    "add", error("too many", "too_many", "Refused"), error("out of stock", cls="Refused")
)


@pytest.fixture(params=["", "src/"])
def shop(request, project):
    project.package = f"{request.param}shop"
    files = {"__init__.py": "", "errors.py": DEFINITION, "views.py": VIEW}
    begin(project, {f"{project.package}/{name}": source for name, source in files.items()}, STRICT + TABLE)
    return project


MOVED_VIEW = VIEW.replace("shop.errors", "shop.faults")
CHANGES = {
    "module renamed": ({"errors.py": None, "faults.py": DEFINITION, "views.py": MOVED_VIEW}, "shop.faults.Refused"),
    "class moved": ({"errors.py": "", "faults.py": DEFINITION, "views.py": MOVED_VIEW}, "shop.faults.Refused"),
    "class moved and imported back": (
        {"errors.py": "from shop.faults import Refused\n", "faults.py": DEFINITION},
        "shop.errors.Refused",
    ),
    "class renamed": (
        {"errors.py": DEFINITION.replace("Refused", "Denied"), "views.py": VIEW.replace("Refused", "Denied")},
        "shop.errors.Denied",
    ),
    "feature deleted": ({"errors.py": "", "views.py": None}, None),
}


@pytest.mark.parametrize("name", CHANGES)
def test_one_update_follows_the_class(shop, name):
    files, declared = CHANGES[name]
    put(shop, {f"{shop.package}/{path}": source for path, source in files.items()})
    assert_routine(shop)
    text = shop.read("sites.toml")
    assert [each.name for each in read.parse(text).errors] == [declared] * bool(declared)
    assert "# Raised by every view." in text
    assert [len(entry.pending) for entry in entries(shop).values()] == [1] * bool(declared)


def test_a_committed_move_of_the_module_does_not_end_the_guard_unseen(shop):
    put(shop, {f"{shop.package}/{path}": source for path, source in CHANGES["module renamed"][0].items()})
    shop.commit()
    update(shop, retire=["**"])
    assert failing(shop) == {"missing-site"}
    update(shop, base="HEAD~")
    assert failing(shop, locked=True) == set()
    assert [len(entry.pending) for entry in entries(shop).values()] == [1]


@pytest.mark.parametrize("table", ["", TABLE + "status = 500\n", TABLE + 'ignore = "noisy"\n'])
def test_a_table_cannot_be_removed_or_weakened(shop, table):
    shop.edit("sites.toml", TABLE, table)
    update(shop, retire=["**"])
    assert "ledger-loosened" in failing(shop, base="HEAD")


@pytest.mark.parametrize("keys", ["status = 500", 'reason = { fixed = "refused" }'])
def test_a_new_table_cannot_hide_a_frameworks_errors(library, keys):
    library.edit("sites.toml", "[sites", f'[errors."django.core.exceptions.ValidationError"]\n{keys}\n\n[sites')
    update(library, retire=["**"])
    assert "ledger-loosened" in failing(library, base="HEAD")
