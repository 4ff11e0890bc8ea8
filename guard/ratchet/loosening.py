"""Judge a change against its base, so that the ledger cannot be edited or made again to let a regression through."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from guard.ledger.model import Entry, Ledger
from guard.ledger.scopes import split
from guard.ratchet.change import Change, Loss, codes_of
from guard.ratchet.code import Code, is_debt
from guard.ratchet.findings import described, named, of_loss, quoted, update_command
from guard.ratchet.follow import Followed, follow
from guard.ratchet.model import Finding, at_scope, at_site, in_ledger
from guard.ratchet.tighten import RECODED
from guard.scan.model import Site

LOOSENED = "ledger-loosened"
_OR_ALLOW = "or pass --allow-loosened if that is meant"


def weakened(what: str) -> Finding:
    return in_ledger(LOOSENED, f"{what}; undo that, {_OR_ALLOW}", what)


def of_settings(base: Ledger, ledger: Ledger) -> Iterator[Finding]:
    old, new = base.settings, ledger.settings
    if (old.unlisted, new.unlisted) == ("error", "allow"):
        yield weakened('unlisted was "error" and is now "allow"')
    if old.value_errors and not new.value_errors:
        yield weakened("value-errors was turned off")
    if old.codeless_errors and not (new.codeless_errors or new.value_errors):
        yield weakened("codeless-errors was turned off")
    if dropped := sorted(set(old.statuses) - set(new.statuses)):
        yield weakened(f"statuses no longer has {', '.join(map(str, dropped))}")
    if excused := [code for code in old.generic if not ledger.is_generic(code)]:
        yield weakened(f"generic no longer has {quoted(', '.join(excused))}, so such a code passes for a Reason")
    if old.registry is not None:
        if new.registry is None:
            yield weakened("registry was removed")
        elif added := sorted(set(new.registry) - set(old.registry)):
            yield in_ledger("waiver", f"the registry now allows {', '.join(map(quoted, added))}", "registry", "notice")
    for glob, why in ledger.exclude.items():
        if glob not in base.exclude:
            yield in_ledger("waiver", f'"{glob}" is now excluded: {why}', glob, "notice")


@dataclass(frozen=True)
class Review:
    """One change, with the base's ledger and today's each set beside today's code."""

    change: Change
    now: Followed
    code: Code
    """Today's source, less what is excluded."""

    @cached_property
    def then(self) -> Followed:
        """The base's entries, moved to where their code is today."""
        entries = self.change.base_ledger.entries
        if entries == self.now.ledger.entries:
            return self.now
        return follow(replace(self.now.ledger, entries=entries), self.code, self.change)

    def findings(self) -> Iterator[Finding]:
        yield from of_settings(self.change.base_ledger, self.now.ledger)
        yield from self._new_debt()
        yield from self._hidden_reasons()
        yield from self._lost_codes()
        for key, entry in self.then.ledger.entries.items():
            if entry != self.now.ledger.entries.get(key) and split(key)[0] not in self.code.unreadable:
                yield from self._dropped(key, entry)
        for key, entry in self.now.ledger.entries.items():
            yield from self._announced(key, entry)

    def unretired_losses(self) -> list[Loss]:
        """The lost codes that the ledger's diff does not show, neither under `reasons` nor under `recoded`."""
        # A Reason that the base's ledger has lost is either a finding of today's ledger too, or retired by this change.
        shown = {loss for missing in self.then.missing for loss in missing.losses}
        recoded = Counter[tuple[str, str]]()
        for key, entry in self.now.ledger.entries.items():
            recoded.update((key, line.partition(RECODED)[0]) for line in self._new_recodings(key, entry))

        unretired = []
        for loss in self.change.losses:
            if loss in shown or self.change.base_ledger.excludes(loss.was.path, loss.was.scope):
                continue
            if recoded[loss.key, loss.code] > 0:
                recoded[loss.key, loss.code] -= 1
            else:
                unretired.append(loss)
        return unretired

    def _new_debt(self) -> Iterator[Finding]:
        for site in self.now.excused:
            if site.path in self.change.touched and self._is_new_debt(site):
                message = f"{described(site)} is pending, but was not in debt in the base"
                yield at_site(site, LOOSENED, message).advising(f"give it a Reason, {_OR_ALLOW}")

    def _is_new_debt(self, site: Site) -> bool:
        excuse = self.now.excused.get(site)
        if excuse is None or excuse.why or self.change.was_debt(site):
            return False
        if site.path in self.change.before.unreadable:  # the base's ledger is all that is known of it
            return site not in self.then.excused
        # `update` makes these pending when it first lists their function, as nothing held them before.
        return self.then.ledger.holds(site) or not (site.optional or site.latent)

    def _hidden_reasons(self) -> Iterator[Finding]:
        """The sites that had a Reason, and that the change exempts or excludes."""
        base, ledger = self.change.base_ledger, self.now.ledger
        old_sites = self.change.old_sites if ledger.exclude == base.exclude else self.change.before.sites
        for was in old_sites:
            if is_debt(was) or base.excludes(was.path, was.scope):
                continue
            for site in self.change.successors(was):
                if how := self._how_hidden(site):
                    message = f"{described(site)} had {named(codes_of(was))} in the base, and is now {how}"
                    yield at_site(site, LOOSENED, message).advising(f"undo that, {_OR_ALLOW}")

    def _how_hidden(self, site: Site) -> str | None:
        if self.now.ledger.excludes(site.path, site.scope):
            return "excluded"
        if site in self.now.excused and self.now.excused[site].why:
            return "exempt"
        return None

    def _lost_codes(self) -> Iterator[Finding]:
        reported = {loss for missing in self.now.missing for loss in missing.losses}
        for loss in self.unretired_losses():
            if loss not in reported and not self._is_loosening(loss):
                yield of_loss(loss, self.code, self.change.ref, loss.key)

    def _is_loosening(self, loss: Loss) -> bool:
        """Whether the site of a loss has a `ledger-loosened` finding, which says enough."""
        if loss.now is None or is_debt(loss.was):
            return False
        return self._is_new_debt(loss.now) or self._how_hidden(loss.now) is not None

    def _dropped(self, key: str, entry: Entry) -> Iterator[Finding]:
        """What today's ledger no longer says of one of the base's scopes."""
        ledger, sites = self.now.ledger, self._sites_by_old_scope[key]
        advice = f"run {update_command(self.change.ref)}"
        if self.change.ref == "HEAD":
            advice += " (with --staged if you commit only some of your files)"
        if key not in ledger.entries and not all(self._is_still_covered(site, key) for site in sites):
            finding = at_scope(self.code, key, LOOSENED, f"{key} was dropped, and still holds sites")
            yield finding.advising(f"list it again or {advice}, {_OR_ALLOW}")
            return

        for reason in set(entry.reasons).difference(ledger.entries.get(key, Entry()).reasons):
            givers = [site for site in sites if reason in site.reasons]
            if not givers and ledger.is_generic(reason) and not self.change.base_ledger.is_generic(reason):
                yield weakened(f"generic now has {quoted(reason)}, which lets {key} drop that Reason")
            elif not givers:
                message = f"Reason {quoted(reason)} is retired from {key}"
                yield at_scope(self.code, key, "retired-reason", message, reason, "notice")
            elif any(not is_debt(site) and reason not in ledger.recorded(site.path, site.scope) for site in givers):
                message = f"Reason {quoted(reason)} was dropped, and is still produced"
                yield at_scope(self.code, key, LOOSENED, message, reason).advising(f"{advice}, {_OR_ALLOW}")

    def _is_still_covered(self, site: Site, dropped: str) -> bool:
        """Whether a scope at least as wide as the dropped one covers the site."""
        name = split(dropped)[1]
        return bool(self.now.ledger.scopes.covering(site.path, site.scope if "*" in name else name))

    @cached_property
    def _sites_by_old_scope(self) -> dict[str, list[Site]]:
        sites = defaultdict(list)
        for site in self.code.sites:
            for key in self.then.ledger.scopes.covering(site.path, site.scope):
                sites[key].append(site)
        return sites

    def _announced(self, key: str, entry: Entry) -> Iterator[Finding]:
        """The notices for what a reviewer should see: new exemptions, and codes that were changed on purpose."""
        if entry.exempt:
            for item, why in Counter(entry.exempt) - Counter(self.then.ledger.entries.get(key, Entry()).exempt):
                yield at_scope(self.code, key, "waiver", f"{quoted(item)} is now exempt: {why}", item, "notice")
        for line in self._new_recodings(key, entry):
            yield at_scope(self.code, key, "retired-reason", f"a check changes its code: {line}", line, "notice")

    def _new_recodings(self, key: str, entry: Entry) -> list[str]:
        if not entry.recoded:
            return []
        return list((Counter(entry.recoded) - Counter(self.then.ledger.entries.get(key, Entry()).recoded)).elements())
