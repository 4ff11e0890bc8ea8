"""The exception that carries violations, and the ways to build, merge and find it."""

from __future__ import annotations

from functools import lru_cache

from ._echo import FIELD_BYTES, MAX_ITEMS, TEXT_BYTES, cut, json_extras, json_limit
from ._reasons import Location, Reason, sentence
from ._violation import UNMIGRATED, Violation, field_name, summary

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping, Sequence
    from typing import Any

    from ._reasons import Unit


class Invalid(ValueError):
    """A request that the client must change.

    Build it with `violate`. ``Invalid("text")`` marks a site that has no Reason yet: the text is for the log,
    and the client is told only that the request was invalid.
    """

    # Slots, because FastAPI copies the `vars()` of an exception from a validator into its response.
    __slots__ = ("_log_text", "_violations")
    _log_text: str
    _violations: tuple[Violation, ...]

    @property
    def violations(self) -> tuple[Violation, ...]:
        return getattr(self, "_violations", (UNMIGRATED,))

    @property
    def msg_template(self) -> Pydantic1Message:
        """The hook through which pydantic 1 words an error. It keeps the message and drops the exception."""
        message = Pydantic1Message(self)
        message.error = self
        return message

    def __reduce__(self) -> tuple[object, ...]:
        state = {**vars(self), "_violations": self.violations, "_log_text": log_text(self)}
        return type(self).__new__, (type(self), *self.args), state


class Pydantic1Message(str):
    """The text of an `Invalid`, which takes the error along into the list of errors that pydantic 1 builds."""

    error: Invalid

    def format(self, *args: object, **kwargs: object) -> Pydantic1Message:
        return self


def log_text(error: Invalid) -> str:
    """The text that the application gave to each ``Invalid("text")`` in `error`. Nothing else is ever logged."""
    if hasattr(error, "_violations"):
        return getattr(error, "_log_text", "")
    return str(error)


def violate(
    field: str,
    location: Location,
    reason: str,
    *,
    limit: object = None,
    unit: Unit | None = None,
    value: object = None,
    expect: str | None = None,
    own_message: str | None = None,
    **extra: object,
) -> Invalid:
    """Return, for the caller to raise or `join`, the error that refuses one field.

    `reason` is a member of `Reason` or of a `registry`. `expect` says what would be accepted, as in "a whole number
    of seconds". `value` is echoed where that is safe. Extra keys are sent beside the fixed ones and never replace one.
    `own_message` is the application's sentence for its users, which is sent in place of the Reason's.
    """
    field = field[: FIELD_BYTES + 1]  # enough to show that it is too long, without keeping all of it in the cache
    if limit is not None:
        limit = json_limit(limit)
    if expect:
        expect = cut(expect, TEXT_BYTES)
    if extra:  # extra keys tend to differ each time, so they are not worth caching
        violation, text = _word(field, location, reason, limit, unit, expect, tuple(json_extras(extra).items()))
    else:
        violation, text = _word_once(field, location, reason, limit, unit, expect, ())
    if own_message:
        violation = violation.with_message(str(own_message))  # it may be a lazy translation
        text = str(violation)
    error = Invalid(text)
    error._violations = (violation.with_value(value),)
    return error


def _word(
    field: str,
    location: Location,
    reason: str,
    limit: Any,
    unit: str | None,
    expect: str | None,
    extra: tuple[tuple[str, object], ...],
) -> tuple[Violation, str]:
    """A violation without its value, and its one line of text."""
    message = sentence(reason, limit, unit, expect, extra)
    violation = Violation(field, Location(location), reason, message, limit, unit, extra=dict(extra))
    return violation, str(violation)


# A site says the same each time it fires. The cache is typed because two registries may share a code.
_word_once = lru_cache(maxsize=1024, typed=True)(_word)


def from_violations(violations: Iterable[Violation], for_log: str = "") -> Invalid:
    """An error for violations that are already worded."""
    kept = tuple(violations)[:MAX_ITEMS] or (UNMIGRATED,)
    error = Invalid(summary(kept))
    error._violations = kept
    error._log_text = for_log
    return error


def join(*errors: Invalid | None) -> Invalid | None:
    """Merge errors into one that holds their first 64 violations. None is skipped, and returned for nothing."""
    kept = [error for error in errors if error is not None][:MAX_ITEMS]
    if not kept:
        return None
    if len(kept) == 1:
        return kept[0]
    violations: list[Violation] = []
    for error in kept:
        violations += error.violations
    joined = from_violations(violations, "; ".join(filter(None, map(log_text, kept))))
    if log_text(joined):
        joined.args = ("; ".join(map(str, kept)),)  # a traceback shows the text of an unmigrated site too
    return joined


def with_field(error: Invalid, path: Sequence[object], location: Location) -> Invalid:
    """`error`, where an ``Invalid("text")`` now names the field whose validator raised it."""
    if not path or UNMIGRATED not in error.violations:
        return error
    (named,) = violate(field_name(path), location, Reason.INVALID).violations
    violations = [named if violation == UNMIGRATED else violation for violation in error.violations]
    return from_violations(violations, log_text(error))


def violations_of(exc: BaseException | None) -> list[Violation]:
    """The violations in `exc`, looking through ``raise ... from`` and exception groups."""
    error = invalid_behind(exc)
    if error is None:
        return []
    return list(error.violations)


def invalid_behind(exc: BaseException | None) -> Invalid | None:
    """Every `Invalid` that `exc` is, bundles or was raised from, as one."""
    return join(*_only_invalid(_leaves(exc, follow_causes=True)))


def as_invalid(exc: BaseException) -> Invalid | None:
    """`exc` as one `Invalid`, if it is one or bundles nothing else. Any other error is not the client's."""
    leaves = list(_leaves(exc, follow_causes=False))
    errors = _only_invalid(leaves)
    if len(errors) < len(leaves):
        return None
    return join(*errors)


def is_pydantic_error(exc: BaseException | None) -> bool:
    """Whether `exc` is a ``pydantic.ValidationError``. The test imports nothing."""
    return type(exc).__module__.startswith("pydantic") and type(exc).__name__ == "ValidationError"


def raised_in_validator(item: Mapping[str, Any]) -> BaseException | None:
    """The exception behind one item of pydantic's ``errors()``, or None where pydantic found the fault itself."""
    message = item.get("msg")
    if isinstance(message, Pydantic1Message):
        return message.error
    context = item.get("ctx")
    if isinstance(context, dict) and isinstance(raised := context.get("error"), BaseException):
        return raised
    return None


def _only_invalid(errors: Iterable[BaseException | None]) -> list[Invalid]:
    return [error for error in errors if isinstance(error, Invalid)]


def _leaves(root: BaseException | None, *, follow_causes: bool) -> Iterator[BaseException | None]:
    """The innermost exceptions of `root`, in order."""
    stack = [root]
    seen: dict[int, BaseException | None] = {}  # holds each one, so that its id is not used again
    while stack:
        exc = stack.pop()
        if id(exc) in seen:
            continue
        seen[id(exc)] = exc
        inner = _members(exc)
        if follow_causes and exc is not None and exc.__cause__ is not None and not isinstance(exc, Invalid):
            inner.append(exc.__cause__)
        stack += reversed(inner)
        if not inner:
            yield exc


def _members(exc: Any) -> list[BaseException | None]:
    """The members of an exception group or a pydantic error. None stands for a fault that pydantic found itself."""
    if isinstance(exc, BaseExceptionGroup):
        return list(exc.exceptions)
    members = []
    if is_pydantic_error(exc):
        for item in exc.errors():
            raised = raised_in_validator(item)
            if isinstance(raised, Invalid):
                raised = with_field(raised, item["loc"], Location.BODY)
            members.append(raised)
    return members
