"""Why the guard could not do its work. These errors are built with `guard.errors`, like those that it asks for."""

from enum import StrEnum

from guard.errors import GuardedReadError, Invalid, Location, registry, violate


@registry(
    no_such_path="does not exist; check the path",
    outside_root="is outside the project at {root}; run from there, or give --root",
    no_ledger="was not found in {root} or above it; run `guard init` to write one",
    ledger_exists="already exists; run `guard update` to bring it up to date",
    conflicted="has merge conflict markers; run `guard update` to resolve them",
    unmergeable="cannot be merged: {cause}; resolve the conflict by hand, then run `guard update`",
    unknown_key="has an unknown key, {key}; {advice}",
    wrong_value="has a wrong value for {key}; it must be {expect}",
    newer_format="has format {found}, and this guard reads up to {limit}; upgrade the guard",
    unknown_enum="names {name} in `registry`, which is no enum of this project; correct the dotted name",
    unknown_scope="is not listed in sites.toml; give the scope as `guard check` prints it",
    unknown_ref="is no commit in this repository; {advice}",
    no_merge_base="shares no history with HEAD in this clone; {advice}",
    not_a_repository="is not in a git repository, which {option} needs",
    git_failed="failed: {cause}",
    bad_argument="must be {expect}",
    bad_usage="is not understood: {cause}",
    no_bare_site="holds no bare site; `guard check` prints the line of each",
    unknown_id="is the id of no site; `guard fix --format json` lists the ids as they are now",
    several_sites="holds {found} bare sites, and one Reason seldom fits all; name each as PATH:LINE",
    outside_registry="is not in the registry of sites.toml; add it there, or choose one that is (nearest: {near})",
    unwritable="could not be written: {cause}; it is unchanged",
)
class Fault(StrEnum):
    NO_SUCH_PATH = "no_such_path"
    OUTSIDE_ROOT = "outside_root"
    NO_LEDGER = "no_ledger"
    LEDGER_EXISTS = "ledger_exists"
    CONFLICTED = "conflicted"
    UNMERGEABLE = "unmergeable"
    UNKNOWN_KEY = "unknown_key"
    WRONG_VALUE = "wrong_value"
    NEWER_FORMAT = "newer_format"
    UNKNOWN_ENUM = "unknown_enum"
    UNKNOWN_SCOPE = "unknown_scope"
    UNKNOWN_REF = "unknown_ref"
    NO_MERGE_BASE = "no_merge_base"
    NOT_A_REPOSITORY = "not_a_repository"
    GIT_FAILED = "git_failed"
    BAD_ARGUMENT = "bad_argument"
    BAD_USAGE = "bad_usage"
    NO_BARE_SITE = "no_bare_site"
    UNKNOWN_ID = "unknown_id"
    SEVERAL_SITES = "several_sites"
    OUTSIDE_REGISTRY = "outside_registry"
    UNWRITABLE = "unwritable"


FAILURES = (Invalid, GuardedReadError)
"""What the Python API raises where the command exits with 2 and reports nothing."""


def refuse(subject: str, fault: Fault, **facts: str | int | None) -> Invalid:
    """The error for a file, path, ref or option that the guard cannot work with."""
    return violate(subject, Location.PATH, fault, **facts)  # type: ignore[arg-type]
