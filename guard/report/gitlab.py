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


def _issue(annotation: Annotation) -> dict[str, object]:
    severity = _SEVERITIES[annotation.severity]
    if annotation.rule == UNREADABLE:
        severity = "critical"
    return {
        "description": f"{annotation.rule}: {annotation.message}",
        "check_name": annotation.rule,
        "fingerprint": annotation.fingerprint,
        "severity": severity,
        "location": {
            "path": _as_unicode(annotation.path),
            "lines": {"begin": annotation.line, "end": annotation.end_line},
        },
    }


def _as_unicode(path: str) -> str:
    """A file's name need not be UTF-8, and one lone surrogate would make the whole report invalid."""
    return path.encode(errors="backslashreplace").decode()
