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
from guard.fix.model import Edit, Rewrite, Target, Unfixable
from guard.fix.rewrite.hooks import adapter_edits
from guard.fix.rewrite.layout import as_text, call_in_place_of
from guard.fix.rewrite.request import Request
from guard.fix.rewrite.violations import arguments_of_violate, from_library
from guard.scan.face import Call, Node, condition_of, name_of

_FLAG = re.compile(r"(?<![\w-])--\w[\w-]*")
_WOULD_CATCH = {"", "ValueError", "Exception"}
_EFFECTS = {
    "cli": "the command prints the message on stderr after the field's name, without its usage, and exits with 2",
}
_OTHER_EFFECT = "clients get the adapter's error, with the message inside it"


def as_raised_violation(request: Request) -> Rewrite:
    call = request.call
    adapter = call.convention.adapter
    if _WOULD_CATCH.intersection(condition_of(call.node).handlers_around):
        raise Unfixable("an `except` around it would catch a `violate`; raise one outside the `try` by hand")
    message, edits = _message(call)
    location = Location.ARGUMENT if adapter == "cli" else Location.BODY
    arguments = arguments_of_violate(request, _field(request, message), location)
    if message:
        arguments.append(f"own_message={as_text(message)}")
    violate = _raise_before(call.node) + from_library(request, "violate")
    edits += call_in_place_of(call.node, violate, ", ".join(arguments))
    target = Target(call.node.start, call.node.end, request.code)
    return Rewrite([*adapter_edits(request), *edits], _EFFECTS.get(adapter, _OTHER_EFFECT), targets=(target,))


def _raise_before(site: Node) -> str:
    """`parser.error(...)` raises by itself, and `violate(...)` does not."""
    parent = site.parent
    if parent and isinstance(parent.syntax, cst.Raise):
        return ""
    if parent and isinstance(parent.syntax, cst.Expr):
        return "raise "
    raise Unfixable("it is not raised where it is built; turn it into a `violate` by hand")


def _message(call: Call) -> tuple[Node | None, list[Edit]]:
    """What the user is told, and the edits that take out the line that prints it, if the site does not."""
    for node in filter(None, (call.message, call.status)):
        if not node.contents().is_only("other") or node == call.message != call.status:
            return node, []
    printed = _printed_before(call.node)
    if printed is None:
        return None, []
    statement, text = printed
    start, end = statement.statement_span
    next_start = call.node.statement_span[0]
    if statement.file.text[end:next_start].strip():  # a comment, which stays
        return text, [Edit(start, end + len(_spaces_at(statement.file.text, end)), "")]
    return text, [Edit(start, next_start, "")]


def _spaces_at(text: str, offset: int) -> str:
    rest = text[offset : text.index("#", offset)]
    return rest if rest.isspace() else ""


def _printed_before(site: Node) -> tuple[Node, Node] | None:
    """The statement before a site, and its text, if that is `print(text)`, `echo(text, err=True)` or the like."""
    previous = site.previous_statement()
    match previous and previous.syntax:
        case cst.SimpleStatementLine([cst.Expr(cst.Call(func) as call)]) if name_of(func) in idiom("prints"):
            assert previous
            texts = [part for part in previous.at(call).parts() if part.name is None]
            if len(texts) == 1 and not texts[0].is_starred:
                return previous, texts[0].value
    return None


def _field(request: Request, message: Node | None) -> str:
    """The one flag that the message names, or else what the condition reads."""
    texts = message.contents().texts if message else ()
    flags: set[str] = {flag for text in texts for flag in _FLAG.findall(text)}
    if len(flags) == 1:
        return flags.pop()
    return request.call.site.field or request.clue.field or "arguments"
