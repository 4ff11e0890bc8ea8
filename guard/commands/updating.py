"""The commands that write the ledger: init, update and exempt."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from guard import ids
from guard.commands import relearning
from guard.commands.base import redeclaring
from guard.commands.base.comparing import Comparison, Parent, compare, of_source
from guard.commands.workspace import Options, Workspace
from guard.failure import Fault, refuse
from guard.files import git
from guard.files.paths import StrPath, find_root, relative
from guard.ledger import read, store
from guard.ledger.model import NAME, Ledger, is_mostly_codeless
from guard.ledger.scopes import Scopes, normal, split
from guard.ledger.store import Stored
from guard.ratchet.code import is_debt
from guard.ratchet.findings import findings_of
from guard.ratchet.follow import Move, present_names
from guard.ratchet.loosening import Review
from guard.ratchet.tighten import Allowed, exempted, tighten
from guard.scan.model import Site


@dataclass(frozen=True)
class Saved:
    workspace: Workspace
    """The project, with the ledger as it is now."""
    before: Ledger
    """The ledger as it was, after its moves."""
    moves: tuple[Move, ...] = ()
    changed: bool = False
    merged: bool = False
    """Git's conflict markers were resolved."""
    comparison: Comparison | None = None
    """The base that `update` went by."""
    redeclared: Mapping[str, str | None] = field(default_factory=dict)
    """The names under `[errors]` that followed their definitions. None is for one that was deleted."""
    relearnt: tuple[relearning.Outdated, ...] = ()
    """The tables under `[errors]` that were rewritten, as their classes had changed."""


class _Overtaken(Exception):
    """Another run wrote the ledger after this one read it."""


def init(root: StrPath | None = None, *, value_errors: bool = False, options: Options = Options()) -> Saved:
    """Write a ledger under which today's code passes. Nothing is written while a file cannot be read."""
    from guard.ledger import learnt, write

    folder = find_root(root)
    if store.load(folder) is None and not git.is_left_out(folder / NAME):
        workspace = Workspace.of(folder, read.parse(write.blank(value_errors=value_errors)), None, (), options)
        codeless = not value_errors and is_mostly_codeless(workspace.code.sites)
        text = write.blank(value_errors=value_errors, codeless_errors=codeless)
        text = learnt.with_learnt(text, workspace.lessons.conventions)
        workspace = workspace.under(read.parse(text))
        with suppress(_Overtaken):
            return _save(workspace, text, tighten(workspace.followed, workspace.code, None, Allowed(adopt=True)))
    raise refuse(str(folder / NAME), Fault.LEDGER_EXISTS, path=NAME)


def update(
    root: StrPath | None = None, allowed: Allowed = Allowed(), options: Options = Options(), *, base: str | None = None
) -> Saved:
    """Record progress, moves and deletions since `base` or `HEAD`. Nothing is written while a file is unreadable."""
    folder = find_root(root)
    while True:
        with suppress(_Overtaken):
            return _update(folder, allowed, options, base)


def _update(root: Path, allowed: Allowed, options: Options, base: str | None) -> Saved:
    stored = store.require(root)
    merged = read.has_conflict(stored.text)
    if merged:
        workspace, text = _resolved(root, stored, options)
    else:
        workspace, text = Workspace.of(root, stored.ledger, stored, (), options, learns=allowed.adopt), stored.text
    if allowed.adopt:
        workspace = relearning.with_subclasses(workspace)
    if workspace.lessons.conventions:
        from guard.ledger import learnt

        text = learnt.with_learnt(text, workspace.lessons.conventions)
        workspace = workspace.under(read.parse(text))

    comparison = compare(workspace, base)
    parent = of_source(workspace, comparison)
    redeclared = redeclaring.new_names(workspace, parent.change) if parent else {}
    if redeclared:
        from guard.ledger import redeclare

        text = redeclare.redeclared(text, redeclared)
        workspace = workspace.under(read.parse(text))
        comparison = compare(workspace, base)
        parent = of_source(workspace, comparison)

    relearnt = _outdated(workspace, text, parent, allowed)
    if relearnt:
        from guard.ledger import learnt

        for table in relearnt:
            text = learnt.with_relearnt(text, table.old, table.new)
        workspace = workspace.under(read.parse(text))
        comparison = compare(workspace, base)
        parent = of_source(workspace, comparison)

    losses = []
    if parent:
        # What the other side of a conflict recorded is not this change's to undo.
        change = replace(parent.change, may_undo=False) if merged else parent.change
        workspace = workspace.since(change)
        if allowed.retire:
            losses = Review(change, workspace.followed, workspace.code).unretired_losses()
    allowed = replace(allowed, retire=[_scope(workspace, scope) for scope in allowed.retire])
    ledger = tighten(workspace.followed, workspace.code, workspace.registry, allowed, losses)

    if allowed.adopt:
        from guard.ledger import write

        text = write.without_opaque(text)
    saved = replace(_save(workspace, text, ledger), redeclared=redeclared, relearnt=relearnt)
    if merged and not base:  # what the other side brings in has been judged there
        return replace(saved, merged=saved.changed)
    return replace(saved, merged=merged and saved.changed, comparison=comparison)


def _outdated(
    workspace: Workspace, text: str, parent: Parent | None, allowed: Allowed
) -> tuple[relearning.Outdated, ...]:
    """The tables to rewrite. Learning takes time, so it waits for a sign that a class has changed."""
    if not relearning.own_tables(workspace):
        return ()
    if allowed.adopt or (parent and relearning.may_be_affected(workspace, parent.change)) or _is_failing(workspace):
        return tuple(relearning.outdated(workspace, text))
    return ()


def _is_failing(workspace: Workspace) -> bool:
    findings = findings_of(workspace.followed, workspace.code, None, locked=False)
    return any(finding.severity == "error" for finding in findings)


def exempt(
    root: StrPath | None, path: StrPath, line: int | None, column: int | None, why: str
) -> tuple[Saved, Site | None]:
    """Mark a site in debt as not the client's concern. Without a line, `path` is the site's id."""
    paths = [] if line is None else [path]
    folder = find_root(root, paths)
    named = relative(folder, paths)
    while True:
        stored = store.require(folder)
        workspace = Workspace.of(folder, stored.ledger, stored, named, Options())
        if workspace.problems:
            return Saved(replace(workspace, named=()), workspace.ledger), None
        if line is None:
            place, sites = str(path), ids.sites_with([str(path)], workspace.scan.sites)
        else:
            place, sites = f"{named[0]}:{line}", workspace.code.at(named[0], line, column)
        site = _to_exempt(workspace, sites, place)
        with suppress(_Overtaken):
            return _save(workspace, stored.text, exempted(workspace.followed, workspace.code, site, why)), site


def _to_exempt(workspace: Workspace, sites: list[Site], place: str) -> Site:
    """Of the sites at a place, the first in debt that is not exempt yet, or else the first in debt."""
    followed = workspace.followed
    sites = [site for site in sites if is_debt(site) and followed.ledger.counts(site)]
    if not sites:
        raise refuse(place, Fault.NO_BARE_SITE, path=place.rpartition(":")[0] or None)
    return min(sites, key=lambda site: site in followed.excused and followed.excused[site].why is not None)


def _resolved(root: Path, stored: Stored, options: Options) -> tuple[Workspace, str]:
    """Merge the ledger. What one side did to a scope that the other renamed follows the code."""
    from guard.ledger.merge import Conflict

    stages = [None if data is None else Stored(data).text for data in git.stages(root, NAME)]
    conflict = Conflict.of(stored.text, stages)
    text = conflict.merged({})
    workspace = Workspace.of(root, read.parse(text), stored, (), options)
    if moved := present_names(conflict.disputed, (conflict.ours.ledger, conflict.theirs.ledger), workspace.code):
        text = conflict.merged(moved)
        workspace = replace(workspace, ledger=read.parse(text))
    return workspace, text


def _save(workspace: Workspace, text: str, ledger: Ledger) -> Saved:
    """Write the next ledger. `text` is that of the workspace's ledger, whose comments and layout are kept."""
    followed, old = workspace.followed, workspace.stored
    if workspace.problems or (old and ledger == workspace.ledger and text == old.text):
        return Saved(replace(workspace, named=()), workspace.ledger)
    from guard.ledger import write

    renamed = {key: followed.where(key) for key in followed.renames}
    new = (old or Stored(b"")).with_text(write.rewrite(text, workspace.ledger, ledger, renamed))
    if not store.replace(workspace.root, old, new):
        raise _Overtaken
    after = replace(workspace, ledger=ledger, stored=new, named=())
    return Saved(after, followed.ledger, tuple(followed.moves), changed=True)


def _scope(workspace: Workspace, given: str) -> str:
    """A scope from the command line, under its present name. Its path may be relative to the working folder."""
    followed = workspace.followed
    keys = [normal(given)]
    path, separator, name = keys[0].partition("::")
    here = Path.cwd() / path
    if here.is_relative_to(workspace.root):
        keys.append(normal(here.relative_to(workspace.root).as_posix() + separator + name))
    for key in map(followed.where, keys):
        scope = Scopes([key])
        if key in followed.ledger.entries or workspace.code.has(key):
            return key
        if any(scope.covering(*split(listed)) for listed in followed.ledger.entries):
            return key
    raise refuse(given, Fault.UNKNOWN_SCOPE)
