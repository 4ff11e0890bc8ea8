"""The ledger as data."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple, TypeVar

from guard.ledger.scopes import Scopes
from guard.scan.model import DEFAULT_STATUSES, Config, Declared, Site

T = TypeVar("T")

NAME = "sites.toml"
FORMAT = 1


class Opaque(NamedTuple):
    """How many of a function's sites have a message that the source does not show, by verdict."""

    reasoned: int
    unknown: int = 0


@dataclass(frozen=True, slots=True)
class Entry:
    """What the ledger says of one scope."""

    story: str | None = None
    reasons: tuple[str, ...] = ()
    pending: tuple[str, ...] = ()
    exempt: tuple[tuple[str, str], ...] = ()
    """Each item and its why. Like a pending item, one excuses one site."""
    opaque: Opaque | None = None
    """Only where such a site could lose its Reason without `reasons` showing it."""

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


@dataclass(frozen=True)
class Ledger:
    settings: Settings = Settings()
    errors: tuple[Declared, ...] = ()
    exclude: dict[str, str] = field(default_factory=dict)
    entries: dict[str, Entry] = field(default_factory=dict)

    @property
    def config(self) -> Config:
        return Config(self.settings.statuses, self.errors)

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

    def holds(self, site: Site) -> bool:
        """Whether the site may be bare only with an excuse."""
        if self.lists(site):
            return True
        return self.settings.unlisted == "error" and (self.settings.value_errors or not (site.latent or site.optional))

    def recorded(self, path: str, scope: str) -> set[str]:
        """The Reasons of every scope that covers a function."""
        return {reason for key in self.scopes.covering(path, scope) for reason in self.entries[key].reasons}

    def rerooted(self, old: str, new: str) -> "Ledger":
        """The same ledger in another folder of the same tree, less what lies outside that. Each ends in `/`."""

        def moved(table: dict[str, T]) -> dict[str, T]:
            keys = {key: new + key if key.startswith("**") and new.startswith(old) else old + key for key in table}
            return {full.removeprefix(new): table[key] for key, full in keys.items() if full.startswith(new)}

        return replace(self, exclude=moved(self.exclude), entries=moved(self.entries))

    def story_of(self, site: Site) -> str | None:
        stories = (self.entries[key].story for key in self.scopes.covering(site.path, site.scope))
        return next(filter(None, stories), None)
