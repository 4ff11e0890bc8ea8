"""Conventions are learnt from handlers however they are registered, and with the status that each class is sent as."""

import textwrap

import pytest

from guard.ledger import learnt, read
from tests.scan.marked import expect
from tests.scan.test_learning import FASTAPI, lessons_of

REFUSED = """
        class Refused(Exception):
            def __init__(self, message, code=None):
                self.message, self.code = message, code

        class Gone(Refused): ...
"""
CODED = 'raise Refused("It is late", "late")  #= reasoned:late\nraise Refused("It is odd")  #= bare\n'
CODED_AND_GONE = CODED + 'raise Gone("It is gone", "gone")'
CODES = """
        import enum

        class Code(str, enum.Enum):
            LATE = "late"
            GONE = "gone"

        STATUSES = {Code.LATE: 400, Code.GONE: 404}
"""
LOOKED_UP = 'raise Fault(Code.LATE, "It is late")  #= reasoned:late\nraise Fault(Code.GONE, "It is gone")'
DRF = """
        from rest_framework.exceptions import NotFound, ValidationError
        from rest_framework.response import Response
        from rest_framework.views import exception_handler
"""
PLAIN = """
        class Weak(Exception): ...
        class Gone(Exception): ...
"""

# The project's errors.py, and the views whose marks are the only sites that are judged here.
CASES = {
    "a handler sends the status under `code` too": (
        """
        class Refused(Exception):
            def __init__(self, message, reason=None, code=400):
                self.message, self.reason, self.code = message, reason, code

        @app.errorhandler(Refused)
        def answer(error):
            return {"code": error.code, "reason": error.reason}, error.code
        """,
        CODED + 'raise Refused("It is gone", "gone", 404)',
    ),
    "a handler calls a helper": (
        REFUSED
        + """
        def bad_request(code, message):
            return JSONResponse({"code": code, "message": message}, 400)

        @app.exception_handler(Refused)
        def answer(request, error):
            return bad_request(error.code, message=error.message)
        """,
        CODED,
    ),
    "handlers are a keyword of the application": (
        REFUSED
        + """
        def answer(request, error):
            return JSONResponse({"code": error.code}, 400)

        app = FastAPI(exception_handlers={Refused: answer})
        """,
        CODED,
    ),
    "a handler has a status to fall back on": (
        """
        class Refused(Exception):
            def __init__(self, message, code=None, status=None):
                self.message, self.code, self.status = message, code, status

        @app.exception_handler(Refused)
        def answer(request, error):
            return JSONResponse({"code": error.code}, error.status or 400)
        """,
        CODED + 'raise Refused("It is gone", "gone", 404)',
    ),
    "a function of any name tests the error that it is given": (
        f"""{DRF}{REFUSED}
        def custom(exc, context):
            response = exception_handler(exc, context)
            if response is None and isinstance(exc, Refused):
                return Response({{"message": exc.message}}, status=400)
            return response
        """,
        'raise Refused("It is late", "late")  #= bare',
    ),
    "a middleware returns early for other classes": (
        f"""{REFUSED}
        class Middleware:
            def process_exception(self, request, exception):
                if not isinstance(exception, Refused):
                    return None
                return JSONResponse({{"code": exception.code, "message": exception.message}}, 400)
        """,
        CODED,
    ),
    **{
        f"a handler converts it, with {code}": (
            f"""{DRF}{REFUSED}
        def custom(exc, context):
            if isinstance(exc, Gone):
                exc = NotFound(exc.message)
            elif isinstance(exc, Refused):
                exc = ValidationError(exc.message, {code})
            return exception_handler(exc, context)
        """,
            views,
        )
        for code, views in {
            "code=exc.code": CODED_AND_GONE,
            "exc.code": CODED_AND_GONE,
            "None": 'raise Refused("It is late", "late")  #= bare',
        }.items()
    },
    "the class handles itself": (
        """
        import falcon

        class Refused(Exception):
            def __init__(self, message, code=None):
                self.message, self.code = message, code

            @staticmethod
            def handle(req, resp, ex, params):
                resp.status = falcon.HTTP_400
                resp.media = {"code": ex.code, "message": ex.message}

        falcon.App().add_error_handler(Refused)
        """,
        CODED,
    ),
    "a lambda": (
        f"""{REFUSED}
        app.add_exception_handler(Refused, lambda r, e: JSONResponse({{"code": e.code, "message": e.message}}, 400))
        app.add_exception_handler(Gone, lambda r, e: JSONResponse({{"message": e.message}}, 404))
        """,
        CODED_AND_GONE,
    ),
    "a factory": (
        f"""{PLAIN}
        def make(status, body):
            async def handler(request, exc):
                return JSONResponse(content=body, status_code=status)
            return handler

        app.add_exception_handler(Weak, make(400, {{"message": "It is weak", "error_code": "weak"}}))
        app.add_exception_handler(Gone, make(404, {{"message": "It is gone", "error_code": "gone"}}))
        """,
        "raise Weak()  #= reasoned:weak\nraise Gone()",
    ),
    "a partial in a loop over a table": (
        f"""{PLAIN}
        from functools import partial

        def answer(request, exc, status):
            return JSONResponse({{"message": str(exc)}}, status)

        for cls, number in {{Weak: 400, Gone: 404}}.items():
            app.add_exception_handler(cls, partial(answer, status=number))
        """,
        'raise Weak("It is weak")  #= bare\nraise Gone("It is gone")',
    ),
    "a loop over classes": (
        f"""{REFUSED}
        def answer(request, exc):
            return JSONResponse({{"code": exc.code, "message": exc.message}}, 400)

        HANDLED = (Refused,)
        for cls in HANDLED:
            app.add_exception_handler(cls, answer)
        """,
        CODED,
    ),
    **{
        f"the class looks its status up {where}": (
            f"""{CODES}
        class Fault(Exception):
            def __init__(self, code, message):
                self.code, self.message = code, message
                {status}

        @app.exception_handler(Fault)
        def answer(request, exc):
            return JSONResponse({{"code": exc.code, "message": exc.message}}, exc.status_code)
        """,
            LOOKED_UP,
        )
        for where, status in {
            "by its parameter": "self.status_code = STATUSES[code]",
            "by its attribute": "self.status_code = STATUSES.get(self.code, 500)",
            "in a property": "\n            @property\n            def status_code(self): return STATUSES[self.code]",
        }.items()
    },
    "the handler looks the status up": (
        f"""{CODES}
        class Fault(Exception):
            def __init__(self, code, message):
                self.code, self.message = code, message

        @app.exception_handler(Fault)
        def answer(request, exc):
            return JSONResponse({{"code": exc.code, "message": exc.message}}, STATUSES.get(exc.code, 400))
        """,
        LOOKED_UP + '\nraise Fault("early", "It is early")  #= reasoned:early',
    ),
    "the handler looks the status up by class": (
        f"""{REFUSED}
        STATUSES = {{Refused: 400, Gone: 404}}

        @app.exception_handler(Refused)
        def answer(request, exc):
            return JSONResponse({{"code": exc.code, "message": exc.message}}, STATUSES.get(type(exc), 400))
        """,
        CODED_AND_GONE,
    ),
    "an enum's members hold the status": (
        """
        import enum

        class Problem(enum.Enum):
            LATE = 400, "late", "It is late"
            GONE = 404, "gone", "It is gone"

            def __init__(self, status, code, message):
                self.status, self.code, self.message = status, code, message

        class Fault(Exception):
            def __init__(self, error: Problem):
                self.error = error

        @app.exception_handler(Fault)
        def answer(request, exc):
            return JSONResponse({"code": exc.error.code, "message": exc.error.message}, exc.error.status)
        """,
        "raise Fault(Problem.LATE)  #= reasoned:late\nraise Fault(Problem.GONE)",
    ),
    **{
        f"a branch gives {branch} another status": (
            f"""
        class Domain(Exception):
            code = "refused"

        class Late(Domain):
            code = "late"

        class Gone(Domain):
            code = "gone"

        @app.exception_handler(Domain)
        def answer(request, exc):
            status = {usual}
            if isinstance(exc, {branch}):
                status = {other}
            return JSONResponse({{"code": exc.code, "message": str(exc)}}, status)
        """,
            f'raise Late("It is late")  #= reasoned:late\nraise Gone("It is gone")\nraise Domain("No"){mark}',
        )
        for usual, branch, other, mark in [(400, "Gone", 404, "  #= generic:refused"), (500, "Late", 400, "")]
    },
    "a branch for its base class sends its code": (
        f"""{REFUSED}
        class Late(Refused): ...

        def answer(request, exc):
            body = {{"message": str(exc)}}
            if isinstance(exc, Refused):
                body["code"] = exc.code
            return JSONResponse(body, 400)

        app.add_exception_handler(Late, answer)
        """,
        'raise Late("It is late", "late")  #= reasoned:late',
    ),
    "a table from its status to gRPC's is not where its status comes from": (
        """
        import grpc
        from fastapi import status

        class Fault(Exception):
            def __init__(self, message, status_code=status.HTTP_400_BAD_REQUEST):
                self.status_code = status_code

        STATUS_CODES = {status.HTTP_400_BAD_REQUEST: grpc.StatusCode.INVALID_ARGUMENT}

        def grpc_status(error: Fault):
            return STATUS_CODES.get(error.status_code)
        """,
        'raise Fault("It is late")  #= bare\nraise Fault("It is gone", 404)',
    ),
    "a handler that records the error does not send its code": (
        f"""{REFUSED}
        class Late(Refused): ...

        @app.exception_handler(Refused)
        def answer(request, exc):
            record(request, exc)
            return JSONResponse({{"detail": exc.message}}, 422)

        @app.exception_handler(Late)
        def answer_late(request, exc):
            record(request, exc)
            return JSONResponse({{"code": exc.code, "message": exc.message}}, 422)
        """,
        'raise Refused("It is odd", "odd")  #= bare\nraise Late("It is late", "late")  #= reasoned:late',
    ),
    "the handler's status is out of sight, and a script prints the class": (
        """
        import sys

        class Fault(Exception):
            def __init__(self, message, number=10):
                self.message, self.number = message, number

        class PolicyError(Fault): ...

        class ParameterError(Fault):
            def __init__(self, message, number=905):
                super().__init__(message, number)

        @app.exception_handler(Fault)
        def answer(request, exc):
            return JSONResponse({"code": exc.number, "message": exc.message}, status_of(exc))

        def main():
            try:
                run()
            except Fault as error:
                print(error)
                sys.exit(1)
        """,
        """
        def view(name):
            if "/" in name:
                raise ParameterError("It has a slash")  #= generic:905
            if " " in name:
                raise ParameterError("It has a space", 906)  #= reasoned:906
            if name == "root":
                raise PolicyError("It is not allowed")
        """,
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_what_a_handler_shows_finds_the_sites(case):
    errors = FASTAPI + textwrap.dedent(CASES[case][0])
    views = "from errors import *\n" + textwrap.dedent(CASES[case][1])
    lessons = lessons_of({"errors.py": errors, "app.py": views})
    ledger = read.parse(learnt.with_learnt("", lessons.conventions))
    assert ledger.errors == tuple(each.convention for each in lessons.conventions)
    expect(views, config=ledger.config, only="app.py", errors=errors)


NAMED = {"tool/run.py": "class InvalidArgumentError(Exception): ...\nraise InvalidArgumentError('Give a name')"}
SERVER = FASTAPI + "@app.exception_handler(404)\ndef answer(request, exc): ..."


@pytest.mark.parametrize("entry", [{"tool/__main__.py": ""}, {"tool/cli.py": ""}, {"go.py": "import sys\nsys.exit(1)"}])
def test_a_name_is_enough_in_a_command_line_program(entry):
    lessons = lessons_of(NAMED | entry)
    assert [(each.name, each.convention.optional) for each in lessons.conventions] == [
        ("run.InvalidArgumentError", True)
    ]
    assert lessons.unplaced == ()


@pytest.mark.parametrize("rest", [{}, {"tool/__main__.py": "", "tool/web.py": SERVER}])
def test_a_name_is_not_enough_in_a_library_or_a_server(rest):
    lessons = lessons_of(NAMED | rest)
    assert (lessons.conventions, [each.name for each in lessons.unplaced]) == ((), ["run.InvalidArgumentError"])


def test_a_name_is_enough_in_a_graphql_service():
    (lesson,) = lessons_of(NAMED | {"tool/schema.py": "import graphene"}).conventions
    assert (lesson.name, lesson.convention.optional) == ("run.InvalidArgumentError", False)


def test_a_program_answers_in_its_excepthook():
    source = """
        import sys

        class Stop(Exception): ...

        def excepthook(kind, value, traceback):
            if not isinstance(value, Stop):
                return
            print(value)
            sys.exit(1)
        """
    assert [each.name for each in lessons_of({"cli.py": textwrap.dedent(source)}).conventions] == ["cli.Stop"]
