"""The verdict on an error that is built. This is the only place where one is decided."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from guard.scan.ecosystems import BODY_KEYS, BOUNDS, ENVELOPE_KEYS, VALUE_ERROR, Kind
from guard.scan.meaning.strings import for_ledger, printable
from guard.scan.meaning.values import (
    Constant,
    EmptyArm,
    Error,
    Foreign,
    Group,
    Parameter,
    Text,
    Value,
    Values,
    guessed,
    is_empty,
    leaves,
    spelt,
    union,
)
from guard.scan.model import SEPARATOR, Verdict


@dataclass(frozen=True)
class Build:
    """One error being built, with its arguments put where its row says that they belong."""

    kind: Kind
    error: str
    message: Values = ()
    reason: Values = ()
    status: Values = ()
    limit: Values = ()
    said: Values = ()
    """What a subclass or factory was given. Its prose names the site when none reaches the message as it is."""
    hides_reason: bool = False
    """`*` or `**` may supply the Reason."""
    hides_message: bool = False
    hides_limit: bool = False
    indirect: bool = False

    @cached_property
    def contents(self) -> tuple[Value, ...]:
        return tuple(leaves(self.message))

    @cached_property
    def reasons(self) -> Values:
        """The values that its Reason can have. Empty if it has none."""
        return _reasons(self)


def counts(build: Build, statuses: tuple[int, ...]) -> bool:
    """Whether it is a validation error: all are, but HTTP errors of other statuses."""
    return build.kind.status is None or is_among(build.status, statuses)


def is_among(status: Values, statuses: tuple[int, ...]) -> bool:
    given = union((*v.default, *v.fallback) if isinstance(v, Parameter) else (v,) for v in status)
    numbers = (text.partition(" ")[0] for text in spelt(given))
    return any(number.isdecimal() and int(number[:4]) in statuses for number in numbers)


def verdict_of(build: Build) -> Verdict | None:
    """None for an aggregate, which is no site."""
    kind = build.kind
    if kind is VALUE_ERROR:
        return "bare"
    held = [value for value in build.contents if not isinstance(value, Constant | EmptyArm)]
    text = any(isinstance(value, Text | Foreign) for value in held)
    errors = any(isinstance(value, Error) and (kind.wraps or not value.supposed) for value in held)
    # A body may label the errors that it carries with a word of its own, as in `"status": "error"`.
    words = kind.in_body and all(v.value and not v.prose for v in held if isinstance(v, Text)) and Foreign() not in held
    aggregate = errors and (words or not text)
    if build.reasons:
        return None if aggregate and kind.wraps and not kind.in_body else "reasoned"
    if aggregate:
        return None
    if _ignores_reason(build) and _filled(build.reason):
        return "bare"
    if build.hides_reason and not _ignores_reason(build):
        return "unknown"
    if kind.in_body:
        plain = any(isinstance(value, Text) for value in guessed(build.message))  # in at least one of its forms
        return "unknown" if build.hides_message or (not plain and _may_hide_keys(build.message)) else "bare"
    return "unknown" if kind.wraps and not text and (held or build.hides_message) else "bare"


def _reasons(build: Build) -> Values:
    kind = build.kind
    if kind.in_body:
        return _in_body(build.message, build.status)
    if _ignores_reason(build):
        return ()
    given = build.reason
    if EmptyArm() in given or any(isinstance(v, Text) and v.value and v.value == kind.placeholder for v in given):
        return ()
    texts = [value for value in build.contents if isinstance(value, Text | Foreign)]
    attached = [_filled(value.code) if isinstance(value, Text) else () for value in texts]
    if kind.default and attached and all(attached):
        return union(attached)
    return _filled(given)


def codes_of(build: Build) -> tuple[str, ...]:
    """Those of its Reasons whose value the source gives."""
    return tuple(sorted(set(map(printable, spelt(build.reasons)))))


def text_of(build: Build) -> str:
    """Its literal text, the same with and without a Reason."""
    codes = build.reasons if build.kind.in_body else ()
    shapes = {for_ledger(v.shape) for v in build.contents if isinstance(v, Text) and v not in codes} - {""}
    shapes = shapes or {for_ledger(v.shape) for v in build.said if isinstance(v, Text) and v.prose} - {""}
    return SEPARATOR.join(sorted(shapes))


def is_fragile(build: Build) -> bool:
    if build.kind.in_body:
        return _may_hide_keys(build.message)
    return (build.kind.wraps or build.hides_reason) and verdict_of(replace(build, reason=())) == "unknown"


def lacks_limit(build: Build) -> bool:
    codes = codes_of(build) if build.kind.limit else ()
    unset = all(value == Constant(None) for value in build.limit) and not build.hides_limit
    return bool(codes and unset and BOUNDS.issuperset(codes))


def _filled(values: Values) -> Values:
    return tuple(value for value in values if not is_empty(value))


def _ignores_reason(build: Build) -> bool:
    given = guessed(build.message)
    contained = any(isinstance(value, Group) for value in given) or all(isinstance(value, Error) for value in given)
    return build.kind.text_only and bool(given) and contained


def _in_body(body: Values, status: Values) -> Values:
    """The Reason under the likeliest key, in each of the body's forms. A form without one leaves the site bare."""
    found = []
    for value in body:
        if isinstance(value, Group):
            own = (_codes(value.keyed.get(key, ()), status) for key in BODY_KEYS)
            nested = union([value.items, value.spread, *(value.keyed.get(key, ()) for key in ENVELOPE_KEYS)])
            inner = {group: _in_body((group,), status) for group in nested if isinstance(group, Group)}
            whole = all(codes for group, codes in inner.items() if group in value.items)  # each of a list needs one
            found.append(next(filter(None, own), ()) or (union(inner.values()) if whole else ()))
        elif isinstance(value, Text):
            found.append(())
    return union(found) if all(found) else ()


def _codes(values: Values, status: Values) -> Values:
    if EmptyArm() in values or any(isinstance(value, Text) and value.prose for value in guessed(_filled(values))):
        return ()
    return tuple(value for value in _filled(values) if not _is_status(value, status) and all(_could_be_code(value)))


def _is_status(value: Value, status: Values) -> bool:
    """`{"code": 400}` says no more than the status does."""
    numbers = [held.value for held in status if isinstance(held, Constant)]
    return value in status or (isinstance(value, Constant) and value.value in numbers)


def _could_be_code(value: Value) -> Iterator[bool]:
    return (not isinstance(held, Group | Error | Foreign) for held in guessed((value,)))


def _may_hide_keys(body: Values) -> bool:
    """Whether a body, or a part that is merged or listed in it, cannot be read."""
    return any(
        _may_hide_keys(value.spread if value.keyed else value.members)
        if isinstance(value, Group)
        else not isinstance(value, Text | Foreign | Constant | EmptyArm | Error)
        for value in guessed(body)
    )
