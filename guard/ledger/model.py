"""The ledger as data."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, TypeVar

from guard.conventions import Convention
from guard.conventions.codes import is_generic
from guard.ledger.scopes import Scopes
from guard.scan.model import DEFAULT_GENERIC, DEFAULT_STATUSES, Config, Site

T = TypeVar("T")

NAME = "sites.toml"
FORMAT = 1


@dataclass(frozen=True, slots=True)
class Entry:
    """What the ledger says of one scope."""

    story: str | None = None
    reasons: tuple[str, ...] = ()
    pending: tuple[str, ...] = ()
    exempt: tuple[tuple[str, str], ...] = ()
    """Each item and its why. Like a pending item, one excuses one site."""
    recoded: tuple[str, ...] = ()
    """The codes that were changed on purpose where `reasons` would not show it, each as `old -> new`."""

    @property
    def excuses(self) -> tuple[tuple[str, str | None], ...]:
        """Each pending item, and each exempt one with its why."""
        return (*((item, None) for item in self.pending), *self.exempt)


@dataclass(frozen=True, slots=True)
class Settings:
    unlisted: Literal["allow", "error"] = "allow"
    value_errors: bool = False
    statuses: tuple[int, ...] = DEFAULT_STATUSES
    registry: tuple[str, ...] | None = None
    generic: tuple[str, ...] = DEFAULT_GENERIC
    codeless_errors: bool = False
    """Hold usage errors, exits and the other errors of libraries that have no place for a code."""


def is_mostly_codeless(sites: Sequence[Site]) -> bool:
    """Whether errors that have no place for a code make up most of a project's sites, as in a command-line tool."""
    counted = [site for site in sites if not site.latent]
    return 2 * sum(site.optional for site in counted) > len(counted)


@dataclass(frozen=True)
class Ledger:
    settings: Settings = Settings()
    errors: tuple[Convention, ...] = ()
    exclude: dict[str, str] = field(default_factory=dict)
    entries: dict[str, Entry] = field(default_factory=dict)

    @property
    def config(self) -> Config:
        return Config(self.settings.statuses, self.errors, self.settings.generic)

    @property
    def enums(self) -> list[str]:
        """The items of the registry that look like dotted names, as against literal codes."""
        return [name for name in self.settings.registry or () if name.rpartition(".")[2][:1].isupper() and "." in name]

    @cached_property
    def scopes(self) -> Scopes:
        return Scopes(self.entries)

    @cached_property
    def _excluded(self) -> Scopes:
        return Scopes(self.exclude)

    def excludes(self, path: str, scope: str = "") -> bool:
        return bool(self.exclude) and bool(self._excluded.covering(path, scope))

    def counts(self, site: Site) -> bool:
        """Whether it is a site under this ledger."""
        if self.excludes(site.path, site.scope):
            return False
        return not site.latent or self.settings.value_errors or self.lists(site)

    def lists(self, site: Site) -> bool:
        return bool(self.scopes.covering(site.path, site.scope))

    def is_in_share(self, site: Site) -> bool:
        """Whether a site counts towards the share that is reasoned."""
        if not self.counts(site):
            return False
        return not site.optional or self.settings.codeless_errors or self.settings.value_errors or self.lists(site)

    def holds(self, site: Site) -> bool:
        """Whether the site may be in debt only with an excuse."""
        settings = self.settings
        if self.lists(site):
            return True
        if settings.unlisted == "allow":
            return False
        return settings.value_errors or (not site.latent and (settings.codeless_errors or not site.optional))

    def with_conventions(self, more: Iterable[Convention]) -> "Ledger":
        return replace(self, errors=tuple(sorted([*self.errors, *more], key=lambda convention: convention.name)))

    def is_generic(self, code: str) -> bool:
        return is_generic(code, self.settings.generic)

    def records(self, site: Site) -> bool:
        """Whether each of a site's Reasons is recorded for its function."""
        return self.recorded(site.path, site.scope).issuperset(site.reasons)

    def recorded(self, path: str, scope: str) -> set[str]:
        """The Reasons of every scope that covers a function."""
        return {reason for key in self.scopes.covering(path, scope) for reason in self.entries[key].reasons}

    def rerooted(self, old: str, new: str) -> "Ledger":
        """The same ledger in another folder of the same tree, less what lies outside that. Each ends in `/`."""

        def moved(table: dict[str, T]) -> dict[str, T]:
            kept = {}
            for key, value in table.items():
                if key.startswith("**") and new.startswith(old):  # it matches at any depth
                    kept[key] = value
                elif (old + key).startswith(new):
                    kept[(old + key).removeprefix(new)] = value
            return kept

        return replace(self, exclude=moved(self.exclude), entries=moved(self.entries))

    def story_of(self, site: Site) -> str | None:
        stories = (self.entries[key].story for key in self.scopes.covering(site.path, site.scope))
        return next(filter(None, stories), None)
