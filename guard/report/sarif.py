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
    found = [at for n, at in enumerate(annotations_of(result)) if at.severity == "error" or n < _MOST_RESULTS]
    invocation = {
        "executionSuccessful": not result.problems,
        "exitCode": result.exit_code,
        "toolExecutionNotifications": [_placed(at) for at in found if at.rule == UNREADABLE],
    }
    run = {
        "tool": {"driver": {"name": "guard", **_version(), "rules": [_rule(rule) for rule in _RULES.values()]}},
        "columnKind": "unicodeCodePoints",
        "invocations": [invocation],
        "results": [_result(at) for at in found],
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}) + "\n"


def _version() -> dict[str, str]:
    try:
        return {"version": metadata.version("validation-guard")}
    except metadata.PackageNotFoundError:  # run from a checkout
        return {}


def _rule(rule: Rule) -> dict[str, object]:
    return {
        "id": rule.name,
        "name": rule.name.title().replace("-", ""),
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.explanation},
        "help": {"text": rule.explanation + f" See `guard explain {rule.name}`." * (rule.name in RULES)},
        "defaultConfiguration": {"level": _LEVELS[rule.severity]},
    }


def _result(at: Annotation) -> dict[str, object]:
    # GitHub's upload action adds primaryLocationLineHash, its own key, beside ours.
    fingerprints = {"guardFinding/v1": at.fingerprint}
    return {"ruleId": at.rule, "ruleIndex": _INDEXES[at.rule], **_placed(at), "partialFingerprints": fingerprints}


def _placed(at: Annotation) -> dict[str, object]:
    region = {"startLine": at.line, "startColumn": at.column, "endLine": at.end_line, "endColumn": at.end_column}
    location = {"artifactLocation": {"uri": quote(os.fsencode(at.path))}, "region": region}
    return {
        "level": _LEVELS[at.severity],
        "message": {"text": _literal(at.message)},
        "locations": [{"physicalLocation": location}],
    }


def _literal(text: str) -> str:
    """Even in plain text, SARIF reads `{0}` as a placeholder and `[text](target)` as a link."""
    text = text.replace("{", "{{").replace("}", "}}")
    return re.sub(r"[\\\[\]]", r"\\\g<0>", text) if "](" in text else text
