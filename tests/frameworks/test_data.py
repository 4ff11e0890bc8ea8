"""The files in guard/conventions/frameworks agree with the cases, the libraries and the manual."""

import re

import pytest

from guard.conventions.builtin import frameworks, one_for_each_name
from guard.grouping import grouped
from tests.frameworks.applications import APPS, NEED_A_NEWER_PYTHON, ROOT, run_module
from tests.scan.marked import expect

CONVENTIONS = frameworks().conventions
FORMS_WITH_A_NAME = ("error", "response", "method", "exit", "validator")
FORMS_OF_NO_FRAMEWORK = ("collector", "opaque-helper")
BY_FILE = grouped(CONVENTIONS, lambda convention: convention.framework)
PAGE = (ROOT / "docs/frameworks.md").read_text(encoding="utf-8")
ROW = re.compile(r"^\| \[.*\]\(\.\./guard/conventions/frameworks/(\w+)\.toml\).* \| (.*) \| (.*) \|$", re.MULTILINE)


def names_of(conventions):
    return {convention.short_name for convention in one_for_each_name(conventions)}


def test_each_place_for_a_reason_has_a_case_that_sends_one():
    sent = {
        (site.kind, app.bases.get(site.error, site.error))
        for app in APPS
        for site in app.sites
        if site.verdict != "bare"
    }
    without_a_case = []
    for convention in CONVENTIONS:
        can_be_run = convention.framework not in NEED_A_NEWER_PYTHON and convention.form not in FORMS_OF_NO_FRAMEWORK
        if convention.can_carry and can_be_run:
            if not any((convention.kind, name) in sent for name in names_of([convention])):
                without_a_case.append(convention.name)
    assert without_a_case == []


def test_names_statuses_and_codes_are_those_of_the_libraries():
    assert run_module("tests.frameworks.libraries").splitlines() == []


def test_the_manual_has_a_row_for_each_file():
    assert sorted(file for file, _, _ in ROW.findall(PAGE)) == sorted(BY_FILE)


@pytest.mark.parametrize(("file", "sites", "reason"), ROW.findall(PAGE), ids=lambda cell: cell[:16])
def test_a_row_of_the_manual_says_what_its_file_says(file, sites, reason):
    conventions = BY_FILE[file]
    shown = set(re.findall(r"`(?:[\w.]+\.)?(\w+)`", sites))
    assert shown <= names_of(conventions)
    for convention in conventions:
        if convention.form in FORMS_WITH_A_NAME:
            assert shown & names_of([convention]), convention.name
        if slot := convention.reason:
            places = (*slot.keywords, *slot.attributes)
            assert not places or f"`{places[0]}`" in reason, convention.name
        assert not convention.reason_in_body or "body" in reason, convention.name
    assert (reason == "nowhere") == (not any(convention.can_carry for convention in conventions))


@pytest.mark.parametrize("example", re.findall(r"^```python\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL))
def test_examples_in_the_manual(example):
    expect(example.replace("  # site: ", "  #= "))
