"""Judge a change against its base, so that the ledger cannot be edited or made again to let a regression through."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from guard.ledger.model import Entry, Ledger
from guard.ledger.scopes import split
from guard.ratchet.change import Change
from guard.ratchet.code import Code
from guard.ratchet.finding import Finding, at_scope, at_site, in_ledger
from guard.ratchet.findings import described, quoted
from guard.ratchet.follow import Followed, follow
from guard.scan.model import Site

LOOSENED = "ledger-loosened"
_UNDO = "or pass --allow-loosened if that is meant"


def loosenings(change: Change, now: Followed, code: Code) -> Iterator[Finding]:
    """`now` is today's ledger set beside `code`, which is today's source less what is excluded."""
    base, ledger = change.base_ledger, now.ledger
    same = base.entries == ledger.entries
    then = ledger if same else follow(replace(ledger, entries=base.entries), code).ledger
    yield from _settings(base, ledger)
    yield from _new_debt(change, now, then)
    yield from _lost(change, now, then)
    if not same:
        yield from _dropped(then, ledger, code)
        yield from _new_exemptions(then, ledger, code)


def inherited(findings: Iterable[Finding], of_base: Iterable[Finding], change: Change) -> set[Finding]:
    """The findings that the base already had."""
    where = change.followed.where
    had = Counter((f.rule, where(f.key), f.detail) for f in of_base if f.severity == "error")
    found = set()
    for finding in findings:
        name = (finding.rule, where(finding.key), finding.detail)
        if finding.site and finding.site.verdict == "bare":
            origin = change.was_bare(finding.site)
            name = (finding.rule, origin.key, origin.item) if origin else ("", "", "")
        if finding.severity == "error" and had[name] > 0:
            had[name] -= 1
            found.add(finding)
    return found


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
        if excuse.why is None and not change.was_bare(site):
            # `update` makes these pending when it first lists their function, as nothing held them before.
            if (site.optional or site.latent) and not then.holds(site):
                continue
            message = f"{described(site)} is pending, but was not bare in the base; give it a Reason, {_UNDO}"
            yield at_site(site, LOOSENED, message)


def _lost(change: Change, now: Followed, then: Ledger) -> Iterator[Finding]:
    base, ledger = change.base_ledger, now.ledger
    untouched = (s for s in change.after.sites if s.verdict == "reasoned" and s.path not in change.touched)
    for was, site in [*change.fates, *((site, site) for site in untouched if ledger.exclude != base.exclude)]:
        if base.excludes(was.path, was.scope):
            continue
        had = f"had Reason {quoted(was.reasons[0])}" if was.reasons else "had a Reason"
        excuse = now.excused.get(site)
        if ledger.excludes(site.path, site.scope):
            yield at_site(
                site, LOOSENED, f"{described(site)} {had} in the base, and is now excluded; undo that, {_UNDO}"
            )
        elif site.verdict == "reasoned" or (
            excuse and excuse.why is None and not change.was_bare(site) and then.holds(site)
        ):
            continue
        elif excuse and excuse.why:
            yield at_site(site, LOOSENED, f"{described(site)} {had} in the base, and is now exempt; undo that, {_UNDO}")
        elif not _accounted_for(was, change.followed.where(was.key), base, now):
            yield at_site(site, "lost-reason", f"{described(site)} {had} in the base; bring it back, {_UNDO}")


def _accounted_for(was: Site, key: str, base: Ledger, now: Followed) -> bool:
    """Whether the loss of a site's Reason is reported already, or retired by this change."""
    recorded = set(was.reasons).intersection(base.entries.get(was.key, Entry()).reasons)
    kept = {*now.ledger.entries.get(key, Entry()).reasons, *now.ledger.entries.get(was.key, Entry()).reasons}
    return bool(set(was.reasons).intersection(now.lost.get(key, ())) or recorded - kept)


def _dropped(then: Ledger, ledger: Ledger, code: Code) -> Iterator[Finding]:
    """`then` is the base's ledger, moved to where its code is today."""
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
        for reason in set(entry.reasons).difference(ledger.entries.get(key, Entry()).reasons):
            producers = [site for site in sites if reason in site.reasons]
            if not producers:
                yield at_scope(
                    code, key, "retired-reason", f'Reason "{reason}" is retired from {key}', reason, "notice"
                )
            elif not all(reason in _recorded(ledger, site) for site in producers):
                message = f"Reason {quoted(reason)} was dropped, and is still produced; run `guard update`, {_UNDO}"
                yield at_scope(code, key, LOOSENED, message, reason)


def _is_still_covered(ledger: Ledger, site: Site, name: str) -> bool:
    """Whether a scope at least as wide as the one dropped covers the site."""
    return bool(ledger.scopes.covering(site.path, site.scope if "*" in name else name))


def _recorded(ledger: Ledger, site: Site) -> Collection[str]:
    return {reason for key in ledger.scopes.covering(site.path, site.scope) for reason in ledger.entries[key].reasons}


def _new_exemptions(then: Ledger, ledger: Ledger, code: Code) -> Iterator[Finding]:
    for key, entry in ledger.entries.items():
        for item, why in (
            (Counter(entry.exempt) - Counter(then.entries.get(key, Entry()).exempt)) if entry.exempt else ()
        ):
            yield at_scope(code, key, "waiver", f"{quoted(item)} is now exempt: {why}", item, "notice")
