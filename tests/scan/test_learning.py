"""A project's own conventions are learnt from its source, written to the ledger, and read back the same."""

import textwrap

import pytest

import guard
from guard.ledger import learnt, read
from guard.scan.cache import Cache
from guard.scan.model import Config
from guard.scan.scanner import Scanner
from tests.scan.marked import expect, tree_of

FASTAPI = "from fastapi import FastAPI\nfrom fastapi.responses import JSONResponse\napp = FastAPI()\n"

# The project's errors.py, and the views whose marks are the only sites that are judged here.
CASES = {
    "a handler gives the status": (
        """
        class AppError(Exception):
            def __init__(self, text, code=None):
                self.text, self.code = text, code

        class Gone(AppError): ...

        @app.exception_handler(AppError)
        def answer(request, error):
            return JSONResponse({"code": error.code, "message": error.text}, status_code=400)

        @app.exception_handler(Gone)
        def answer_gone(request, error):
            return JSONResponse({"message": error.text}, status_code=404)
        """,
        """
        raise AppError("Sold out", "sold_out")  #= reasoned:sold_out
        raise AppError("Not on sale")  #= bare
        raise Gone("No such item")
        """,
    ),
    "subclasses fix the status, and the name of the class is the code": (
        """
        class Fault(Exception):
            status = 500

        class CouponSpent(Fault):
            status = 422

        class InvalidInput(Fault):
            status = 400

        class NoSuchCoupon(Fault):
            status = 404

        @app.exception_handler(Fault)
        def answer(request, error):
            return JSONResponse({"error": type(error).__name__, "detail": str(error)}, error.status)
        """,
        """
        raise CouponSpent("It was used")  #= reasoned:CouponSpent
        raise InvalidInput("It is odd")  #= generic:InvalidInput
        raise NoSuchCoupon()
        raise Fault("It broke")
        """,
    ),
    "the argument called code is the status": (
        """
        class Fault(Exception):
            def __init__(self, code, text, errcode="E_WHATEVER"):
                self.code, self.text, self.errcode = code, text, errcode

            @classmethod
            def empty(cls, name):
                return cls(400, f"{name} is empty", "E_EMPTY")
        """,
        """
        raise Fault(403, "Admins only", "E_FORBIDDEN")
        raise Fault(400, "It is too long")  #= generic:E_WHATEVER
        raise Fault(400, "No slashes", "E_CHARSET")  #= reasoned:E_CHARSET
        raise Fault.empty("name")  #= reasoned:E_EMPTY
        """,
    ),
    "a table gives the status of integer codes with names": (
        """
        import enum

        class Code(enum.IntEnum):
            INVALID_PARAMETERS = 107
            TOO_LONG = 108
            GONE = 110

        STATUSES = {Code.INVALID_PARAMETERS: 400, Code.TOO_LONG: 400, Code.GONE: 404}

        class Fault(Exception):
            def __init__(self, number, message):
                self.number, self.message = number, message

            def status(self):
                return STATUSES.get(self.number, 500)
        """,
        """
        raise Fault(Code.TOO_LONG, "It is too long")  #= reasoned:108
        raise Fault(Code.INVALID_PARAMETERS, "It is odd")  #= generic:107
        raise Fault(Code.GONE, "It is gone")
        """,
    ),
    "a table gives the status of each class": (
        """
        class SoldOut(Exception): ...
        class Gone(Exception): ...

        ERROR_STATUSES = {SoldOut: 422, Gone: 404}
        """,
        'raise SoldOut("None are left")  #= bare\nraise Gone("It is gone")',
    ),
    "a dataclass": (
        """
        from dataclasses import dataclass

        @dataclass
        class Problem(Exception):
            message: str
            code: str = "problem"
            status_code: int = 400
        """,
        """
        raise Problem("It is late", "late")  #= reasoned:late
        raise Problem("It is late")  #= generic:problem
        raise Problem("It is gone", "gone", 404)
        """,
    ),
    "entries": (
        """
        class FieldErrors(Exception):
            def __init__(self, entries):
                self.entries = entries

        def field_errors_handler(request, error: FieldErrors):
            return JSONResponse({"detail": error.entries}, status_code=422)
        """,
        """
        def book(nights):
            found = []
            found.append({"type": "too_long", "loc": ["nights"], "msg": "At most 30"})  #= reasoned:too_long
            found.append({"type": "value_error", "loc": ["guest"], "msg": "Name a guest"})  #= generic:value_error
            raise FieldErrors(found)

        raise FieldErrors([{"loc": ["nights"], "msg": "At most 30"}])  #= bare
        """,
    ),
    "a decorator maps exceptions to gRPC statuses": (
        """
        import grpc

        class Refused(Exception): ...
        class Missing(Exception): ...

        def handled(method):
            def wrapper(self, request, context):
                try:
                    return method(self, request, context)
                except Refused as error:
                    context.abort(grpc.StatusCode.INVALID_ARGUMENT, str(error))
                except Missing as error:
                    context.abort(grpc.StatusCode.NOT_FOUND, str(error))
            return wrapper
        """,
        'raise Refused("Give a name")  #= bare\nraise Missing("No such name")',
    ),
    "a class that is named for validation counts under any 4xx": (
        """
        class ValidationError(Exception): ...

        def call(view):
            try:
                return view()
            except ValidationError as error:
                return JSONResponse({"message": str(error)}, 409)
        """,
        'raise ValidationError("Give a name")  #= bare',
    ),
    "the status is called error_code": (
        """
        class Fault(Exception):
            error_code = 500
            error_type = None

        class BadZone(Fault):
            error_code = 400
            error_type = "bad_zone"
        """,
        'raise BadZone("It has one label")  #= reasoned:bad_zone\nraise Fault("It broke")',
    ),
    "a view catches it and sends its code": (
        """
        class TokenError(Exception):
            def __init__(self, error):
                self.error, self.description = error, TEXTS[error]

            def as_dict(self):
                return {"error": self.error, "error_description": self.description}

        def token(request):
            try:
                check(request)
            except TokenError as error:
                return JSONResponse(error.as_dict(), 400)
        """,
        'raise TokenError("invalid_scope")  #= reasoned:invalid_scope',
    ),
    "its own faults are no sites": (
        "class Refused(Exception):\n    status_code = 400",
        """
        def current_service():
            name = SERVICE.get()
            if name is None:
                raise Refused("The service is not set")

        def current_page():
            page = request.args.get("page")
            if page is None:
                raise Refused("The page is not set")  #= bare
        """,
    ),
    "it is given a gRPC status": (
        "class Fault(Exception):\n    def __init__(self, status_code, message): ...",
        """
        import grpc

        raise Fault(grpc.StatusCode.INVALID_ARGUMENT, "Give a name")  #= bare
        raise Fault(grpc.StatusCode.INTERNAL, "It broke")
        """,
    ),
    "a view turns it into its framework's error": (
        """
        from werkzeug.exceptions import BadRequest

        class InvalidIndex(Exception): ...
        class FieldError(Exception): ...

        def view():
            try:
                create()
            except InvalidIndex as error:
                return JSONResponse({"message": str(error)}, 400)
            except FieldError as error:
                raise BadRequest(str(error))
        """,
        'raise InvalidIndex("It has a slash")  #= bare\nraise FieldError("Give a name")  #= bare',
    ),
    "a command raises it": (
        "class ToolUsageError(Exception): ...",
        """
        def handle(project, options):
            if options.reverse:
                raise ToolUsageError("--reverse needs --tree")  #= bare
            if not project.lockfile.exists():
                raise ToolUsageError("Lock the project first")
        """,
    ),
    "a resolver raises it": (
        "class BadRequest(Exception): ...",
        """
        import strawberry

        @strawberry.mutation
        def rename(name):
            raise BadRequest("Give a name")  #= bare
        """,
    ),
    "a program prints it and exits": (
        """
        import sys

        class ToolFailure(Exception): ...

        def main():
            try:
                run()
            except ToolFailure as error:
                print(error, file=sys.stderr)
                sys.exit(1)
        """,
        """
        def install(name):
            if "/" in name:
                raise ToolFailure("The name must not be a path")  #= bare
            if not download(name):
                raise ToolFailure("The download failed")
        """,
    ),
}


def lessons_of(files):
    scanner = Scanner(tree_of(files), Config(), Cache())
    lessons = scanner.learn()
    scanner.scan()
    return lessons


@pytest.mark.parametrize("case", CASES)
def test_what_is_learnt_finds_the_sites(case):
    errors, views = (
        FASTAPI + textwrap.dedent(CASES[case][0]),
        "from errors import *\n" + textwrap.dedent(CASES[case][1]),
    )
    lessons = lessons_of({"errors.py": errors, "app.py": views})
    ledger = read.parse(learnt.with_learnt("", lessons.conventions))
    assert ledger.errors == tuple(each.convention for each in lessons.conventions)
    expect(views, config=ledger.config, only="app.py", errors=errors)


@pytest.mark.parametrize(
    "errors",
    [
        "class InvalidInput(Exception): ...",
        "class InvalidInput(Exception): ...\ndef f():\n try: g()\n except InvalidInput: pass",
    ],
)
def test_a_name_alone_is_suggested_and_not_learnt(errors):
    lessons = lessons_of({"errors.py": errors, "app.py": "from errors import InvalidInput\nraise InvalidInput('a')"})
    assert (lessons.conventions, [(each.name, each.count) for each in lessons.unplaced]) == (
        (),
        [("errors.InvalidInput", 1)],
    )


@pytest.mark.parametrize(
    "source",
    [
        "@app.exception_handler(ValueError)\ndef answer(request, error):\n return JSONResponse({}, 400)",
        "class Busy(Exception): ...\ndef view():\n try: save()\n except Busy: return JSONResponse({}, 400)",
        "class Box:\n status = 400",
    ],
)
def test_what_is_no_convention(source):
    assert lessons_of({"app.py": FASTAPI + source}).conventions == ()


def test_an_unknown_library_is_named():
    (unplaced,) = lessons_of({"app.py": "import lib\ndef view():\n return lib.problem(400, 'It is late')"}).unplaced
    assert (unplaced.name, unplaced.path, unplaced.line) == ("lib.problem", "app.py", 3)


@pytest.fixture
def handled(project):
    project.write("errors.py", FASTAPI + textwrap.dedent(CASES["a handler gives the status"][0]))
    project.write("app.py", 'from errors import AppError\n\ndef buy():\n    raise AppError("Sold out", "sold_out")\n')
    return project


def test_init_writes_it_with_its_evidence_and_check_holds_it(handled):
    handled.guard("init")
    assert (
        '# Learnt from errors.py::answer: an error handler answers for it.\n[errors."errors.AppError"]'
        in handled.read("sites.toml")
    )
    assert guard.check(handled.root, locked=True)
    handled.edit("app.py", ', "sold_out"', "")
    assert "missing-reason" in {finding.rule for finding in guard.check(handled.root).errors}


def test_a_ledger_gets_it_only_by_adopt_and_may_turn_it_down(handled):
    handled.write("sites.toml", '[settings]\nunlisted = "error"\n')
    audit = guard.audit(handled.root)
    assert "errors.AppError" in [each.name for each in audit.conventions]
    assert "app.py" not in {site.path for site in audit.sites}
    handled.guard("update", "--adopt")
    audit = guard.audit(handled.root)
    assert (audit.conventions, "app.py" in {site.path for site in audit.sites}) == ((), True)
    handled.write("sites.toml", '[errors."errors.AppError"]\nignore = "only our own jobs raise it"\n')
    audit = guard.audit(handled.root)
    assert "errors.AppError" not in [each.name for each in audit.conventions]
    assert "app.py" not in {site.path for site in audit.sites}
