"""One page that needs no network. The summary is markup; the sites are data, shown by its script."""

from __future__ import annotations

from typing import TYPE_CHECKING

import jinja2

from guard.files.history import history_of
from guard.report.inventory import outline
from guard.report.inventory.details import Detail, details_of
from guard.report.inventory.summary import NO_STORY, summarise
from guard.report.page.burndown import burndown_of
from guard.report.page.treemap import treemap_of
from guard.report.words import count, safe

if TYPE_CHECKING:
    from guard.commands.auditing import Audit

_ROWS = 200
"""Of each table, which scrolls in its card."""


def audit(result: Audit) -> str:
    summary, workspace = summarise(result), result.workspace
    details = details_of(workspace, summary.sites)
    suggested = [detail.suggestion for detail in details if detail.suggestion]
    debt_first = sorted(details, key=lambda d: (not d.filed.is_debt, d.filed.standing == "reasoned"))
    return _template().render(
        summary=summary,
        title=outline.title(summary),
        headline=outline.headline(summary),
        overview=outline.overview(summary),
        problems=outline.problems(summary),
        next_steps=outline.next_steps(summary),
        cards=filter(None, [*outline.tables(summary, _ROWS), outline.candidates(summary)]),
        suggested=len(suggested),
        sure=sum(suggestion.sure for suggestion in suggested),
        treemap=treemap_of(summary),
        burndown=burndown_of(history_of(workspace.root, workspace.stored, workspace.ledger, workspace.selects)),
        sites=[_record(detail) for detail in debt_first],
    )


def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("guard.report", "page"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"printable": safe, "counted": count, "number": "{:,}".format}
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment.get_template("audit.html")


def _record(detail: Detail) -> dict[str, object]:
    """Keys with nothing to say are left out."""
    filed, site, suggestion = detail.filed, detail.filed.site, detail.suggestion
    record: dict[str, object] = {
        "path": site.path,
        "line": site.line,
        "scope": site.scope,
        "error": site.error,
        "text": site.text,
        "standing": filed.standing,
        "package": filed.package,
        "story": filed.story or NO_STORY,
        "reasons": ", ".join(site.reasons),
        "before": detail.before,
        "source": detail.source,
    }
    if suggestion:
        record |= {"suggested": suggestion.reason, "doubt": suggestion.doubt}
        record |= {"field": suggestion.field, "limit": suggestion.limit}
    return {key: safe(value) if isinstance(value, str) else value for key, value in record.items() if value}
