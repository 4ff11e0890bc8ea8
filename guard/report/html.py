"""One page that needs no network. The summary is markup; the sites are data, which the page's script shows."""

from __future__ import annotations

from typing import TYPE_CHECKING
from urllib.parse import urlencode

import jinja2

from guard.report.document import Link, unreadable_files
from guard.report.inventory import coverage, outline
from guard.report.inventory.details import Detail, details_of
from guard.report.inventory.sites import NO_STORY
from guard.report.inventory.summary import summarise
from guard.report.inventory.tables import tables
from guard.report.page.burndown import burndown_of
from guard.report.page.history import history_of
from guard.report.page.treemap import treemap_of
from guard.words import count, messages_of, safe

if TYPE_CHECKING:
    from guard.commands.auditing import Audit

_MOST_ROWS = 200
"""Of each table, which scrolls in its card."""


def audit(result: Audit) -> str:
    summary, workspace = summarise(result), result.workspace
    details = details_of(workspace, summary.sites)
    suggested = [detail.suggestion for detail in details if detail.suggestion]
    details.sort(key=lambda detail: not detail.audited.is_debt)
    return _template().render(
        summary=summary,
        title=outline.title(summary),
        headline=outline.headline(summary),
        overview=outline.overview(summary),
        problems=unreadable_files(result.problems),
        next_steps=outline.next_steps(summary),
        cards=[*tables(summary, _MOST_ROWS), *coverage.sections(result, _MOST_ROWS)],
        suggested=len(suggested),
        sure=sum(suggestion.sure for suggestion in suggested),
        treemap=treemap_of(summary),
        burndown=burndown_of(history_of(workspace)),
        sites=[_record(detail, result.ids[detail.audited.site]) for detail in details],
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
    environment.filters |= {"printable": safe, "counted": count, "number": "{:,}".format, "as_query": urlencode}
    environment.tests["link"] = lambda cell: isinstance(cell, Link)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment.get_template("audit.html")


def _record(detail: Detail, site_id: str) -> dict[str, object]:
    """A site for the page's script. Keys with nothing to say are left out."""
    audited, site, suggestion = detail.audited, detail.audited.site, detail.suggestion
    texts = {
        "id": site_id,
        "path": site.path,
        "scope": site.scope,
        "error": site.error,
        "field": site.field,
        "standing": audited.standing,
        "package": audited.package,
        "story": audited.story or NO_STORY,
        "whyBare": site.why_bare,
        "whyExempt": audited.why_exempt,
    }
    if suggestion:
        texts["field"] = site.field or suggestion.field
        texts |= {"suggested": suggestion.reason, "doubt": suggestion.doubt, "limit": suggestion.limit}
    record: dict[str, object] = {key: safe(text) for key, text in texts.items() if text}
    record |= {
        "line": site.line,
        "pending": audited.is_pending,
        "reasons": [safe(reason) for reason in site.reasons],
        "messages": [safe(message) for message in messages_of(site)],
        "excerpt": detail.excerpt,
    }
    return {key: value for key, value in record.items() if value}
