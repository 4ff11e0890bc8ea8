"""The excuses of a ledger, and changes to its entries."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from guard.ledger.model import Entry
from guard.ledger.scopes import split


@dataclass(frozen=True, slots=True)
class Excuse:
    """A pending item, or with a `why` an exemption, under the scope that lists it."""

    key: str
    item: str
    why: str | None = None

    @property
    def path(self) -> str:
        return split(self.key)[0]

    @property
    def error(self) -> str:
        return self.item.partition(": ")[0]

    @property
    def text(self) -> str:
        return self.item.partition(": ")[2]


def excuses_in(entries: Mapping[str, Entry]) -> Iterator[Excuse]:
    for key, entry in entries.items():
        for item, why in entry.excuses:
            yield Excuse(key, item, why)


class Draft:
    """A ledger's entries, while they are being changed. To add to a scope is to list it."""

    def __init__(self, entries: Mapping[str, Entry]) -> None:
        self._entries = dict(entries)
        self._reasons: dict[str, dict[str, bool]] = defaultdict(dict)
        self._excuses: dict[str, Counter[tuple[str, str | None]]] = defaultdict(Counter)

    def list_scope(self, key: str, story: str | None = None) -> None:
        self._entries.setdefault(key, Entry(story))

    def drop_scope(self, key: str) -> None:
        del self._entries[key]

    def add_reason(self, key: str, reason: str) -> None:
        self.list_scope(key)
        self._reasons[key][reason] = True

    def remove_reason(self, key: str, reason: str) -> None:
        self._reasons[key][reason] = False

    def add_excuse(self, excuse: Excuse) -> None:
        self.list_scope(excuse.key)
        self._excuses[excuse.key][excuse.item, excuse.why] += 1

    def remove_excuse(self, excuse: Excuse) -> None:
        self._excuses[excuse.key][excuse.item, excuse.why] -= 1

    def add_recoding(self, key: str, line: str) -> None:
        entry = self._entries.get(key, Entry())
        self._entries[key] = replace(entry, recoded=tuple(sorted([*entry.recoded, line])))

    def entries(self) -> dict[str, Entry]:
        entries = dict(self._entries)
        for key in entries.keys() & {*self._reasons, *self._excuses}:
            entries[key] = self._edited(key)
        return entries

    def _edited(self, key: str) -> Entry:
        entry = self._entries[key]
        is_kept = dict.fromkeys(entry.reasons, True) | self._reasons[key]
        excuses = list((Counter(entry.excuses) + self._excuses[key]).elements())
        return replace(
            entry,
            reasons=tuple(sorted(reason for reason in is_kept if is_kept[reason])),
            pending=tuple(sorted(item for item, why in excuses if why is None)),
            exempt=tuple(sorted((item, why) for item, why in excuses if why is not None)),
        )
