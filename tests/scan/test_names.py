"""Names are resolved, never matched."""

import pytest

from guard.conventions.tables import from_table
from guard.scan.model import Config
from tests.conftest import DJANGO
from tests.scan.marked import expect

RAISE = '\ndef f():\n    raise {}("no")'


@pytest.mark.parametrize(
    "source",
    [
        'class ValidationError(Exception): ...\nraise ValidationError("no")',
        'from elsewhere import ValidationError\nraise ValidationError("no")',
        'raise ValidationError("no")',
        'import mine\nraise mine.ValidationError("no")',
        DJANGO + 'def f(ValidationError):\n    raise ValidationError("no")',
        DJANGO + 'def f():\n    ValidationError = KeyError\n    raise ValidationError("no")',
        DJANGO + 'class ValidationError(Exception): ...\ndef f():\n    raise ValidationError("no")',
        DJANGO + 'made = [ValidationError("no") for ValidationError in classes]',
        DJANGO + 'make = lambda ValidationError: ValidationError("no")',
        DJANGO + '# raise ValidationError("no")\n"""raise ValidationError("no")"""',
        DJANGO + "try:\n    f()\nexcept ValidationError:\n    raise",
        DJANGO + "try:\n    f()\nexcept ValidationError as error:\n    raise error",
        DJANGO + "if isinstance(x, ValidationError):\n    raise x",
        DJANGO + "def f() -> ValidationError: ...\nclass Mine(ValidationError): ...",
        'def f():\n    from django.forms import ValidationError\ndef g():\n    raise ValidationError("no")',
        'class A:\n    from django.forms import ValidationError\n    def g(self):\n        raise ValidationError("no")',
    ],
)
def test_not_a_site(source):
    expect(source)


@pytest.mark.parametrize(
    ("head", "name"),
    [
        ("from django.core.exceptions import ValidationError as Refused", "Refused"),
        ("from django.core import exceptions", "exceptions.ValidationError"),
        ("from django.core import exceptions as errors", "errors.ValidationError"),
        ("import django.core.exceptions", "django.core.exceptions.ValidationError"),
        ("import django.core.exceptions as errors", "errors.ValidationError"),
        ("import os, django.forms", "django.forms.ValidationError"),
        ("from django.forms import *\nfrom os.path import *", "ValidationError"),
        ("from django.forms import (\n    Form,  # one\n    ValidationError,\n)", "ValidationError"),
        ("from django.forms \\\n    import ValidationError", "ValidationError"),
        ("import os; from django.forms import ValidationError", "ValidationError"),
        ("lazy from django.forms import ValidationError", "ValidationError"),
        ("lazy import django.forms as forms", "forms.ValidationError"),
        (
            "try:\n    from django.forms import ValidationError\nexcept ImportError:\n    ValidationError = Exception",
            "ValidationError",
        ),
        ("if True: from django.forms import ValidationError", "ValidationError"),
        (DJANGO + "E = ValidationError", "E"),
        (DJANGO + "E: type = (\n    ValidationError\n)\nF = E", "F"),
        (DJANGO + "A, B = KeyError, ValidationError", "B"),
        (DJANGO + "E = ValidationError if strict else KeyError", "E"),
        (DJANGO + "class Mine(ValidationError): ...\nclass Yours(Mine): ...", "Yours"),
        (DJANGO + "class ValidationError(ValidationError): ...", "ValidationError"),
        (DJANGO + "class Outer:\n    class Inner(ValidationError): ...", "Outer.Inner"),
        (DJANGO + "class Größe(ValidationError): ...", "Größe"),
        ("class ValidationError(Exception): ...\n" + DJANGO, "ValidationError"),
    ],
)
def test_spellings(head, name):
    expect(head + RAISE.format(name) + "  #= bare")


def test_function_level_imports_and_aliases():
    expect("""
        def f(x):
            from django.forms import ValidationError as Refused
            make = Refused
            def inner():
                raise make("no")  #= bare
            raise Refused  #= bare
        """)


def test_a_class_attribute_names_the_class():
    expect(
        """
        from base import Base

        class Mine(Base):
            def f(self):
                raise self.refusal("no")  #= bare
        """,
        base=DJANGO + "class Base:\n    refusal = ValidationError",
    )


@pytest.mark.parametrize("root", ["", "src__", "services__api__src__"])
def test_reexports_and_subclasses_in_any_source_root(root):
    files = {
        "shop__init": "from .errors import Empty as Refused",
        "shop__errors": "from .base import *\nclass Empty(Root): ...",
        "shop__base": DJANGO + "class Root(ValidationError): ...",
        "shop__deep__cart": "from .. import Refused" + RAISE.format("Refused") + "  #= bare",
    }
    expect("import shop" + RAISE.format("shop.Refused") + "  #= bare", **{root + k: v for k, v in files.items()})


def test_each_source_root_has_its_own_modules():
    use = "from errors import Refused" + RAISE.format("Refused")
    expect(
        "",
        one__errors=DJANGO + "class Refused(ValidationError): ...",
        one__views=use + "  #= bare",
        two__errors="class Refused(Exception): ...",
        two__views=use,
    )


def test_one_name_for_two_frameworks():
    call = '\nraise ValidationError({"a": "b"}, code="c")  #= '
    expect(
        "from django.forms import ValidationError" + call + "bare",
        api="from rest_framework.serializers import *" + call + "reasoned:c",
    )


def test_a_module_named_like_a_framework_does_not_hide_it():
    expect(
        "from shop.flask import stop\nstop(400)  #= bare",
        shop__init="",
        shop__flask="from flask import abort as stop",
        deploy__flask__settings="",
    )


def test_the_framework_is_the_project():
    expect(
        "",
        django__init="",
        django__core__init="",
        django__core__exceptions='class ValidationError(Exception): ...\nraise ValidationError("a")  #= bare',
        django__core__checks='from .exceptions import ValidationError\nraise ValidationError("a", "b")  #= reasoned:b',
    )


def test_a_star_import_respects_all():
    hidden = DJANGO + '__all__ = ["Shown"]\nclass Shown(ValidationError): ...\nclass Hidden(ValidationError): ...'
    expect('from errors import *\nraise Hidden("a")\nraise Shown("b")  #= bare', errors=hidden)


def test_star_imports_in_a_dense_cycle():
    files = {f"m{n}": "".join(f"from m{k} import *\n" for k in range(25) if k != n) for n in range(25)}
    files["m7"] += DJANGO
    expect("from m0 import *" + RAISE.format("ValidationError") + "  #= bare", **files)


def test_a_long_chain_of_reexports():
    files = {f"m{n}": f"from m{n + 1} import *" for n in range(60)} | {"m60": DJANGO}
    expect("from m0 import *" + RAISE.format("ValidationError") + "  #= bare", **files)


def test_circular_definitions_end():
    expect(
        "from a import A\nraise A('x')",
        a="from b import B\nclass A(B): ...\n" + DJANGO,
        b="from a import A\nclass B(A): ...",
    )


DECLARED = Config(
    errors=(
        from_table("errs.ApiError", {"keyword": "code", "position": 1}),
        from_table("errs.stop", {"keyword": "reason"}),
        from_table("sdk.Refused", {"position": 0}),
    )
)


def test_declared_errors():
    expect(
        """
        import sdk
        from errs import ApiError, Gone, stop

        ApiError("a")  #= bare
        ApiError("a", "late")  #= reasoned:late
        ApiError("a", code=None)  #= bare
        Gone("a")  #= reasoned:gone
        stop("a")  #= bare
        stop("a", reason="late")  #= reasoned:late
        sdk.Refused("late", "a")  #= reasoned:late
        sdk.Refused()  #= bare
        """,
        config=DECLARED,
        errs='class ApiError(Exception): ...\nclass Gone(ApiError):\n    code = "gone"\ndef stop(text, reason=None): ...',
    )


def test_an_error_declared_under_its_reexport():
    expect(
        'from errs.inner import Real\nraise Real("a")  #= bare',
        config=DECLARED,
        errs__init="from .inner import Real as ApiError",
        errs__inner="class Real(Exception): ...",
    )


@pytest.mark.parametrize(
    "declared", [from_table("errs.Stop", {"keyword": "why"}), from_table("errs.Stop", {"position": 1})]
)
def test_a_signature_completes_a_declaration(declared):
    expect(
        'from errs import Stop\nStop("a", "b")  #= reasoned:b\nStop("a", why="c")  #= reasoned:c\nStop("a")  #= bare',
        config=Config(errors=(declared,)),
        errs="class Stop(Exception):\n    def __init__(self, text, why=None): ...",
    )


def test_a_librarys_star_import_gives_only_what_it_surely_has():
    expect(
        """
        from django.core.exceptions import ValidationError
        from rest_framework.response import Response
        from rest_framework.status import *
        from starlette.status import *

        ValidationError({"a": "b"}, code="ignored")  #= bare
        Response({"error": "a b"}, status=HTTP_400_BAD_REQUEST)  #= bare
        """
    )


@pytest.mark.parametrize(
    ("base", "attribute"),
    [
        ("werkzeug.exceptions import HTTPException", "code"),
        ("rest_framework.exceptions import APIException", "status_code"),
        ("django.http import HttpResponse", "status_code"),
    ],
)
def test_a_subclass_counts_though_its_base_has_another_status(base, attribute):
    expect(
        'from errors import Refused\nRefused("It is late")  #= bare',
        base=f"from {base} as Theirs\nclass Ours(Theirs):\n    {attribute} = 500",
        errors=f"from base import Ours\nclass Refused(Ours):\n    {attribute} = 400",
    )


@pytest.mark.parametrize("use", ["fail()", 'isinstance(x, (int, fail("")))'])
def test_a_factory_that_is_named_like_a_librarys_function(use):
    factory = DJANGO + 'def fail(code=None):\n    raise ValidationError("a", code)  #= reasoned'
    expect(f"from helpers import fail\n{use}  #= bare", helpers=factory)


def test_a_dict_that_a_helper_keeps_from_the_client_gives_no_reason():
    source = """
        from fastapi import HTTPException
        from fastapi.responses import Response

        def reject(context, text, status):
            raise HTTPException(status, str(text))

        def reply(context, text, status):
            return Response(text, status)

        reject({"type": "signup"}, "It is late", 400)  #= bare
        reply({"type": "signup"}, "It is late", 400)  #= bare
        """
    expect(source)


def test_a_function_of_our_own_may_be_called_abort():
    errors = """
        from fastapi import HTTPException

        def abort(number, message, code=None):
            raise HTTPException(400, {"code": code, "message": message})  #= reasoned
        """
    expect(
        'from errors import abort\nabort(101, "It is too long")  #= bare\nabort(404, "No such name")  #= bare',
        errors=errors,
    )


def test_a_relative_import_between_portions_of_a_namespace_package():
    expect(
        "",
        core__src__shop__errors=DJANGO + "class Late(ValidationError): ...",
        tax__src__shop__rates="from .errors import Late\nfrom . import errors\nLate('a')  #= bare\nerrors.Late('a')  #= bare",
        tax__src__shop__vat__init="from ..errors import Late\nLate('a')  #= bare",
    )
