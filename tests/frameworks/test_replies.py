"""What the guard says of each case is what a client gets from the real framework."""

import re

import pytest

from tests.frameworks.applications import APPS

REFUSALS = (400, 413, 422, "INVALID_ARGUMENT", "OUT_OF_RANGE", "INVALID_PARAMS")
CODE = re.compile(r"[A-Za-z]+(_[A-Za-z]+)+|(urn|https):\S+|\d{4}")
"""How the applications spell their codes: `too_long`, `urn:shop:too-long` or 1042."""


def cases(prefix):
    return [case for app in APPS for case in app.cases if case.name.lower().startswith(prefix)]


def codes_in(reply, app):
    return set(filter(CODE.fullmatch, reply.values)) - app.stock_codes


@pytest.mark.parametrize("case", cases("refuses"), ids=str)
def test_a_refusal_is_a_site_with_the_codes_that_the_client_gets(case):
    reply = case.reply()
    assert reply.status is None or reply.status in REFUSALS
    assert reply.body is not None
    assert case.sites
    reasons = set()
    for site in case.sites:
        assert reply.status is None or site.status in (None, reply.status)
        assert site.verdict in (("reasoned", "generic") if site.reasons else ("bare",))
        reasons.update(site.reasons)

    if any(site.needs_handler for site in case.sites):
        assert not reasons & reply.values
    reply = case.reply_with_reasons()
    assert reasons <= reply.values
    assert codes_in(reply, case.app) <= reasons


@pytest.mark.parametrize("case", cases("hides"), ids=str)
def test_a_code_that_cannot_be_read_is_not_called_missing(case):
    assert codes_in(case.reply(), case.app)
    assert [site.verdict for site in case.sites] == ["unknown"]


@pytest.mark.parametrize("case", cases("crashes"), ids=str)
def test_a_code_that_makes_the_framework_fail_is_no_reason(case):
    assert case.reply().status == 500
    assert [site.verdict for site in case.sites] == ["bare"]


@pytest.mark.parametrize("case", cases("lookalike"), ids=str)
def test_a_lookalike_is_no_site(case):
    assert case.reply().status not in REFUSALS
    assert not case.sites


@pytest.mark.parametrize("app", APPS, ids=str)
def test_every_site_is_in_a_case(app):
    assert app.sites == [site for case in app.cases for site in case.sites]
