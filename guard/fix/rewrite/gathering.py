"""The separate texts of a message that is a list or a dict, whether it is written at the site or gathered before it.

errors = {}
errors["name"] = "is too long"        # a text
errors["tags"] = ["has a duplicate"]  # another
raise ValidationError(errors)
"""

from __future__ import annotations

from collections.abc import Iterator

import libcst as cst

from guard.fix.model import Unfixable
from guard.scan.face import Node, name_of

_GATHERED_ELSEWHERE = "its texts are gathered outside its function; give each a Reason there"
_ADDERS = ("append", "extend", "insert", "update", "setdefault")
_CONTAINERS = ("dict", "defaultdict", "OrderedDict", "list")
_TESTS = (cst.If, cst.While, cst.Assert, cst.UnaryOperation, cst.BooleanOperation, cst.ComparisonTarget)


def texts_in(message: Node) -> list[Node]:
    """The parts of a message that are not yet errors, in source order. Raises `Unfixable` if some are out of reach."""
    return sorted(set(_texts(message, frozenset())), key=lambda text: text.start)


def is_list_of_texts(node: Node) -> bool:
    """The `error.messages` of an error that was caught, which stands for all of its texts."""
    if isinstance(node.syntax, cst.Attribute) and name_of(node.syntax) == "messages":
        return node.at(node.syntax.value).contents().is_only("error")
    return False


def _texts(node: Node, followed: frozenset[str]) -> Iterator[Node]:
    syntax = node.syntax
    is_container_call = isinstance(syntax, cst.Call) and name_of(syntax.func) in _CONTAINERS
    if is_container_call or isinstance(syntax, cst.Dict | cst.List | cst.Tuple | cst.ListComp | cst.DictComp):
        for part in node.parts():
            if name_of(part.value.syntax) not in _CONTAINERS:  # the `list` of `defaultdict(list)`
                yield from _texts(part.value, followed)
        return
    contents = node.contents()
    if contents.inner_sorts <= {"error"}:
        return
    if "collection" not in contents.sorts or is_list_of_texts(node):
        yield node
    elif not isinstance(syntax, cst.Name):
        raise Unfixable(_GATHERED_ELSEWHERE)
    elif syntax.value not in followed:
        for value in _values_put_into(node, syntax.value):
            yield from _texts(value, followed | {syntax.value})


def _values_put_into(variable: Node, name: str) -> list[Node]:
    """All that a local variable is given since it was last started afresh."""
    values: list[Node] = []
    is_local = False
    for use in variable.uses_in_scope(name):
        if use == variable or _is_only_tested(use):
            continue
        is_before = use.start < variable.start
        if (value := use.value_assigned_to_it()) is not None:
            if not is_before:
                break
            if _starts_empty(value):
                values.clear()
            values.append(value)
            is_local = True
        elif (added := _added(use)) is not None:
            values += added if is_before else []
        elif not _is_message_of_an_error(use):
            line = use.file.line_of(use.start)
            raise Unfixable(
                f"`{name}` is also used on line {line}, which expects plain texts; give each a code by hand"
            )
    if not is_local:
        raise Unfixable(_GATHERED_ELSEWHERE)
    return values


def _starts_empty(value: Node) -> bool:
    return isinstance(value.syntax, cst.Dict | cst.List) and not value.parts()


def _added(holder: Node) -> list[Node] | None:
    """What `errors[key] = x`, `errors[key].append(x)` and their like put in. None for any other use."""
    parent = holder.parent
    if parent is None:
        return None
    match parent.syntax:
        case cst.Subscript(value) if value is holder.syntax:
            assigned = parent.value_assigned_to_it()
            return [assigned] if assigned else _added(parent)
        case cst.AugAssign(target, cst.AddAssign() | cst.BitOrAssign(), value) if target is holder.syntax:
            return [parent.at(value)] if "collection" in parent.at(value).contents().sorts else None
        case cst.Attribute(attr=cst.Name(method)) if method in _ADDERS:
            call = parent.parent
            if call is None or not isinstance(call.syntax, cst.Call):
                return None
            arguments = [part.value for part in call.parts()]
            if method in ("insert", "setdefault"):
                return [*arguments[1:], *(_added(call) or [])]
            return arguments
    return None


def _is_only_tested(use: Node) -> bool:
    """`if errors:`, `"name" in errors` or `len(errors)`."""
    parent = use.parent
    if parent and isinstance(parent.syntax, _TESTS):
        return True
    return _called_with(use) == "len"


def _is_message_of_an_error(use: Node) -> bool:
    return _called_with(use).endswith(("ValidationError", "add_error"))


def _called_with(argument: Node) -> str:
    """The name of the function that a node is an argument of."""
    parent = argument.parent
    call = parent.parent if parent and isinstance(parent.syntax, cst.Arg) else None
    return name_of(call.syntax.func) if call and isinstance(call.syntax, cst.Call) else ""
