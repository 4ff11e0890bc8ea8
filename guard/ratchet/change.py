"""What became of each of the base's sites, judged from the two sources alone."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from guard.grouping import grouped
from guard.ledger.model import Entry, Ledger, Settings
from guard.ledger.scopes import last_name, split
from guard.ratchet.code import Code
from guard.ratchet.edit import Excuse, changed
from guard.ratchet.follow import Followed, follow
from guard.scan.model import Site

_Same = Callable[[Site, str], Hashable]
"""What must be equal for two errors to be one, given an error and its function's present name. None never is."""


@dataclass(frozen=True)
class Change:
    before: Code
    after: Code
    base_ledger: Ledger
    other_errors: Callable[[set[str]], tuple[Sequence[Site], Sequence[Site]]]
    """The errors that are no sites, in the base and now, of these files and of all that were edited."""

    @cached_property
    def touched(self) -> set[str]:
        """The files whose sites are not what they were."""
        old, new = self.before.files, self.after.files
        return {path for path in {*old, *new} if old.get(path) != new.get(path)}

    @cached_property
    def followed(self) -> Followed:
        """The ledger that the base's source would give, with every bare error pending, set beside today's source."""
        things: dict[str, list[Excuse | str]] = defaultdict(list)
        for site in self._touched(self.before):
            things[site.key] += [Excuse(site.key, site.item)] if site.verdict == "bare" else site.reasons
        entries = {key: changed(Entry(), add=held) for key, held in things.items()}
        for key, entry in self.base_ledger.entries.items():
            if split(key)[0] in self.before.unreadable:  # its ledger is all that is known of it
                entries[key] = entry
        after = replace(self.after, sites=self._touched(self.after))
        return follow(Ledger(Settings("error", value_errors=True), entries=entries), after)

    def was_bare(self, site: Site) -> Excuse | None:
        """Where a bare site stood in the base, if it was bare there too."""
        if site.path not in self.touched:
            return Excuse(site.key, site.item)
        excuse = self.followed.excused.get(site)
        return None if excuse and not _is_in_place(site, excuse) and site in self._once_reasoned else excuse

    @cached_property
    def fates(self) -> list[tuple[Site, Site]]:
        """Each reasoned site of the touched files that is still built, and what it is now."""
        old = [site for site in self._touched(self.before) if site.verdict == "reasoned"]
        new = [site for site in self._touched(self.after) if site.verdict == "reasoned"]
        fates = self._pair(old, new, _by("place", "text", "reasons"), _by("place", needs="text"))
        if not old:
            return fates

        # What never had a Reason, and stands where it stood, cannot be what a reasoned site became.
        old_unclear, unreasoned = self._unclear()
        self._pair(old_unclear, unreasoned, _by("place", "item"))
        excused = self.followed.excused
        bare = (site for site in self._touched(self.after) if site.verdict == "bare")
        unreasoned += [site for site in bare if not (site in excused and _is_in_place(site, excused[site]))]

        # A loss in place. This comes before any guess at what moved or was reworded, since a guess could hide it.
        fates += self._pair(old, unreasoned, _by("place", needs="text"))
        unreasoned = [site for site in unreasoned if site not in excused]

        # Moved, with the same text.
        self._pair(old_unclear, unreasoned, _by("item"))
        fates += self._pair(old, new, _by("reasons", needs="text"))
        fates += self._pair(old, unreasoned, _by(needs="text"))

        # Reworded, in the same function or a helper of it.
        self._pair(old_unclear, unreasoned, _by("place", "error"))
        fates += self._pair(old, new, _by("place", "reasons"), _by("place")) + self._pair_with_helpers(old, new)
        fates += self._pair(old, unreasoned, _by("place")) + self._pair_with_helpers(old, unreasoned)

        # Both. A function that changed too much to be followed is looked for under its name, then in its file.
        fates += self._pair(old, new, lambda site, place: site.reasons or (site.error, site.text))
        old = [site for site in old if not self.after.has(self.followed.where(site.key))]
        unreasoned = [site for site in unreasoned if not self.before.has(site.key)]
        return fates + self._pair(old, unreasoned, _by("scope"), _by("path"))

    @cached_property
    def _once_reasoned(self) -> set[Site]:
        return {site for _, site in self.fates}

    def _unclear(self) -> tuple[list[Site], list[Site]]:
        """In the base, and now."""
        old, new = self.other_errors(self.touched)
        return _unclear(self._touched(self.before), old), _unclear(self._touched(self.after), new)

    def _pair(self, old: list[Site], new: list[Site], *tests: _Same) -> list[tuple[Site, Site]]:
        """Pair errors by each test in turn, and take them out of the two lists."""
        pairs: list[tuple[Site, Site]] = []
        for same in tests:
            waiting: dict[Hashable, deque[Site]] = defaultdict(deque)
            for site in new if old else ():
                waiting[same(site, site.key)].append(site)
            waiting.pop(None, None)
            found = [(s, queue.popleft()) for s in old if (queue := waiting.get(same(s, self.followed.where(s.key))))]
            pairs += _taken(found, old, new)
        return pairs

    def _pair_with_helpers(self, old: list[Site], new: list[Site]) -> list[tuple[Site, Site]]:
        """The same, for errors that may now be built in a function that theirs calls."""
        by_name = grouped(new, lambda site: last_name(site.key))
        pairs = []
        for key, sites in grouped(old, lambda site: self.followed.where(site.key)).items() if by_name else ():
            for name in sorted(by_name.keys() & self.after.calls.names_in(key)):
                while sites and by_name[name]:
                    pairs.append((sites.pop(), by_name[name].pop()))
        return _taken(pairs, old, new)

    def _touched(self, code: Code) -> list[Site]:
        return [site for site in code.sites if site.path in self.touched and site.path not in self.after.unreadable]


def _by(*traits: str, needs: str | None = None) -> _Same:
    """Equal in these attributes of a site, where `place` is its function's present name. `needs` may not be empty."""

    def same(site: Site, place: str) -> Hashable:
        given = getattr(site, needs) if needs else True
        return (given, *(place if trait == "place" else getattr(site, trait) for trait in traits)) if given else None

    return same


def _is_in_place(site: Site, excuse: Excuse) -> bool:
    return (excuse.key, excuse.item) == (site.key, site.item)


def _taken(pairs: list[tuple[Site, Site]], old: list[Site], new: list[Site]) -> list[tuple[Site, Site]]:
    """The pairs, once they are out of the two lists."""
    for side, sites in enumerate((old, new) if pairs else ()):
        paired = {pair[side] for pair in pairs}
        sites[:] = [site for site in sites if site not in paired]
    return pairs


def _unclear(sites: list[Site], others: Sequence[Site]) -> list[Site]:
    """The errors that are neither reasoned nor bare sites."""
    places = {(site.path, site.line, site.column) for site in sites}
    unknown = [site for site in sites if site.verdict == "unknown"]
    return unknown + [other for other in others if (other.path, other.line, other.column) not in places]
