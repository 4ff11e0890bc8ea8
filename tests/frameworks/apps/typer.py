import typer
from typer.testing import CliRunner

from tests.frameworks.client import command_reply

app = typer.Typer()


@app.command()
def refuses_a_parameter(name: str):
    raise typer.BadParameter("It is too long.")


@app.command()
def refuses_by_exiting(name: str):
    if len(name) > 2:
        typer.echo("It is too long.", err=True)
        raise typer.Exit(code=1)


@app.command()
def lookalike_success(name: str):
    if len(name) > 2:
        typer.echo("There is nothing to do.")
        raise typer.Exit


def send(case):
    result = CliRunner().invoke(app, [case.__name__.replace("_", "-"), "Ada"], catch_exceptions=False)
    return command_reply(result.exit_code, result.output)
