"""The reference page of an API's Reasons and codes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from ._catalog import BUILT_IN
from ._reasons import sentences_of

if TYPE_CHECKING:
    from ._catalog import Catalog, Declaration


def reference(catalog: Catalog) -> str:
    codes = [(f"`{code}`", str(status), meaning, "") for code, (status, meaning) in BUILT_IN.items()]
    codes += [(f"`{each.code}`", str(each.status), each.message, _advice(each)) for each in catalog]
    reasons = [(f"`{reason}`", "<br>".join(sentences_of(reason))) for reason in catalog.reasons]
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


def _advice(declared: Declaration) -> str:
    guidance = declared.guidance()
    lines = [guidance.pop("hint")] if "hint" in guidance else []
    for action in guidance.pop("next_actions", ()):
        lines.append(action["action"] + (f" (`{action['method']} {action['path']}`)" if "path" in action else ""))
    return "<br>".join(lines + [f"{key}: {item}" for key, item in guidance.items()])


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(
        "| " + " | ".join(cell.replace("|", "\\|").replace("\n", " ") for cell in line) + " |" for line in lines
    )
