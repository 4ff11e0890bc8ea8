"""A command's usage errors and exits become `violate`. Each program is run before and after."""

import json
import subprocess
import sys

import pytest

CLICK = """
    import sys

    import click

    @click.command()
    @click.option("--jobs", type=int)
    @click.option("--json", is_flag=True)
    def main(jobs, json):
        if jobs < 1:
            {}
        print("ran")

    main()
"""
TYPER = """
    import typer

    app = typer.Typer()

    @app.command()
    def run(jobs: int = 1, json: bool = False):
        if jobs < 1:
            {}
        print("ran")

    app()
"""
ARGPARSE = """
    import argparse
    import sys

    def main():
        parser = argparse.ArgumentParser()
        parser.add_argument("--jobs", type=int)
        parser.add_argument("--json", action="store_true")
        args = parser.parse_args()
        if args.jobs < 1:
            {}
        print("ran")

    main()
"""
TEXT = '"--jobs is too low"'
THEN = "\n            "


def run(folder, *args):
    return subprocess.run([sys.executable, "-B", "app.py", *args], cwd=folder.root, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("program", "refusal"),
    [
        (CLICK, f"raise click.BadParameter({TEXT})"),
        (CLICK, f"raise click.UsageError({TEXT})"),
        (CLICK, f"click.echo({TEXT}, err=True)  # why{THEN}sys.exit(1)"),
        (CLICK, f"sys.exit({TEXT})"),
        (TYPER, f"raise typer.BadParameter({TEXT})"),
        (TYPER, f"typer.echo({TEXT}, err=True){THEN}raise typer.Exit(1)"),
        (TYPER, f"raise ValueError({TEXT})"),
        (ARGPARSE, f"parser.error({TEXT})"),
        (ARGPARSE, f"print({TEXT}, file=sys.stderr){THEN}return 2"),
    ],
)
def test_the_user_still_reads_the_message_and_a_script_gets_the_reason(folder, program, refusal):
    folder.write("app.py", program.format(refusal))
    assert "is too low" in run(folder, "--jobs", "0").stderr
    folder.fixed(folder.read(), "not_positive")
    refused = run(folder, "--jobs", "0")
    assert (refused.returncode, refused.stdout, refused.stderr.count("is too low")) == (2, "", 1)
    (violation,) = json.loads(run(folder, "--jobs", "0", "--json").stdout)["violations"]
    assert (violation["field"], violation["reason"]) == ("--jobs", "not_positive")
    assert run(folder, "--jobs", "1").stdout == "ran\n"


def test_the_hook_comes_first_where_the_top_command_is_in_another_file(folder):
    folder.write("top.py", "import app\ngroup.add_command(app.main)\n")
    source = CLICK.format(f"raise click.BadParameter({TEXT})")
    assert "guard.errors.cli" in folder.refusal(source, "not_positive")
    folder.write("top.py", "import app\nfrom guard.errors import cli\ncli.install(group).add_command(app.main)\n")
    assert "install" not in folder.fixed(source, "not_positive")


def test_a_violation_that_a_handler_would_swallow_is_not_written(folder):
    refusal = THEN.join(["try:", f"    raise click.BadParameter({TEXT})", "except ValueError:", "    pass"])
    assert "would catch" in folder.refusal(CLICK.format(refusal), "not_positive")


def test_a_line_that_logs_before_the_exit_stays(folder):
    fixed = folder.fixed(CLICK.format(f"log.error({TEXT}){THEN}sys.exit(1)"), "not_positive")
    assert f"log.error({TEXT})\n        raise violate(" in fixed


def test_a_call_of_a_helper_that_prints_and_exits(folder):
    folder.write(
        "exits.py", "def exit_with_error(message: str | Exception):\n    print(message)\n    raise SystemExit(1)\n"
    )
    program = TYPER.replace("import typer", "import typer\n    from exits import exit_with_error")
    folder.fixed(program.format(f"exit_with_error({TEXT})"), "not_positive")
    assert '"not_positive"' in run(folder, "--jobs", "0", "--json").stdout
