"""Reasons, aggregates, subclasses and factories."""

import pytest

from guard.scan import limits
from tests.conftest import DJANGO, DRF
from tests.scan.marked import expect, sites


def in_function(body):
    return "def f(self, x, form, **options):\n" + "".join(f"    {line}\n" for line in body.split("\n"))


def when_caught(body, caught="ValidationError"):
    return in_function(f"try:\n    x()\nexcept {caught} as e:\n    " + body.replace("\n", "\n    "))


@pytest.mark.parametrize(
    "body",
    [
        "raise ValidationError(form.errors.as_data())",
        'raise ValidationError({"a": x.error_list})',
        "errors = []\nx(errors)\nraise ValidationError(errors)",
        "errors = []\nerrors.extend(x())\nraise ValidationError(errors)",
        "errors = defaultdict(list)\nerrors[x] += form.errors.as_data()\nraise ValidationError(dict(errors))",
        'errors = {}\nerrors.setdefault(x, []).append(ValidationError("a", "b"))  #= reasoned:b\nraise ValidationError(errors)',
        'raise ValidationError([ValidationError(f"{n}", "b") for n in x])  #= reasoned:b',
        'raise ValidationError([ValidationError("a")], code="ignored")  #= bare',
    ],
)
def test_aggregates(body):
    expect(in_function(body), DJANGO)


@pytest.mark.parametrize(
    "body",
    [
        "raise ValidationError(e)",
        'raise ValidationError({"a": e}, code="ignored")',
        "raise ValidationError(e.error_dict)",
        "raise ValidationError(prefixed(e, x))",
        "raise ValidationError(e.update_error_dict({}))",
        "raise ValidationError([error for error in e.error_list])",
        "form.add_error(None, e)",
        "raise ValidationError(str(e))  #= bare",
        "raise ValidationError(e.message)  #= bare",
        "raise ValidationError(e.messages[0])  #= bare",
        'raise ValidationError(e.messages, code="ignored")  #= bare',
        'raise ValidationError(f"{e}")  #= bare',
        'raise ValidationError([e, "and more"])  #= bare',
        "raise ValidationError(e.message, code=e.code)  #= reasoned",
        'e.code = "late"  #= reasoned:late',
        'for error in e.error_list:\n    error.code = "late"  #= reasoned:late',
        "e.code = None  #= bare",
        'x.code = "late"',
    ],
)
def test_a_caught_validation_error(body):
    expect(when_caught(body), DJANGO)


def test_other_caught_errors():
    expect(when_caught("raise ValidationError(e)  #= bare", "KeyError"), DJANGO)
    expect(when_caught("raise ValidationError(e)  #= bare", "(ValidationError, KeyError)"), DJANGO)
    expect(when_caught('e.code = "late"', "KeyError"), DJANGO)
    expect(when_caught("raise ValidationError(e.errors())", "pydantic.ValidationError"), DRF + "import pydantic\n")


@pytest.mark.parametrize(
    "body",
    [
        'raise ValidationError("a", code="")  #= bare',
        'raise ValidationError("a", None)  #= bare',
        'code = None\nraise ValidationError("a", code=code)  #= bare',
        'raise ValidationError("a", code="b" if x else None)  #= bare',
        'raise ValidationError("a", code="invalid")  #= generic:invalid',
        'raise ValidationError("a", code="b" if x else "c")  #= reasoned:b:c',
        'raise ValidationError("a", code=x.code)  #= reasoned',
        'raise ValidationError("a", code=f"bad_{x}")  #= reasoned',
        'raise ValidationError(message="a", params={}, code="b")  #= reasoned:b',
        'code = "b"\ncode = "c"\nraise ValidationError("a", code=code)  #= reasoned:c',
        'raise ValidationError("a", **{"code": "b"})  #= reasoned:b',
        'extra = {"params": x}\nraise ValidationError("a", **extra)  #= bare',
        'error = ValidationError("a")  #= reasoned:b\nerror.code = "b"\nraise error',
        'raise ValidationError("a", **options)  #= unknown',
        "raise ValidationError(*x)  #= unknown",
        "raise ValidationError(x)  #= unknown",
        'raise ValidationError({"a": x})  #= unknown',
        'raise ValidationError({"a": "b"}, **options)  #= bare',
        'raise ValidationError(x, code="b")  #= reasoned:b',
        'raise ValidationError(self.error_messages["a"])  #= bare',
        'raise ValidationError(_("a") % x)  #= bare',
        'raise ValidationError(", ".join(x))  #= bare',
        'errors = []\nerrors.append("a")\nraise ValidationError(errors, code="ignored")  #= bare',
        'errors = []\nerrors += [_("a")]\nraise ValidationError(errors)  #= bare',
        'errors = {}\nerrors.update(a="b")\nraise ValidationError(errors)  #= bare',
        'if x: raise ValidationError("a")  #= bare\nelse: x = 1; raise ValidationError("a", "b")  #= reasoned:b',
        'match x:\n    case 1: raise ValidationError("a")  #= bare',
        'return lambda: ValidationError("a")  #= bare',
    ],
)
def test_django(body):
    expect(in_function(body), DJANGO)


def test_a_reason_from_a_constant_or_an_enum():
    expect(
        """
        import codes
        from codes import Choice, Code, LATE

        class Check:
            code = "own"
            def __call__(self):
                ValidationError("a", self.code)  #= reasoned:own

        ValidationError("a", LATE)  #= reasoned:late
        ValidationError("a", codes.NONE)  #= bare
        ValidationError("a", Code.BIG)  #= reasoned:too_big
        ValidationError("a", Code.BIG.value)  #= reasoned:too_big
        ValidationError("a", Code.SMALL)  #= reasoned:small
        ValidationError("a", Choice.ODD)  #= reasoned:odd
        """,
        DJANGO,
        codes="""
        from enum import StrEnum, auto
        from django.db import models
        LATE = "late"
        NONE = None
        class Code(StrEnum):
            BIG = "too_big"
            SMALL = auto()
        class Choice(models.TextChoices):
            ODD = "odd", "An odd one"
        """,
    )


def test_subclasses_supply_reasons():
    expect(
        """
        class Fixed(ValidationError):
            def __init__(self, name):
                super().__init__(f"{name} is taken", code="taken")
        class Default(ValidationError):
            def __init__(self, message, code="late"):
                ValidationError.__init__(self, message, code)
        class Forwards(Default):
            def __init__(self, *args, extra=None, **kwargs):
                super().__init__(*args, **kwargs)
        class SetsDefault(ValidationError):
            def __init__(self, *args, **kwargs):
                kwargs.setdefault("code", "odd")
                super().__init__(*args, **kwargs)
        class Drops(ValidationError):
            def __init__(self, message, code):
                super().__init__(message)
        class Assigns(ValidationError):
            def __init__(self, message):
                super().__init__(message)
                self.code = "set"
        class Many(ValidationError):
            def __init__(self, errors):
                super().__init__("several things are wrong")

        def f(form, **options):
            Fixed("a")  #= reasoned:taken
            Default("a")  #= reasoned:late
            Default("a", code=None)  #= bare
            Forwards("a", extra=1)  #= reasoned:late
            Forwards("a", "early")  #= reasoned:early
            Forwards("a", code="")  #= bare
            SetsDefault("a")  #= reasoned:odd
            Drops("a", code="lost")  #= bare
            Assigns("a")  #= reasoned:set
            Many(form.errors)
            Many(errors={"a": form.errors})
        """,
        DJANGO,
    )


def test_django_overwrites_a_class_attribute():
    expect('class Late(ValidationError):\n    code = "late"\nraise Late("a")  #= bare', DJANGO)


def test_factories():
    expect(
        """
        from helpers import Base, fixed, refuse, wrapped
        import helpers

        def f(x, **options):
            raise fixed()
            raise ValidationError({"a": fixed()})
            refuse("a")  #= bare
            refuse("a", "late")  #= reasoned:late
            refuse("a", **options)  #= unknown
            helpers.refuse({"a": "b"}, code="ignored")  #= bare
            wrapped(why="late")  #= reasoned:late
            wrapped()  #= reasoned:odd
            x.refuse("a")

        class Mine(Base):
            def clean(self):
                self.stop("late")  #= reasoned:late
                self.stop()  #= reasoned:other
        """,
        DJANGO,
        helpers=DJANGO
        + """
def fixed():
    return ValidationError("a", code="fixed")  #= reasoned:fixed
def refuse(message, code=None):
    raise ValidationError(message, code=code)  #= reasoned
def wrapped(*, why="odd"):
    refuse("a", why)  #= reasoned
class Base:
    def stop(self, code=None):
        raise ValidationError("a", code=code or "other")  #= reasoned
""",
    )


@pytest.mark.parametrize(
    "message",
    [
        '"%s is over 100%%" % x',
        'f"{x!r:>{x}} is over 100%"',
        '"{0} is over 100%".format(x)',
        "'{x} is ' \"over 100%\".format(x=x)",
        'str(x) + " is over" + " 100\\x25"',
        '_("%(x)s is over 100%")',
        'gettext_lazy("{} is over 100%").format(x)',
        'format_lazy("{x} is over 100%", x=x)',
        '{"field": [f"{x} is over 100%"]}',
    ],
)
def test_an_item_is_the_same_however_it_is_written(message):
    for body in (f"raise ValidationError({message})", f"text = {message}\nraise ValidationError(text)"):
        assert [site.item for site in sites(in_function(body))] == ["ValidationError: {} is over 100%"]


def test_an_item_takes_the_text_that_reaches_it():
    body = 'if x:\n    text = "one"\n    raise ValidationError(text)\nif form:\n    text = "two"\nraise ValidationError(text)'
    assert [site.text for site in sites(in_function(body))] == ["one", "two"]


def test_an_item_has_no_text_from_outside_its_function():
    assert [site.item for site in sites('TEXT = "a"\n' + in_function("raise ValidationError(TEXT)"))] == [
        "ValidationError"
    ]


def test_an_item_takes_the_text_given_to_a_subclass_or_factory():
    found = sites("""
        class Loud(ValidationError):
            def __init__(self, message):
                super().__init__(message.upper())
        def refuse(why, code=None):
            raise ValidationError(f"Sorry: {why}", code)
        Loud("it is late")
        refuse("it is early")
        """)
    assert [site.item for site in found[1:]] == ["Loud: it is late", "ValidationError: it is early"]


def test_an_item_escapes_what_cannot_be_printed():
    (site,) = sites('raise ValidationError("é\\n\\x1b\\u202e\\ud800\\\\")')
    assert site.text == "é\\n\\x1b\\u202e\\ud800\\"


def test_scopes_and_positions():
    found = sites(
        """
        import django.forms
        x = ValidationError("a")
        class A:
            async def b(self):
                def c(): é = "é"; raise django.forms.ValidationError(
                    "a")
                raise ValidationError
        """
    )
    places = [(site.scope, site.line, site.column, site.end_line, site.end_column) for site in found]
    assert places == [("<module>", 4, 5, 4, 25), ("A.b.c", 7, 33, 8, 17), ("A.b", 9, 15, 9, 30)]


@pytest.mark.parametrize(
    "body",
    [
        'raise ValidationError(dict.fromkeys(x, "a"))  #= bare',
        "raise ValidationError(form.errors.as_text())  #= bare",
        'raise ValidationError({"a": x.reason})  #= bare',
        'raise ValidationError(cast(Any, {"a": "b"}), code="ignored")  #= bare',
        'raise ValidationError({"a": x.unique_error_message(x)})',
        "raise ValidationError(describe(form.errors))  #= bare",
        "raise ValidationError(nested())",
    ],
)
def test_what_helpers_give(body):
    helpers = (
        'def describe(errors):\n    return f"{len(errors)} problems"\n'
        "def nested():\n    return [built()]\n"
        'def built():\n    return ValidationError("a", "b")  #= reasoned:b\n'
    )
    expect(helpers + in_function(body), DJANGO)


@pytest.mark.parametrize(
    "body",
    [
        'errors = e.error_dict\nerrors["a"] = ["b"]\nraise ValidationError(errors)  #= bare',
        'errors = []\nfor row in x:\n    if row:\n        raise ValidationError(errors)  #= bare\n    errors.append("a")',
        'raise ValidationError(e.errors()[0]["msg"])  #= bare',
        'raise ValidationError([each.get("msg") for each in e.errors()])  #= bare',
        "raise ValidationError(list(map(str, e.error_list)))  #= bare",
        'raise ValidationError(getattr(e, "message", e))  #= bare',
        "raise ValidationError(next(iter(e.messages)))  #= bare",
    ],
)
def test_text_among_errors(body):
    expect(when_caught(body), DJANGO)


@pytest.mark.parametrize(
    "body",
    [
        'errors = x()\nerrors["a"] = "b"\nraise ValidationError(errors, code="ignored")  #= bare',
        'raise ValidationError({"a": "b"} if x else "c", code="ignored")  #= bare',
        'def g(errors: dict):\n    raise ValidationError(errors, code="ignored")  #= bare',
        'code = "a"\nif x:\n    code = None\nraise ValidationError("a", code)  #= bare',
        'code = "a"\nif x:\n    code = None\nif code:\n    raise ValidationError("a", code)  #= reasoned:a',
    ],
)
def test_a_reason_that_may_not_arrive(body):
    expect(in_function(body), DJANGO)


def test_an_init_reads_the_class_that_is_called():
    expect(
        """
        class Base(ValidationError):
            default = None
            def __init__(self, message, code=None):
                self.code = code or self.default
                super().__init__(message, code=self.code)
            @classmethod
            def make(cls):
                return cls("a")  #= bare
        class Late(Base):
            default = "late"
        class Early(ValidationError):
            def __init__(self):
                self.code = "overwritten"
                super().__init__("a")

        Base("a")  #= bare
        Late("a")  #= reasoned:late
        Late("a", "own")  #= reasoned:own
        Early()  #= bare
        """,
        DJANGO,
    )


def test_methods_and_attributes_of_self():
    expect(
        """
        class Base:
            def stop(self, code=None):
                raise ValidationError("a", code)  #= reasoned
        class Rows(Base):
            def read(self):
                self.errors.append("a")
                super().stop()  #= bare
                type(self).stop(self, "late")  #= reasoned:late
            def finish(self):
                raise ValidationError(self.errors)  #= bare
        """,
        DJANGO,
    )


@pytest.mark.parametrize(
    ("start", "step", "verdict"),
    [
        ("[]", "found.append(ValidationError('a', 'b'))", None),
        ("[]", "found += ['no {n}']", "bare"),
        ("{}", "found['field{n}'] = ['no {n}']", "bare"),
        ("''", "found += 'no {n}'", "bare"),
    ],
)
def test_a_name_that_hundreds_of_statements_add_to_keeps_its_verdict(start, step, verdict):
    def verdicts(count):
        steps = "".join(f"    {step.format(n=n)}\n" for n in range(count))
        found = sites(f"def f():\n    found = {start}\n{steps}    raise ValidationError(found)\n")
        return [site.verdict for site in found if site.line == count + 4]

    assert verdicts(3) == verdicts(limits.MOST_ADDITIONS + 1) == [verdict] * bool(verdict)


def test_one_text_among_hundreds_of_errors_makes_a_site():
    steps = "    found.append(ValidationError('a', 'b'))\n" * (limits.MOST_ADDITIONS + 1)
    assert sites(f"def f():\n    found = ['no']\n{steps}    raise ValidationError(found)\n")[-1].verdict == "bare"


def test_a_crowded_body_keeps_its_reason():
    steps = "".join(f"    body['field{n}'] = 'no good'\n" for n in range(limits.MOST_ADDITIONS + 1))
    source = "def f():\n    body = %s\n" + steps + "    raise HTTPException(400, body)\n"
    found = [sites(source % body, "from fastapi import HTTPException\n")[0] for body in ("{'code': 'bad'}", "{}")]
    assert [site.verdict for site in found] == ["reasoned", "bare"]


def test_what_is_taken_from_a_table_of_messages_is_text():
    source = """
        from django.forms import URLField
        from texts import phrases

        class Words:
            OFF = lambda name: f"{name} is off"

        def f(x):
            ValidationError(URLField.default_error_messages["invalid"])  #= bare
            ValidationError(phrases.login.differ)  #= bare
            ValidationError(Words.OFF("a"))  #= bare
            ValidationError(x.login.differ)  #= unknown
        """
    expect(source, DJANGO)


def test_an_error_that_takes_only_text_is_no_aggregate_of_whatever_callees_gather():
    source = """
        import wtforms

        def f(checks):
            found = []
            found.extend(checks.run())
            ValidationError(found[0])
            wtforms.ValidationError(found[0])  #= bare
        """
    expect(source, DJANGO)


def test_an_error_that_its_own_function_swallows_is_no_site():
    expect(
        """
        from werkzeug.exceptions import BadRequest

        def poll(name):
            try:
                raise BadRequest("No one gets this")
            except Exception:
                log.warning("Trying again")

        def view(name):
            try:
                raise BadRequest("A client gets this")  #= bare
            except Exception:
                log.warning("Giving up")
                raise
        """
    )
