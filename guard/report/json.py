"""One JSON object."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from guard.commands.auditing import Audit
    from guard.commands.checking import Check

_SITE = ("path", "line", "column", "scope", "error", "verdict", "reason", "reasons", "text")
_FINDING = ("path", "line", "column", "scope", "rule", "severity", "message")
_PROBLEM = ("path", "message")
_CANDIDATE = ("path", "name", "keyword", "position", "files")


def check(result: Check) -> str:
    findings, problems = _records(result.findings, _FINDING), _records(result.problems, _PROBLEM)
    return _dumped(files=result.files, findings=findings, problems=problems, pending=result.pending)


def audit(result: Audit) -> str:
    return _dumped(
        files=result.files,
        sites=_records(result.sites, _SITE),
        problems=_records(result.problems, _PROBLEM),
        value_errors_left_out=result.value_errors_left_out,
        candidates=_records(result.candidates, _CANDIDATE),
    )


def _records(things: Iterable[object], keys: tuple[str, ...]) -> list[dict[str, object]]:
    return [{key: getattr(thing, key) for key in keys} for thing in things]


def _dumped(**keys: object) -> str:
    return json.dumps(keys) + "\n"
