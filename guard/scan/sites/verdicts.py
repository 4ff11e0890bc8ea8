"""The verdict on an error. This is the only place where one is decided: the first of `RULES` that applies gives it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from guard.scan.model import Verdict
from guard.scan.sites.model import BuiltError
from guard.scan.sites.reasons import drops_reason, is_sent_with_keys, is_under_key_of_argument, reasons_of, shown_reason
from guard.scan.values.model import (
    Collection,
    Constant,
    EmptyBranch,
    Error,
    OtherException,
    Text,
    Values,
    all_are,
    any_is,
    not_empty,
    with_guesses,
)


@dataclass(frozen=True)
class Rule:
    applies: Callable[[BuiltError, Values], bool]
    """It is given the error and its Reasons."""
    verdict: Verdict | None
    """None for what is no site."""
    why_bare: str = ""
    """For the reader of a report, where the source shows a code and the verdict is bare."""


class Judgement(NamedTuple):
    rule: Rule
    reasons: Values

    @property
    def verdict(self) -> Verdict | None:
        return self.rule.verdict


def judge(error: BuiltError) -> Judgement:
    reasons = reasons_of(error)
    return Judgement(next(rule for rule in RULES if rule.applies(error, reasons)), reasons)


def _is_value_error(error: BuiltError, reasons: Values) -> bool:
    """`ValueError(anything)`"""
    return error.convention.form == "value-error"


def _loses_inner_codes(error: BuiltError, reasons: Values) -> bool:
    """`ValidationError(form.errors)`, or DRF's `ValidationError(error)` around Django's or around one of its own."""
    convention = error.convention
    if convention.body not in ("errors", "details") or not convention.can_carry or reasons:
        return False
    for inner in error.contents:
        if isinstance(inner, Error) and inner.convention and inner.convention.packages and convention.packages:
            is_foreign = inner.convention.framework != convention.framework
            if inner.codeless or (inner.whole and (is_foreign or convention.body == "details")):
                return True
    return False


def _only_forwards_errors(error: BuiltError, reasons: Values) -> bool:
    """`ValidationError(errors)`, and a body such as `{"status": "error", "errors": errors}` with no code of its own."""
    convention = error.convention
    if reasons and (convention.reason_in_body or not convention.wraps_errors):
        return False
    inner = [value for value in error.contents if isinstance(value, Error)]
    if not convention.wraps_errors:
        inner = [value for value in inner if not value.supposed]
    if not inner or any_is(error.contents, OtherException):
        return False
    texts = [value for value in error.contents if isinstance(value, Text)]
    return not texts or (convention.reason_in_body and all(map(_is_label, texts)))


def _is_label(text: Text) -> bool:
    return bool(text.value) and not text.prose


def _has_reason(error: BuiltError, reasons: Values) -> bool:
    """`ValidationError("Too long", code="too_long")`"""
    return bool(reasons)


def _reason_is_dropped(error: BuiltError, reasons: Values) -> bool:
    """Django's `ValidationError({"name": "Too long"}, code="too_long")`"""
    return drops_reason(error) and bool(not_empty(error.reason))


def _body_loses_its_keys(error: BuiltError, reasons: Values) -> bool:
    """`HttpResponseBadRequest({"code": "late"})`"""
    return error.convention.reason_in_body and not is_sent_with_keys(error)


def _shows_what_is_no_code(error: BuiltError, reasons: Values) -> bool:
    """`code="Please try again"`, `code=400` or `{"type": "about:blank"}`"""
    return bool(shown_reason(error)) and not error.hides_message


def _stars_may_give_reason(error: BuiltError, reasons: Values) -> bool:
    """`ValidationError("Too long", **options)`"""
    return error.hides_reason and not drops_reason(error)


def _body_cannot_be_read(error: BuiltError, reasons: Values) -> bool:
    """`JsonResponse(body, status=400)`, where `body` may have any key, and is not plain text on any path."""
    if is_under_key_of_argument(error):
        return _may_hide_keys(error.reason)
    if not error.convention.reason_in_body:
        return False
    return error.hides_message or (not any_is(with_guesses(error.message), Text) and _may_hide_keys(error.message))


def _message_may_be_errors(error: BuiltError, reasons: Values) -> bool:
    """`ValidationError(problem)`, where `problem` may be text, or errors that have their own Reasons."""
    convention = error.convention
    if convention.reason_in_body or not convention.wraps_errors or any_is(error.contents, Text, OtherException):
        return False
    return error.hides_message or not all_are(error.contents, Constant, EmptyBranch)


def _may_hide_keys(body: Values) -> bool:
    """Whether a body cannot be read, or a part that is merged or listed in it."""
    for value in with_guesses(body):
        if isinstance(value, Collection):
            if _may_hide_keys(value.spread if value.keyed else value.members):
                return True
        elif not isinstance(value, Text | OtherException | Constant | EmptyBranch | Error):
            return True
    return False


RULES = (
    Rule(_is_value_error, "bare"),
    Rule(_loses_inner_codes, "bare", "It turns the errors inside it into text, so clients do not get their codes."),
    Rule(_only_forwards_errors, None),
    Rule(_has_reason, "reasoned"),
    Rule(_reason_is_dropped, "bare", "The framework ignores the code unless the message is one text."),
    Rule(_body_loses_its_keys, "bare", "This class does not send a dict as JSON, so clients do not get its keys."),
    Rule(_shows_what_is_no_code, "bare", "A sentence, a status, or a code that may be None is no Reason."),
    Rule(_stars_may_give_reason, "unknown"),
    Rule(_body_cannot_be_read, "unknown"),
    Rule(_message_may_be_errors, "unknown"),
    Rule(lambda error, reasons: True, "bare"),
)
