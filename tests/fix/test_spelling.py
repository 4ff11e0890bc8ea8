"""A Reason is written as the project already spells it."""

import pytest

from guard.errors import Invalid
from tests.conftest import DRF

BARE = 'def f():\n    raise ValidationError("the name is too long")\n'
CODES = 'import enum\nclass Code(enum.{}):\n    TOO_LONG = "name.long"\n    OTHER = "other"\n'


@pytest.fixture
def shop(folder):
    folder.write("shop/__init__.py", "")
    folder.write("shop/codes.py", CODES.format("StrEnum"))
    return folder


def register(folder, *entries):
    folder.write("sites.toml", f"[settings]\nregistry = {list(entries)}\n")


@pytest.mark.parametrize(
    ("used", "expected"),
    [
        (["max_length"], "max_length"),
        (["max_length", "too_long"], "too_long"),
        (["tooLong"], "tooLong"),
        (["NO_STOCK", "CLOSED"], "TOO_LONG"),
        (["no-stock", "shop-closed"], "too-long"),
        (["no_stock"], "too_long"),
    ],
)
def test_literal_codes(folder, used, expected):
    folder.write("other.py", DRF + "".join(f'ValidationError("x", code="{code}")\n' for code in used))
    assert f'code="{expected}"' in folder.fixed(DRF + BARE)


def test_a_member_of_the_registry_is_imported(shop):
    register(shop, "shop.codes.Code")
    assert shop.fixed(DRF + BARE) == DRF + "from shop.codes import Code\n" + BARE.replace(
        '")', '", code=Code.TOO_LONG)'
    )


def test_a_member_that_is_no_string_gives_its_value(shop):
    shop.write("shop/codes.py", CODES.format("Enum"))
    register(shop, "shop.codes.Code")
    assert "code=Code.TOO_LONG.value" in shop.fixed(DRF + BARE)


def test_an_enum_that_other_sites_use_needs_no_registry(shop):
    shop.write("other.py", DRF + 'from shop.codes import Code\nValidationError("x", code=Code.OTHER.value)\n')
    assert "code=Code.TOO_LONG.value" in shop.fixed(DRF + BARE)


@pytest.mark.parametrize(
    ("imported", "name"), [("from shop import codes", "codes.Code"), ("from shop.codes import Code as C", "C")]
)
def test_the_files_own_import_is_used(shop, imported, name):
    register(shop, "shop.codes.Code")
    start = f"{DRF}{imported}\n"
    assert shop.fixed(start + BARE) == start + BARE.replace('")', f'", code={name}.TOO_LONG)')


def test_an_import_that_would_close_a_cycle_gives_way_to_the_value(shop):
    register(shop, "shop.codes.Code")
    shop.write("shop/codes.py", "from . import views\n" + CODES.format("StrEnum"))
    assert 'code="name.long"' in shop.fixed(DRF + BARE, path="shop/views.py")


@pytest.mark.parametrize("given", ["other", "OTHER", "Code.OTHER"])
def test_a_member_is_chosen_by_value_or_name(shop, given):
    register(shop, "shop.codes.Code")
    assert "code=Code.OTHER" in shop.fixed(DRF + BARE, given)


def test_nothing_outside_the_registry_is_written(folder):
    register(folder, "no_stock")
    assert "registry" in folder.suggestion(DRF + BARE).doubt
    assert folder.fixed(DRF + BARE) == DRF + BARE
    with pytest.raises(Invalid, match="nearest: no_stock"):
        folder.run("too_long")
