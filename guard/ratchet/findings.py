"""Put into words what setting the ledger beside the code has shown."""

from __future__ import annotations

import shlex
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from guard.ratchet import tighten
from guard.ratchet.code import Code
from guard.ratchet.follow import Followed
from guard.ratchet.model import Finding, at_scope, at_site
from guard.scan.ecosystems import KINDS
from guard.scan.model import Declared, Site

_KINDS = {kind.name: kind for kind in KINDS}
_UPDATE = "run `guard update`"
_LONGEST_QUOTE = 80


def findings_of(followed: Followed, code: Code, registry: Collection[str] | None, *, locked: bool) -> list[Finding]:
    """With `locked`, whatever `update` would record is an error."""
    unrecorded = list(_unrecorded(followed, code, registry))
    if locked:
        unrecorded = [replace(finding, rule="stale-ledger", severity="error") for finding in unrecorded]
    return [*_of_sites(followed, code, registry), *_of_ledger(followed, code), *unrecorded]


def cut(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 3]}..."


def quoted(text: str) -> str:
    return f'"{cut(text, _LONGEST_QUOTE)}"'


def described(site: Site) -> str:
    return f"{site.error} {quoted(site.text)}" if site.text else site.error


def _of_sites(followed: Followed, code: Code, registry: Collection[str] | None) -> Iterator[Finding]:
    ledger = followed.ledger
    for site in code.sites:
        if site.verdict == "bare":
            if site not in followed.excused and ledger.holds(site):
                yield _bare(site, ledger.errors)
        elif site.verdict == "unknown":
            if site.key in followed.stripped:
                advice = f"bring it back, or run {_retire(site.key)}"
                yield at_site(site, "lost-reason", f"a site here, such as this {site.error}, lost its Reason; {advice}")
            elif ledger.lists(site):
                message = f"the source does not tell whether this {site.error} has a Reason; pass one by name"
                yield at_site(site, "unknown-verdict", message, severity="notice")
        else:
            for reason in tighten.outside(registry, site):
                yield at_site(site, "unknown-reason", _not_in_registry(reason, registry or ()), reason)
            if site.lacks_limit and ledger.holds(site):
                message = f'Reason "{site.reasons[0]}" is about a bound; give it as limit=, with its unit='
                yield at_site(site, "missing-limit", message, site.reasons[0])


def _retire(key: str) -> str:
    return f"`guard update --retire {shlex.quote(key)}`"


def _bare(site: Site, declared: Sequence[Declared]) -> Finding:
    place = shlex.quote(f"{site.path}:{site.line}")
    waive = f"if no client can cause it, run `guard exempt {place} --why TEXT`"
    if not site.can_carry:
        return at_site(
            site, "bare-error", f"{described(site)} cannot carry a Reason; use an error that can, or {waive}"
        )
    kind = _KINDS.get(site.kind)
    if kind and kind.in_body:
        how = 'give its body a "code" key'
    elif kind and kind.placeholder:
        how = f'replace the placeholder "{kind.placeholder}"'
    elif kind and kind.reason and not site.indirect:
        how = f"give it {kind.reason.keywords[0]}="
        how += " (in a dict or list, on an inner error)" if kind.text_only else ""
    elif not site.indirect and (own := [error for error in declared if error.name.endswith(f".{site.error}")]):
        keyword, position = own[0].keyword, own[0].position or 0
        how = f"give it {keyword}=" if keyword else f"give it one as argument {position + 1}"
    else:
        how = "give it one"
    return at_site(site, "missing-reason", f"{described(site)} has no Reason; {how}, or {waive}")


def _not_in_registry(reason: str, registry: Collection[str]) -> str:
    from difflib import get_close_matches

    near = get_close_matches(reason.lower(), sorted(registry), 1)
    advice = f'did you mean "{near[0]}"?' if near else "use one that is, or add it there"
    return f"Reason {quoted(reason)} is not in the registry; {advice}"


def _of_ledger(followed: Followed, code: Code) -> Iterator[Finding]:
    entries = followed.ledger.entries
    missing = {key for key in followed.gone if not tighten.held_only_debt(entries[key])}
    for key in missing:
        message = (
            f"{key} matches no code that is checked, so it protects nothing; "
            "correct its name in sites.toml, or run `guard update --prune` if it is gone"
        )
        yield at_scope(code, key, "missing-site", message)
    for key, lost in followed.lost.items():
        for reason in lost if key not in missing else ():
            message = (
                f"Reason {quoted(reason)} is no longer produced, and clients may branch on it; "
                f"bring it back, or run {_retire(key)}"
            )
            yield at_scope(code, key, "lost-reason", message, reason)
    for excuse in followed.unused:
        if excuse.key not in missing:
            what = "pending item" if excuse.why is None else "exemption"
            message = f"the {what} {quoted(excuse.item)} is no longer needed; {_UPDATE}, so that it cannot come back"
            yield at_scope(code, excuse.key, "stale-ledger", message, excuse.item)


def _unrecorded(followed: Followed, code: Code, registry: Collection[str] | None) -> Iterator[Finding]:
    for origin, target, what in followed.moves:
        change = f"{what} was reworded" if origin == target else f"{what or 'this code'} moved here from {origin}"
        yield at_scope(code, target, "moved", f"{change}; {_UPDATE} to record that", what, "notice")
    unrecorded = tighten.unrecorded(followed, code, registry)
    for key in tighten.recounted(followed, code).keys() - unrecorded.keys() - followed.stripped:
        message = f"`opaque` in the ledger is out of date for this function; {_UPDATE}"
        yield at_scope(code, key, "unrecorded-reason", message, "opaque", "notice")
    for key, reasons in unrecorded.items():
        codes = ", ".join(map(quoted, reasons))
        news = f"the ledger does not record {codes}" if reasons else "the ledger does not list this function"
        yield at_scope(code, key, "unrecorded-reason", f"{news} yet; {_UPDATE}", codes, "notice")
