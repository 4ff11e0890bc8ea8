"""A project on disk: its root, its ledger and its sites, joined for the commands that need them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from guard.conventions.learning import Lessons
from guard.files import listing
from guard.files.paths import StrPath, find_root, relative
from guard.ledger import store
from guard.ledger.model import Ledger, is_mostly_codeless
from guard.ledger.scopes import Scopes, split
from guard.ratchet import declared
from guard.ratchet.change import Change
from guard.ratchet.code import Code
from guard.ratchet.follow import Followed, follow
from guard.ratchet.model import Finding
from guard.scan.cache import Cache
from guard.scan.limits import Unreadable
from guard.scan.model import Problem, Progress, Scan, Site
from guard.scan.scanner import Scanner
from guard.scan.tree import Tree


@dataclass(frozen=True)
class Options:
    tracked_only: bool = False
    use_cache: bool = True
    progress: Progress | None = None
    staged: bool = False
    """Read each file as git's index has it."""


@dataclass(frozen=True)
class Workspace:
    root: Path
    ledger: Ledger
    """Empty if the project has none."""
    stored: store.Stored | None
    """The ledger's file, if there is one."""
    tree: Tree
    scanner: Scanner
    scan: Scan
    cache: Cache
    options: Options
    named: Sequence[str] = ()
    """The paths that the command line named."""
    change: Change | None = None
    """What became of the sites of a base, if the project is being compared with one."""
    lessons: Lessons = field(default_factory=Lessons)
    """The project's own conventions that its ledger's file lacks, if they were looked for."""

    @classmethod
    def open(
        cls,
        root: StrPath | None = None,
        paths: Sequence[StrPath] = (),
        options: Options = Options(),
        *,
        needs_ledger: bool = False,
        value_errors: bool = False,
        lean: bool = False,
        despite_exclude: bool = False,
        learns: bool = False,
    ) -> Workspace:
        """With `lean`, plain `ValueError`s are looked for only where they could count."""
        folder = find_root(root, paths)
        stored = store.require(folder) if needs_ledger else store.load(folder)
        ledger = stored.ledger if stored else Ledger()
        if value_errors:
            ledger = replace(ledger, settings=replace(ledger.settings, value_errors=True))
        named = relative(folder, paths, ledger.scopes.paths)
        if despite_exclude and named:
            kept = {glob: why for glob, why in ledger.exclude.items() if not _covers_any(glob, named)}
            ledger = replace(ledger, exclude=kept)
        workspace = cls.of(folder, ledger, stored, named, options, lean=lean, learns=learns)
        if stored is None and is_mostly_codeless(workspace.code.sites):  # as `init` would decide
            settings = replace(ledger.settings, codeless_errors=True)
            return workspace.under(replace(workspace.ledger, settings=settings))
        return workspace

    @classmethod
    def of(
        cls,
        root: Path,
        ledger: Ledger,
        stored: store.Stored | None,
        named: Sequence[str],
        options: Options,
        *,
        lean: bool = False,
        learns: bool = False,
    ) -> Workspace:
        """A project with no ledger always `learns` its own conventions, and uses them."""
        listed = ledger.scopes.paths
        tree = listing.tree_of(
            root,
            named=named,
            listed=listed,
            tracked_only=options.tracked_only,
            staged=options.staged,
            lasts=options.use_cache,
        )
        cache = Cache(str(root), lasts=options.use_cache)
        scanner = Scanner(tree, ledger.config, cache, options.progress)
        lessons = scanner.learn(ledger.excludes) if learns or stored is None else Lessons()
        if stored is None:
            ledger = ledger.with_conventions(learnt.convention for learnt in lessons.conventions)
            scanner.config = ledger.config
        scan = scanner.scan(listed, ledger.enums, lean=lean and not ledger.settings.value_errors)
        workspace = cls(root, ledger, stored, tree, scanner, scan, cache, options, named, lessons=lessons)
        if scan.passed_over and workspace._needs_latent_sites():
            workspace = replace(workspace, scan=scanner.scan(listed, ledger.enums))
        cache.save()
        return workspace

    def _needs_latent_sites(self) -> bool:
        """Whether a scope covers a file that was passed over, or listed code may have moved to one."""
        files = Scopes([split(key)[0] for key in self.ledger.entries])
        if any(map(files.covering, self.scan.passed_over)):
            return True
        return bool(self.followed.gone or self.followed.moves or self.followed.unused or self.followed.contested)

    def reading(self, tree: Tree, ledger: Ledger) -> Workspace:
        """The same project with other source, such as a commit's, or under another ledger."""
        scanner = Scanner(tree, ledger.config, self.cache, self.options.progress)
        scan = scanner.scan(ledger.scopes.paths, ledger.enums)
        return replace(self, ledger=ledger, tree=tree, scanner=scanner, scan=scan, change=None)

    def under(self, ledger: Ledger) -> Workspace:
        """The same source under another ledger. It is scanned again only if that ledger would find more in it."""
        old = self.ledger
        if (ledger.config, ledger.enums) == (old.config, old.enums) and ledger.scopes.paths <= old.scopes.paths:
            return replace(self, ledger=ledger, change=None)
        return self.reading(self.tree, ledger)

    def since(self, change: Change | None) -> Workspace:
        """The same project, with its ledger followed through this change."""
        return self if change is self.change else replace(self, change=change)

    def is_in_share(self, site: Site) -> bool:
        """Whether one of `sites` counts towards the share that is reasoned. A usage error seldom does."""
        return self.followed.ledger.is_in_share(site)

    def selects(self, path: str) -> bool:
        """Whether the command line asked about a file."""
        return not self.named or "" in self.named or bool(self._named.covering(path)) or path in self.named

    @cached_property
    def _named(self) -> Scopes:
        return Scopes(self.named)

    @cached_property
    def files(self) -> int:
        """How many files were asked about."""
        return sum(map(self.selects, self.code.paths)) if self.named else len(self.code.paths)

    @cached_property
    def sites(self) -> list[Site]:
        """The sites under the ledger's settings, in the files that were asked about."""
        return [site for site in self.code.sites if self.followed.ledger.counts(site) and self.selects(site.path)]

    @cached_property
    def problems(self) -> list[Problem]:
        """The files that could hold a site and cannot be read, asked about or not."""
        ledger = self.ledger
        problems = list(self.scan.problems)
        for problem in self.scan.latent_problems:
            if ledger.settings.value_errors or ledger.scopes.covering(problem.path):
                problems.append(problem)
        return sorted((each for each in problems if not ledger.excludes(each.path)), key=lambda each: each.path)

    @cached_property
    def asked_problems(self) -> tuple[Problem, ...]:
        """The problems in the files that were asked about, and in the files that these depend on."""
        hindered = self.scan.hindered
        return tuple(each for each in self.problems if any(map(self.selects, (each.path, *hindered[each.path]))))

    @cached_property
    def whole(self) -> Code:
        """The code, with what the ledger excludes."""
        scan = self.scan
        unreadable = {path for problem in self.problems for path in (problem.path, *scan.hindered[problem.path])}
        return Code(scan.sites, scan.paths, scan.scopes, self._content, self.scanner.other_errors, unreadable)

    @cached_property
    def code(self) -> Code:
        excludes = self.ledger.excludes
        if not self.ledger.exclude:
            return self.whole
        paths = {path for path in self.scan.paths if not excludes(path)}
        sites = [site for site in self.scan.sites if not excludes(site.path, site.scope)]
        return replace(self.whole, paths=paths, sites=sites)

    @cached_property
    def followed(self) -> Followed:
        return follow(self.ledger, self.code, self.change)

    @cached_property
    def registry(self) -> frozenset[str] | None:
        """The only Reasons allowed, if the project has closed them."""
        return declared.registry(self.ledger, self.scan.names, sure=not self.problems)

    def undefined_errors(self) -> list[Finding]:
        """A finding for each name under `[errors]` that its module does not define."""
        return [] if self.problems else declared.undefined_errors(self.ledger, self.scan.names)

    def _content(self, path: str) -> bytes:
        try:
            return self.tree.read(path) if path in self.tree.stamps else b""
        except Unreadable:
            return b""


def _covers_any(glob: str, paths: Iterable[str]) -> bool:
    scope = Scopes([glob])
    return any(scope.covering(path) or scope.covering(f"{path}/") for path in paths if path)
