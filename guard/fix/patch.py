"""From fixes to the new bytes of each file, which are scanned again before anything is saved."""

from __future__ import annotations

import os
import stat
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING

from guard.atomic import write_atomically
from guard.fix.imports import import_edit
from guard.fix.model import CHANGED, Fix, Unfixable
from guard.fix.splice import Splice
from guard.grouping import grouped
from guard.scan.face import File, Inspector, Unreadable
from guard.scan.model import Site

if TYPE_CHECKING:
    from guard.commands.workspace import Workspace

_NOT_CONFIRMED = "a scan of the result did not find the Reason in force; give it one by hand"
_OVERLAPS = "it is inside another site that is rewritten; run the command again"


@dataclass(frozen=True)
class Patch:
    """The fixes of one file."""

    source: File
    fixes: Sequence[Fix]
    splice: Splice

    @cached_property
    def data(self) -> bytes:
        return self.splice.data


@dataclass
class Patches:
    ready: list[Patch] = field(default_factory=list)
    refused: dict[Site, str] = field(default_factory=dict)
    """The sites whose fix did not hold, and why."""


def prepare(workspace: Workspace, inspector: Inspector, fixes: Iterable[Fix]) -> Patches:
    """Patch each file in memory, and drop the fixes that a scan of the result does not confirm."""
    result = Patches()
    todo = {
        file: own for path, own in grouped(fixes, lambda fix: fix.site.path).items() if (file := inspector.file(path))
    }
    while todo:
        patches = [patch for source, own in todo.items() if (patch := _patch(workspace, source, own, result.refused))]
        found = _scanned(workspace, patches)
        todo = {}
        for patch in patches:
            failed = _unconfirmed(patch, found.get(patch.source.path, []))
            result.refused |= dict.fromkeys(failed, _NOT_CONFIRMED)
            if not failed:
                result.ready.append(patch)
            elif rest := [fix for fix in patch.fixes if fix.site not in failed]:
                todo[patch.source] = rest
    result.ready.sort(key=lambda patch: patch.source.path)
    return result


def save(root: Path, patch: Patch) -> None:
    """Raises `Unfixable`, and then the file is as it was."""
    file = root / patch.source.path
    try:
        if not (file.stat().st_mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH) and os.access(file, os.W_OK)):
            raise Unfixable("its file is read-only")
        if file.read_bytes() != patch.splice.original:
            raise Unfixable(CHANGED)
        write_atomically(file, patch.data)
    except OSError as error:
        raise Unfixable(f"its file could not be written ({error.strerror}), and is unchanged") from error


def _patch(workspace: Workspace, source: File, fixes: list[Fix], refused: dict[Site, str]) -> Patch | None:
    replaced = sorted((edit.start, edit.end) for fix in fixes for edit in fix.edits if edit.end > edit.start)

    def is_inside_another(fix: Fix) -> bool:
        before = bisect_left(replaced, (fix.start,)) - 1
        return before >= 0 and fix.start < replaced[before][1]

    refused |= {fix.site: _OVERLAPS for fix in fixes if is_inside_another(fix)}
    fixes = [fix for fix in fixes if fix.site not in refused]
    needed = [each for fix in fixes for each in fix.imports]
    edits = [import_edit(source, needed)] if needed else []
    edits += [edit for fix in reversed(fixes) for edit in fix.edits]  # at one offset, an inner site's text goes first
    try:
        patch = Patch(source, fixes, Splice(workspace.tree.read(source.path), edits))
        if patch.splice.old_text.rstrip("\n") != source.text.rstrip("\n"):
            raise Unfixable(CHANGED)
        return patch if patch.data != patch.splice.original else None
    except (Unfixable, Unreadable) as error:
        refused |= {fix.site: str(error) for fix in fixes}
        return None


def _scanned(workspace: Workspace, patches: Sequence[Patch]) -> dict[str, list[Site]]:
    tree = workspace.tree.with_overlay({patch.source.path: patch.data for patch in patches})
    return workspace.reading(tree, workspace.ledger).whole.files if patches else {}


def _unconfirmed(patch: Patch, sites: list[Site]) -> set[Site]:
    """A fix holds when a site in its place carries its Reason, and its own is no longer without one."""
    splice = patch.splice
    line_starts = [0, *accumulate(len(line) + 1 for line in splice.new_text.split("\n"))]
    starts = [line_starts[site.line - 1] + site.column - 1 for site in sites]
    failed = set()
    for fix in patch.fixes:
        start, end = splice.moved(fix.start), splice.moved_past(fix.end)
        inside = sites[bisect_left(starts, start) : bisect_right(starts, end)]
        carried = any(site.verdict == "reasoned" and fix.reason in site.reasons for site in inside)
        own = inside[0] if inside and start in starts[bisect_left(starts, start) :][:1] else None
        if not carried or (own and own.verdict != "reasoned"):
            failed.add(fix.site)
    return failed
