"""An edit to a project's own error class that stops its codes from reaching clients fails the check."""

import pytest

import guard

APP = """\
from fastapi import FastAPI, HTTPException
from fastapi.responses import JSONResponse
app = FastAPI()

class Refused(BASE):
    status_code = 400

    def __init__(self, text, code=None):
        super().__init__(ARGUMENTS)
        self.text = text
        self.code = code

    def to_dict(self):
        return {"code": self.code, "message": self.text}

@app.exception_handler(Refused)
def answer(request, error):
    return JSONResponse(error.to_dict(), error.status_code)

def buy(count):
    if count > 3:
        raise Refused("Buy fewer", "too_many")
"""
PLAIN = APP.replace("BASE", "Exception").replace("ARGUMENTS", "text")
OF_A_FRAMEWORK = APP.replace("BASE", "HTTPException").replace("ARGUMENTS", "400, text")


def verdicts(project, source):
    project.write("app.py", source)
    return [(site.verdict, *site.reasons) for site in guard.audit(project.root).sites if site.scope == "buy"]


@pytest.mark.parametrize("source", [PLAIN, OF_A_FRAMEWORK], ids=["plain", "of a framework"])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        (', "too_many"', ""),
        ("self.code = code", "self.code = None"),
        ("self.code = code", "if code: pass"),
        ("text, code=None", "text, field=None, code=None"),
    ],
)
def test_a_code_that_is_no_longer_kept_is_lost(project, source, old, new):
    assert verdicts(project, source) == [("reasoned", "too_many")]
    project.guard("init")
    assert guard.check(project.root, locked=True)
    project.edit("app.py", old, new)
    assert "missing-reason" in {finding.rule for finding in guard.check(project.root).errors}


def test_a_code_that_to_dict_leaves_out_is_no_reason(project):
    assert verdicts(project, PLAIN.replace('"code": self.code, ', "")) == [("bare",)]


def test_init_hides_the_code_of_a_subclass(project):
    source = PLAIN.replace('Refused("Buy fewer", "too_many")', 'TooMany("Buy fewer")')
    source += 'class TooMany(Refused):\n    code = "too_many"\n'
    assert verdicts(project, source) == [("bare",)]
    assert verdicts(project, source.replace("= code", "= code or self.code")) == [("reasoned", "too_many")]


def test_a_code_in_a_payload(project):
    source = PLAIN.replace("code=None", "payload=None").replace("self.code = code", "self.payload = payload")
    source = source.replace('"code": self.code', "**(self.payload or {})")
    assert verdicts(project, source.replace('"too_many"', '{"code": "too_many"}')) == [("reasoned", "too_many")]
    assert verdicts(project, source.replace('"too_many"', '{"limit": 3}')) == [("bare",)]


def test_a_code_among_other_keywords(project):
    source = PLAIN.replace("code=None", "**more").replace("= code", '= more.get("code")')
    assert verdicts(project, source.replace('"too_many"', 'code="too_many"')) == [("reasoned", "too_many")]
    assert verdicts(project, source.replace('"too_many"', "limit=3")) == [("bare",)]


@pytest.mark.parametrize("name", ["type(self).__name__", "self.__class__.__name__"])
def test_the_name_of_the_class_stands_in_for_a_code(project, name):
    source = PLAIN.replace("= code", f"= code or {name}").replace(', "too_many"', "") + "class TooMany(Refused): ..."
    assert verdicts(project, source) == [("generic", "Refused")]
    assert verdicts(project, source.replace("raise Refused", "raise TooMany")) == [("reasoned", "TooMany")]


def test_a_dataclass_is_given_only_its_fields(project):
    init = PLAIN[PLAIN.index("    status_code = 400") : PLAIN.index("    def to_dict")]
    fields = "    status_code: ClassVar[int] = 400\n    text: str\n    code: str | None = field(default=None)\n"
    source = PLAIN.replace(init, fields).replace("class Refused", "@dataclass\nclass Refused")
    assert verdicts(project, source) == [("reasoned", "too_many")]
    assert verdicts(project, source.replace(', "too_many"', "")) == [("bare",)]


def test_a_fault_of_the_servers_own_set_up_is_no_site(project):
    source = PLAIN[: PLAIN.index("    if count")] + "    try: connect(HOST)\n    except ConnectionError as error:\n"
    source += "        raise Refused(str(error))\n"
    assert verdicts(project, source) == []
    assert verdicts(project, source.replace("HOST", "count")) == [("bare",)]
