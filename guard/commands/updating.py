"""The commands that write the ledger: init, update and exempt."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from guard.commands.workspace import Options, Workspace
from guard.failure import Fault, refuse
from guard.files import git
from guard.files.paths import StrPath, find_root, relative
from guard.ledger import read, store
from guard.ledger.model import NAME, Ledger
from guard.ledger.scopes import Scopes, normal, split
from guard.ledger.store import Stored
from guard.ratchet.follow import Move, whereabouts
from guard.ratchet.tighten import Allowed, exempted, tighten
from guard.scan.model import Site


@dataclass(frozen=True)
class Saved:
    workspace: Workspace
    """With the ledger as it is now."""
    before: Ledger
    """The ledger as it was, after its moves."""
    moves: tuple[Move, ...] = ()
    changed: bool = False
    merged: bool = False


def init(root: StrPath | None = None, *, value_errors: bool = False, options: Options = Options()) -> Saved:
    """Write a ledger under which today's code passes. Nothing is written while a file cannot be read."""
    from guard.ledger import write

    folder = find_root(root)
    text = write.blank(value_errors=value_errors)
    if store.load(folder) is None:
        workspace = Workspace.of(folder, read.parse(text), None, (), options)
        if saved := _save(workspace, text, tighten(workspace.followed, workspace.code, None, Allowed(adopt=True))):
            return saved
    raise refuse(str(folder / NAME), Fault.LEDGER_EXISTS, path=NAME)


def update(root: StrPath | None = None, allowed: Allowed = Allowed(), options: Options = Options()) -> Saved:
    """Record progress and moves. Nothing is written while a file cannot be read."""

    def next_ledger(workspace: Workspace) -> Ledger:
        retire = [_scope(workspace, scope) for scope in allowed.retire]
        return tighten(workspace.followed, workspace.code, workspace.registry, replace(allowed, retire=retire))

    return _edit(find_root(root), [], options, next_ledger, resolve=True)


def exempt(root: StrPath | None, path: StrPath, line: int, column: int | None, why: str) -> tuple[Saved, Site | None]:
    """Mark the bare site at a line as not the client's concern."""
    folder = find_root(root, [path])
    (name,) = relative(folder, [path])
    chosen: list[Site] = []

    def next_ledger(workspace: Workspace) -> Ledger:
        excused = workspace.followed.excused
        counts = workspace.followed.ledger.counts
        sites = [site for site in workspace.code.at(name, line, column) if site.verdict == "bare" and counts(site)]
        if not sites and not workspace.problems:
            raise refuse(f"{name}:{line}", Fault.NO_BARE_SITE, path=name)
        sites.sort(key=lambda site: site in excused and excused[site].why is not None)
        chosen[:] = sites[:1]
        return exempted(workspace.followed, workspace.code, sites[0], why) if sites else workspace.ledger

    return _edit(folder, [name], Options(), next_ledger, resolve=False), next(iter(chosen), None)


def _edit(
    root: Path, named: list[str], options: Options, next_ledger: Callable[[Workspace], Ledger], *, resolve: bool
) -> Saved:
    while True:  # until no other run gets in between
        stored = store.load(root)
        if stored is None:
            raise refuse(NAME, Fault.NO_LEDGER, path=NAME, root=str(root))
        if merged := resolve and read.has_conflict(stored.text):
            workspace, text = _resolved(root, stored, options)
        else:
            workspace, text = Workspace.of(root, read.parse(stored.text), stored, named, options), stored.text
        if saved := _save(workspace, text, next_ledger(workspace)):
            return replace(saved, merged=merged and saved.changed)


def _resolved(root: Path, stored: Stored, options: Options) -> tuple[Workspace, str]:
    """Merge the ledger. What one side did to a scope that the other renamed follows the code."""
    from guard.ledger.merge import Conflict

    stages = [None if data is None else Stored(data).text for data in git.stages(root, NAME)]
    conflict = Conflict.of(stored.text, stages)
    text = conflict.merged({})
    workspace = Workspace.of(root, read.parse(text), stored, (), options)
    if moved := whereabouts(conflict.disputed, (conflict.ours.ledger, conflict.theirs.ledger), workspace.code):
        text = conflict.merged(moved)
        workspace = replace(workspace, ledger=read.parse(text))
    return workspace, text


def _save(workspace: Workspace, text: str, ledger: Ledger) -> Saved | None:
    """`text` is that of the workspace's ledger. None if another run has written the file meanwhile."""
    followed, old = workspace.followed, workspace.stored
    if workspace.problems or (old and ledger == workspace.ledger and text == old.text):
        return Saved(replace(workspace, named=()), workspace.ledger)
    from guard.ledger import write

    renamed = {key: targets[0] for key, targets in followed.renamed.items()}
    new = (old or Stored(b"")).with_text(write.rewrite(text, workspace.ledger, ledger, renamed))
    if not store.replace(workspace.root, old, new):
        return None
    after = replace(workspace, ledger=ledger, stored=new, named=())
    return Saved(after, followed.ledger, tuple(followed.moves), changed=True)


def _scope(workspace: Workspace, given: str) -> str:
    """A scope from the command line, under its present name."""
    followed = workspace.followed
    path, name = split(normal(given))
    here = Path.cwd() / path
    keys = [normal(given)]
    if here.is_relative_to(workspace.root):
        within = here.relative_to(workspace.root).as_posix()
        keys.append(normal(f"{within}::{name}" if name else within))
    for key in map(followed.where, keys):
        covers = Scopes([key]).covering
        if key in followed.ledger.entries or any(covers(*split(listed)) for listed in followed.ledger.entries):
            return key
    raise refuse(given, Fault.UNKNOWN_SCOPE)
