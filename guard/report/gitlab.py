"""A GitLab Code Quality report."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

from guard.report.annotations import UNREADABLE, Annotation, annotations_of

if TYPE_CHECKING:
    from guard.commands.checking import Check

_SEVERITIES = {"error": "major", "notice": "info"}


def check(result: Check) -> str:
    return json.dumps([_issue(annotation) for annotation in annotations_of(result)]) + "\n"


def _issue(at: Annotation) -> dict[str, object]:
    return {
        "description": f"{at.rule}: {at.message}",
        "check_name": at.rule,
        "fingerprint": at.fingerprint,
        "severity": "critical" if at.rule == UNREADABLE else _SEVERITIES[at.severity],
        "location": {"path": _as_unicode(at.path), "lines": {"begin": at.line, "end": at.end_line}},
    }


def _as_unicode(path: str) -> str:
    """A file's name need not be UTF-8, and one lone surrogate would make the whole report invalid."""
    return path.encode(errors="backslashreplace").decode()
