"""A finding names the step that clears it."""

import pytest

from tests.ratchet.steps import STRICT, begin, check, failing, module, update

OWN = "class Refused(Exception):\n    def __init__(self, text, code=None):\n        self.code = code\n"
TABLE = '[errors."app.Refused"]\nkeyword = "code"\n'


def subclass(base, parameters, passed):
    return (
        f"class Late({base}):\n    def __init__(self, text, {parameters}):\n        super().__init__(text, {passed})\n"
    )


@pytest.mark.parametrize(
    ("late", "advice"),
    [
        ("class Late(Refused): ...\n", "give it code=,"),
        (subclass("Refused", "code=None", "code"), "give it code=,"),
        (subclass("Refused", "why=None", "code=why"), "give it one,"),
        (subclass("ValidationError", "code=None", "code=code"), "give it code=,"),
        (subclass("ValidationError", "**more", "**more"), "give it code=,"),
        ("def Late(text, code=None):\n    return ValidationError(text, code=code)\n", "give it code=,"),
    ],
)
def test_the_advice_names_a_keyword_only_if_the_call_takes_it(project, late, advice):
    project.write("sites.toml", STRICT + TABLE)
    project.write("app.py", module(OWN, late, 'def book():\n    raise Late("It is too late.")\n'))
    (finding,) = check(project).errors
    assert finding.advice.startswith(advice)


def test_update_names_the_base_that_shows_a_committed_move(project):
    refusal = '    if days > 28:\n        raise ValidationError("{}")\n'
    begin(project, {"app.py": module("def lend(days):\n", refusal.format("That is too long a loan"))})
    start = project.git("rev-parse", "--short", "HEAD").strip()
    helper = "def check_days(days):\n" + refusal.format("Four weeks at most")
    project.write("app.py", module("def lend(days):\n    check_days(days)\n", helper))
    project.commit()
    assert f"guard update --base {start}" in project.guard("update", exit=1).stdout
    assert f"guard update --base {start}" in project.guard("check", exit=1).stdout
    update(project, base=start)
    assert failing(project, locked=True) == set()
