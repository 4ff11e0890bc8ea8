import argparse
import contextlib
import io
import logging
import sys

from tests.frameworks.client import command_reply


def refuses_in_a_type(arguments):
    def name(text):
        raise argparse.ArgumentTypeError("It is too long.")

    parser = argparse.ArgumentParser()
    parser.add_argument("name", type=name)
    parser.parse_args(arguments)


def refuses_through_the_parser(arguments):
    parser = argparse.ArgumentParser()
    parser.add_argument("name")
    if len(parser.parse_args(arguments).name) > 2:
        parser.error("It is too long.")


def refuses_by_exiting(arguments):
    parser = argparse.ArgumentParser()
    parser.add_argument("name")
    args = parser.parse_args(arguments)
    if len(args.name) > 2:
        print("It is too long.", file=sys.stderr)
        sys.exit(2)


def lookalike_log(arguments):
    logging.getLogger().error("The disk is full.")


def send(case):
    with contextlib.redirect_stderr(io.StringIO()) as output:
        try:
            case(["Ada"])
        except SystemExit as stop:
            return command_reply(stop.code, output.getvalue())
    return command_reply(0, output.getvalue())
