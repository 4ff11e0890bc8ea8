"""Write learnt conventions into the text of a ledger."""

from collections.abc import Sequence
from typing import Any

import tomlkit

from guard.conventions import Convention, tables
from guard.conventions.learning import Learnt
from guard.ledger import read
from guard.ledger.sections import as_lines, sections
from guard.ledger.write import keeping_comments
from guard.words import safe

_LEARNT_FROM = "# Learnt from"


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


def learnt_names(text: str) -> set[str]:
    """The names of the tables that still have the comment with their evidence. The others are hand-written."""
    marked = [section for section in sections(text) if _LEARNT_FROM in section.text]
    return {name for section in marked for name in read.load(section.text).get("errors", ())}


def with_relearnt(text: str, old: Convention, new: Convention) -> str:
    """Rewrite the keys of a table in which two conventions differ. Its other keys and its comments stay."""
    texts = [section.text for section in sections(text)]
    own = [
        index for index, part in enumerate(texts) if old.name in part and old.name in read.load(part).get("errors", ())
    ]
    whole = "".join(texts[index] for index in own)  # a key may be a table of its own
    body = whole.rstrip("\n") + "\n"
    texts[own[0]] = _rewritten(body, old, new).rstrip("\n") + "\n" + whole[len(body) :]
    return "".join(part for index, part in enumerate(texts) if index not in own[1:])


def _rewritten(text: str, old: Convention, new: Convention) -> str:
    values = tables.to_table(new)
    keys = tables.changed_keys(old, new)
    if "reason" in keys:
        keys += tables.SHORT_REASON
    document: Any = tomlkit.parse(text)
    table = document["errors"][old.name]
    for key in keys:
        if key in values:
            table[key] = tomlkit.value(_inline(values[key]))
        elif key in table:
            del table[key]
    return keeping_comments(text, document.as_string())


def _table(learnt: Learnt) -> str:
    lines = [f"{_LEARNT_FROM} {safe(learnt.path)}::{learnt.scope}: {learnt.why}.", f'[errors."{learnt.name}"]']
    table = tables.to_table(learnt.convention) or {"counts": learnt.convention.counts}
    lines += [f"{key} = {_inline(value)}" for key, value in table.items()]
    return as_lines(lines)


def _inline(value: object) -> str:
    if not isinstance(value, dict):
        return str(tomlkit.item(value).as_string())
    entries = ", ".join(f"{key} = {_inline(inner)}" for key, inner in value.items())
    return f"{{ {entries} }}" if entries else "{}"
