"""What is written in each ecosystem."""

import pytest

from tests.conftest import DJANGO

DRF = "from rest_framework import exceptions, serializers\n"
FASTAPI = "from fastapi import HTTPException\n"
GUARD = "from guard.errors import Invalid, Location, Reason, violate\n"
ENUM = 'import enum\nclass Code(enum.Enum):\n    MISSING_PARAM = "E_MISSING"\n'
NESTED = 'ValidationError("x", code="duplicate")'

CASES = [
    (DJANGO, 'ValidationError("x")', NESTED),
    (DJANGO, 'ValidationError("x", code=None)', NESTED),
    (DJANGO, 'ValidationError("x", code="")', NESTED),
    (DJANGO, 'ValidationError("x", None, {})', 'ValidationError("x", "duplicate", {})'),
    (DJANGO, 'ValidationError(message="x",)', 'ValidationError(message="x", code="duplicate",)'),
    (DJANGO, 'ValidationError(("x"))', 'ValidationError(("x"), code="duplicate")'),
    (DJANGO, 'ValidationError(["x"])', f"ValidationError([{NESTED}])"),
    (DJANGO, 'ValidationError({"a": ["x"], k: "x"})', f'ValidationError({{"a": [{NESTED}], k: {NESTED}}})'),
    (DJANGO, 'ValidationError(({"a": "x"}))', f'ValidationError(({{"a": {NESTED}}}))'),
    (DJANGO, 'ValidationError(dict(a="x"))', f"ValidationError(dict(a={NESTED}))"),
    (DJANGO, 'ValidationError({k: "x" for k, v in d})', f"ValidationError({{k: {NESTED} for k, v in d}})"),
    (
        DJANGO,
        'ValidationError(["x", ValidationError("y", code="z")])',
        f'ValidationError([{NESTED}, ValidationError("y", code="z")])',
    ),
    (DJANGO, 'form.add_error("a", "x")', f'form.add_error("a", {NESTED})'),
    (DJANGO, 'form.add_error(None, error={"a": "x"})', f'form.add_error(None, error={{"a": {NESTED}}})'),
    ("from django import forms\n", 'form.add_error("a", "x")', f'form.add_error("a", forms.{NESTED})'),
    ("from django.forms import ValidationError as E\n", 'E(["x"])', 'E([E("x", code="duplicate")])'),
    (DRF, 'serializers.ValidationError({"a": "x"})', 'serializers.ValidationError({"a": "x"}, code="duplicate")'),
    (DRF, "exceptions.ParseError", 'exceptions.ParseError(code="duplicate")'),
    (DRF, "exceptions.ParseError()", 'exceptions.ParseError(code="duplicate")'),
    ("from pydantic_core import PydanticCustomError as E\n", 'E("", "x")', 'E("duplicate", "x")'),
    (FASTAPI, 'HTTPException(400, "x y")', 'HTTPException(400, {"code": "duplicate", "message": "x y"})'),
    (FASTAPI, 'HTTPException(400, {"a": 1})', 'HTTPException(400, {"a": 1, "code": "duplicate"})'),
    (FASTAPI, 'HTTPException(400, {"code": 400})', 'HTTPException(400, {"code": 400, "reason": "duplicate"})'),
    (FASTAPI, 'HTTPException(400, {"code": None})', 'HTTPException(400, {"code": "duplicate"})'),
    (FASTAPI, "HTTPException(400)", 'HTTPException(400, detail={"code": "duplicate"})'),
    (
        "from fastapi.exceptions import RequestValidationError as E\n",
        'E("x y")',
        'E([{"type": "duplicate", "loc": (), "msg": "x y"}])',
    ),
    ("from flask_restx import abort\n", 'abort(400, "x y")', 'abort(400, "x y", reason="duplicate")'),
    ("import probatio\n", 'probatio.Invalid("x")', 'probatio.Invalid("x", translation_key="duplicate")'),
    (GUARD + "kept = Invalid\n", 'Invalid("x")', 'violate("request", Location.BODY, Reason.DUPLICATE)'),
    (GUARD, 'violate("a", Location.PATH, Reason.INVALID)', 'violate("a", Location.PATH, Reason.DUPLICATE)'),
]


@pytest.mark.parametrize(("imports", "before", "after"), CASES, ids=[case[1] for case in CASES])
def test_a_chosen_reason(folder, imports, before, after):
    template = imports + "def f(form):\n    raise {}\n"
    assert folder.fixed(template.format(before), "duplicate") == template.format(after)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('{"error": "no good"}, 400', '{"error": "no good", "code": "duplicate"}, 400'),
        ('({"a": 1}, 400)', '({"a": 1, "code": "duplicate"}, 400)'),
        ('jsonify(error="no good"), 400', 'jsonify(error="no good", code="duplicate"), 400'),
        ('jsonify({"a": 1}), 400', 'jsonify({"a": 1, "code": "duplicate"}), 400'),
        ('"no good", 400', '{"code": "duplicate", "message": "no good"}, 400'),
    ],
)
def test_returned_bodies(folder, before, after):
    template = "from flask import jsonify\ndef f():\n    return {}\n"
    assert folder.fixed(template.format(before), "duplicate") == template.format(after)


@pytest.mark.parametrize(
    ("imports", "error"),
    [
        (FASTAPI, 'HTTPException(400, "given twice")'),
        (FASTAPI, 'HTTPException(400, {"message": "given twice"})'),
        ("from homeassistant.exceptions import ServiceValidationError as E\n", 'E("given twice")'),
        (GUARD, 'Invalid("given twice")'),
        (GUARD, 'violate("a", Location.BODY, Reason.INVALID)'),
        ("", 'ValueError("given twice")'),
    ],
)
def test_unasked_no_class_message_or_body_changes(folder, imports, error):
    folder.write("sites.toml", "[settings]\nvalue-errors = true\n")
    source = f"{imports}def f(ids):\n    if len(set(ids)) != len(ids):\n        raise {error}\n"
    assert folder.suggestion(source).reason == "duplicate"
    assert folder.fixed(source) == source


@pytest.mark.parametrize(
    ("source", "why"),
    [
        ('import wtforms\nraise wtforms.ValidationError("x")\n', "no place for a Reason"),
        ('import voluptuous\nraise voluptuous.Invalid("x")\n', "probatio"),
        ('from django.http import HttpResponseBadRequest as R\nR(b"x y")\n', "not plain text"),
        ('from starlette.exceptions import HTTPException as E\nraise E(400, "x y")\n', "fails on a dict"),
        (DJANGO + 'ALL = {"a": "x"}\ndef f():\n    raise ValidationError(ALL)\n', "outside its function"),
        (DJANGO + 'def f():\n    all = ["x"]\n    log(", ".join(all))\n    raise ValidationError(all)\n', "line 4"),
        (DJANGO + 'def f(**k):\n    raise ValidationError("x", **k)\n', "may already pass"),
        (DJANGO + 'raise ValidationError("x", code="a" if b else None)\n', "can be empty"),
        (DJANGO + "class E(ValidationError):\n    def __init__(self):\n        pass\nraise E()\n", "takes no Reason"),
        ('import flask\nflask.abort(400, "x y")\n', "first add an error handler"),
        ('def f():\n    raise ValueError("x")\n', "no sentence for odd"),
    ],
)
def test_what_would_not_work_is_refused(folder, source, why):
    assert why in folder.refusal(source, "odd")


def test_a_value_error_becomes_a_violation_with_its_field_limit_and_comments(folder):
    source = '"""Doc."""\n\n\ndef f(tag: str):\n    if len(tag) > 64:\n        raise {} from None\n'
    assert folder.fixed(source.format('ValueError(  # why\n            "#1"\n        )'), "too_long") == source.format(
        'violate(\n            # why\n            "tag", Location.BODY, Reason.TOO_LONG, limit=64, unit="chars"'
        "\n        )"
    ).replace('"""\n', '"""\n\nfrom guard.errors import Location, Reason, violate\n')


@pytest.mark.parametrize(("reason", "ending"), [("too_large", "TOO_LARGE, limit=MAX)"), ("too_few", "TOO_FEW)")])
def test_a_limit_holds_only_for_a_bound_in_its_direction(folder, reason, ending):
    assert ending in folder.fixed('def f(n):\n    if n > MAX:\n        raise ValueError("x")\n', reason)


def test_a_header_is_located(folder):
    source = 'def f(request):\n    if not request.headers.get("X-Key"):\n        raise ValueError("x")\n'
    assert 'violate("X-Key", Location.HEADER, Reason.REQUIRED)' in folder.fixed(source, "required")


def test_the_code_that_django_ignored_is_moved_to_where_it_counts(folder):
    fixed = folder.fixed(DJANGO + 'raise ValidationError({"a": "x"}, code="taken")\n')
    assert fixed.endswith('raise ValidationError({"a": ValidationError("x", code="taken")})\n')


def test_a_factory_is_given_the_reason_by_its_own_parameter(folder):
    factory = DJANGO + "def bad(text, reason=None):\n    return ValidationError(text, code=reason)\n"
    assert 'bad("too long", reason="too_long")' in folder.fixed(factory + 'raise bad("too long")\n')


def test_a_subclass_that_words_its_message_by_the_code_is_not_sure(folder):
    source = DJANGO + (
        "class E(ValidationError):\n    def __init__(self, text: str, code=None):\n"
        '        super().__init__(f"{code}: {text}" if code else text, code=code)\nraise E("too long")\n'
    )
    assert not folder.suggestion(source).sure


@pytest.mark.parametrize(
    ("setting", "written"),
    [('keyword = "why"', 'why="too_long"'), ("position = 1", 'kind="too_long"')],
)
def test_a_declared_error(folder, setting, written):
    folder.write("sites.toml", f'[errors."app.E"]\n{setting}\n')
    source = 'class E(Exception):\n    def __init__(self, text, kind=None, why=None): ...\nraise E("too long")\n'
    assert f'E("too long", {written})' in folder.fixed(source)


@pytest.mark.parametrize(
    ("definition", "advice"),
    [
        ("class E(Exception):\n    def __init__(self, text): ...", "E.__init__ takes no Reason; add a parameter `code"),
        ("class E(Exception): ...", "E.__init__ takes no Reason; add a parameter `code"),
        ("class E(Exception):\n    def __init__(self, text, **more):\n        super().__init__(**more)", "no Reason"),
        ("@dataclasses.dataclass\nclass E(Exception):\n    text: str", "E takes no Reason"),
        (ENUM + "class E(Exception):\n    def __init__(self, text, code: Code | None = None): ...", "members of Code"),
        ("class E(Exception):\n    def __init__(self, text, code: int = None): ...", "are numbers"),
        ("class E(Exception):\n    def __init__(self, text, code=None): ...\nE('a', code=1001)", "are numbers"),
    ],
)
def test_a_declared_error_gets_nothing_that_it_cannot_take(folder, definition, advice):
    folder.write("sites.toml", '[errors."app.E"]\nkeyword = "code"\n')
    source = f'{definition}\nraise E("too long")\n'
    assert folder.fixed(source) == source
    assert advice in folder.refusal(source, "too_long")


@pytest.mark.parametrize(
    ("definition", "written"),
    [
        ("@dataclasses.dataclass\nclass E(Exception):\n    text: str\n    code: str = ''", '"required"'),
        (ENUM + "class E(Exception):\n    def __init__(self, text, code: Code = None): ...", "Code.MISSING_PARAM"),
    ],
)
def test_a_declared_error_gets_its_own_sort_of_code(folder, definition, written):
    folder.write("sites.toml", '[errors."app.E"]\nkeyword = "code"\n')
    assert folder.fixed(f'{definition}\nraise E("It is required")\n').endswith(f", code={written})\n")


def test_a_number_is_written_as_one(folder):
    folder.write("sites.toml", '[errors."app.E"]\nkeyword = "code"\n')
    source = "class E(Exception):\n    def __init__(self, text, code=None): ...\nE('a', code=1001)\nraise E('b')\n"
    assert "E('b', code=1002)" in folder.fixed(source, "1002")


@pytest.mark.parametrize(
    ("imports", "before", "after"),
    [
        (DJANGO, 'ValidationError("twice", code="invalid")', 'ValidationError("twice", code="duplicate")'),
        (FASTAPI, 'HTTPException(400, {"code": "bad_request"})', 'HTTPException(400, {"code": "duplicate"})'),
        (
            FASTAPI,
            'HTTPException(400, {"error": {"type": "invalid"}})',
            'HTTPException(400, {"error": {"type": "duplicate"}})',
        ),
    ],
)
def test_a_generic_code_is_replaced_but_not_unasked(folder, imports, before, after):
    template = imports + "def f(ids):\n    if len(set(ids)) != len(ids):\n        raise {}\n"
    assert folder.fixed(template.format(before)) == template.format(before)
    folder.run(unsafe=True)
    assert folder.read() == template.format(after)


def test_an_unknown_site_takes_a_chosen_reason(folder):
    source = DJANGO + "def f(x):\n    raise ValidationError(lookup(x){})\n"
    assert folder.fixed(source.format(""), "odd") == source.format(', code="odd"')


HOME_ASSISTANT = """\
from homeassistant.exceptions import ServiceValidationError
from .const import DOMAIN

def f():
    raise ServiceValidationError({})
"""


def test_home_assistant_needs_the_translation_first(folder):
    advice = 'add "duplicate": {"message": "Twice"} under "exceptions"'
    assert advice in folder.refusal(HOME_ASSISTANT.format('"Twice"'), "duplicate")


def test_home_assistant_gets_a_domain_and_a_key_and_no_message(folder):
    folder.write("strings.json", '{"exceptions": {"duplicate": {"message": "Twice"}}}')
    fixed = folder.fixed(HOME_ASSISTANT.format('"Twice"'), "duplicate")
    assert fixed == HOME_ASSISTANT.format('translation_domain=DOMAIN, translation_key="duplicate"')


def test_a_message_that_two_sites_share_is_wrapped_once(folder):
    source = DJANGO + (
        "def f(x):\n    errors = []\n    errors.append({})\n"
        "    if x:\n        raise ValidationError(errors)\n    raise ValidationError(errors)\n"
    )
    assert folder.fixed(source.format('"x"'), "duplicate") == source.format(NESTED)


def test_the_texts_of_a_caught_error_each_get_the_reason(folder):
    source = DJANGO + 'try:\n    go()\nexcept ValidationError as e:\n    raise ValidationError({{"a": {}}})\n'
    fixed = folder.fixed(source.format("e.messages"), "odd")
    assert fixed == source.format('[ValidationError(text, code="odd") for text in e.messages]')


def test_a_generic_code_is_replaced_in_a_call_of_a_helper(folder):
    helper = FASTAPI + 'def bad(error, text):\n    return HTTPException(400, {"error": error, "detail": text})\n'
    assert 'bad("odd", "x y")' in folder.fixed(helper + 'raise bad("invalid_request", "x y")\n', "odd")


def test_a_list_of_reasons_has_one_for_each_message(folder):
    assert "which are 2" in folder.refusal(DJANGO + 'raise ValidationError(["x", "y"])\n', "one two three")
