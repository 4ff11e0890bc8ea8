import json
from pathlib import Path
from typing import Annotated

import click
import click.testing
import pytest
import typer
import typer.testing

from guard.errors import (
    ApiError,
    GuardedReadError,
    Invalid,
    Location,
    Reason,
    cli,
    envelope,
    join,
    read_guarded,
    violate,
)

FIELDS = {"x-ttl": "--ttl", "tags[n]": "--tag"}


def click_app(action, parse, grouped):
    @click.command("go")
    @click.option("--json", "as_json", is_flag=True)
    @click.option("--format", "style")
    @click.option("--ttl", type=parse)
    @click.argument("rest", nargs=-1)
    def go(**_):
        action()

    return click.Group(commands=[go]) if grouped else go


def typer_app(action, parse, grouped):
    app = typer.Typer()

    @app.command()
    def go(
        rest: list[str] = typer.Argument(None),  # noqa: B008
        as_json: bool = typer.Option(False, "--json"),
        style: str = typer.Option(None, "--format"),
        ttl: int = typer.Option(None, parser=parse),
    ):
        action()

    if grouped:
        app.callback()(lambda: None)
    return app


@pytest.fixture(params=["click command", "click group", "typer command", "typer group"])
def run(request):
    """Run an app whose command calls `action`, or raises it."""
    library, shape = request.param.split()
    build, runner = (click_app, click.testing) if library == "click" else (typer_app, typer.testing)

    def run(action, *args, parse=int, **options):
        app = build(action if callable(action) else raising(action), parse, shape == "group")
        with pytest.raises(AssertionError, match="no error hook"):
            cli.assert_installed(app)
        cli.assert_installed(cli.install(app, fields=FIELDS, **options))
        return runner.CliRunner().invoke(app, ["go", *args] if shape == "group" else args, prog_name="app")

    return run


def raising(error):
    def action(*_):
        raise error

    return action


def outcome(result):
    return result.exit_code, result.stdout, result.stderr


@pytest.mark.parametrize("remote", [False, True])
def test_violations_are_a_line_each(run, ttl_error, remote):
    error = join(ttl_error, violate("tags[1]", Location.BODY, Reason.UPPERCASE, value="Big Red"), Invalid("row 7"))
    assert outcome(run(ApiError(*envelope(error)) if remote else error)) == (
        2,
        "",
        "app: --ttl 60d exceeds the server's maximum of 30d\n"
        'app: --tag "Big Red" must be lower case\n'
        "app: the request was invalid\n",
    )


@pytest.mark.parametrize(("seconds", "shown"), [(7200, "2h"), (5400, "90m"), (61, "61s"), (0, "0s"), (1, "1s")])
def test_seconds_take_the_largest_whole_unit(run, seconds, shown):
    error = violate("wait", Location.QUERY, Reason.BELOW_MIN, limit=seconds, unit="seconds", value=-60)
    assert run(error).stderr == f"app: wait -1m is below the server's minimum of {shown}\n"


def test_labels_name_each_item(run):
    def action():
        with cli.labels({"members[n].*": ["a.txt", "b.txt"]}):
            raise join(*(violate(f"members[{n}].content", Location.BODY, Reason.TOO_LARGE) for n in (1, 2)))

    assert run(action).stderr == "app: b.txt is too large\napp: members[2].content is too large\n"


def test_a_read_error(run):
    error = GuardedReadError(path="a.toml", reason="cannot read a.toml")
    assert outcome(run(error)) == (1, "", "Error: cannot read a.toml\n")
    result = run(error, "--json", read_exit_code=2)
    assert (result.exit_code, result.stderr) == (2, "")
    assert json.loads(result.stdout) == {"error": "cannot read a.toml", "kind": "GuardedReadError", "path": "a.toml"}


@pytest.mark.parametrize(
    ("args", "as_json"),
    [("--format json", True), ("--format=json", True), ("--format csv json", False), ("-- --format json", False)],
)
def test_another_json_flag(run, ttl_error, args, as_json):
    result = run(ttl_error, *args.split(), json_flag="--format json")
    assert (result.exit_code, bool(result.stdout), bool(result.stderr)) == (2, as_json, not as_json)
    if as_json:
        assert json.loads(result.stdout)["violations"] == envelope(ttl_error)[1]["violations"]


def test_a_guided_error_shows_its_guidance(run, catalog):
    assert outcome(run(catalog["name_taken"]())) == (
        1,
        "",
        "app: name_taken: The name is taken.\napp: hint: Choose another.\n"
        "app: next: List names\napp: docs: https://example.com/names\n",
    )


def test_a_server_cannot_steer_the_terminal(run):
    error = ApiError(400, {"violations": [{"field": "a\x1b[2J", "message": "x\ny\u202e", "value": "\x07"}]})
    assert run(error).stderr == "app: a\\x1b[2J \\x07 x\\ny\\u202e\n"


def test_a_converter_may_violate(run, ttl_error):
    result = run(print, "--ttl", "60d", parse=raising(ttl_error))
    assert outcome(result) == (2, "", "app: --ttl 60d exceeds the server's maximum of 30d\n")


@pytest.mark.parametrize("args", [["--nope"], ["--ttl", "x"]])
def test_usage_errors_are_untouched(run, args):
    result = run(print, *args)
    assert (result.exit_code, "Usage:" in result.stderr) == (2, True)


def test_a_bug_keeps_its_traceback(run, ttl_error):
    bug = ValueError("bug")
    bug.__cause__ = ttl_error
    assert run(bug).exception is bug


def test_folding_warns_only_when_it_changes_something(run):
    result = run(lambda: print([cli.fold_case(tag, "tag") for tag in ("size:M", "size:s", "É")]), prog="tool")
    assert outcome(result) == (0, "['size:m', 'size:s', 'É']\n", 'tool: warning: tag "size:M" sent as "size:m"\n')


@pytest.mark.parametrize("commands", [1, 2])
def test_a_typer_app_may_be_hooked_before_it_has_commands(commands):
    app = cli.install(typer.Typer())
    for n in range(commands):
        app.command(f"command{n}")(lambda: None)
    cli.assert_installed(app)


@pytest.mark.parametrize(
    ("args", "found"), [("--nope", ("--nope", "not_allowed")), ("--format", ("--format", "required"))]
)
def test_a_usage_error_is_an_object_under_json(run, brief, args, found):
    result = run(print, "--json", *args.split())
    body = json.loads(result.stdout)
    assert (result.exit_code, result.stderr, body["code"], brief(body)) == (2, "", "usage_error", [found])
    assert found[0] in body["error"]


@pytest.mark.parametrize(
    ("args", "found", "location"),
    [
        ("go", ("name", "required"), "argument"),
        ("go a b", ("request", "not_allowed"), "argument"),
        ("went", ("command", "unknown_value"), "argument"),
        ("go a -n x", ("--count", "invalid_format"), "argument"),
        ("go a -n 6", ("--count", "exceeds_max", 5), "argument"),
        ("go a -n 0", ("--count", "below_min", 1), "argument"),
        ("go a --size xl", ("--size", "unknown_value"), "argument"),
        ("go a --path absent", ("--path", "file_not_found"), "file"),
        ("go a --path .", ("--path", "file_unreadable"), "file"),
        ("go a --file absent", ("--file", "file_not_found"), "file"),
        ("go a", ("--size", "invalid"), "argument"),
    ],
)
def test_each_usage_error_has_its_reason(brief, args, found, location):
    @click.group()
    @click.option("--json", is_flag=True)
    def app(**_): ...

    @app.command()
    @click.argument("name")
    @click.option("-n", "--count", type=click.IntRange(1, 5))
    @click.option("--size", type=click.Choice(["s", "m"]))
    @click.option("--path", type=click.Path(exists=True, dir_okay=False))
    @click.option("--file", type=click.File())
    def go(**_):
        raise click.BadParameter("No good.", param_hint="--size")

    body = json.loads(click.testing.CliRunner().invoke(cli.install(app), ["--json", *args.split()]).stdout)
    assert (brief(body), body["violations"][0]["location"]) == ([found], location)


def test_a_missing_and_a_malformed_file_differ(run, tmp_path):
    (tmp_path / "bad").write_text("{")

    def code(name):
        result = run(lambda: read_guarded(tmp_path / name, json.loads, errors=json.JSONDecodeError), "--json")
        return json.loads(result.stdout)["code"]

    assert [code("absent"), code("bad"), code(".")] == ["file_not_found", "file_malformed", "file_unreadable"]


def test_an_applications_own_sentence_follows_a_colon(run):
    violations = [{"field": "x-ttl", "message": "At most a week."}, {"field": "request", "message": "None left."}]
    assert run(ApiError(400, {"violations": violations})).stderr == "app: --ttl: At most a week.\napp: None left.\n"


def test_a_plain_function_may_be_hooked(capsys):
    @cli.install
    def main(argv):
        if argv:
            raise violate("--key", Location.ARGUMENT, Reason.UNKNOWN_VALUE, own_message="No column x in table y")
        return 0

    cli.assert_installed(main)
    assert main([]) == 0
    for argv in (["--key"], ["--json"]):
        with pytest.raises(SystemExit, match="2"):
            main(argv)
    printed = capsys.readouterr()
    assert printed.err.endswith(": --key: No column x in table y\n")
    assert json.loads(printed.out)["violations"][0]["reason"] == "unknown_value"


@pytest.mark.parametrize(
    ("args", "found"),
    [
        ("--count x", ("--count", "invalid_format")),
        ("--count 6", ("--count", "exceeds_max", 5)),
        ("--path absent", ("--path", "file_not_found")),
    ],
)
def test_the_usage_errors_of_typers_own_types(brief, args, found):
    app = cli.install(typer.Typer())

    @app.command()
    def go(
        count: Annotated[int, typer.Option(max=5)] = 1,
        path: Annotated[Path | None, typer.Option(exists=True)] = None,
        as_json: Annotated[bool, typer.Option("--json")] = False,
    ): ...

    assert brief(json.loads(typer.testing.CliRunner().invoke(app, ["--json", *args.split()]).stdout)) == [found]
