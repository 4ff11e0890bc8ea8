"""What a scan is asked, and what it answers."""

from collections.abc import Callable
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Literal

from guard.conventions import Convention

Verdict = Literal["reasoned", "generic", "bare", "unknown"]
Progress = Callable[[str, int, int], None]
"""Told the name of a stage, how much of it is done, and how much there is."""

MODULE = "<module>"
LATENT = "ValueError"
"""The error that is a site only under some ledgers."""
SEPARATOR = " | "
"""Between the texts of a site that has several."""
DEFAULT_STATUSES = (400, 413, 422)
DEFAULT_GENERIC = (
    "bad_input", "bad_request", "bad_user_input", "client_error", "danger", "error", "fail", "failed", "failure",
    "generic", "internal_error", "internal_server_error", "invalid", "invalid_argument", "invalid_data",
    "invalid_input", "invalid_parameter", "invalid_parameter_value", "invalid_parameters", "invalid_params",
    "invalid_payload", "invalid_request", "invalid_request_error", "invalid_value", "none", "param_error",
    "parameter_error", "params_error", "server_error", "unknown", "unknown_error", "unprocessable_entity",
    "validation", "validation_error", "validation_failed", "value_error", "warning",
)  # fmt: skip
"""Codes that say no more than "bad input"."""


@dataclass(frozen=True, slots=True)
class Config:
    """The settings that change what the source means. All others are applied after the scan."""

    statuses: tuple[int, ...] = DEFAULT_STATUSES
    errors: tuple[Convention, ...] = ()
    generic: tuple[str, ...] = DEFAULT_GENERIC


@dataclass(frozen=True, slots=True)
class Site:
    """A place where a validation error is built. Lines and columns count from 1, in characters."""

    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    scope: str
    error: str
    verdict: Verdict
    kind: str
    """The `kind` of its convention."""
    reasons: tuple[str, ...] = ()
    """Each value that the source gives for its Reason. A computed Reason has none."""
    text: str = ""
    """Its literal text, with `{}` for each interpolation."""
    can_carry: bool = True
    optional: bool = False
    """Its framework has no place for a Reason, so it is held only where that is asked for."""
    latent: bool = False
    """A plain `ValueError`, which counts only in a listed scope or under `value-errors`."""
    indirect: bool = False
    """A call of a factory, or of a subclass with its own `__init__`, so the row's signature does not apply."""
    own_keyword: str = ""
    """For an indirect site: its convention's keyword for the Reason, if what it calls takes that too."""
    lacks_limit: bool = False
    closed: bool = False
    """Its codes are a registry of their own."""
    condition: str = ""
    """The condition that guards it, such as `len(tag) > 64`, however that is formatted. Empty if there is none."""
    symbol: str = ""
    """The dotted name of a Reason whose value the source does not give, such as a member of a library's enum."""
    field: str | None = None
    """The field that it refuses, where the source gives one."""
    status: int | str | None = None
    """Its HTTP status, or the name of its gRPC status, where it has one."""
    messages: tuple[str, ...] = ()
    """Its texts. Unlike `text`, they take in those that stand elsewhere, such as in a constant."""
    message_lines: tuple[int, ...] = ()
    """The other lines of its function on which text is gathered for it."""
    why_bare: str = ""
    """Where it shows a code that the client does not get, a sentence that says why."""
    convention: str = ""
    """The dotted name of its convention."""
    needs_handler: str = ""
    """The name of its framework, if the Reason reaches clients only when the project's error handler passes it on."""

    def __reduce__(self) -> tuple[type["Site"], tuple[object, ...]]:
        """Workers send thousands, and a dataclass's own way looks up its fields for each."""
        return Site, _SITE_FIELDS(self)

    @property
    def reason(self) -> str | None:
        return self.reasons[0] if len(self.reasons) == 1 else None

    @property
    def key(self) -> str:
        """Its function's name in the ledger."""
        return f"{self.path}::{self.scope}"

    @property
    def item(self) -> str:
        """How `pending` and `exempt` name it."""
        return f"{self.error}: {self.text}" if self.text else self.error


_SITE_FIELDS = attrgetter(*Site.__match_args__)


@dataclass(frozen=True, slots=True)
class Problem:
    """A file that could hold a site and could not be read."""

    path: str
    message: str


@dataclass(frozen=True)
class Scan:
    """Everything found in a tree, latent sites included."""

    paths: frozenset[str]
    sites: tuple[Site, ...]
    scopes: dict[str, dict[str, int]]
    """For each file that was parsed, the line of each function and class."""
    problems: tuple[Problem, ...] = ()
    latent_problems: tuple[Problem, ...] = ()
    """Unreadable files that could hold nothing but latent sites."""
    names: dict[str, tuple[str, ...] | None] = field(default_factory=dict)
    """For each dotted name that was asked for: an enum's values, or None if its module lacks the name."""
    passed_over: frozenset[str] = frozenset()
    """The files that a lean scan did not parse."""
    hindered: dict[str, list[str]] = field(default_factory=dict)
    """For each unreadable file, those that needed it."""
    signs: frozenset[str] = frozenset()
    """Which of the texts that conventions look for in a whole project it holds, such as `get_full_details`."""
