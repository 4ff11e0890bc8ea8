"""`guard fix -i`: put each site to the user."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence

from guard.errors import Invalid
from guard.fix.advisor import Advisor
from guard.fix.model import Advice, Fix
from guard.report.diff import shown
from guard.report.fixes import of_advice, where
from guard.words import safe

_LINES_BEFORE = 3
_MOST_LINES = 12
_YES, _NO, _QUIT = ("y", "yes"), ("", "n", "no", "s", "skip"), ("q", "quit")
_HELP = "y takes the suggestion, n skips, q saves and stops; or type a Reason"


class _Stop(Exception):
    """The user has had enough, or the input has ended. The answers so far stand."""


def ask(advisor: Advisor, advised: Sequence[Advice]) -> Iterator[Fix]:
    for number, advice in enumerate(advised, 1):
        site = advice.site
        print(safe(f"[{number}/{len(advised)}] {where(site)} in {site.scope}"))
        first = max(site.line - _LINES_BEFORE, 1)
        for line, code in enumerate(advisor.lines(site, first)[:_MOST_LINES], first):
            print(f"{line:>5} {'>' if line >= site.line else '|'} {shown(code)}")
        print(safe(of_advice(advice)))
        try:
            if fix := _answered(advisor, advice):
                yield fix
        except _Stop:
            return
        finally:
            print()


def _answered(advisor: Advisor, advice: Advice) -> Fix | None:
    while True:
        print(f"Take it? [{'y/' if advice.fix else ''}N/q, or a Reason] ", end="", flush=True)
        line = sys.stdin.buffer.readline().decode(errors="replace")
        answer = line.strip()
        if not line or answer.lower() in _QUIT:
            raise _Stop
        if answer.lower() in _NO:
            return None
        if answer.lower() in _YES and advice.fix:
            return advice.fix
        if answer.lower() in _YES or len(answer) == 1:  # a slip of the finger must not become a Reason
            print(_HELP if advice.fix else _HELP.partition(", ")[2])
            continue
        try:
            chosen = advisor.advise_as(advice.site, answer)
        except Invalid as error:
            print(safe(str(error)))
            continue
        if chosen.fix:
            return chosen.fix
        print(safe(f"not fixed: {chosen.obstacle}"))
