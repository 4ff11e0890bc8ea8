"""A command's usage errors and exits, and their like, which become a `violate` that an adapter shows.

    print("Too few jobs")
    sys.exit(1)

becomes `raise violate("jobs", Location.ARGUMENT, Reason.NOT_POSITIVE, own_message="Too few jobs")`.
"""

from __future__ import annotations

import re

import libcst as cst

from guard.conventions.builtin import idiom
from guard.errors import Location
from guard.fix.model import Edit, Rewrite, Unfixable
from guard.fix.rewrite.hooks import adapter_edits
from guard.fix.rewrite.layout import as_text, call_in_place_of
from guard.fix.rewrite.request import Request
from guard.fix.rewrite.violations import arguments_of_violate, from_library
from guard.fix.suggest.clues import VAGUE
from guard.scan.face import Call, Node, condition_of, name_of

_FLAG = re.compile(r"(?<![\w-])--\w[\w-]*")
_END_OF_SENTENCE = re.compile(r"\n|\\n|\. | - ")
_MARKUP = re.compile(r"\[/[a-z ]*\]")
"""Rich's, which only its own `print` understands."""
_WOULD_CATCH = {"", "ValueError", "Exception"}
_EFFECTS = {
    "cli": "the command prints the message on stderr after the field's name, without its usage, and exits with 2",
}
_OTHER_EFFECT = "clients get the adapter's error, with the message inside it"


def as_raised_violation(request: Request) -> Rewrite:
    call = request.call
    if call.callee and call.callee.path and not _is_call_of_exit_helper(call):
        what = "raise `violate(...)` in its place by hand, and see to the handlers that catch it"
        raise Unfixable(f"{call.callee.name} is the project's own, and has no place for a Reason; {what}")
    return raised_violation(request, call.convention.adapter)


def _is_call_of_exit_helper(call: Call) -> bool:
    """`exit_with_error("text")`, a function of the project that is given nothing but what to print."""
    is_function = call.callee is not None and call.callee.path is not None and not call.callee.is_class
    is_given_text = len(call.arguments) == 1 and not call.arguments[0].is_starred
    return call.convention.form == "exit" and is_function and is_given_text


def raised_violation(request: Request, adapter: str) -> Rewrite:
    call = request.call
    if call.convention.form != "value-error" and _WOULD_CATCH.intersection(condition_of(call.node).handlers_around):
        raise Unfixable("an `except` around it would catch a `violate`; raise one outside the `try` by hand")
    message, edits = _message(call)
    location = Location.ARGUMENT if adapter == "cli" else Location.BODY
    arguments = arguments_of_violate(request, _field(request, message), location)
    if message:
        arguments.append(f"own_message={as_text(message)}")
    edits += _raising(call)
    edits += call_in_place_of(call.node, from_library(request, "violate"), arguments)
    return Rewrite([*adapter_edits(request, adapter), *edits], _EFFECTS.get(adapter, _OTHER_EFFECT))


def _raising(call: Call) -> list[Edit]:
    """`parser.error(...)` raises by itself, and `return 2` ends the command. `violate(...)` has to be raised."""
    site, parent = call.node, call.node.parent
    if call.convention.form in ("error", "value-error") or (parent and isinstance(parent.syntax, cst.Raise)):
        return []
    if parent is None or not isinstance(parent.syntax, cst.Expr | cst.Return):
        raise Unfixable("it is part of an expression; turn it into a `raise violate(...)` by hand")
    return [Edit(parent.start, site.start, "raise ")]


def _message(call: Call) -> tuple[Node | None, list[Edit]]:
    """What the user is told, and the edit that takes out the line that prints it, if the site does not say it."""
    if call.convention.form not in ("exit", "returned-exit"):
        return call.message, []
    if _is_call_of_exit_helper(call):
        return call.arguments[0].value, []
    if call.status and call.status.contents().is_only("text", "exception"):  # `sys.exit("Give a name")`
        return call.status, []
    statement = call.node.previous_statement()
    text = statement and _text_printed_by(statement)
    if statement is None or text is None:
        return None, []
    start, end = statement.statement_span
    between = statement.file.text[end : call.node.statement_span[0]]
    return text, [Edit(start, end + len(between) - len(between.lstrip()), "")]


def _text_printed_by(statement: Node) -> Node | None:
    """The text of `print(text)` or `echo(text, err=True)`. A line that logs, or that writes to a file, has to stay."""
    match statement.syntax:
        case cst.SimpleStatementLine([cst.Expr(cst.Call(func) as call)]):
            parts = statement.at(call).parts()
        case _:
            return None
    if name_of(func) not in idiom("prints-to-terminal") and not statement.at(func).text.endswith("stderr.write"):
        return None
    if any(part.name == "file" and not part.value.text.endswith(("stderr", "stdout")) for part in parts):
        return None
    texts = [part for part in parts if part.name is None]
    if len(texts) != 1 or texts[0].is_starred or _MARKUP.search(texts[0].value.text):
        return None
    return texts[0].value


def _field(request: Request, message: Node | None) -> str:
    """The first flag in the message's first sentence, or else the parameter that the condition tests."""
    texts = message.contents().texts if message else ()
    for text in texts:
        if flag := _FLAG.search(_END_OF_SENTENCE.split(text)[0]):
            return flag[0]
    scope, clue = request.call.node.scope, request.clue
    signature = scope.signature() if scope else None
    if signature and clue.field in signature.parameters and clue.weight > VAGUE:
        return str(clue.field)
    return request.call.site.field or "arguments"
