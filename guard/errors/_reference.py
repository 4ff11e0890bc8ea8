"""The reference page of an API's Reasons and codes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from ._guided import BUILT_IN, Declaration
from ._reasons import sentences_of


def reference(declarations: Iterable[Declaration], all_reasons: Iterable[str]) -> str:
    """The page, in Markdown."""
    codes = [(f"`{code}`", str(status), meaning, "") for code, (status, meaning) in BUILT_IN.items()]
    codes += [(f"`{each.code}`", str(each.status), each.message, _guidance_cell(each)) for each in declarations]
    reasons = [(f"`{reason}`", "<br>".join(sentences_of(reason))) for reason in all_reasons]
    sections = [
        "# Error reference",
        "Branch on an error's code and on each violation's Reason. Both are stable; the wording is not.",
        "## Codes",
        _table(("Code", "Status", "Meaning", "Guidance"), codes),
        "## Reasons",
        "A message follows the field's name. Where there are several, the first that can be filled in is used.",
        _table(("Reason", "Message"), reasons),
    ]
    return "\n\n".join(sections) + "\n"


def _guidance_cell(declared: Declaration) -> str:
    guidance = declared.guidance()
    lines = []
    if "hint" in guidance:
        lines.append(guidance.pop("hint"))
    for step in guidance.pop("next_actions", ()):
        if "path" in step:
            lines.append(f"{step['action']} (`{step['method']} {step['path']}`)")
        else:
            lines.append(step["action"])
    for key, item in guidance.items():
        lines.append(f"{key}: {item}")
    return "<br>".join(lines)


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = []
    for row in [header, ["---"] * len(header), *rows]:
        cells = [cell.replace("|", "\\|").replace("\n", " ") for cell in row]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)
