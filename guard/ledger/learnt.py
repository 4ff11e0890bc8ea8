"""Write learnt conventions into the text of a ledger."""

from collections.abc import Sequence

import tomlkit

from guard.conventions import tables
from guard.conventions.learning import Learnt
from guard.ledger.sections import as_lines, sections
from guard.words import safe


def with_learnt(text: str, conventions: Sequence[Learnt]) -> str:
    """Each gets a table under `[errors]`, before the first scope, with its evidence in a comment."""
    if not conventions:
        return text
    parts = sections(text)
    first_scope = next((number for number, section in enumerate(parts) if section.scope), len(parts))
    before = "".join(section.text for section in parts[:first_scope]).rstrip("\n")
    after = "".join(section.text for section in parts[first_scope:])
    blocks = [before + "\n" if before else "", *map(_table, conventions), after]
    return "\n".join(filter(None, blocks))


def _table(learnt: Learnt) -> str:
    lines = [f"# Learnt from {safe(learnt.path)}::{learnt.scope}: {learnt.why}.", f'[errors."{learnt.name}"]']
    table = tables.to_table(learnt.convention) or {"counts": learnt.convention.counts}
    lines += [f"{key} = {_inline(value)}" for key, value in table.items()]
    return as_lines(lines)


def _inline(value: object) -> str:
    if not isinstance(value, dict):
        return str(tomlkit.item(value).as_string())
    entries = ", ".join(f"{key} = {_inline(inner)}" for key, inner in value.items())
    return f"{{ {entries} }}" if entries else "{}"
