"""One JSON object."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING

from guard.ids import ids_of
from guard.words import messages_of

if TYPE_CHECKING:
    from guard.commands.auditing import Audit
    from guard.commands.checking import Check
    from guard.commands.codes import Code, ContractChange, Recoded, Reference
    from guard.scan.model import Site

_Record = dict[str, object]

_SITE = ("path", "line", "column", "scope", "error", "verdict", "reason", "reasons", "text", "field", "status")
_FINDING = ("path", "line", "column", "scope", "rule", "severity", "message")
_PROBLEM = ("path", "message")
_LEARNT = ("name", "summary", "why", "path", "line")
_UNPLACED = ("name", "count", "path", "line")


def check(result: Check) -> str:
    paths = {finding.site.path for finding in result.findings if finding.site}
    ids = ids_of(site for site in result.scanned if site.path in paths)
    findings = []
    for finding in result.findings:
        findings.append({**_record(finding, _FINDING), "id": finding.site and ids.get(finding.site)})
    problems = _records(result.problems, _PROBLEM)
    return _dumped(files=result.files, findings=findings, problems=problems, pending=result.pending)


def audit(result: Audit) -> str:
    has_no_ledger = result.workspace.stored is None
    return _dumped(
        files=result.files,
        sites=[_audited_site(site, result) for site in result.sites],
        problems=_records(result.problems, _PROBLEM),
        value_errors_left_out=result.value_errors_left_out,
        conventions=[{**_record(learnt, _LEARNT), "in_use": has_no_ledger} for learnt in result.conventions],
        outdated=[{**_record(table.learnt, _LEARNT), "keys": table.keys} for table in result.outdated],
        unplaced=_records(result.unplaced, _UNPLACED),
        stopped_at_handler=[result.ids[site] for site in result.stopped_at_handler if site.verdict == "reasoned"],
    )


def codes(result: Reference) -> str:
    return _dumped(codes=[_code(code, result) for code in result.codes], problems=_records(result.problems, _PROBLEM))


def codes_change(result: ContractChange) -> str:
    return _dumped(
        added=[code.code for code in result.added],
        retired=[code.code for code in result.retired],
        changed=[_recoded(recoded) for recoded in result.changed],
        problems=_records(result.problems, _PROBLEM),
    )


def _audited_site(site: Site, result: Audit) -> _Record:
    return {
        "id": result.ids[site],
        **_record(site, _SITE),
        "messages": messages_of(site),
        "why_bare": site.why_bare or None,
        "in_share": result.workspace.is_in_share(site),
    }


def _code(code: Code, reference: Reference) -> _Record:
    from guard.report.reference import owner_of

    sites = []
    for use in code.uses:
        messages = messages_of(use.site)
        sites.append(
            {
                "id": reference.ids[use.site],
                **_record(use.site, ("path", "line", "scope", "field", "status")),
                "text": " | ".join(messages),
                "messages": messages,
                "owner": owner_of(use.site),
                "written": use.written,
                "for_a_list": use.for_a_list,
                "stops_at_handler": use.site in reference.stopped,
            }
        )
    return {"code": code.code, "generic": code.is_generic, "sites": sites}


def _recoded(recoded: Recoded) -> _Record:
    return {"path": recoded.site.path, "line": recoded.site.line, "from": recoded.old, "to": recoded.new}


def _records(things: Iterable[object], keys: tuple[str, ...]) -> list[_Record]:
    return [_record(thing, keys) for thing in things]


def _record(thing: object, keys: tuple[str, ...]) -> _Record:
    return {key: getattr(thing, key) for key in keys}


def _dumped(**keys: object) -> str:
    return json.dumps(keys) + "\n"
