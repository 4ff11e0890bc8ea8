"""Each rule's examples do what they say, and the reference page has them all."""

import re
from pathlib import Path

import pytest

import guard
from guard.ratchet.rules import RULES
from tests.ratchet.steps import failing, put

PAGE = Path(__file__).parents[2] / "docs/rules.md"
ERRORS = [rule for rule in RULES.values() if rule.severity == "error"]


@pytest.mark.parametrize("rule", ERRORS, ids=lambda rule: rule.name)
def test_examples(project, rule):
    put(project, {"app.py": rule.good.source, "sites.toml": rule.good.ledger})
    assert failing(project) == set()
    project.commit()
    put(project, {"app.py": rule.bad.source, "sites.toml": rule.bad.ledger})
    assert failing(project, base="HEAD" if rule.needs_base else None) == {rule.name}


def test_page_has_every_rule_in_order():
    rows = re.findall(r"^\| `([a-z-]+)` \| (error|notice) \| (.+?) \|", PAGE.read_text(encoding="utf-8"), re.MULTILINE)
    assert rows == [(rule.name, rule.severity, rule.summary) for rule in RULES.values()]


def test_every_rule_that_the_source_reports_is_in_the_table():
    source = "".join(file.read_text(encoding="utf-8") for file in Path(guard.__file__).parent.glob("ratchet/*.py"))
    named = set(re.findall(r'"([a-z]+-[a-z]+|moved|waiver)"', source))
    assert named == set(RULES)
