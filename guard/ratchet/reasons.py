"""What became of each recorded Reason that its scope no longer gives."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import islice

from guard.grouping import grouped
from guard.ledger.model import Ledger
from guard.ledger.scopes import Scopes, is_glob, last_name, split
from guard.ratchet.calls import are_sibling_hooks
from guard.ratchet.change import Change, Loss
from guard.ratchet.code import Code
from guard.scan.model import MODULE, Site

_CANDIDATES = 20
"""How many equally likely functions are tried for one Reason."""


class Fate(Enum):
    MOVED = auto()
    """Another function gives it now."""
    WITHDRAWN = auto()
    """No client can miss it: it is generic, or it was recorded since the base, which never gave it."""
    DELETED = auto()
    """Every check that gave it in the base is gone."""
    ALREADY_LOST = auto()
    """The base records it, and does not give it either. A newer scanner may read its site differently."""
    LOST = auto()


@dataclass(frozen=True)
class Missing:
    """A recorded Reason that its scope does not give."""

    key: str
    reason: str
    fate: Fate
    target: str = ""
    """The function that it moved to."""
    why: str = ""
    """The evidence for that move."""
    losses: tuple[Loss, ...] = ()
    """The checks that are still there and lost it, as far as a base shows them."""


@dataclass(frozen=True)
class Neighbourhood:
    """Which functions code could have been taken between, judged from the ledger and today's source alone."""

    ledger: Ledger
    code: Code
    gone: Collection[str]
    old_names: Mapping[str, str]
    """For each scope that was renamed, the name under which the ledger lists it."""

    def relation(self, origin: str, target: str) -> str | None:
        """Why code could have gone from one function to the other. None if they are strangers."""
        path, name = split(origin)
        target_path, target_name = split(target)
        if is_glob(origin) or not name:
            return None
        is_listed = target in self.ledger.entries  # so what it does not record is new to it
        if origin in self.gone:
            is_near = path == target_path or path not in self.code.paths or last_name(name) == last_name(target)
            return "its old function is gone" if is_listed or is_near else None
        if name == target_name == MODULE:
            return "both stand at the top of a file"
        if are_sibling_hooks(origin, target):
            return "the framework calls both"
        if path == target_path and not is_listed and last_name(self.old_names.get(origin, name)) != last_name(name):
            return "its old function was cut in two"
        if self.code.calls.leads_to(origin, target):
            return "its old function calls this one"
        if is_listed and self.code.calls.leads_to(target, origin):
            return "this function calls its old one"
        return None


def missing_reasons(
    around: Neighbourhood, checked: Collection[str], migrated: Collection[Site], change: Change | None
) -> list[Missing]:
    """Follow the Reasons of the `checked` scopes. A `migrated` site was pending, so no Reason moved to it."""
    ledger = around.ledger
    produced: set[tuple[str, str]] = set()
    for site in around.code.sites:
        for reason in site.reasons:
            produced.update((key, reason) for key in ledger.scopes.covering(site.path, site.scope))

    follower = _Follower(around, migrated, change)
    missing = []
    for key in checked:
        missing += [
            follower.follow(key, reason) for reason in ledger.entries[key].reasons if (key, reason) not in produced
        ]
    return missing


@dataclass(frozen=True)
class _Follower:
    around: Neighbourhood
    migrated: Collection[Site]
    change: Change | None

    def follow(self, key: str, reason: str) -> Missing:
        change = self.change
        if change and (key, reason) in self._givers:
            return self._by_the_base(change, key, reason)
        for target in self._likely_targets(key, reason):
            if why := self.around.relation(key, target):
                return Missing(key, reason, Fate.MOVED, target, why)
        if self.around.ledger.is_generic(reason):
            return Missing(key, reason, Fate.WITHDRAWN)
        if change is None or split(key)[0] in change.before.unreadable:
            return Missing(key, reason, Fate.LOST)
        if reason in change.base_ledger.recorded(*split(self.around.old_names.get(key, key))):
            return Missing(key, reason, Fate.ALREADY_LOST)
        if change.may_undo and all(loss.code != reason for loss in change.losses):
            return Missing(key, reason, Fate.WITHDRAWN)
        return Missing(key, reason, Fate.LOST)

    def _by_the_base(self, change: Change, key: str, reason: str) -> Missing:
        givers = self._givers[key, reason]
        losses = tuple(loss for site in givers for loss in self._losses.get((site, reason), ()))
        if losses:
            return Missing(key, reason, Fate.LOST, losses=losses)
        successors = [successor for site in givers for successor in change.successors(site)]
        for successor in successors:
            if reason in successor.reasons:
                if self.around.ledger.excludes(successor.path, successor.scope):
                    return Missing(key, reason, Fate.LOST)
                return Missing(key, reason, Fate.MOVED, successor.key, change.why_same(successor))
        if self.around.ledger.is_generic(reason) or all(site.verdict == "generic" for site in givers):
            return Missing(key, reason, Fate.WITHDRAWN)
        return Missing(key, reason, Fate.DELETED)

    @cached_property
    def _givers(self) -> dict[tuple[str, str], list[Site]]:
        """For each listed scope and code, the base's sites that gave it there."""
        assert self.change
        listed = self.around.ledger.scopes
        new_names = {old: new for new, old in self.around.old_names.items()}
        renamed = Scopes(new_names)
        givers = defaultdict(list)
        for site in self.change.before.sites:
            keys = set(listed.covering(*split(self.change.where(site.key))))
            for place in (site, *self.change.successors(site)):
                keys.update(listed.covering(place.path, place.scope))
            keys.update(new_names[old] for old in renamed.covering(site.path, site.scope))
            for key in keys:
                for reason in site.reasons:
                    givers[key, reason].append(site)
        return dict(givers)

    @cached_property
    def _losses(self) -> dict[tuple[Site, str], list[Loss]]:
        assert self.change
        return grouped(self.change.losses, lambda loss: (loss.was, loss.code))

    def _likely_targets(self, origin: str, reason: str) -> Iterator[str]:
        """Of the functions that newly give a Reason: those that the origin names, its namesakes, then the rest."""
        by_clue = self._arrivals.get(reason)
        if by_clue:
            named = sorted(by_clue.keys() & self.around.code.calls.names_in(origin))
            for clue in (*named, last_name(origin), split(origin)[0], ""):
                yield from islice(by_clue.get(clue, ()), _CANDIDATES)

    @cached_property
    def _arrivals(self) -> dict[str, dict[str, list[str]]]:
        """For each Reason, the functions that give it and do not record it: by path, by each name, and under ""."""
        entries = self.around.ledger.entries
        arrivals: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for key, sites in self.around.code.functions.items():
            new = {reason for site in sites if site not in self.migrated for reason in site.reasons}
            if key in entries:
                new.difference_update(entries[key].reasons)
            path, name = split(key)
            for reason in new:
                for clue in (path, *name.split("."), ""):
                    arrivals[reason][clue].append(key)
        return arrivals
