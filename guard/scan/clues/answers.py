"""What an error handler sends for the exception that it is given."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import libcst as cst

from guard.conventions import codes
from guard.conventions.builtin import idiom
from guard.scan.clues.lookups import Lookup, lookups_in
from guard.scan.clues.parts import Part, helpers_called
from guard.scan.sites.status_tables import statuses_in
from guard.scan.syntax.nodes import chain, name_of, walk
from guard.scan.syntax.source import Statement
from guard.scan.values import classes, strings
from guard.scan.values.model import Definition, Values, union
from guard.scan.values.project import Place, Project

_BODY_KEYWORDS = ("content", "data", "body")
_NAME_OF_A_BODY = re.compile("body|content|data|payload|res|errors|detail")
_ONLY_READ = ("str", "repr", "isinstance", "type", "getattr", "hasattr", "print", "format")
_LOGS = ("debug", "info", "warning", "warn", "error", "exception", "critical", "capture_exception")


@dataclass(frozen=True)
class Answer:
    statuses: Values = ()
    """The numbers and names that it passes to a call or returns, among which its status is."""
    attributes: tuple[str, ...] = ()
    """Those of the exception that it reads."""
    reason_attributes: tuple[str, ...] = ()
    """Those that it sends under a key such as `code`."""
    body_attributes: tuple[str, ...] = ()
    """Those that it sends as the body, or under a key such as `detail`."""
    lookups: tuple[Lookup, ...] = ()
    """Where it looks something up by one of them."""
    status_key: str = ""
    """The one by which the status is looked up, if it is."""
    sends_class_name: bool = False
    fixed_code: str = ""
    hands_on_error: bool = True
    """It gives the whole exception to other code, or it is out of sight, so it may send more than shows."""

    def completed_by(self, other: Answer) -> Answer:
        return replace(
            self,
            reason_attributes=self.reason_attributes + other.reason_attributes,
            sends_class_name=self.sends_class_name or other.sends_class_name,
        )


def answer_of(parts: Sequence[Part], error: str, given: Mapping[str, Part]) -> Answer:
    """`error` is the name that the exception has in those parts, and `given` is what some other names hold."""
    for body, arguments in list(helpers_called(parts, error)):
        parts, given = [*parts, *body], {**given, **arguments}
    parts = [part for part in parts if part.expression or not _says_nothing(part.place.statement)]
    names = {node.value for part in parts for node in part.parents if type(node) is cst.Name}
    returns = any(_returns_a_value(part.place.statement) for part in parts)
    statuses: list[Values] = []
    read: list[str] = []
    lookups: list[Lookup] = []
    entries: list[tuple[str, cst.BaseExpression]] = []
    hands_on_error = False
    for part in (*parts, *(part for name, part in given.items() if name in names)):
        statuses.append(statuses_in(part.place, part.node))
        lookups += [lookup for lookup in lookups_in(part) if lookup.holder == error]
        read += [name_of(node) for node in part.parents if type(node) is cst.Attribute and name_of(node.value) == error]
        hands_on_error |= _hands_on(part, error, returns=returns)
        for key, value in _entries(part):
            if type(value) is cst.Name and value.value in given:
                value = given[value.value].expression or value
            entries.append((key, value))
    answer = Answer(union(statuses), tuple(read), lookups=tuple(lookups), hands_on_error=hands_on_error)
    return _with_entries(answer, entries, error)


def answer_of_class(project: Project, cls: Definition) -> Answer:
    """What a class's own methods put under the keys for a Reason, as a `to_dict` does."""
    entries = []
    for base in classes.own_lineage(project, cls):
        header = base.statement
        project.depend_on(header.source, f"{header.qualified_name}.*")
        for statement in project.narrowing(header.source).mentions("self", header):
            if not statement.is_header and statement.owner and statement.owner.name != "__init__":
                entries += _entries(Part(Place(project, statement)))
    return replace(_with_entries(Answer(), entries, "self"), fixed_code="")


def _says_nothing(statement: Statement) -> bool:
    """True for a header, and for a statement that only logs."""
    words = statement.words()
    return statement.is_header or (len(words) > 1 and "log" in words[0].lower() and words[1] in _LOGS)


def _returns_a_value(statement: Statement) -> bool:
    """True for `return JSONResponse(...)`, and not for `return response`, which an earlier call may have filled."""
    return statement.keyword == "return" and any(type(node) in (cst.Call, cst.Dict) for node in statement.parents)


def _hands_on(part: Part, error: str, *, returns: bool) -> bool:
    """Whether code gives the whole exception to a call that may shape the response.

    In a handler that `returns` its response, a call whose result is dropped, such as `record(error)`, does not.
    """
    parents = part.parents
    for node, above in parents.items():
        if type(above) is not cst.Call or (returns and _is_for_effect(above, parents[above])):
            continue
        if type(node) is cst.Attribute and name_of(node.value) == error and above.func is node:
            return True
        if type(node) is cst.Arg and name_of(node.value) == error and name_of(above.func) not in _ONLY_READ:
            return True
    return False


def _is_for_effect(call: cst.Call, above: cst.CSTNode | None) -> bool:
    """True for `record(request, error)` as a statement, and not for `fill(body, error)` or `body.update(error)`."""
    names = [name_of(chain(node)[0]) for node in (call.func, *(argument.value for argument in call.args))]
    return type(above) is cst.Expr and not any(_NAME_OF_A_BODY.match(name) for name in names)


def _entries(part: Part) -> list[tuple[str, cst.BaseExpression]]:
    """Each value that some code puts under a key or a keyword. The first argument of a call has the key `content`."""
    found = []
    for node in part.parents:
        if type(node) is cst.DictElement and type(node.key) is cst.SimpleString:
            found.append((strings.text_of(node.key).value or "", node.value))
        elif type(node) is cst.Call:
            found += [(name_of(argument.keyword), argument.value) for argument in node.args if argument.keyword]
            if (
                node.args
                and not node.args[0].keyword
                and name_of(node.func).endswith(("Response", "response", "jsonify"))
            ):
                found.append(("content", node.args[0].value))
        elif type(node) is cst.Assign and type(target := node.targets[0].target) is cst.Subscript:
            if type(key := getattr(target.slice[0].slice, "value", None)) is cst.SimpleString:
                found.append((strings.text_of(key).value or "", node.value))
    return found


def _with_entries(answer: Answer, entries: list[tuple[str, cst.BaseExpression]], error: str) -> Answer:
    reasons, bodies = [], []
    keys = idiom("reason-keys")
    for key, value in sorted(entries, key=lambda entry: keys.index(entry[0]) if entry[0] in keys else len(keys)):
        attribute = attribute_read(value, error)
        if key in keys and _is_class_name(value, error):
            answer = replace(answer, sends_class_name=True)
        elif key in keys and attribute:
            reasons.append(attribute)
        elif key in keys and type(value) is cst.SimpleString and not answer.fixed_code:
            text = strings.text_of(value)
            if not text.prose and text.value and not codes.says_nothing(text.value):
                answer = replace(answer, fixed_code=text.value)
        if attribute and (key in _BODY_KEYWORDS or key in idiom("envelope-keys")):
            bodies.append(attribute)
    return replace(answer, reason_attributes=tuple(reasons), body_attributes=tuple(bodies))


def attribute_read(node: cst.BaseExpression, error: str) -> str:
    """The `code` of `error.code`, `error.code.value`, `error.code.dict()` or `int(error.code)`."""
    if type(node) is cst.List and len(node.elements) == 1:
        node = node.elements[0].value
    if type(node) is cst.Call and type(node.func) is cst.Attribute and type(node.func.value) is cst.Attribute:
        node = node.func.value
    elif type(node) is cst.Call and len(node.args) == 1:
        node = node.args[0].value
    root, names = chain(node)
    return names[0] if names and name_of(root) == error and not names[0].startswith("__") else ""


def _is_class_name(node: cst.BaseExpression, error: str) -> bool:
    """True for `type(error).__name__` and `error.__class__.__name__`."""
    return name_of(node) == "__name__" and any(name_of(inner) == error for inner, _ in walk(node))
