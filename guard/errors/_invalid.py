"""The exception that carries violations, and the ways to build, merge and find it."""

from __future__ import annotations

from functools import lru_cache

from ._echo import FIELD_BYTES, MAX_ITEMS, TEXT_BYTES, bound, cut, extras
from ._reasons import Location, Reason, sentence
from ._violation import UNMIGRATED, Violation, summary

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence
    from typing import Literal

    from ._echo import Scalar


class Invalid(ValueError):
    """A request that the client must change.

    Build it with `violate`. ``Invalid("text")`` marks a site that has no Reason yet: the text is for the log,
    and the client is told only that the request was invalid.
    """

    # A slot, because FastAPI copies the `vars()` of an exception from a validator into its response.
    __slots__ = ("_violations",)
    _violations: tuple[Violation, ...]

    @property
    def violations(self) -> tuple[Violation, ...]:
        return getattr(self, "_violations", (UNMIGRATED,))

    def __reduce__(self) -> tuple[object, ...]:
        return type(self).__new__, (type(self), *self.args), {**vars(self), "_violations": self.violations}


def violate(
    field: str,
    location: Location,
    reason: str,
    *,
    limit: object = None,
    unit: Literal["seconds", "bytes", "count", "chars"] | None = None,
    value: object = None,
    expect: str | None = None,
    **extra: object,
) -> Invalid:
    """Return, for the caller to raise or `join`, the error that refuses one field.

    `reason` is a member of `Reason` or of a `registry`. `expect` says what would be accepted, as in "a whole number
    of seconds". `value` is echoed where that is safe. Extra keys are sent beside the fixed ones and never replace one.
    """
    worded = _worded.__wrapped__ if extra else _worded  # extra keys tend to differ each time
    violation, text = worded(
        field[: FIELD_BYTES + 1],  # enough to show that it is too long, without keeping all of it in the cache
        location,
        reason,
        None if limit is None else bound(limit),
        unit,
        expect and cut(expect, TEXT_BYTES),
        tuple(extras(extra).items()) if extra else (),
    )
    error = Invalid(text)
    error._violations = (violation._about(value),)
    return error


@lru_cache(maxsize=1024, typed=True)  # typed, because two registries may share a code
def _worded(
    field: str,
    location: Location,
    reason: str,
    limit: Scalar | None,
    unit: str | None,
    expect: str | None,
    extra: tuple[tuple[str, object], ...],
) -> tuple[Violation, str]:
    """All of a violation but its value. A site says the same each time it fires, so this is worked out once."""
    message = sentence(reason, limit, unit, expect, extra)
    violation = Violation(field, Location(location), reason, message, limit, unit, extra=dict(extra))
    return violation, str(violation)


def carrying(violations: Iterable[Violation]) -> Invalid:
    """An error for violations that are already worded."""
    kept = tuple(violations)[:MAX_ITEMS] or (UNMIGRATED,)
    error = Invalid(summary(kept))
    error._violations = kept
    return error


def join(*errors: Invalid | None) -> Invalid | None:
    """Merge errors into one that holds their first 64 violations. None is skipped, and returned for nothing."""
    kept = [error for error in errors if error is not None][:MAX_ITEMS]
    if len(kept) <= 1:
        return kept[0] if kept else None
    joined = carrying(violation for error in kept for violation in error.violations)
    if any(violation.reason == Reason.INVALID for violation in joined.violations):
        joined.args = ("; ".join(map(str, kept)),)  # the log must not lose the text of an unmigrated site
    return joined


def violations_of(exc: BaseException | None) -> list[Violation]:
    """The violations in `exc`, looking through ``raise ... from`` and exception groups."""
    found = join(*(leaf for leaf in _leaves(exc, causes=True) if isinstance(leaf, Invalid)))
    return list(found.violations) if found else []


def as_invalid(exc: BaseException) -> Invalid | None:
    """`exc` as one `Invalid`, if it is one or merely bundles them. Whatever else is outermost is not the client's."""
    leaves = list(_leaves(exc, causes=False))
    ours = [leaf for leaf in leaves if isinstance(leaf, Invalid)]
    return join(*ours) if len(ours) == len(leaves) else None


def _leaves(exc: BaseException | None, *, causes: bool) -> Iterator[BaseException | None]:
    stack, seen = [exc], set()
    while stack:
        exc = stack.pop()
        if id(exc) in seen:
            continue
        seen.add(id(exc))
        inner = list(_bundled(exc))
        if causes and exc is not None and exc.__cause__ is not None and not isinstance(exc, Invalid):
            inner.append(exc.__cause__)
        stack += reversed(inner)
        if not inner:
            yield exc


def _bundled(exc: BaseException | None) -> Sequence[BaseException | None]:
    """The members of an exception group or a pydantic error. None stands for a failure that pydantic found itself."""
    if isinstance(exc, BaseExceptionGroup):
        return exc.exceptions
    if type(exc).__module__.startswith("pydantic_core") and hasattr(exc, "errors"):
        raised = (item.get("ctx", {}).get("error") for item in exc.errors())  # type: ignore[union-attr]
        return [error if isinstance(error, BaseException) else None for error in raised]
    return ()
