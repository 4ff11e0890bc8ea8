"""Which pending item or exemption each site in debt takes."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

from guard.ledger.model import Ledger
from guard.ratchet import wording
from guard.ratchet.change import Change
from guard.ratchet.code import Code, is_debt
from guard.ratchet.edit import Excuse, excuses_in
from guard.ratchet.matching import Matching, Pair, Rule, match
from guard.ratchet.reasons import Neighbourhood
from guard.scan.model import SEPARATOR, Site

Taken = Matching[Excuse, Site]


@dataclass(frozen=True)
class InPlace:
    excused: dict[Site, Excuse]
    unexcused: list[Site]
    unused: list[Excuse]


def in_place(ledger: Ledger, code: Code, change: Change | None) -> InPlace:
    """Give each site in debt an equal item, from the narrowest scope around it that has one."""
    waiting: dict[tuple[str, str], list[Excuse]] = defaultdict(list)
    for excuse in excuses_in(ledger.entries):
        waiting[excuse.key, excuse.item].append(excuse)
    excused, unexcused = {}, []
    sites = list(filter(is_debt, code.sites))
    if change and change.touched:  # of two equal sites, the item belongs to the one that was there
        sites.sort(key=lambda site: site.path in change.touched and not _keeps_its_item(site, change))
    for site in sites:
        for key in ledger.scopes.covering(site.path, site.scope):
            if equal := waiting.get((key, site.item)):
                excused[site] = equal.pop()
                break
        else:
            unexcused.append(site)
    return InPlace(excused, unexcused, [excuse for equal in waiting.values() for excuse in equal])


def _keeps_its_item(site: Site, change: Change) -> bool:
    return any(is_debt(origin) and origin.item == site.item for origin in change.origins(site))


def migrations(unused: Sequence[Excuse], ledger: Ledger, code: Code) -> Taken:
    """Pair the unused items with the sites that say the same and have been given a Reason.

    The sites that are left over give a Reason that may be new to their scope, under other words.
    """
    scopes = {excuse.key for excuse in unused}
    covered = defaultdict(list)
    for site in code.sites:
        if not is_debt(site):
            for key in scopes.intersection(ledger.scopes.covering(site.path, site.scope)):
                covered[key].append(site)

    candidates = []
    for key, sites in covered.items():
        givers = Counter(reason for site in sites for reason in site.reasons)
        # A site that alone gives a recorded Reason was there before.
        sole = {reason for reason in ledger.entries[key].reasons if givers[reason] == 1}
        candidates += [site for site in sites if sole.isdisjoint(site.reasons)]

    def if_covered(excuse: Excuse, site: Site) -> float:
        return excuse.key in ledger.scopes.covering(site.path, site.scope)

    rules: list[Rule[Excuse, Site]] = [
        Rule("same words", lambda thing: (thing.key, thing.text) if thing.text else None),
        Rule("same words", lambda thing: thing.text or None, if_covered),
    ]
    return match(unused, list(dict.fromkeys(candidates)), rules, _key_of)


def by_the_base(spare: Sequence[Excuse], unexcused: Sequence[Site], change: Change) -> Taken:
    """Give each site the item of the site that it was in the base."""

    def old_item(thing: Excuse | Site) -> Hashable:
        if isinstance(thing, Excuse):
            return thing.item
        return change.origins(thing)[0].item if change.was_debt(thing) else None

    def old_function_and_item(thing: Excuse | Site) -> Hashable:
        if isinstance(thing, Excuse):
            return thing.key, thing.item
        return (change.where(change.origins(thing)[0].key), old_item(thing)) if change.was_debt(thing) else None

    changed = [site for site in unexcused if site.path in change.touched]
    taken: Taken = match(spare, changed, [Rule("", old_function_and_item), Rule("", old_item)], _key_of)
    pairs = [Pair(pair.old, pair.new, change.why_same(pair.new)) for pair in taken.pairs]
    paired = {pair.new for pair in pairs}
    return Matching(pairs, taken.old_left, [site for site in unexcused if site not in paired])


@dataclass(frozen=True)
class Guesser:
    """Follows an item from the ledger and today's source alone, where no base shows what became of its site."""

    around: Neighbourhood
    gaining: Collection[str]
    """The functions with a new Reason. An unused item of theirs may have been migrated under other words."""
    losing: Collection[str]
    """The functions that have lost a Reason. A site of theirs that has none may be the one that lost it."""

    def follow(self, spare: Sequence[Excuse], unexcused: Sequence[Site]) -> Taken:
        rules: list[Rule[Excuse, Site]] = [
            Rule(
                "same class and words", lambda thing: (thing.item, thing.path) if thing.text else None, self._if_moved
            ),
            Rule("same class and words", lambda thing: thing.item if thing.text else None, self._if_moved),
            Rule("nearly the same words", lambda thing: (thing.key, wording.plain(thing.text)), self._if_reworded),
            Rule("nearly the same words", _key_of, self._if_reworded),
        ]
        return match(spare, unexcused, rules, lambda thing: wording.plain(thing.text) + thing.key)

    def _if_moved(self, excuse: Excuse, site: Site) -> float:
        ledger = self.around.ledger
        entry = ledger.entries.get(site.key)
        takes_debt = entry is None or entry.pending or (excuse.why and entry.exempt)
        if not takes_debt or site.key in self.losing:
            return 0
        is_held = ledger.holds(site)  # a site that nothing holds may have been there all along
        if (is_held and excuse.key not in self.gaining) or self.around.relation(excuse.key, site.key):
            return 1 + is_held
        return 0

    def _if_reworded(self, excuse: Excuse, site: Site) -> float:
        is_class_renamed = excuse.error not in self._classes and site.can_carry
        if excuse.error != site.error and not is_class_renamed:
            return 0
        if site.key in self.gaining or site.key in self.losing:
            return 0
        if excuse.text == site.text:
            return 1
        return wording.likeness(excuse.text, site.text)

    @cached_property
    def _classes(self) -> set[str]:
        return {site.error for site in self.around.code.sites}


def reread(exemptions: Sequence[Excuse], sites: Sequence[Site]) -> Taken:
    """Pair exemptions with the sites of their function whose text a newer scanner reads differently."""

    def if_texts_overlap(excuse: Excuse, site: Site) -> float:
        if not excuse.text or not site.text:
            return 2 if site.verdict == "bare" else 1  # older versions exempted only bare sites
        return 3 * bool(set(excuse.text.split(SEPARATOR)) & set(site.text.split(SEPARATOR)))

    rules: list[Rule[Excuse, Site]] = [
        Rule("same function and class", lambda thing: (thing.key, thing.error), if_texts_overlap),
        Rule("same function and words", lambda thing: (thing.key, thing.text)),
    ]
    return match(exemptions, sites, rules, _key_of)


def _key_of(thing: Excuse | Site) -> str:
    return thing.key
