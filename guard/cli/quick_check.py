"""The commit hook's `guard check`, without importing click, which would add a fifth to its time."""

import sys

from guard.cli.interruptions import exit_codes_for_interruptions

_FLAGS = ("--tracked", "--locked")


def run_if_it_applies(args: list[str]) -> None:
    """Run `check [--base REF] [--tracked] [--locked]` and exit. For any other command line, just return."""
    if args[:1] != ["check"]:
        return
    match [arg for arg in args[1:] if arg not in _FLAGS]:
        case []:
            base = None
        case ["--base", ref] if args[args.index("--base") + 1] == ref:
            base = ref
        case _:
            return
    with exit_codes_for_interruptions():
        from guard.commands.checking import check
        from guard.commands.workspace import Options
        from guard.failure import FAILURES

        try:
            result = check(base=base, locked="--locked" in args, options=Options(tracked_only="--tracked" in args))
        except FAILURES:
            return  # the full command line meets the same failure, and knows how to word it
        sys.stdout.write(str(result))
        sys.exit(result.exit_code)
