"""What a command did to the ledger, as plain text."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable
from typing import TYPE_CHECKING

from guard.ledger.model import NAME, Ledger
from guard.report.text import joined, problems
from guard.report.words import count

if TYPE_CHECKING:
    from guard.commands.updating import Saved
    from guard.scan.model import Site

_NOT_WRITTEN = f"{NAME} was not written, since a file that cannot be read could hide a site."


def init(result: Saved) -> str:
    workspace = result.workspace
    if workspace.problems:
        advice = f"To leave a file out, write {NAME} by hand with an [exclude] table, then run `guard update --adopt`."
        return joined([*problems(workspace.problems), _NOT_WRITTEN, advice])
    ledger = workspace.ledger
    held = [count(len(ledger.entries), "scope"), count(_all(ledger, "reasons").total(), "Reason")]
    return joined([
        f"Wrote {workspace.root / NAME} from {count(workspace.files, 'file')}: {', '.join(held)}, "
        f"{_all(ledger, 'pending').total():,} pending.",
        "Commit it, and run `guard check` in a hook or in CI.",
    ])  # fmt: skip


def update(result: Saved) -> str:
    if not result.changed:
        return joined([_NOT_WRITTEN if result.workspace.problems else f"{NAME} is up to date."])
    old, new = result.before, result.workspace.ledger
    reasons, pending = ((_all(old, key), _all(new, key)) for key in ("reasons", "pending"))
    news = [
        (len(result.moves), "move", "recorded"),
        ((reasons[1] - reasons[0]).total(), "Reason", "recorded"),
        ((reasons[0] - reasons[1]).total(), "Reason", "retired"),
        ((pending[0] - pending[1]).total(), "pending item", "cleared"),
        ((pending[1] - pending[0]).total(), "pending item", "added"),
        ((_all(old, "exempt") - _all(new, "exempt")).total(), "exemption", "cleared"),
        (len(new.entries.keys() - old.entries.keys()), "scope", "listed"),
        (len(old.entries.keys() - new.entries.keys()), "scope", "dropped"),
    ]
    done = ["conflicts resolved"] * result.merged + [f"{count(n, noun)} {verb}" for n, noun, verb in news if n]
    return joined([f"Updated {NAME}: {', '.join(done) or 'counts refreshed'}. Stage it with `git add {NAME}`."])


def exempt(result: Saved, site: Site | None) -> str:
    if result.workspace.problems or site is None:
        return joined([*problems(result.workspace.problems), _NOT_WRITTEN])
    return joined([f'Exempted "{site.item}" in {site.key}.'])


def _all(ledger: Ledger, key: str) -> Counter[Hashable]:
    return Counter((scope, thing) for scope, entry in ledger.entries.items() for thing in getattr(entry, key))
