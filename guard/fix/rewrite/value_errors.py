"""A plain `ValueError`, which becomes pydantic's own error in one of its validators, and a `violate` elsewhere."""

from __future__ import annotations

import re

import libcst as cst

from guard.fix.model import Edit, Rewrite, Unfixable
from guard.fix.rewrite.commands import raised_violation
from guard.fix.rewrite.layout import (
    as_text,
    call_in_place_of,
    indent_at,
    indent_step,
    is_plain_string,
    replaced,
    starts_its_line,
    surrounded,
)
from guard.fix.rewrite.request import Request
from guard.fix.rewrite.violations import as_violation
from guard.scan.face import Node

_PYDANTIC_2 = re.compile(r"pydantic\.(?:\w+\.)?(?:(?:field|model)_validator|(?:After|Before|Plain|Wrap)Validator)")
_TOOL = re.compile(r"\.(?:call_)?tool\b")
_LOSES_PREFIX = 'pydantic no longer puts "Value error, " before the message, and its `type` is the Reason'


def from_value_error(request: Request) -> Rewrite:
    error = request.call.site.error
    if error != "ValueError":
        raise Unfixable(f"handlers may rely on its class, {error}; give it a Reason by hand")
    if _is_in_pydantic_validator(request):
        return _as_custom_error(request)
    if request.call.site.optional:  # it is in a command
        return raised_violation(request, "cli")
    if any(_TOOL.search(decorator.text) for decorator in request.call.node.scope_decorators()):
        return raised_violation(request, "mcp")
    return as_violation(request)


def from_assertion(request: Request) -> Rewrite:
    """`assert n > 0, "text"` becomes `if not n > 0:` and a `raise`."""
    call = request.call
    assertion = cst.ensure_type(call.node.syntax, cst.Assert)
    if not _is_in_pydantic_validator(request) or not starts_its_line(call.node) or ";" in call.node.text:
        raise Unfixable("an `assert` has no place for a Reason; turn it into an `if` that raises one by hand")
    test = call.node.at(assertion.test)
    error = request.naming.of_library("pydantic_core", "PydanticCustomError")
    message = as_text(call.message) if call.message else request.quoted(request.code.replace("_", " "))
    indent = indent_at(test.file.text, call.node.start)
    raised = f"\n{indent}{indent_step(indent)}raise {error}({request.reason}, {message})"
    edits = replaced(call.node, f"if {_negated(test)}:{raised}")
    return Rewrite(edits, _LOSES_PREFIX.replace("Value error", "Assertion failed"))


def _negated(test: Node) -> str:
    match test.syntax:
        case cst.UnaryOperation(cst.Not(), operand) if not test.syntax.lpar:
            return test.at(operand).text
        case cst.BooleanOperation() | cst.IfExp() | cst.Lambda() if not test.syntax.lpar:
            return f"not ({test.text})"
    return f"not {test.text}"


def _is_in_pydantic_validator(request: Request) -> bool:
    """Under `@field_validator`, or in a function that its file gives to `AfterValidator`."""
    node = request.call.node
    users: list[Node | None] = [*node.scope_decorators()]
    if node.scope:
        for use in request.surroundings.inspector.names(node.file.path, node.scope.name):
            users.append(use.parent and use.parent.parent)
    for user in users:
        if user and isinstance(user.syntax, cst.Call):
            if any(_PYDANTIC_2.fullmatch(symbol.qualified_name) for symbol in user.at(user.syntax.func).symbols()):
                return True
    return False


def _as_custom_error(request: Request) -> Rewrite:
    """pydantic reports the first argument of its own error as the `type`, where its clients look for a Reason."""
    call = request.call
    error = request.naming.of_library("pydantic_core", "PydanticCustomError")
    if not call.arguments:
        message = request.quoted(request.code.replace("_", " "))
        return Rewrite(call_in_place_of(call.node, error, [request.reason, message]), _LOSES_PREFIX)
    text = call.message
    if len(call.arguments) > 1 or text is None:
        raise Unfixable("it has more than a message; turn it into a PydanticCustomError by hand")
    edits = [Edit(call.node.start, call.node.brackets[0], error), Edit(text.start, text.start, f"{request.reason}, ")]
    if not is_plain_string(text):
        edits += surrounded(text, "str(", ")")
    return Rewrite(edits, _LOSES_PREFIX)
