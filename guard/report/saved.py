"""What a command did to the ledger, as plain text."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, Any

from guard.ledger.model import NAME, Ledger
from guard.words import count, joined, problem_lines

if TYPE_CHECKING:
    from guard.commands.updating import Saved
    from guard.scan.model import Site

_NOT_WRITTEN = f"{NAME} was not written, since a file that cannot be read could hide a site."


def init(result: Saved) -> str:
    workspace = result.workspace
    if workspace.problems:
        advice = f"To leave a file out, write {NAME} by hand with an [exclude] table, then run `guard update --adopt`."
        return joined([*problem_lines(workspace.problems), _NOT_WRITTEN, advice])
    ledger = workspace.ledger
    held = [count(len(ledger.entries), "scope"), count(_all(ledger, "reasons").total(), "Reason")]
    return joined([
        *_conventions(result),
        f"Wrote {workspace.root / NAME} from {count(workspace.files, 'file')}: {', '.join(held)}, "
        f"{_all(ledger, 'pending').total():,} pending.",
        "Commit it, and run `guard check` in a hook or in CI.",
    ])  # fmt: skip


def update(result: Saved) -> str:
    if not result.changed:
        return joined([_NOT_WRITTEN if result.workspace.problems else f"{NAME} is up to date."])
    old, new = result.before, result.workspace.ledger
    retired = _only_in(old, new, "reasons")
    recoded = _only_in(new, old, "recoded")
    cleared = _only_in(old, new, "exempt")
    news = [
        (result.moves, "move", "recorded"),
        (_only_in(new, old, "reasons"), "Reason", "recorded"),
        (retired, "Reason", "retired"),
        (recoded, "changed code", "recorded"),
        (_only_in(old, new, "pending"), "pending item", "cleared"),
        (_only_in(new, old, "pending"), "pending item", "added"),
        (cleared, "exemption", "cleared"),
        (_only_in(new, old, "exempt"), "exemption", "carried over"),
        (list(new.entries.keys() - old.entries.keys()), "scope", "listed"),
        (list(old.entries.keys() - new.entries.keys()), "scope", "dropped"),
    ]
    done = [f"{count(len(things), noun)} {verb}" for things, noun, verb in news if things]
    if result.merged:
        done.insert(0, "conflicts resolved")
    lines = _conventions(result)
    lines += [f'Retired Reason "{reason}" from {key}.' for key, reason in retired]
    lines += [f'Cleared the exemption of "{item}" in {key}, which said: {why}' for key, (item, why) in cleared]
    lines += [f"Changed a code in {key}: {line}." for key, line in recoded]
    for old_name, new_name in result.redeclared.items():
        fate = f"is now {new_name}" if new_name else "was deleted, so its table is dropped"
        lines.append(f"Under [errors], {old_name} {fate}.")
    for table in result.relearnt:
        lines.append(f"Learnt {table.name} again, and rewrote {', '.join(table.keys)} in its table under [errors].")
    lines.append(f"Updated {NAME}: {', '.join(done) or 'no entry changed'}. Stage it with `git add {NAME}`.")
    return joined(lines)


def exempt(result: Saved, site: Site | None) -> str:
    if result.workspace.problems or site is None:
        return joined([*problem_lines(result.workspace.problems), _NOT_WRITTEN])
    return joined([f'Exempted "{site.item}" in {site.key}.'])


def _conventions(result: Saved) -> list[str]:
    learnt = result.workspace.lessons.conventions
    return [f"Learnt {each.name} from {each.path}, and wrote it under [errors]: {each.why}." for each in learnt]


def _only_in(ledger: Ledger, other: Ledger, name: str) -> list[tuple[str, Any]]:
    """What one ledger has under a key of its entries, such as `reasons`, and the other lacks. Each with its scope."""
    return list((_all(ledger, name) - _all(other, name)).elements())


def _all(ledger: Ledger, name: str) -> Counter[tuple[str, Any]]:
    return Counter((key, thing) for key, entry in ledger.entries.items() for thing in getattr(entry, name))
