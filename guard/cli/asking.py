"""`guard fix -i`: put each site to the user."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Mapping

from guard.errors import Invalid
from guard.fix.fixer import Fixer
from guard.fix.model import Advice, Choice, Fix, Unfixable
from guard.report.diff import shown
from guard.report.fixes import of_advice
from guard.scan.model import Site
from guard.words import safe

_YES, _NO, _QUIT = ("y", "yes"), ("", "n", "no", "s", "skip"), ("q", "quit")
_HELP = "n skips, q saves and stops; or type a Reason, or one for each message with spaces between"


class _Stop(Exception):
    """The user has had enough, or the input has ended. The answers so far stand."""


def ask(fixer: Fixer, advised: Mapping[Site, Advice]) -> Iterator[Fix]:
    for number, (site, advice) in enumerate(advised.items(), 1):
        print(safe(f"[{number}/{len(advised)}] {site.path}:{site.line}:{site.column} in {site.scope}"))
        for line, code in enumerate(advice.source.split("\n"), advice.first_line):
            print(f"{line:>5} {'>' if line >= site.line else '|'} {shown(code)}")
        print(safe(of_advice(site, advice)))
        try:
            if fix := _fix_chosen(fixer, site, advice):
                yield fix
        except _Stop:
            return
        finally:
            print()


def _fix_chosen(fixer: Fixer, site: Site, advice: Advice) -> Fix | None:
    while choice := _read_choice(advice):
        try:
            return fixer.fix(site, choice)
        except Invalid as error:
            print(safe(str(error)))
        except Unfixable as error:
            print(safe(f"not fixed: {error}"))
    return None


def _read_choice(advice: Advice) -> Choice:
    """Empty if the user skips the site."""
    while True:
        print(f"Take it? [{'y/' if advice.choice else ''}N/q, or a Reason] ", end="", flush=True)
        line = sys.stdin.buffer.readline().decode(errors="replace")
        answer = line.strip()
        if not line or answer.lower() in _QUIT:
            raise _Stop
        if answer.lower() in _NO:
            return ()
        if answer.lower() in _YES and advice.choice:
            return advice.choice
        if answer.lower() not in _YES and len(answer) > 1:  # a slip of the finger must not become a Reason
            return tuple(answer.split()) if advice.messages else (answer,)
        print(f"y takes the suggestion, {_HELP}" if advice.choice else _HELP)
