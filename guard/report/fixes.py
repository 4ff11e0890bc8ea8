"""What `guard fix` prints."""

from __future__ import annotations

from collections.abc import Iterator

from guard.fix.fixing import Outcome
from guard.fix.model import Advice, Suggestion
from guard.report import diff, saved
from guard.scan.model import Site
from guard.words import count, joined, problem_lines


def report(outcome: Outcome) -> str:
    diffs = "".join(diff.unified(patch.source.path, patch.splice) for patch in outcome.patches)
    lines = [*([""] if diffs else []), *_notes(outcome), *problem_lines(outcome.problems), *_totals(outcome)]
    ledger = saved.update(outcome.ledger) if outcome.ledger else ""
    still = f"`guard check` reports {count(outcome.findings, 'error')}; run it to see what is left.\n"
    return diffs + joined(lines) + ledger + (still if outcome.findings else "")


def where(site: Site) -> str:
    return f"{site.path}:{site.line}:{site.column}"


def described(suggestion: Suggestion) -> str:
    """`too_long (field name, limit 64 chars)`"""
    limit = " ".join(filter(None, (suggestion.limit, suggestion.unit))) if suggestion.limit else None
    facts = ", ".join(f"{label} {fact}" for label, fact in (("field", suggestion.field), ("limit", limit)) if fact)
    return f"{suggestion.reason} ({facts})" if facts else suggestion.reason


def of_advice(advice: Advice) -> str:
    if advice.suggestion is None:
        return f"no suggestion: {advice.obstacle or advice.site.item}"
    doubt = advice.suggestion.doubt
    return f"suggestion: {described(advice.suggestion)}" + (f"; {doubt}" if doubt else "")


def _notes(outcome: Outcome) -> Iterator[str]:
    for fix in (fix for patch in outcome.patches for fix in patch.fixes if fix.effect):
        yield f"{where(fix.site)}: note: {fix.effect}"
    for advice in outcome.left:
        yield f"{where(advice.site)}: {of_advice(advice)}"
    for site, why in outcome.refused.items():
        yield f"{where(site)}: not fixed: {why}"


def _totals(outcome: Outcome) -> Iterator[str]:
    fixed = sum(len(patch.fixes) for patch in outcome.patches)
    if not (fixed or outcome.left or outcome.refused):
        yield "Nothing to fix: no bare site was found."
        return
    suggested = sum(advice.suggestion is not None for advice in outcome.left)
    rest = (
        (suggested, "suggested"),
        (len(outcome.left) - suggested, "without a suggestion"),
        (len(outcome.refused), "not fixed"),
    )
    done = (
        f"{'Fixed' if outcome.saved else 'Would fix'} {count(fixed, 'site')} in {count(len(outcome.patches), 'file')}"
    )
    yield "; ".join([done, *(f"{number:,} {label}" for number, label in rest if number)]) + "."
    if fixed and not outcome.saved:
        yield "Nothing was written; add --write to apply the diff."
    if outcome.left:
        yield "Choose with `guard fix PATH:LINE --reason REASON --write`, or site by site with `guard fix -i`."
