"""Codes that the source shows and the client does not get, and values that only look like codes."""

import pytest

from tests.scan.marked import expect, sites

HEAD = "from django.core.exceptions import ValidationError\nfrom django.http import JsonResponse\n"


def in_view(*lines):
    expect("def view(x):\n" + "".join(f"    {line}\n" for each in lines for line in each.split("\n")), HEAD)


@pytest.mark.parametrize(
    ("change", "sent", "mark"),
    [
        ('del body["code"]', "body", "bare"),
        ('body.pop("code", None)', "body", "bare"),
        ('if x:\n    body["code"] = None', "body", "bare"),
        ("body.update(code=None)", "body", "bare"),
        ('body.update({"code": None})', "body", "bare"),
        ('body = {"error": body}\ndel body["error"]["code"]', "body", "bare"),
        ('body = {"error": body}\ndel body["error"]', "body", "bare"),
        ("pass", '{**body, "code": None}', "bare"),
        ("pass", "dict(body, code=None)", "bare"),
        ("pass", 'body | {"code": None}', "bare"),
        ("pass", 'Problem(code="late", message="It is late").model_dump(exclude={"code"})', "bare"),
        ("pass", 'Problem(code="late", message="It is late").model_dump(include={"message"})', "bare"),
        ("pass", 'Problem(code="late", message="It is late").model_dump(exclude={"message"})', "reasoned:late"),
        ("pass", '{"code": None, **body}', "reasoned:late"),
        ('del body["message"]', "body", "reasoned:late"),
        ('del body["meta"]["code"]', "body", "reasoned:late"),
        ('body["code"] = None\nbody["code"] = "late"', "body", "reasoned:late"),
        ('if x:\n    del body["code"]\n    return body', "body", "reasoned:late"),
        ('code = body.pop("code")', '{"code": code, **body}', "reasoned:late"),
    ],
)
def test_a_key_that_is_taken_out(change, sent, mark):
    in_view(
        'body = {"code": "late", "message": "It is late"}',
        change,
        f"return JsonResponse({sent}, status=400)  #= {mark}",
    )


@pytest.mark.parametrize(
    ("constants", "code", "mark"),
    [
        ('CODES = {"a": "late", "b": "early"}', 'CODES["a"]', "reasoned:late"),
        ('CODES = {"a": {"b": 4001}}', 'CODES["a"].get("b")', "reasoned:4001"),
        ('CODES = {"a": "invalid"}', 'CODES["a"]', "generic:invalid"),
        ('CODES = {"a": "late"}\nCODES["a"] = None', 'CODES["a"]', "bare"),
        ('PREFIX = "shop"', 'f"{PREFIX}.late"', "reasoned:shop.late"),
        ('PREFIX = "shop"', 'f"{PREFIX}.{x}"', "reasoned"),
        ('LATE = "late"\nif DEBUG:\n    LATE = None', "LATE", "bare"),
        ('LATE = None\nif DEBUG:\n    LATE = "late"', "LATE", "reasoned:late"),
        ('class Codes:\n    LATE = "late"\nCodes.LATE = None', "Codes.LATE", "bare"),
        ('class Codes:\n    LATE = "late"\nif DEBUG:\n    Codes.LATE = None', "Codes.LATE", "bare"),
        ('class Codes:\n    LATE = "late"\nCodes.EARLY = None', "Codes.LATE", "reasoned:late"),
        ("", 'getattr(x, "code", None)', "bare"),
        ("", 'getattr(x, "code", "invalid")', "generic:invalid"),
        ("", 'getattr(x, "code", None) or "late"', "reasoned:late"),
    ],
)
def test_the_value_of_a_code(constants, code, mark):
    expect(f'{constants}\ndef clean(x):\n    raise ValidationError("It is late", code={code})  #= {mark}', HEAD)


@pytest.mark.parametrize("adds", ['errors += [{"code": "late"}]', 'errors.extend([{"code": "late"}])'])
@pytest.mark.parametrize(
    ("more", "mark"),
    [("pass", ""), ('errors.append("It is odd")', "bare"), ('errors += [{"msg": "It is odd"}]', "bare")],
)
def test_entries_that_are_added_as_a_list(adds, more, mark):
    in_view(
        "errors = []",
        f"{adds}  #= reasoned:late",
        more,
        f'return JsonResponse({{"errors": errors}}, status=400)  #= {mark}',
    )


@pytest.mark.parametrize(
    "more", ['errors.append("It is odd")', 'errors += ["It is odd"]', 'errors += [{"msg": "Odd"}]']
)
def test_text_beside_the_entry_that_a_list_starts_with(more):
    in_view('errors = [{"code": "late"}]', more, 'return JsonResponse({"errors": errors}, status=400)  #= bare')


@pytest.mark.parametrize(
    ("code", "mark"),
    [
        *((code, "bare") for code in ("0", "1", "-1", "500", '"HTTP_400"', '"400_BAD_REQUEST"', '"Unauthorized"')),
        ("HTTPStatus.BAD_REQUEST.phrase", "bare"),
        ("HTTPStatus.BAD_REQUEST.name", "bare"),
        ('"https://tools.ietf.org/html/rfc7231#section-6.5.1"', "bare"),
        ('"danger"', "generic:danger"),
        ('"BAD_USER_INPUT"', "generic:BAD_USER_INPUT"),
        ('"/problems/validation-error"', "generic:/problems/validation-error"),
        ('"/problems/late"', "reasoned:/problems/late"),
        ('"400_TOO_LATE"', "reasoned:400_TOO_LATE"),
        ("TOO_LATE", "reasoned:1"),
    ],
)
def test_values_that_only_look_like_codes(code, mark):
    head = HEAD + "from http import HTTPStatus\nTOO_LATE = 1\n"
    expect(
        f'def view():\n    return JsonResponse({{"code": {code}, "msg": "It is late"}}, status=400)  #= {mark}', head
    )


def test_a_helpers_default_code_is_its_catch_all():
    source = """
        def fail(message, code=40000):
            return JsonResponse({"code": code, "msg": message}, status=400)  #= reasoned
        def too_late(code="late"):
            raise ValidationError("It is late", code=code)  #= reasoned
        fail("It is odd")  #= generic:40000
        fail("It is odd", 40001)  #= reasoned:40001
        too_late()  #= reasoned:late
    """
    expect(source, HEAD)


def test_any_argument_of_a_helper_may_be_the_body():
    source = """
        def respond(headers, status, body):
            return JsonResponse(encode(body), status=status)
        respond({"Vary": "Accept"}, 400, {"code": "late"})  #= reasoned:late
        respond({"Vary": "Accept"}, 400, body={"code": "late"})  #= reasoned:late
        respond({"Vary": "Accept"}, 400, {"msg": "It is late"})  #= bare
        respond({"Vary": "Accept"}, 400, problem())  #= unknown
    """
    expect(source, HEAD)


@pytest.mark.parametrize("printed", ["m", 'f"error: {m}"'])
def test_a_helper_that_prints_and_exits(printed):
    expect(f"""
        import shutil, sys
        import click
        def die(m):
            print({printed}, file=sys.stderr)
            sys.exit(1)
        @click.command()
        def main(jobs):
            if jobs < 1:
                die("--jobs is too low")  #= bare
            if not shutil.which("git"):
                die("git is not installed")
    """)


def test_what_a_tool_returns_has_no_status():
    source = """
        from mcp.server.fastmcp import FastMCP
        from mcp.types import CallToolResult
        mcp = FastMCP("shop")
        @mcp.tool()
        def order(n):
            if n == 4:
                return {"success": False, "message": "n must not be 4"}
            if n == 5:
                return CallToolResult(content=["n must not be 5"], is_error=True)
            return {"success": True, "message": "It is ordered"}
    """
    assert [(site.verdict, site.status) for site in sites(source, head="")] == [("bare", None)] * 2


def test_a_parser_that_exits():
    expect("""
        def main(parser, args):
            if args.jobs > 9:
                parser.exit(2, "--jobs is too high")  #= bare
            if args.version:
                parser.exit(0, "It is version 1")
    """)
