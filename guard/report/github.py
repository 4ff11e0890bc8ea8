"""Workflow commands, which GitHub Actions shows as annotations."""

from __future__ import annotations

from typing import TYPE_CHECKING

from guard.report.annotations import Annotation, annotations_of
from guard.words import safe

if TYPE_CHECKING:
    from guard.commands.checking import Check

_SHOWN = 10
"""How many annotations of one level GitHub shows for a step."""
_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY = _MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def check(result: Check) -> str:
    found = annotations_of(result)
    errors = sum(annotation.severity == "error" for annotation in found)
    lines = [_command(annotation) for annotation in found]
    if max(errors, len(found) - errors) > _SHOWN:
        lines.append(f"GitHub annotates only the first {_SHOWN} errors and {_SHOWN} notices; this log has them all.")
    return "".join(f"{line}\n" for line in (*lines, result.totals))


def _command(annotation: Annotation) -> str:
    properties: dict[str, object] = {"file": annotation.path, "line": annotation.line, "endLine": annotation.end_line}
    if annotation.line == annotation.end_line:  # GitHub takes no columns for a span of several lines
        properties |= {"col": annotation.column, "endColumn": annotation.end_column}
    properties["title"] = f"guard ({annotation.rule})"
    listed = ",".join(f"{name}={safe(str(value).translate(_PROPERTY))}" for name, value in properties.items())
    # The job's log shows the message alone, so it repeats the place.
    message = f"{safe(annotation.path)}:{annotation.line}:{annotation.column}: {annotation.rule}: {annotation.message}"
    return f"::{annotation.severity} {listed}::{message.translate(_MESSAGE)}"
