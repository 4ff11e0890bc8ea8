"""Functions that build an error whose status, Reason or message their callers decide."""

from __future__ import annotations

import re
from dataclasses import replace

import libcst as cst

from guard.conventions import Slot
from guard.scan.sites import direct, verdicts
from guard.scan.sites.arguments import Invocation, arguments_of
from guard.scan.sites.model import BuiltError
from guard.scan.sites.reasons import reasons_of
from guard.scan.syntax.bindings import parameters, parameters_of, takes_self
from guard.scan.syntax.nodes import name_of
from guard.scan.syntax.source import Statement
from guard.scan.values import attributes, classes
from guard.scan.values.instances import is_refusal
from guard.scan.values.model import (
    TEXT,
    UNKNOWN,
    Collection,
    Constant,
    Error,
    Instance,
    OtherException,
    Parameter,
    Text,
    Unknown,
    Values,
    all_are,
    any_is,
    as_json,
    collections_in,
    flatten,
    literals,
    not_empty,
    only,
    union,
    with_guesses,
    words_of,
)
from guard.scan.values.project import Place, Project

_NAME_OF_A_MESSAGE = re.compile(
    r"(?:(?:err|error|exc|user|public)_)?(?:message|msg|detail|description|text)|reason|error|body"
)
_NAME_OF_A_BODY = re.compile(r"(?:\w+_)?(?:body|payload)|json(?:_\w+)?")
_ALSO_NAMES_OF_INPUT = ("body", "text", "description")
_LONGEST_HELPER = 12


def factory_of(place: Place, error: BuiltError) -> Statement | None:
    """The function whose calls are sites too: its callers decide the error's status, its Reason or its message."""
    if not is_refusal(place.project, error.convention, error.status):
        return _function_of(error.status)
    judgement = verdicts.judge(error)
    if judgement.verdict is None or error.convention.form == "value-error":
        return None
    function = place.statement.owner
    if deciding := _function_of(judgement.reasons):
        return deciding
    if function and function.keyword == "def" and (_message_parameters(place, error) or _is_constructor(place)):
        return function
    return None


def _message_parameters(place: Place, error: BuiltError) -> set[str]:
    """The parameters through which callers word an error.

    def bad_request(message):                  its name says so, and the error is built from it
    def refuse(problem: str):                  it is the whole message
    def die(m):                                it prints that, and exits
    def bad_request(response, body):           its name says so, and the function does nothing but refuse
    """
    statement, function = place.statement, place.statement.owner
    if function is None or function.keyword != "def":
        return set()
    whole = [value for value in error.message if isinstance(value, Parameter) and value.function is function]
    found = {value.name for value in whole if all_are(value.guess, Text)}
    inside = {
        value.name for body in collections_in(error.message) for value in body.members if isinstance(value, Parameter)
    }
    always_refuses = statement.parent is function and not place.narrowing.mentions("try", function)
    if always_refuses and error.convention.form == "exit":
        found |= {value.name for value in whole}
    if candidates := set(filter(_NAME_OF_A_MESSAGE.fullmatch, function.words())):
        candidates &= {parameter.name.value for parameter in parameters(parameters_of(function))}
        found |= {name for name in candidates if name in inside or _is_spliced_in(statement, name)}
        if always_refuses and function.stop - function.index <= _LONGEST_HELPER and not _has_own_words(error):
            found |= candidates
    return found


def _is_spliced_in(statement: Statement, name: str) -> bool:
    """True for `f"Refused: {message}"`. A `body` or a `text` in a message is more often the input itself."""
    return name not in _ALSO_NAMES_OF_INPUT and statement.says(name)


def _has_own_words(error: BuiltError) -> bool:
    return any(isinstance(value, Text) and value.prose and words_of(value) for value in error.contents)


def _is_constructor(place: Place) -> bool:
    """True for an error class's own `@classmethod` that returns an instance."""
    cls, method = attributes.class_of(place.statement), place.statement.owner
    if cls is None or method is None or not {"classmethod", "staticmethod"} & set(method.decorator_names()):
        return False
    is_returned = bool(place.narrowing.mentions("return", method)) and place.statement.keyword != "raise"
    convention = classes.inherited_convention(place.project, cls)
    return is_returned and convention is not None and convention.form == "error"


def _function_of(values: Values) -> Statement | None:
    for value in values:
        if isinstance(value, Parameter):
            return value.function
    return None


def invocation_of(place: Place, call: cst.Call, function: Statement) -> Invocation:
    return Invocation(function, arguments_of(place, call), skips_self=takes_self(function) and not _passes_self(call))


def at_call(project: Project, inner: BuiltError, invocation: Invocation) -> BuiltError | None:
    """The error in a factory's body, as one call builds it. None if its status cannot refuse input."""
    status = invocation.at_call(inner.status)
    if not direct.may_refuse(project, inner.convention, status):
        return None
    invocation.hidden.clear()
    reason = invocation.at_call(inner.reason)
    hides_reason = bool(invocation.hidden)
    message = invocation.at_call(inner.message)
    error = replace(
        inner,
        message=message,
        reason=reason,
        status=status,
        field=invocation.at_call(inner.field),
        arguments=invocation.given.all_but(inner.convention.reason),
        catch_all=(*inner.catch_all, *_catch_all(inner)),
        hides_reason=hides_reason,
        hides_message=bool(invocation.hidden),
        hides_limit=True,
        indirect=True,
        own_keyword=invocation.keyword_for(inner.convention.reason),
    )
    if _is_given_only_codeless_errors(error.arguments):  # then it loses nothing, whatever it makes of them
        return replace(error, message=(Error(),))
    if not _is_unread(inner):
        return error
    # As in `Response(encode(body), status=status)`. The body is then taken to be what the helper is given.
    given = invocation.given
    bodies = [as_json(lazy()) for lazy in (*given.positional, *given.keywords.values())]
    bodies = [body for body in bodies if any_is(body, Collection) and inner.convention.form != "error"]
    by_name = Collection(keyed={name: given.get(slot) for name, slot in invocation.slots.items()}, serialised=True)
    for body in (*bodies, (by_name,)):
        if reasons_of(replace(error, message=body)):
            return replace(error, message=body)
    for name, values in by_name.keyed.items():
        if _NAME_OF_A_BODY.fullmatch(name) and values and all_are(with_guesses(values), Unknown, Instance):
            return replace(error, message=UNKNOWN)
    said = tuple(value for value in flatten(error.arguments) if isinstance(value, Text | OtherException | Error))
    return replace(error, message=said) if said else error


def _catch_all(inner: BuiltError) -> list[str]:
    """The `40000` of `def fail(message, code=40000)`. A helper with words of its own is for one kind of failure."""
    if _has_own_words(inner) or any(isinstance(value, Text) and words_of(value) for value in inner.message):
        return []
    chosen = [value for value in reasons_of(inner) if isinstance(value, Parameter)]
    return literals(not_empty(union((*value.default, *value.fallback) for value in chosen)))


def by_opaque_helper(place: Place, call: cst.Call, invocation: Invocation) -> BuiltError | None:
    """`abort_upload(400, "Give a file")`: a function that is given a status and words, and that ends the request."""
    project, function = place.project, invocation.function
    is_result = type(place.statement.parents.get(call)) in (cst.Return, cst.Raise)
    last = function.source[function.stop - 1]
    if not is_result and not (last.keyword == "raise" and last.parent is function):
        return None
    for convention in project.catalog.of_form("opaque-helper"):
        for name in invocation.slots.keys() & (convention.status or Slot()).keywords:
            status = only(invocation.given.get(invocation.slots[name]), Constant)
            if is_refusal(project, convention, status):
                error = at_call(project, BuiltError(convention, function.name, UNKNOWN, status=status), invocation)
                if error and any(isinstance(value, Text) and value.prose for value in flatten(error.arguments)):
                    return error
    return None


def _is_given_only_codeless_errors(arguments: Values) -> bool:
    given = list(flatten(arguments))
    errors = [value for value in given if isinstance(value, Error)]
    have_no_codes = all(error.convention and not error.convention.can_carry and not error.whole for error in errors)
    return bool(errors) and have_no_codes and not any_is(given, Text)


def _is_unread(inner: BuiltError) -> bool:
    """Whether a factory's body is something that the source does not show."""
    is_unread = all(isinstance(value, Unknown | Instance) or value in TEXT for value in inner.message)
    return is_unread and inner.convention.reason_in_body


def _passes_self(call: cst.Call) -> bool:
    """Whether a method is called as `Class.method(self, ...)` or `type(self).method(self, ...)`."""
    if type(call.func) is not cst.Attribute or not call.args or name_of(call.args[0].value) != "self":
        return False
    receiver = call.func.value
    return name_of(receiver)[:1].isupper() or (type(receiver) is cst.Call and name_of(receiver.func) == "type")
