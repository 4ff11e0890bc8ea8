"""What became of each of the base's sites, judged from the two sources alone."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from guard.grouping import grouped
from guard.ledger.model import Ledger
from guard.ledger.scopes import last_name, owner_of
from guard.ratchet import identity, renames
from guard.ratchet.code import Code, is_debt, site_place
from guard.ratchet.identity import Refusal
from guard.ratchet.matching import Matching, Pair, match
from guard.ratchet.renames import Function, Rename
from guard.scan.model import SEPARATOR, Site

COMPUTED = "(computed)"
"""Stands for a Reason whose value the source does not give."""
_SHORTEST_SOUGHT = 8
"""A shorter piece of a message could stand in a function by chance."""


@dataclass(frozen=True)
class Loss:
    """A check that is still there, and no longer gives a code that it gave in the base."""

    code: str
    was: Site
    now: Site | None
    """None if the check no longer builds an error."""
    key: str
    """Its function today."""

    @property
    def new_codes(self) -> list[str]:
        if self.now is None:
            return []
        return [code for code in codes_of(self.now) if code not in codes_of(self.was)]


def codes_of(site: Site) -> tuple[str, ...]:
    """What clients can branch on at a site. A member of a library's enum stands as its own name."""
    symbols = [symbol.rpartition(".")[2] for symbol in site.symbol.split(SEPARATOR) if symbol]
    if site.verdict not in ("reasoned", "generic"):
        return ()
    return (*site.reasons, *symbols) or (COMPUTED,)


@dataclass(frozen=True)
class Change:
    before: Code
    after: Code
    base_ledger: Ledger
    edited: frozenset[str]
    """The files that were added, edited or deleted."""
    ref: str = "HEAD"
    """The base, as the user named it."""
    may_undo: bool = True
    """What the ledger says and the base's did not comes from this change alone, and not from a merge."""

    @cached_property
    def touched(self) -> set[str]:
        """The files whose sites are not what they were."""
        old, new = self.before.files, self.after.files
        return {path for path in {*old, *new} if old.get(path) != new.get(path)}.difference(self.after.unreadable)

    @cached_property
    def old_sites(self) -> list[Site]:
        """The base's sites in the touched files."""
        return [site for site in self.before.sites if site.path in self.touched]

    @cached_property
    def renames(self) -> dict[str, Rename]:
        old = self._functions_only_in(self.before, self.after)
        new = self._functions_only_in(self.after, self.before)
        return renames.of_functions(old, new) | dict(self._renamed_without_sites())

    def where(self, key: str) -> str:
        """The name that a function of the base has today."""
        return self.renames[key].targets[0] if key in self.renames else key

    def origins(self, site: Site) -> list[Site]:
        """The base's sites that a site comes from. Empty if the site, or one of its messages, is new."""
        if site.path not in self.touched:
            return [site]
        if site in self._new_sites:
            return self._origins_of_calls(site)
        return [pair.old.site for pair in self._pairs_by_new.get(site, ())]

    def _origins_of_calls(self, site: Site) -> list[Site]:
        """When old checks are rewritten as calls of a new `refuse(message)`, its own error comes from them too."""
        if site.text or len(self.after.functions[site.key]) > 1 or self.before.has(site.key):
            return []
        helper = last_name(site.key)
        calls = [call for call in self._helper_calls if helper in self.after.calls.names_in(call.key)]
        if not self._new_sites.isdisjoint(calls):
            return []
        return [pair.old.site for call in calls for pair in self._pairs_by_new.get(call, ())]

    @cached_property
    def _helper_calls(self) -> list[Site]:
        return [site for site in self.after.sites if site.indirect and site.path in self.touched]

    def was_debt(self, site: Site) -> bool:
        origins = self.origins(site)
        if any(self._was_out_of_reach(origin, site) for origin in origins):
            return False
        return bool(origins) and all(map(is_debt, origins))

    def _was_out_of_reach(self, origin: Site, site: Site) -> bool:
        """True for a plain `ValueError` that was no site, and that a tool or a validator has begun to call."""
        if not origin.latent or site.latent or self.base_ledger.counts(origin):
            return False
        # It also becomes a site when its function gains a validation error, which changes nothing for clients.
        return all(each.error == origin.error for each in self.after.functions.get(site.key, [site]))

    def why_same(self, site: Site) -> str:
        """The rule that found a site's origin."""
        pairs = self._pairs_by_new.get(site)
        return pairs[0].why if pairs else identity.UNCHANGED.why

    def successors(self, site: Site) -> list[Site]:
        """The errors, sites or not, that a site of the base became. Empty if it builds none today."""
        if site.path not in self.touched:
            return [site]
        return [pair.new.site for pair in self._pairs_by_old.get(site, ())]

    @cached_property
    def losses(self) -> list[Loss]:
        return [loss for site in self.old_sites if codes_of(site) for loss in self._losses_of(site)]

    def _losses_of(self, site: Site) -> Iterator[Loss]:
        codes, successors = codes_of(site), self.successors(site)
        if not successors:
            if self._words_remain(site):
                yield from (Loss(code, site, None, self.where(site.key)) for code in codes)
            return

        kept = {code for successor in successors for code in codes_of(successor)}
        if site in self._partly_deleted and kept and kept.issubset(codes):
            return  # the other codes went with their messages
        weakest = min(successors, key=lambda successor: (not is_debt(successor), bool(codes_of(successor))))
        for code in codes:
            is_vague = code == COMPUTED or site.verdict == "generic" or self.base_ledger.is_generic(code)
            if code not in kept and not (is_vague and not is_debt(weakest)):
                yield Loss(code, site, weakest, weakest.key)

    def _words_remain(self, site: Site) -> bool:
        """Whether a check that builds no error now still says its message, as in `return "tag is too long"`."""
        pieces = site.text.replace(SEPARATOR, "{}").split("{}")
        piece = max(pieces, key=len).strip()
        if len(piece) < _SHORTEST_SOUGHT:
            return False
        return (
            0 < self.before.source_of(site.key).count(piece) <= self.after.source_of(self.where(site.key)).count(piece)
        )

    @cached_property
    def _matching(self) -> Matching[Refusal, Refusal]:
        old = [check for site in self.old_sites for check in identity.refusals_of(site, self.where(site.key))]
        new_sites = [site for site in self.after.sites if site.path in self.touched]
        new = [check for site in new_sites for check in identity.refusals_of(site, site.key)]
        unchanged = match(old, new, [identity.UNCHANGED], identity.label_of)
        old, new = unchanged.old_left, unchanged.new_left

        # A check that had a code may have become some other exception. Only then are those looked for.
        if any(codes_of(check.site) for check in old):
            for error in self._other_errors(self.before):
                old += identity.refusals_of(error, self.where(error.key), is_site=False)
            for error in self._other_errors(self.after):
                new += identity.refusals_of(error, error.key, is_site=False)
        rest = match(old, new, identity.rules(self.before, self.after), identity.label_of)
        return Matching(unchanged.pairs + rest.pairs, rest.old_left, rest.new_left)

    def _other_errors(self, code: Code) -> Sequence[Site]:
        paths = self.touched.union(self.edited).intersection(code.paths)
        places = {site_place(site) for path in paths for site in code.files.get(path, ())}
        return [error for error in code.other_errors(paths) if site_place(error) not in places]

    @cached_property
    def _pairs_by_old(self) -> dict[Site, list[Pair[Refusal, Refusal]]]:
        return grouped(self._matching.pairs, lambda pair: pair.old.site)

    @cached_property
    def _pairs_by_new(self) -> dict[Site, list[Pair[Refusal, Refusal]]]:
        return grouped(self._matching.pairs, lambda pair: pair.new.site)

    @cached_property
    def _new_sites(self) -> set[Site]:
        """Today's sites with a message that is new, or that comes from an error which was no site."""
        promoted = {pair.new.site for pair in self._matching.pairs if pair.old.outcome is None}
        return promoted.union(check.site for check in self._matching.new_left)

    @cached_property
    def _partly_deleted(self) -> set[Site]:
        return {check.site for check in self._matching.old_left}

    def _functions_only_in(self, code: Code, other: Code) -> list[Function]:
        sites = [site for path in self.touched for site in code.files.get(path, ())]
        functions = grouped(sites, lambda site: site.key)
        return [Function.found(key, own) for key, own in functions.items() if not other.has(key)]

    def _renamed_without_sites(self) -> Iterator[tuple[str, Rename]]:
        """Follow a function or class without sites, if it is the only name to go from its file and one other came."""
        for path in self.edited & self.before.scopes.keys() & self.after.scopes.keys():
            old_names, new_names = self.before.scopes[path].keys(), self.after.scopes[path].keys()
            went, came = _outermost(old_names - new_names), _outermost(new_names - old_names)
            if len(went) != 1 or len(came) != 1:
                continue
            for name in old_names - new_names:
                old, new = f"{path}::{name}", f"{path}::{came[0]}{name.removeprefix(went[0])}"
                if self.after.has(new) and old not in self.before.functions and new not in self.after.functions:
                    yield old, Rename((new,), "the only new name in its file")


def _outermost(names: set[str]) -> list[str]:
    return [name for name in names if owner_of(name) not in names]
