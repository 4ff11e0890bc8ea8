"""Which way of writing a Reason works for a site."""

from collections.abc import Callable
from dataclasses import dataclass

from guard.fix.model import Rewrite, Unfixable
from guard.fix.rewrite import (
    arguments,
    assignments,
    bodies,
    commands,
    plain_text,
    texts,
    translations,
    value_errors,
    violations,
)
from guard.fix.rewrite.request import Request
from guard.fix.signatures import what_to_add
from guard.scan.face import Call

Form = Callable[[Request], Rewrite]

BY_KIND: dict[str, Form] = {
    "assertion": value_errors.from_assertion,
    "collector": bodies.as_key_of_entry,
    "django-add-error": texts.in_django,
    "fastapi-request": bodies.as_error_list,
    "guard-invalid": violations.as_violation,
    "guard-violate": violations.for_placeholder,
    "home-assistant": translations.in_home_assistant,
    "mcp-result": bodies.as_key_of_result,
    "value-error": value_errors.from_value_error,
    "voluptuous": translations.in_voluptuous,
}
"""The conventions that have a form of their own."""

BY_BODY: dict[str, Form] = {
    "text": arguments.as_argument,
    "errors": texts.in_django,
    "details": texts.in_drf,
    "json": bodies.as_key,
    "raw": plain_text.as_json,
    "keywords": bodies.as_keyword,
}
"""The form of any other follows from what its message may be."""


def _refusal(why: str) -> Form:
    def refuse(request: Request) -> Rewrite:
        raise Unfixable(why)

    return refuse


def _of_its_kind(request: Request) -> Rewrite:
    return BY_KIND[request.call.convention.kind](request)


def _needs_a_place(request: Request) -> Rewrite:
    raise Unfixable(what_to_add(request.call))


@dataclass(frozen=True)
class Rule:
    example: str
    applies: Callable[[Call], bool]
    form: Form


def _is_call_of_helper(call: Call) -> bool:
    """Home Assistant's and voluptuous's helpers have rules of their own."""
    is_translated = call.convention.kind in ("home-assistant", "voluptuous")
    return call.site.indirect and call.convention.can_carry and call.callee is not None and not is_translated


RULES = (
    Rule(
        "response.status_code = 400",
        lambda call: call.convention.form == "status-set" or bool(call.convention.message.methods),
        _refusal("its status and its body are set apart; give the body a `code` key by hand"),
    ),
    Rule(
        'GRPCError(Status.INVALID_ARGUMENT, "text")',
        lambda call: call.convention.kind == "grpc-status",
        _refusal("its details are protobuf messages; add an ErrorInfo with the Reason to them by hand"),
    ),
    Rule('errors.append({"type": "invalid"})', bodies.is_collected_entry, bodies.as_key_of_entry),
    Rule(
        'code = "invalid"',
        lambda call: call.convention.form != "collector" and call.node.value_assigned_to_it() is not None,
        assignments.as_attribute,
    ),
    Rule('raise bad_request("text")', _is_call_of_helper, arguments.as_argument),
    Rule("raise ValueError(...)", lambda call: call.convention.kind in BY_KIND, _of_its_kind),
    Rule('parser.error("text")', lambda call: bool(call.convention.adapter), commands.as_raised_violation),
    Rule(
        'raise OwnError("text")',
        lambda call: not call.convention.can_carry and not call.convention.framework,
        _needs_a_place,
    ),
    Rule(
        'raise marshmallow.ValidationError("text")',
        lambda call: not call.convention.can_carry,
        _refusal("its framework has no place for a Reason; raise `violate(...)` or an error of your own instead"),
    ),
    Rule(
        'self.fail("invalid")',
        lambda call: call.convention.kind == "drf-fail",
        _refusal("its Reason also selects its message; rename that key here and in `error_messages`"),
    ),
)
"""The first that applies decides."""


def form_for(call: Call) -> Form:
    for rule in RULES:
        if rule.applies(call):
            return rule.form
    return BY_BODY[call.convention.body]
