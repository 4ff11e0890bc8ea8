"""The codes that a project's clients can get, and how a change alters them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from guard.commands.base.comparing import compare, of_source
from guard.commands.handlers import stopped_at_handler
from guard.commands.workspace import Options, Workspace
from guard.errors.codes import sent_by_django
from guard.failure import Fault, refuse
from guard.files.paths import StrPath
from guard.ids import ids_of
from guard.scan.limits import Unreadable
from guard.scan.model import Problem, Site

_DJANGO_ADAPTER = re.compile(rb"^[^#\n]*\bguard\.errors(?:\.django| import [^#\n]*\bdjango)\b", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Use:
    """One site's use of a code."""

    site: Site
    written: str
    """The code as the source has it, which an adapter may rename."""
    for_a_list: str | None = None
    """What the Django adapter sends instead if the field is a list: `too_many` for `too_long`."""


@dataclass(frozen=True, slots=True)
class Code:
    code: str
    """As it goes over the wire."""
    uses: tuple[Use, ...]

    @property
    def is_generic(self) -> bool:
        return all(use.site.verdict == "generic" for use in self.uses)


@dataclass(frozen=True)
class Reference:
    root: Path
    codes: tuple[Code, ...]
    """In alphabetical order."""
    sites: tuple[Site, ...]
    """Those with a code, and the others that the audit counts."""
    ids: Mapping[Site, str]
    stopped: frozenset[Site]
    """The sites whose code the project's error handler does not pass on."""
    problems: tuple[Problem, ...]


@dataclass(frozen=True, slots=True)
class Recoded:
    """A check that is still there, and no longer gives a code that it gave."""

    site: Site
    old: str
    new: str | None


@dataclass(frozen=True)
class ContractChange:
    base: str
    added: tuple[Code, ...]
    retired: tuple[Code, ...]
    """With their sites as they stood in the base."""
    changed: tuple[Recoded, ...]
    problems: tuple[Problem, ...]


def reference(root: StrPath | None = None, paths: Sequence[StrPath] = (), *, options: Options = Options()) -> Reference:
    """What `guard codes` does."""
    workspace = Workspace.open(root, paths, options, lean=True)
    codes = Wire(workspace).codes_of(workspace.sites)
    ids = ids_of(workspace.scan.sites)
    stopped = frozenset(stopped_at_handler(workspace))
    sites = tuple(site for site in workspace.sites if site.reasons or workspace.is_in_share(site))
    return Reference(workspace.root, codes, sites, ids, stopped, workspace.asked_problems)


def contract_change(
    root: StrPath | None = None, paths: Sequence[StrPath] = (), *, base: str, options: Options = Options()
) -> ContractChange:
    """What `guard codes --base` does. Nothing counts as retired from a file that cannot be read."""
    after = Workspace.open(root, paths, options)
    before, pairs = _compare(after, base)
    old_wire, new_wire = Wire(before), Wire(after)
    old_codes, new_codes = old_wire.codes_of(before.sites), new_wire.codes_of(after.sites)
    unreadable = {problem.path for problem in after.problems}
    retired = []
    for code in _missing_from(new_codes, old_codes):
        if not any(use.site.path in unreadable for use in code.uses):
            retired.append(code)
    untouched = set(before.sites).intersection(after.sites).difference(old for old, _ in pairs)
    changed = []
    for old, new in (*pairs, *zip(untouched, untouched, strict=True)):  # an adapter may rename an untouched site's code
        if after.selects(new.path):
            changed += _recodings(new, old_wire.sent_by(old), new_wire.sent_by(new))
    changed.sort(key=lambda recoded: (recoded.site.path, recoded.site.line, recoded.old))
    added = _missing_from(old_codes, new_codes)
    return ContractChange(base, tuple(added), tuple(retired), tuple(changed), after.asked_problems)


class Wire:
    """Turns the codes in a project's source into those that its clients get."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def codes_of(self, sites: Iterable[Site]) -> tuple[Code, ...]:
        uses: dict[str, list[Use]] = {}
        for site in sites:
            for written in site.reasons:
                sent, *for_a_list = self._sent(site, written)
                uses.setdefault(sent, []).append(Use(site, written, *for_a_list))
        return tuple(Code(code, tuple(uses[code])) for code in sorted(uses, key=lambda code: (code.lower(), code)))

    def sent_by(self, site: Site) -> list[str]:
        return [self._sent(site, written)[0] for written in site.reasons]

    def _sent(self, site: Site, written: str) -> tuple[str, ...]:
        renamed = with_django_adapter(site, written)
        if renamed != (written,) and self._has_django_adapter:
            return renamed
        return (written,)

    @cached_property
    def _has_django_adapter(self) -> bool:
        tree = self._workspace.tree
        for path in sorted(tree.stamps, key=lambda path: "settings" not in path):
            try:
                source = tree.read(path)
            except Unreadable:
                continue
            if b"guard.errors" in source and _DJANGO_ADAPTER.search(source):
                return True
        return False


def with_django_adapter(site: Site, written: str) -> tuple[str, ...]:
    """What the Django adapter sends for a site's code. It renames those of errors, and leaves a response's alone."""
    if site.kind.startswith(("django", "drf")) and not site.kind.endswith("response"):
        return sent_by_django(written)
    return (written,)


def _missing_from(others: Sequence[Code], codes: Sequence[Code]) -> list[Code]:
    known = {other.code for other in others}
    return [code for code in codes if code.code not in known]


def _recodings(site: Site, old_codes: list[str], new_codes: list[str]) -> list[Recoded]:
    """Each code that a site lost, with one that it gained in its place."""
    gained = iter([code for code in new_codes if code not in old_codes])
    return [Recoded(site, code, next(gained, None)) for code in old_codes if code not in new_codes]


def _compare(workspace: Workspace, ref: str) -> tuple[Workspace, list[tuple[Site, Site]]]:
    """The base's project, and each of its sites that had a code with what that site is today."""
    parent = of_source(workspace, compare(workspace, ref))
    if parent is None:
        raise refuse(ref, Fault.UNKNOWN_REF, advice="make a first commit")
    change = parent.change
    pairs = [(old, new) for old in change.old_sites if old.reasons for new in dict.fromkeys(change.successors(old))]
    return parent.before.under(parent.base.ledger), pairs
