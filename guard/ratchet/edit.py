"""Add items and Reasons to an entry, and take them out."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from guard.ledger.model import Entry


class Excuse(NamedTuple):
    """A pending item, or with a `why` an exemption, under the scope that lists it."""

    key: str
    item: str
    why: str | None = None


def changed(entry: Entry, *, add: Iterable[Excuse | str] = (), remove: Iterable[Excuse | str] = ()) -> Entry:
    """A string is a Reason."""
    reasons, pending, exempt = set(entry.reasons), Counter(entry.pending), Counter(entry.exempt)
    for things, step in ((remove, -1), (add, 1)):
        for thing in things:
            if isinstance(thing, str):
                (reasons.add if step > 0 else reasons.discard)(thing)
            elif thing.why is None:
                pending[thing.item] += step
            else:
                exempt[thing.item, thing.why] += step
    return replace(
        entry,
        reasons=tuple(sorted(reasons)),
        pending=tuple(sorted(pending.elements())),
        exempt=tuple(sorted(exempt.elements())),
    )
