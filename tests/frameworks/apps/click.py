import sys

import click
from click.testing import CliRunner

from tests.frameworks.client import command_reply

IS_DISK_FULL = True


@click.command()
@click.argument("name")
def refuses_a_parameter(name):
    raise click.BadParameter("It is too long.")


@click.command()
@click.argument("name")
def refuses_the_usage(name):
    if len(name) > 2:
        raise click.UsageError("It is too long.")


@click.command()
@click.argument("name")
def refuses_with_an_exception(name):
    if len(name) > 2:
        raise click.ClickException("It is too long.")


@click.command()
@click.argument("name")
@click.pass_context
def refuses_through_the_context(ctx, name):
    if len(name) > 2:
        ctx.fail("It is too long.")


@click.command()
@click.argument("name")
def refuses_through_a_type(name):
    class Name(click.ParamType):
        def convert(self, value, param, ctx):
            self.fail("It is too long.", param, ctx)

    Name().convert(name, None, None)


@click.command()
@click.argument("name")
def refuses_by_exiting(name):
    if len(name) > 2:
        click.echo("It is too long.", err=True)
        sys.exit(1)


@click.command()
@click.argument("name")
def lookalike_internal(name):
    if IS_DISK_FULL:
        raise click.ClickException("The disk is full.")


@click.command()
@click.argument("name")
def lookalike_success(name):
    if len(name) > 2:
        click.echo("There is nothing to do.")
        sys.exit(0)


def send(case):
    result = CliRunner().invoke(case, ["Ada"], catch_exceptions=False)
    return command_reply(result.exit_code, result.output)
