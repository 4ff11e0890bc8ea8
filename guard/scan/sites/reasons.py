"""The Reason that an error sends, if any."""

from __future__ import annotations

from dataclasses import replace

from guard.conventions import codes
from guard.conventions.builtin import idiom
from guard.scan.model import DEFAULT_GENERIC
from guard.scan.sites.model import BuiltError
from guard.scan.values.model import (
    Collection,
    Constant,
    EmptyBranch,
    Error,
    OtherException,
    Parameter,
    Text,
    Value,
    Values,
    all_are,
    any_is,
    collections_in,
    literals,
    not_empty,
    only,
    union,
    with_guesses,
    words_of,
)


def reasons_of(error: BuiltError) -> Values:
    """The values that its Reason can have. Empty if it has none, on any one path."""
    if error.convention.reason_in_body:
        return (is_sent_with_keys(error) and _in_body(error, error.message)) or _body_is_code(error) or _given(error)
    if drops_reason(error):
        return ()
    if is_under_key_of_argument(error):
        return _in_body(error, error.reason) or _codes_or_links(only(error.reason, Text))
    return _attached_to_texts(error) or _given(error) or _in_details(error)


def is_under_key_of_argument(error: BuiltError) -> bool:
    """True for GraphQL's `extensions={"code": "late"}`."""
    slot = error.convention.reason
    return slot is not None and bool(slot.keys) and not error.convention.reason_in_body


def shown_reason(error: BuiltError) -> Values:
    """What the source offers as the Reason, whether or not a client gets it as one."""
    if not error.convention.reason_in_body and not is_under_key_of_argument(error):
        return not_empty(error.reason)
    bodies = collections_in(error.message + error.reason)
    return not_empty(union(body.keyed[key] for body in bodies for key in ("code", "type") if key in body.keyed))


def is_sent_with_keys(error: BuiltError) -> bool:
    """False for `HttpResponseBadRequest({"code": "late"})`, which sends the dict's keys run together."""
    if error.convention.body != "raw" and error.sends_json:
        return True
    return all(value.serialised for value in error.message if isinstance(value, Collection))


def has_reason_key(error: BuiltError, body: Collection) -> bool:
    return bool(_under_own_key(error, body))


def _given(error: BuiltError) -> Values:
    """`code="late"`, but not a sentence, a status or the message again."""
    given = not_empty(error.reason)
    if any_is(error.reason, EmptyBranch) or any(
        _is_sentence(value) or _is_status(value, error.status) for value in given
    ):
        return ()
    if given and given == error.message and any_is(given, Parameter):
        return ()
    return given


def _is_sentence(value: Value) -> bool:
    return isinstance(value, Text) and (value.of_exception or codes.is_sentence(value.value or words_of(value)))


def _in_details(error: BuiltError) -> Values:
    """DRF's `ValidationError({"code": "late", "message": "It is late"})`, which is sent as it is."""
    if error.convention.body != "details":
        return ()
    found = [_details_code(error, value) for value in error.message]
    return union(found) if all(found) else ()


def _details_code(error: BuiltError, value: Value) -> Values:
    """A field may be called `code` too, so only a literal that is no sentence counts."""
    found = _under_own_key(error, value) if isinstance(value, Collection) else ()
    return found if all(isinstance(code, Text) and code.value for code in found) else ()


def _body_is_code(error: BuiltError) -> Values:
    """`HTTPException(400, "name_too_long")`"""
    return _plain_codes(error.message) if error.convention.body == "json" and error.sends_json else ()


def _plain_codes(values: Values) -> Values:
    is_code = (isinstance(value, Text) and codes.looks_like_a_code(value.value or "") for value in values)
    return values if all(is_code) else ()


def _codes_or_links(texts: Values) -> Values:
    """connexion's `type="https://shop.example/too-long"`, but not WebOb's `text="Nope"` or `text=message`."""
    spellings = literals(texts)
    if any(codes.is_sentence(text) or codes.says_nothing(text) for text in spellings):
        return ()
    if len(spellings) == len(texts) and all("/" in text for text in spellings):
        return texts
    return _plain_codes(texts)


def drops_reason(error: BuiltError) -> bool:
    """True for Django's `ValidationError({"name": "Too long"}, code="too_long")`, whose code no client gets."""
    message = with_guesses(error.message)
    if error.convention.body != "errors" or not message:
        return False
    return any_is(message, Collection) or all_are(message, Error)


def _attached_to_texts(error: BuiltError) -> Values:
    """The codes of `[ErrorDetail("Too long", "too_long")]`, if every text has one."""
    if error.convention.body != "details" or any_is(error.contents, OtherException):
        return ()
    texts = [value for value in error.contents if isinstance(value, Text)]
    attached = [_given(replace(error, reason=text.code)) for text in texts]
    return union(attached) if all(attached) else ()


def _in_body(error: BuiltError, body: Values) -> Values:
    """The Reason in each of a body's forms. One form without a Reason leaves the error without."""
    found: list[Values] = []
    for value in body:
        if isinstance(value, Collection):
            found.append(_under_own_key(error, value) or _nested(error, value))
        elif isinstance(value, Text):
            return ()
    return union(found) if all(found) else ()


def _under_own_key(error: BuiltError, body: Collection) -> Values:
    """`{"code": "late"}`"""
    slot = error.convention.reason
    keys = slot.keys if slot and slot.keys and "*" not in slot.keys else idiom("reason-keys")
    candidates = [(key, _codes_among(body.keyed[key], error.status)) for key in keys if key in body.keyed]
    candidates = [(key, found) for key, found in candidates if found]
    if not candidates:
        return _plain_codes(body.keyed.get("detail", ()))
    return min(candidates, key=lambda candidate: _how_little_it_says(*candidate))[1]


def _how_little_it_says(key: str, found: Values) -> int:
    """Of `{"code": "invalid", "reason": why, "error_code": "late"}`, the Reason is `late`."""
    if any(codes.is_generic(code, DEFAULT_GENERIC) for code in literals(found)):
        return 2
    return int(not literals(found) and key == "reason")


def _nested(error: BuiltError, body: Collection) -> Values:
    """`{"errors": [{"code": "late"}]}`. In a list, each entry needs one."""
    if not body.keyed and any(map(_is_prose, body.items)):
        return ()
    found = []
    envelopes = [body.keyed[key] for key in idiom("envelope-keys") if key in body.keyed]
    envelopes = [values for values in envelopes if not any_is(values, EmptyBranch)]
    for inner in union([body.items, body.spread, *envelopes]):
        if isinstance(inner, Collection):
            found.append(_in_body(error, (inner,)))
            if not found[-1] and (inner in body.items or (inner in body.spread and _lists_entries(inner))):
                return ()
    return union(found)


def _lists_entries(collection: Collection) -> bool:
    return not collection.keyed and any_is(collection.items, Text, Collection)


def _codes_among(values: Values, status: Values) -> Values:
    present = not_empty(values)
    if any_is(values, EmptyBranch) or any(_is_prose(value) for value in with_guesses(present)):
        return ()
    return tuple(value for value in present if _could_be_code(value) and not _is_status(value, status))


def _is_flag(value: Value) -> bool:
    """True for `{"code": -1}`, which only says that the request failed. A constant's name may say more."""
    return isinstance(value, Text | Constant) and not value.symbol and codes.is_failure_flag(str(value.value))


def _is_prose(value: Value) -> bool:
    return isinstance(value, Text) and (value.prose or _is_sentence(value))


def _could_be_code(value: Value) -> bool:
    return not _is_flag(value) and not any_is(with_guesses((value,)), Collection, Error, OtherException)


def _is_status(value: Value, status: Values) -> bool:
    """`{"code": 400}` says no more than the status does."""
    return value in status or any(codes.says_nothing(spelling) for spelling in literals((value,)))
