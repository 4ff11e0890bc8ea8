"""Judge a change against its base, so that the ledger cannot be edited or made again to let a regression through."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from functools import cache

from guard.ledger.model import Entry, Ledger
from guard.ledger.scopes import split
from guard.ratchet.change import Change
from guard.ratchet.code import Code
from guard.ratchet.findings import described, quoted
from guard.ratchet.follow import Followed, follow
from guard.ratchet.model import Finding, at_scope, at_site, in_ledger
from guard.scan.model import Site

LOOSENED = "ledger-loosened"
_UNDO = "or pass --allow-loosened if that is meant"


def loosenings(change: Change, now: Followed, code: Code) -> Iterator[Finding]:
    """`now` is today's ledger set beside `code`, which is today's source less what is excluded."""
    base, ledger = change.base_ledger, now.ledger
    then = now if base.entries == ledger.entries else follow(replace(ledger, entries=base.entries), code)
    yield from _settings(base, ledger)
    yield from _new_debt(change, now, then.ledger)
    yield from _lost(change, now, then)
    if then.ledger.entries != ledger.entries:
        yield from _dropped(then.ledger, ledger, code)
        yield from _new_exemptions(then.ledger, ledger, code)


def inherited(findings: Iterable[Finding], of_base: Iterable[Finding], change: Change) -> set[int]:
    """The places, among `findings`, of those that the base already had."""
    where = change.followed.where
    had = Counter((f.rule, where(f.key), f.detail) for f in of_base if f.severity == "error")
    found = set()
    for place, finding in enumerate(findings):
        name = (finding.rule, where(finding.key), finding.detail)
        if finding.site and finding.site.verdict == "bare":
            origin = change.was_bare(finding.site)
            name = (finding.rule, origin.key, origin.item) if origin else ("", "", "")
        if finding.severity == "error" and had[name] > 0:
            had[name] -= 1
            found.add(place)
    return found


def by_merge(ours: list[Finding], theirs: list[Finding], common: list[Finding] | None) -> list[Finding]:
    """What a merge itself loosens, given its findings against each parent and against their merge base.

    A parent has been judged for what it brings in. But what one parent gained, the merge may not undo.
    """
    mine, other = ({_identity(finding): finding for finding in side} for side in (ours, theirs))
    own = mine.keys() & other.keys()
    if common is not None:
        own |= (mine.keys() | other.keys()).difference(map(_identity, common))
    return [finding for name, finding in (other | mine).items() if name in own]


def _identity(finding: Finding) -> Hashable:
    return finding.rule, finding.path, finding.line, finding.column, finding.key, finding.detail


def weakened(what: str) -> Finding:
    return in_ledger(LOOSENED, f"{what}; undo that, {_UNDO}", what)


def _settings(base: Ledger, ledger: Ledger) -> Iterator[Finding]:
    old, new = base.settings, ledger.settings
    if (old.unlisted, new.unlisted) == ("error", "allow"):
        yield weakened('unlisted was "error" and is now "allow"')
    if old.value_errors and not new.value_errors:
        yield weakened("value-errors was turned off")
    if dropped := sorted(set(old.statuses) - set(new.statuses)):
        yield weakened(f"statuses no longer has {', '.join(map(str, dropped))}")
    if old.registry is not None and new.registry is None:
        yield weakened("registry was removed")
    elif old.registry is not None and (added := sorted(set(new.registry or ()) - set(old.registry))):
        yield in_ledger("waiver", f"the registry now allows {', '.join(map(quoted, added))}", "registry", "notice")
    for glob, why in ledger.exclude.items():
        if glob not in base.exclude:
            yield in_ledger("waiver", f'"{glob}" is now excluded: {why}', glob, "notice")


def _new_debt(change: Change, now: Followed, then: Ledger) -> Iterator[Finding]:
    for site, excuse in now.excused.items():
        if excuse.why is None and _is_new_debt(site, change, then):
            message = f"{described(site)} is pending, but was not bare in the base; give it a Reason, {_UNDO}"
            yield at_site(site, LOOSENED, message)


def _is_new_debt(site: Site, change: Change, then: Ledger) -> bool:
    # `update` makes these pending when it first lists their function, as nothing held them before.
    passed_over = (site.optional or site.latent) and not then.holds(site)
    return not passed_over and not change.was_bare(site)


def _lost(change: Change, now: Followed, then: Followed) -> Iterator[Finding]:
    base, ledger = change.base_ledger, now.ledger
    fates = list(change.fates)
    if ledger.exclude != base.exclude:
        fates += [(s, s) for s in change.after.sites if s.verdict == "reasoned" and s.path not in change.touched]
    lost = {key: set(reasons) for key, reasons in then.lost.items()}
    for was, site in fates:
        excuse = now.excused.get(site)
        excluded = ledger.excludes(site.path, site.scope)
        if base.excludes(was.path, was.scope) or (site.verdict == "reasoned" and not excluded):
            continue
        had = f"{described(site)} had " + (f"Reason {quoted(was.reasons[0])}" if was.reasons else "a Reason")
        if excluded or (excuse and excuse.why):
            message = f"{had} in the base, and is now {'excluded' if excluded else 'exempt'}; undo that, {_UNDO}"
            yield at_site(site, LOOSENED, message)
            continue
        # What the base's ledger has lost is either a finding of today's too, or retired by this change.
        scopes = (change.followed.where(was.key), *map(then.where, base.scopes.covering(was.path, was.scope)))
        accounted_for = any(reason in lost.get(key, ()) for key in scopes for reason in was.reasons)
        reported = site.key in now.stripped or (excuse and _is_new_debt(site, change, then.ledger))
        if not (accounted_for or reported):
            yield at_site(site, "lost-reason", f"{had} in the base; bring it back, {_UNDO}")


def _dropped(then: Ledger, ledger: Ledger, code: Code) -> Iterator[Finding]:
    """`then` is the base's ledger, moved to where its code is today."""
    recorded = cache(ledger.recorded)
    holds: dict[str, list[Site]] = defaultdict(list)
    for site in code.sites:
        for key in then.scopes.covering(site.path, site.scope):
            holds[key].append(site)
    for key, entry in then.entries.items():
        name, sites = split(key)[1], holds[key]
        if entry == ledger.entries.get(key) or split(key)[0] in code.unreadable:
            continue
        if key not in ledger.entries and not all(_is_still_covered(ledger, site, name) for site in sites):
            yield at_scope(code, key, LOOSENED, f"{key} was dropped, and still holds sites; list it again, {_UNDO}")
            continue
        producers = defaultdict(list)
        for site in sites:
            for reason in site.reasons:
                producers[reason].append(site)
        for reason in set(entry.reasons).difference(ledger.entries.get(key, Entry()).reasons):
            if reason not in producers:
                yield at_scope(
                    code, key, "retired-reason", f'Reason "{reason}" is retired from {key}', reason, "notice"
                )
            elif not all(reason in recorded(site.path, site.scope) for site in producers[reason]):
                message = f"Reason {quoted(reason)} was dropped, and is still produced; run `guard update`, {_UNDO}"
                yield at_scope(code, key, LOOSENED, message, reason)


def _is_still_covered(ledger: Ledger, site: Site, name: str) -> bool:
    """Whether a scope at least as wide as the one dropped covers the site."""
    return bool(ledger.scopes.covering(site.path, site.scope if "*" in name else name))


def _new_exemptions(then: Ledger, ledger: Ledger, code: Code) -> Iterator[Finding]:
    for key, entry in ledger.entries.items():
        if entry.exempt:
            for item, why in Counter(entry.exempt) - Counter(then.entries.get(key, Entry()).exempt):
                yield at_scope(code, key, "waiver", f"{quoted(item)} is now exempt: {why}", item, "notice")
