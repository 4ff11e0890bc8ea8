"""From fixes to the new bytes of each file, which are scanned again before anything is saved."""

from __future__ import annotations

import os
import stat
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from guard.atomic import write_atomically
from guard.fix.imports import import_edits
from guard.fix.line_limit import LineLimits
from guard.fix.model import CHANGED, Edit, Fix, Unfixable
from guard.fix.outcome import Patch
from guard.fix.splice import Splice
from guard.fix.wrapping import within_limit
from guard.grouping import grouped
from guard.scan.face import File, Inspector, Unreadable
from guard.scan.model import Site

if TYPE_CHECKING:
    from guard.commands.workspace import Workspace

_NOT_CONFIRMED = "a scan of the result did not find the Reason in force; give it one by hand"
_INSIDE_ANOTHER = "it is inside another site that is rewritten; run the command again"
_SHARES_MESSAGE = "it shares a message with another site, which gives that message another Reason"


@dataclass(frozen=True)
class Prepared:
    ready: list[Patch] = field(default_factory=list)
    refused: dict[Site, str] = field(default_factory=dict)
    """The sites whose fix did not hold, and why."""


def prepare(workspace: Workspace, inspector: Inspector, fixes: Iterable[Fix]) -> Prepared:
    """Patch each file in memory, and drop the fixes that a scan of the result does not confirm."""
    result = Prepared()
    limits = LineLimits(workspace.root)
    waiting = grouped(fixes, lambda fix: fix.site.path)
    while waiting:
        patches = []
        for path, own in waiting.items():
            result.refused.update(_conflicts(own))
            own = [fix for fix in own if fix.site not in result.refused]
            try:
                patches.append(_patch(inspector, path, own, limits.of(path)))
            except (Unfixable, Unreadable) as error:
                result.refused.update({fix.site: str(error) for fix in own})
        found = _scan(workspace, patches)
        waiting = {}
        for patch in patches:
            failed = _unconfirmed(patch, found.get(patch.path, []))
            result.refused.update(dict.fromkeys(failed, _NOT_CONFIRMED))
            if not failed:
                result.ready.append(_wrapped(inspector, patch, limits.of(patch.path)))
            elif rest := [fix for fix in patch.fixes if fix.site not in failed]:
                waiting[patch.path] = rest
    result.ready.sort(key=lambda patch: patch.path)
    return result


def save(root: Path, patch: Patch) -> None:
    """Raises `Unfixable`, and then the file is as it was."""
    file = root / patch.path
    try:
        is_writable = file.stat().st_mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH)
        if not is_writable or not os.access(file, os.W_OK):
            raise Unfixable("its file is read-only")
        if file.read_bytes() != patch.splice.original:
            raise Unfixable(CHANGED)
        write_atomically(file, patch.splice.data)
    except OSError as error:
        raise Unfixable(f"its file could not be written ({error.strerror}), and is unchanged") from error


def _conflicts(fixes: Sequence[Fix]) -> dict[Site, str]:
    """The fixes of one file that cannot be made together with the others."""
    replaced = sorted((edit.start, edit.end) for fix in fixes for edit in fix.edits if edit.end > edit.start)
    codes: dict[tuple[int, int], str] = {}
    found = {}
    for fix in fixes:
        own = {(edit.start, edit.end) for edit in fix.edits}
        before = bisect_left(replaced, (fix.start,)) - 1
        if before >= 0 and fix.start < replaced[before][1] and replaced[before] not in own:
            found[fix.site] = _INSIDE_ANOTHER
        elif any(codes.setdefault((each.start, each.end), each.code) != each.code for each in fix.targets):
            found[fix.site] = _SHARES_MESSAGE
    return found


def _file(inspector: Inspector, path: str) -> File:
    file = inspector.file(path)
    if file is None:
        raise Unfixable(CHANGED)
    return file


def _patch(inspector: Inspector, path: str, fixes: Sequence[Fix], limit: int) -> Patch:
    file = _file(inspector, path)
    edits: dict[Edit, None] = {}  # two sites that share a message make the same edits
    for fix in reversed(fixes):  # at one offset, an inner site's text goes first
        edits |= dict.fromkeys(fix.edits)
    needed = [each for fix in fixes for each in fix.imports]
    splice = Splice(inspector.tree.read(path), [*import_edits(file, needed, list(edits), limit), *edits])
    if splice.old_text.rstrip("\n") != file.text.rstrip("\n"):
        raise Unfixable(CHANGED)
    return Patch(path, fixes, splice)


def _wrapped(inspector: Inspector, patch: Patch, limit: int) -> Patch:
    edits = within_limit(_file(inspector, patch.path), patch.splice.edits, limit)
    return Patch(patch.path, patch.fixes, Splice(patch.splice.original, edits))


def _scan(workspace: Workspace, patches: Sequence[Patch]) -> dict[str, list[Site]]:
    if not patches:
        return {}
    tree = workspace.tree.with_overlay({patch.path: patch.splice.data for patch in patches})
    return workspace.reading(tree, workspace.ledger).whole.files


def _unconfirmed(patch: Patch, sites: list[Site]) -> set[Site]:
    """A fix holds when a site in each of its targets carries the code, and its own site is no longer in debt."""
    splice = patch.splice
    starts = [splice.new_offset(site.line, site.column) for site in sites]

    def between(start: int, end: int) -> list[Site]:
        return sites[bisect_left(starts, start) : bisect_right(starts, end)]

    failed = set()
    for fix in patch.fixes:
        start = splice.moved(fix.start)
        own = between(start, start)
        if any(site.verdict != "reasoned" for site in own):
            failed.add(fix.site)
        for target in fix.targets:
            inside = between(splice.moved(target.start), splice.moved_past(target.end))
            if not any(_carries(site, target.code, fix.site) for site in (*own, *inside)):
                failed.add(fix.site)
    return failed


def _carries(new: Site, code: str, old: Site) -> bool:
    """An error of the same convention must also keep its status, which some look up from the code."""
    keeps_status = new.convention != old.convention or new.status == old.status
    return new.verdict == "reasoned" and code in new.reasons and keeps_status
