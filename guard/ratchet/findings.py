"""Put into words what setting the ledger beside the code has shown."""

from __future__ import annotations

import shlex
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from guard.hints import how_to_give_reason
from guard.ratchet import tighten
from guard.ratchet.change import COMPUTED, Loss
from guard.ratchet.code import Code, is_debt
from guard.ratchet.follow import Followed, Move
from guard.ratchet.model import Finding, at_scope, at_site
from guard.ratchet.reasons import Fate, Missing
from guard.scan.model import Config, Site
from guard.words import shortened

DEBT_RULES = ("bare-error", "missing-reason", "generic-reason", "unknown-verdict")
_LONGEST_QUOTE = 80


def findings_of(
    followed: Followed, code: Code, registry: Collection[str] | None, *, locked: bool, ref: str = "HEAD"
) -> list[Finding]:
    """With `locked`, whatever `update` would record is an error. The advice compares with the base `ref`."""
    unrecorded = list(_unrecorded(followed, code, registry, ref))
    if locked:
        unrecorded = [replace(finding, rule="stale-ledger", severity="error") for finding in unrecorded]
    return [*_of_sites(followed, code, registry), *_of_ledger(followed, code, ref), *unrecorded]


def quoted(text: str) -> str:
    return f'"{shortened(text, _LONGEST_QUOTE)}"'


def described(site: Site) -> str:
    return f"{site.error} {quoted(site.text)}" if site.text else site.error


def named(codes: Sequence[str]) -> str:
    """`Reason "a"`, `Reason "a" or "b"`, `a computed Reason` or `no Reason`."""
    if not codes:
        return "no Reason"
    if COMPUTED in codes:
        return "a computed Reason"
    return f"Reason {' or '.join(map(quoted, codes))}"


def update_command(ref: str, *flags: str) -> str:
    """The `guard update` that compares with a base, in backticks."""
    base = [] if ref == "HEAD" else ["--base", ref]
    return f"`{shlex.join(['guard', 'update', *base, *flags])}`"


def of_loss(loss: Loss, code: Code, ref: str, retired_scope: str) -> Finding:
    """The finding for a check that no longer gives a code, with both codes named."""
    had = f"gave {named([loss.code])} in the base"
    if loss.now:
        message = f"{described(loss.now)} {had}, and now gives {named(loss.new_codes)}"
        if not loss.new_codes and not is_debt(loss.now):
            message = f"{described(loss.now)} {had}, and no longer does"
        finding = at_site(loss.now, "lost-reason", message, loss.code)
    else:
        message = f"{described(loss.was)} {had}, and its message is now in no error"
        finding = at_scope(code, loss.key, "lost-reason", message, loss.code)
    return finding.advising(f"bring it back, or run {update_command(ref, '--retire', retired_scope)}")


def _of_sites(followed: Followed, code: Code, registry: Collection[str] | None) -> Iterator[Finding]:
    ledger = followed.ledger
    for site in code.sites:
        if is_debt(site):
            if site not in followed.excused and ledger.holds(site):
                yield _of_debt(site, ledger.config)
            continue
        for reason in tighten.outside(registry, site):
            yield at_site(site, "unknown-reason", _not_in_registry(reason, registry or ()), reason)
        if site.lacks_limit and ledger.holds(site):
            message = f'Reason "{site.reasons[0]}" is about a bound; give it as limit=, with its unit='
            yield at_site(site, "missing-limit", message, site.reasons[0])


def _of_debt(site: Site, config: Config) -> Finding:
    if site.verdict == "generic":
        rule, problem = "generic-reason", f'has {named(site.reasons)}, which says no more than "bad input"'
        cure = "give it a code that tells this failure from others"
    elif site.verdict == "unknown":
        rule, problem = "unknown-verdict", "may have no Reason, and the source does not tell"
        cure = "pass the Reason by name"
    elif not site.can_carry:
        rule, problem, cure = "bare-error", "cannot carry a Reason", "use an error that can"
    else:
        rule, problem, cure = "missing-reason", "has no Reason", how_to_give_reason(site, config)
    if site.why_bare:
        problem += f" ({site.why_bare.rstrip('.')})"
    place = shlex.quote(f"{site.path}:{site.line}")
    advice = f"{cure}, or if no client can cause it, run `guard exempt {place} --why TEXT`"
    return at_site(site, rule, f"{described(site)} {problem}").advising(advice)


def _not_in_registry(reason: str, registry: Collection[str]) -> str:
    from difflib import get_close_matches

    near = get_close_matches(reason.lower(), sorted(registry), 1)
    advice = f'did you mean "{near[0]}"?' if near else "use one that is, or add it there"
    return f"Reason {quoted(reason)} is not in the registry; {advice}"


def _of_ledger(followed: Followed, code: Code, ref: str) -> Iterator[Finding]:
    run_update = f"run {update_command(ref)}"
    droppable = tighten.droppable(followed)
    changed = {missing.key for missing in followed.missing if missing.losses}
    missing_sites = followed.gone - tighten.protecting_nothing(followed) - changed
    for key in missing_sites:
        finding = at_scope(code, key, "missing-site", f"{key} matches no code that is checked, so it protects nothing")
        if key in droppable:
            yield finding.advising(f"its code was deleted, so {run_update}")
        else:
            yield finding.advising("correct its name in sites.toml, or run `guard update --prune` if it is gone")
    for missing in followed.missing:
        if missing.key not in missing_sites and missing.fate is not Fate.WITHDRAWN:
            yield from _of_missing_reason(missing, code, ref)
    for excuse in followed.unused:
        if excuse.key not in missing_sites:
            what = "pending item" if excuse.why is None else "exemption"
            message = f"the {what} {quoted(excuse.item)} is no longer needed"
            finding = at_scope(code, excuse.key, "stale-ledger", message, excuse.item)
            yield finding.advising(f"{run_update} and commit sites.toml, so that it cannot come back")


def _of_missing_reason(missing: Missing, code: Code, ref: str) -> Iterator[Finding]:
    for loss in missing.losses:
        yield of_loss(loss, code, ref, missing.key)
    if missing.losses:
        return
    message = f"Reason {quoted(missing.reason)} is no longer produced, and clients may branch on it"
    finding = at_scope(code, missing.key, "lost-reason", message, missing.reason)
    if missing.fate is Fate.DELETED:
        yield finding.advising(f"its check was deleted, so run {update_command(ref)}")
    else:
        yield finding.advising(f"bring it back, or run {update_command(ref, '--retire', missing.key)}")


def _unrecorded(followed: Followed, code: Code, registry: Collection[str] | None, ref: str) -> Iterator[Finding]:
    """The notices: what `update` would write, though nothing is unguarded until it does."""

    def notice(key: str, rule: str, message: str, detail: str) -> Finding:
        return at_scope(code, key, rule, message, detail, "notice").advising(
            f"run {update_command(ref)} to record that"
        )

    for move in followed.moves:
        yield notice(move.target, "moved", _of_move(move), move.what)
    for site in followed.carried:
        message = f"{described(site)} was allowed in the base, and the ledger has no item for it"
        yield notice(site.key, "unrecorded-reason", message, site.item)
    for missing in followed.missing:
        if missing.fate is Fate.WITHDRAWN:
            message = f"the ledger records {quoted(missing.reason)}, which is not given and which no client can miss"
            yield notice(missing.key, "unrecorded-reason", message, missing.reason)
    for key, reasons in tighten.unrecorded(followed, code, registry).items():
        codes = ", ".join(map(quoted, reasons))
        message = f"the ledger does not record {codes} yet" if reasons else "the ledger does not list this function yet"
        yield at_scope(code, key, "unrecorded-reason", message, codes, "notice").advising("run `guard update`")


def _of_move(move: Move) -> str:
    if move.origin == move.target:
        return f"{move.what} was reworded ({move.why})"
    return f"{move.what or 'this code'} moved here from {move.origin} ({move.why})"
