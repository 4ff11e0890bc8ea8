"""Set the tables under `[errors]` beside what the source teaches today, to find those that a change has outdated."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from guard.commands.workspace import Workspace
from guard.conventions import Convention, Slot
from guard.conventions.learning import Learnt
from guard.ratchet.change import Change
from guard.ratchet.code import Code
from guard.scan.scanner import Scanner

_IMPORT = re.compile(r"^[ \t]*(?:from [\w.]+ )?import (?:\([^)]*|.*)", re.MULTILINE)


@dataclass(frozen=True)
class Outdated:
    """A table that today's source contradicts."""

    old: Convention
    new: Convention
    """The same table, with the contradicted keys as they are learnt today."""
    learnt: Learnt

    @property
    def name(self) -> str:
        return self.old.name

    @property
    def keys(self) -> list[str]:
        """The keys that change, such as `reason`."""
        from guard.conventions.tables import changed_keys

        return changed_keys(self.old, self.new)


def own_tables(workspace: Workspace) -> list[Convention]:
    """The tables of a kind that the guard could have learnt."""
    return [each for each in workspace.ledger.errors if each.form == "error" and not (each.packages or each.ignore)]


def taught(workspace: Workspace) -> dict[str, Learnt]:
    """What `guard init` would learn from the source, by name. A class that has a table gives no clues."""
    own = own_tables(workspace)
    config = replace(workspace.ledger.config, errors=tuple(each for each in workspace.ledger.errors if each not in own))
    scanner = Scanner(workspace.tree, config, workspace.cache, workspace.options.progress)
    try:
        lessons = scanner.learn(workspace.ledger.excludes)
    finally:
        scanner.close()
    workspace.cache.save()
    return {learnt.name: learnt for learnt in lessons.conventions}


def outdated(workspace: Workspace, text: str | None = None) -> list[Outdated]:
    """The tables that name what their class no longer has, and the learnt ones whose class has gained a Reason.

    `text` is that of the workspace's ledger, if it is not the stored one.
    """
    own = own_tables(workspace)
    if not own or not workspace.stored or workspace.problems:
        return []
    from guard.ledger.learnt import learnt_names

    were_learnt = learnt_names(text or workspace.stored.text)
    lessons = taught(workspace)
    differing = [each for each in own if each.name in lessons and each != lessons[each.name].convention]
    misfits = workspace.scanner.misfits([_claims(each, were_learnt) for each in differing])
    found = []
    for old in differing:
        learnt = lessons[old.name]
        parts = list(misfits[old.name])
        if old.name in were_learnt and learnt.convention.reason and not old.can_carry:
            parts += ["reason", "body", "message"]
        table = Outdated(old, _with_parts(old, learnt.convention, parts), learnt)
        if table.keys:
            found.append(table)
    return found


def with_subclasses(workspace: Workspace) -> Workspace:
    """The project with more lessons: the subclasses whose handlers send a Reason that a learnt table lacks."""
    codeless = {each.name for each in own_tables(workspace) if not each.can_carry}
    if not codeless or not workspace.stored:
        return workspace
    from guard.ledger.learnt import learnt_names

    codeless &= learnt_names(workspace.stored.text)
    found = list(workspace.lessons.conventions)
    known = {each.name for each in workspace.ledger.errors} | {each.name for each in found}
    for name, learnt in taught(workspace).items():
        nearest = next((ancestor for ancestor in learnt.ancestors if ancestor in known), None)
        if name not in known and nearest in codeless and learnt.convention.reason:
            found.append(learnt)
    return replace(workspace, lessons=replace(workspace.lessons, conventions=tuple(found)))


def under(workspace: Workspace, tables: Sequence[Outdated]) -> Workspace:
    """The project as it will be once these tables are rewritten."""
    new = {table.name: table.new for table in tables}
    errors = tuple(new.get(each.name, each) for each in workspace.ledger.errors)
    return workspace.under(replace(workspace.ledger, errors=errors))


def _claims(table: Convention, were_learnt: Collection[str]) -> Convention:
    """What a table says of its class itself. In a hand-written one, an attribute may be for subclasses to set."""
    if table.name in were_learnt:
        return table

    def without_attributes(slot: Slot | None) -> Slot | None:
        return slot and replace(slot, attributes=())

    return replace(table, status=without_attributes(table.status), reason=without_attributes(table.reason))


def _with_parts(old: Convention, learnt: Convention, parts: list[str]) -> Convention:
    """A status or a Reason is never taken out of a table, since that is a loss for `check` to report."""
    from guard.conventions.tables import usual_message

    changes = {part: getattr(learnt, part) for part in parts if getattr(learnt, part) or part == "field"}
    if changes and old.message == usual_message(old):
        changes["message"] = learnt.message
    if "reason" in changes:
        changes["generic"] = tuple(dict.fromkeys([*old.generic, *learnt.generic]))
    return replace(old, **changes)


def may_be_affected(workspace: Workspace, change: Change) -> bool:
    """Whether a change may have altered a declared class or its handler. It goes by text alone, for the hook's sake.

    That takes a line which is gone and was no site's, and which reads the class's Reason, or stood in a file that
    defines or catches the class. So a new function never counts, and nor does an edit of a site.
    """
    own = own_tables(workspace)
    if not own:
        return False
    names = "|".join(re.escape(each.short_name) for each in own)
    defines_or_catches = re.compile(rf"\bclass +(?:{names})\b|\b(?:{names})\b(?!\()")
    reads = [rf"[.'\"]{name}\b" for each in own if each.reason for name in each.reason.attributes]
    reads_reason = re.compile("|".join([*reads, r"\.(?:to|as)_\w+\(|\.__(?:dict|name)__|\bvars\("]))
    for path in change.edited.intersection(change.before.paths):
        old = _text(change.before, path)
        gone = "\n".join(_lines_gone(change, path, old))
        if gone and (reads_reason.search(gone) or defines_or_catches.search(_IMPORT.sub("", old))):
            return True
    return False


def _lines_gone(change: Change, path: str, old: str) -> Iterator[str]:
    """The base's lines of code that a file no longer has, less those of its sites."""
    sites = change.before.files.get(path, ())
    of_sites = {line for site in sites for line in range(site.line, site.end_line + 1)}
    lines = [line.strip() for line in old.split("\n")]
    gone = Counter(lines) - Counter(line.strip() for line in _text(change.after, path).split("\n"))
    for number, line in enumerate(lines, 1):
        if line in gone and number not in of_sites and line and not line.startswith("#"):
            yield line


def _text(code: Code, path: str) -> str:
    return code.read(path).decode(errors="replace")
