"""Sites that are an assignment: a subclass's `code = "invalid"` or `message = "text"`, and `error.code = None`."""

from __future__ import annotations

import libcst as cst

from guard.conventions import Slot
from guard.fix.model import Edit, Rewrite, Unfixable
from guard.fix.rewrite.layout import indent_at, replaced, starts_its_line
from guard.fix.rewrite.request import Request
from guard.scan.face import name_of


def as_attribute(request: Request) -> Rewrite:
    call = request.call
    value = call.node.value_assigned_to_it()
    if value is None:
        raise Unfixable("it is no plain assignment; give it a Reason by hand")
    if name_of(call.node.syntax) not in call.convention.message.attributes:
        if isinstance(value.syntax, cst.IfExp):
            raise Unfixable("its Reason is an expression that can be empty or generic; make that always give one")
        return Rewrite(replaced(value, request.reason))
    attributes = (call.convention.reason or Slot()).attributes
    if not attributes or not starts_its_line(call.node):
        raise Unfixable("its class sets only the message; give it a Reason by hand")
    start = call.node.start
    return Rewrite([Edit(start, start, f"{attributes[0]} = {request.reason}\n{indent_at(call.node.file.text, start)}")])
