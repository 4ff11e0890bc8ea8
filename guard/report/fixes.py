"""What `guard fix` prints."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from guard.errors import Reason
from guard.fix.model import Advice, Suggestion
from guard.fix.outcome import Outcome
from guard.ids import ids_of
from guard.report import diff, saved
from guard.scan.model import Site
from guard.words import count, joined, problem_lines

_SHORT = 100


def as_text(outcome: Outcome, *, list_left: bool = True) -> str:
    diffs = _diff(outcome)
    lines = [""] if diffs else []
    for fix in outcome.fixes:
        for note in filter(None, (fix.effect, fix.doubt)):
            lines.append(f"{_where(fix.site, *outcome.position(fix.site))}: note: {note}")
    refused = {_where(site, *outcome.position(site)): why for site, why in outcome.refused.items()}
    first_places: dict[str, str] = {}

    def said_once(why: str, where: str) -> str:
        """One class that has no place for a Reason may stop hundreds of sites."""
        first = first_places.setdefault(why, where)
        return why if first == where or len(why) <= _SHORT else f"the same obstacle as at {first}"

    for site, advice in outcome.left.items():
        where = _where(site, site.line, site.column)
        if list_left and where not in refused:
            obstacle = advice.obstacle and said_once(advice.obstacle, where)
            lines.append(f"{where}: {of_advice(site, replace(advice, obstacle=obstacle))}")
    lines += [f"{where}: not fixed: {said_once(why, where)}" for where, why in refused.items()]
    text = diffs + joined([*lines, *problem_lines(outcome.problems), *_totals(outcome)])
    if outcome.ledger:
        text += saved.update(outcome.ledger)
    if outcome.findings:
        text += f"`guard check` reports {count(outcome.findings, 'error')}; run it to see what is left.\n"
    return text


def of_advice(site: Site, advice: Advice) -> str:
    """Such as `suggestion: too_long (field name, limit 64 chars); it changes the body that clients read`."""
    if advice.suggestion is None:
        return f"no suggestion: {advice.obstacle or site.item}"
    described = _described(advice.suggestion)
    if advice.messages:
        described = ", ".join(each.suggestion.reason if each.suggestion else "?" for each in advice.messages)
    doubt = None if advice.is_sure else advice.suggestion.doubt
    remarks = [advice.obstacle] if advice.obstacle else [doubt, advice.effect]
    return "; ".join(filter(None, [f"suggestion: {described}", *remarks]))


def _where(site: Site, line: int, column: int) -> str:
    return f"{site.path}:{line}:{column}"


def _diff(outcome: Outcome) -> str:
    return "".join(diff.unified(patch.path, patch.splice) for patch in outcome.patches)


def _described(suggestion: Suggestion) -> str:
    facts = []
    if suggestion.field:
        facts.append(f"field {suggestion.field}")
    if suggestion.limit:
        facts.append(f"limit {suggestion.limit} {suggestion.unit or ''}".rstrip())
    return f"{suggestion.reason} ({', '.join(facts)})" if facts else suggestion.reason


def _totals(outcome: Outcome) -> Iterator[str]:
    fixed = len(outcome.fixes)
    if not (fixed or outcome.left or outcome.refused):
        yield "Nothing to fix: no site in debt was found."
        return
    refused = {(site.path, *outcome.position(site)) for site in outcome.refused}
    left = [advice for site, advice in outcome.left.items() if (site.path, site.line, site.column) not in refused]
    suggested = sum(advice.suggestion is not None for advice in left)
    counts = {"suggested": suggested, "without a suggestion": len(left) - suggested, "not fixed": len(refused)}
    verb = "Fixed" if outcome.saved else "Would fix"
    done = f"{verb} {count(fixed, 'site')} in {count(len(outcome.patches), 'file')}"
    yield "; ".join([done, *(f"{number:,} {label}" for label, number in counts.items() if number)]) + "."
    if fixed and not outcome.saved:
        yield "Nothing was written; add --write to apply the diff."
    effects = Counter(advice.effect for advice in left if advice.is_sure and advice.effect)
    if effects:
        yield f"--unsafe would fix {count(effects.total(), 'more site')}, with these changes:"
        for effect, number in effects.most_common():
            yield f"{number:>6,}  {effect}"
    if left:
        yield "Choose with `guard fix -i`, or list the sites with `--format json` and answer with `--choices FILE`."


def as_json(outcome: Outcome) -> str:
    ids = ids_of(outcome.after.code.sites)
    old_ids = ids if outcome.after is outcome.before else ids_of(outcome.before.code.sites)

    def place(site: Site) -> dict[str, object]:
        line, column = outcome.position(site)
        return {"id": old_ids[site], "path": site.path, "line": line, "column": column}

    report = {
        "sites": [_site_record(ids[site], site, advice) for site, advice in outcome.left.items()],
        "reasons": _reasons_on_offer(outcome),
        "fixed": [place(fix.site) | {"reasons": fix.reasons, "changes": fix.effect} for fix in outcome.fixes],
        "refused": [place(site) | {"why": why} for site, why in outcome.refused.items()],
        "diff": _diff(outcome),
        "written": outcome.saved,
        "problems": [{"path": problem.path, "message": problem.message} for problem in outcome.problems],
    }
    return json.dumps(report) + "\n"


def _site_record(id_: str, site: Site, advice: Advice) -> dict[str, object]:
    messages = []
    for message in advice.messages:
        messages.append({"line": message.line, "text": message.text, **_suggestion_record(message.suggestion)})
    return {
        "id": id_,
        "path": site.path,
        "line": site.line,
        "column": site.column,
        "scope": site.scope,
        "error": site.error,
        "verdict": site.verdict,
        "text": site.text,
        "source": advice.source,
        **_suggestion_record(advice.suggestion),
        "messages": messages,
        "changes": advice.effect,
        "obstacle": advice.obstacle,
    }


def _suggestion_record(suggestion: Suggestion | None) -> dict[str, object]:
    if suggestion is None:
        return {"suggestions": [], "sure": False}
    return {"suggestions": list(dict.fromkeys((suggestion.reason, *suggestion.alternatives))), "sure": suggestion.sure}


def _reasons_on_offer(outcome: Outcome) -> list[str]:
    """The registry if there is one. Otherwise the project's codes, the most used first, and those of `guard.errors`."""
    workspace = outcome.after
    if workspace.registry is not None:
        return sorted(workspace.registry)
    used = Counter(code for site in workspace.code.sites if site.verdict == "reasoned" for code in site.reasons)
    built_in = [reason.value for reason in Reason if reason != Reason.INVALID]
    return list(dict.fromkeys([*(code for code, _ in used.most_common()), *built_in]))
