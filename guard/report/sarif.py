"""SARIF 2.1.0, with everything that GitHub's code scanning requires beyond the schema."""

from __future__ import annotations

import json
import os
import re
from importlib import metadata
from typing import TYPE_CHECKING
from urllib.parse import quote

from guard.ratchet.rules import RULES, Rule
from guard.report.annotations import UNREADABLE, Annotation, annotations_of

if TYPE_CHECKING:
    from guard.commands.checking import Check

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_LEVELS = {"error": "error", "notice": "note"}
_MOST_RESULTS = 25_000
"""GitHub refuses a run with more, so notices are left out beyond it. Errors never are."""
_RULES = RULES | {
    UNREADABLE: Rule(
        UNREADABLE,
        "A file that could hold a site cannot be read or parsed.",
        "Nothing in it was checked, and nothing in it counts as fixed. Mend the file, or list it under [exclude] in "
        "sites.toml.",
    )
}
_INDEXES = {name: index for index, name in enumerate(_RULES)}


def check(result: Check) -> str:
    found = annotations_of(result)
    errors = sum(annotation.severity == "error" for annotation in found)
    found = found[: max(errors, _MOST_RESULTS)]  # the errors come first
    invocation = {
        "executionSuccessful": not result.problems,
        "exitCode": result.exit_code,
        "toolExecutionNotifications": [_placed(annotation) for annotation in found if annotation.rule == UNREADABLE],
    }
    run = {
        "tool": {"driver": {"name": "guard", **_version(), "rules": [_rule(rule) for rule in _RULES.values()]}},
        "columnKind": "unicodeCodePoints",
        "invocations": [invocation],
        "results": [_result(annotation) for annotation in found],
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}) + "\n"


def _version() -> dict[str, str]:
    try:
        return {"version": metadata.version("validation-guard")}
    except metadata.PackageNotFoundError:  # run from a checkout
        return {}


def _rule(rule: Rule) -> dict[str, object]:
    help_text = rule.explanation
    if rule.name in RULES:
        help_text += f" See `guard explain {rule.name}`."
    return {
        "id": rule.name,
        "name": rule.name.title().replace("-", ""),
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.explanation},
        "help": {"text": help_text},
        "defaultConfiguration": {"level": _LEVELS[rule.severity]},
    }


def _result(annotation: Annotation) -> dict[str, object]:
    # GitHub's upload action adds primaryLocationLineHash, its own key, beside ours.
    fingerprints = {"guardFinding/v1": annotation.fingerprint}
    return {
        "ruleId": annotation.rule,
        "ruleIndex": _INDEXES[annotation.rule],
        **_placed(annotation),
        "partialFingerprints": fingerprints,
    }


def _placed(annotation: Annotation) -> dict[str, object]:
    region = {
        "startLine": annotation.line,
        "startColumn": annotation.column,
        "endLine": annotation.end_line,
        "endColumn": annotation.end_column,
    }
    location = {"artifactLocation": {"uri": quote(os.fsencode(annotation.path))}, "region": region}
    return {
        "level": _LEVELS[annotation.severity],
        "message": {"text": _literal(annotation.message)},
        "locations": [{"physicalLocation": location}],
    }


def _literal(text: str) -> str:
    """Even in plain text, SARIF reads `{0}` as a placeholder and `[text](target)` as a link."""
    text = text.replace("{", "{{").replace("}", "}}")
    if "](" in text:
        return re.sub(r"[\\\[\]]", r"\\\g<0>", text)
    return text
