"""The file that `--choices` names: `{"<id>": "<Reason>", ...}`."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

from guard.failure import Fault, refuse
from guard.fix.model import Choice
from guard.ids import sites_with
from guard.scan.model import Site

if TYPE_CHECKING:
    from guard.commands.workspace import Workspace


def parse(data: bytes, name: str) -> dict[str, Choice]:
    """The choice for each id. `name` is what errors call the file."""

    def without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
        found: dict[str, object] = {}
        for key, value in pairs:
            if found.setdefault(key, value) != value:
                raise refuse(name, Fault.WRONG_VALUE, key=key, expect="given only once")
        return found

    shape = 'a JSON object such as {"site-3f9a1c2b7d4e": "too_long"}'
    try:
        table = json.loads(data, object_pairs_hook=without_repeats)
    except (json.JSONDecodeError, UnicodeDecodeError, RecursionError) as error:
        raise refuse(name, Fault.BAD_ARGUMENT, expect=f"{shape}; {error}") from error
    if not isinstance(table, dict):
        raise refuse(name, Fault.BAD_ARGUMENT, expect=shape)
    choices = {}
    for id_, value in table.items():
        reasons = value if isinstance(value, list) else [value]
        if not reasons or any(type(reason) not in (str, int) for reason in reasons):
            raise refuse(name, Fault.WRONG_VALUE, key=id_, expect="a Reason, or a list with one for each message")
        choices[id_] = tuple(map(str, reasons))
    return choices


def by_site(choices: dict[str, Choice], workspace: Workspace) -> dict[Site, Choice]:
    """The choices that are still to be written. An id that no site has is refused."""
    sites = sites_with(choices, workspace.code.sites)
    found = {}
    for site, choice in zip(sites, choices.values(), strict=True):
        if site.verdict != "reasoned" or set(choice) != set(site.reasons):
            found[site] = choice
    return found
