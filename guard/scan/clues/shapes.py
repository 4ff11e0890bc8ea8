"""Where an exception class of the project keeps its status, its Reason and its message."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

import libcst as cst

from guard.conventions import Convention, Slot, codes, tables
from guard.conventions.builtin import idiom
from guard.conventions.schema import Body
from guard.scan.clues.answers import Answer, answer_of_class
from guard.scan.model import DEFAULT_GENERIC
from guard.scan.sites.status_tables import spellings
from guard.scan.syntax.bindings import attribute_assignments, parameters, parameters_of, positional_names
from guard.scan.syntax.nodes import name_of, walk
from guard.scan.syntax.source import Statement
from guard.scan.values import attributes, classes, guesses, imports, instances
from guard.scan.values.model import TEXT, UNKNOWN, Definition, Value, Values, is_class, not_empty
from guard.scan.values.project import Place, Project

NAME_OF_A_STATUS = re.compile(r"\w*(?:status|http)\w*|\w*code", re.IGNORECASE)
_SURE_NAMES_OF_A_STATUS = ("status_code", "http_status", "http_status_code", "http_code", "status", "HTTP_CODE")
_NEVER_A_REASON = re.compile("status|http", re.IGNORECASE)
_NAMES_OF_A_REASON = (
    "error_code", "errcode", "err_code", "errno", "reason_code", "error_type", "error_key", "error_id", "code",
    "default_code", "ERROR_CODE", "CODE", "type",
)  # fmt: skip
_NAME_OF_A_BASE = re.compile(r"(?:App|Application|Api|API|Base\w*|Business|Custom|Domain|Service)(?:Error|Exception)")
_NAMES_OF_A_FIELD = ("field", "field_name", "param", "parameter")
_NAMES_OF_A_PAYLOAD = ("payload", "extra")
_READ_EVERYTHING = ("__dict__", "vars", "asdict", "getattr", "super")
_NAMES_OF_A_MESSAGE = ("detail", "details", "reason", "error", "errors")


@dataclass(frozen=True)
class Signature:
    """What a call of a class may be given, and what its instances hold."""

    positional: list[str]
    keywords: list[str]
    attributes: dict[str, str]
    """For each attribute that an `__init__` sets, the parameter that it is taken from, if any."""

    def slot(self, name: str) -> Slot:
        """The place of a parameter or an attribute, under both of its names."""
        parameter = name if name in self.keywords else self.attributes.get(name, "")
        held_as = [attribute for attribute, taken in self.attributes.items() if taken and taken == parameter]
        position = self.positional.index(parameter) if parameter in self.positional else None
        keywords = (parameter,) if parameter in self.keywords else ()
        return Slot(keywords, position, tuple(dict.fromkeys([name] if name in held_as else held_as[:1] or [name])))


def is_own_exception(project: Project, value: Value) -> bool:
    """Whether it is an exception class of the project for which no convention speaks yet."""
    if not isinstance(value, Definition) or not is_class(value) or not instances.is_exception(project, value):
        return False
    convention = classes.inherited_convention(project, value)
    return convention is None or convention.form == "value-error" or convention.counts == "on-input"


def name_in_ledger(project: Project, cls: Definition) -> str:
    """The shortest dotted name that leads back to a class. Empty if none does, as for one inside a function."""

    def work_out() -> str:
        parts = cls.statement.source.path.removesuffix(".py").removesuffix("/__init__").split("/")
        longer = [".".join([*parts[start:], cls.statement.qualified_name]) for start in reversed(range(len(parts)))]
        for name in (classes.dotted_name(project, cls), *longer):
            if all(map(str.isidentifier, name.split("."))) and cls in imports.resolve(project, name):
                return name
        return ""

    return project.remember(("name in ledger", cls), work_out, "")


def signature_of(project: Project, cls: Definition) -> Signature:
    def work_out() -> Signature:
        inits = classes.initializers(project, cls)
        if not inits:
            fields = _fields(project, cls)
            return Signature(fields, fields, {field: field for field in fields})
        declared = parameters_of(inits[0])
        keywords = [each.name.value for each in (*declared.params, *declared.kwonly_params)][1:]
        held: dict[str, str] = {}
        for init in inits:
            names = {parameter.name.value for parameter in parameters(parameters_of(init))} - {"self"}
            for statement in project.narrowing(init.source).mentions("self", init)[1:]:
                for target, value in attribute_assignments(statement):
                    used = [name_of(node) for node, _ in walk(value) if type(node) is cst.Name]
                    held.setdefault(target.attr.value, next((name for name in used if name in names), ""))
        return Signature(positional_names(inits[0]), keywords, held)

    return project.remember(("signature", cls), work_out, Signature([], [], {}))


def has(project: Project, cls: Definition, name: str) -> bool:
    """Whether a class has a parameter or an attribute of this name."""
    signature = signature_of(project, cls)
    return (
        name in signature.keywords
        or name in signature.attributes
        or bool(attributes.class_attribute(project, cls, name))
    )


def status_name(project: Project, cls: Definition) -> str:
    """The name under which a class surely keeps a status. Empty if it has none."""
    return next((name for name in _SURE_NAMES_OF_A_STATUS if has(project, cls, name)), "")


def root_with_status(project: Project, cls: Definition, status: str) -> Definition:
    """The topmost class in a lineage that has this status, and a place for a Reason if any of them has one."""
    having = [base for base in classes.own_lineage(project, cls) if has(project, base, status)] or [cls]
    carrying = [base for base in having if _reason_name(project, base, status, Answer())]
    return (carrying or having)[-1]


def sends_its_reason(project: Project, cls: Definition, answer: Answer) -> bool:
    """Whether a handler is seen to send a code that the exception holds, itself or through a `to_dict`."""
    if answer.hands_on_error:
        answer = answer.completed_by(answer_of_class(project, cls))
    return bool(_reason_name(project, cls, "", replace(answer, hands_on_error=False)))


def convention_for(
    project: Project, cls: Definition, status: Slot | None, answer: Answer, *, is_base: bool = False
) -> Convention:
    """The convention for a class whose status is known. `answer` is what its handler is seen to send."""
    work_out = partial(_convention_for, project, cls, status, answer, is_base=is_base)
    return project.remember(("convention for", cls, status, answer, is_base), work_out, Convention(""))


def _convention_for(
    project: Project, cls: Definition, status: Slot | None, answer: Answer, *, is_base: bool
) -> Convention:
    signature = signature_of(project, cls)
    is_base = is_base or _NAME_OF_A_BASE.fullmatch(cls.short_name) is not None
    if answer.hands_on_error:
        answer = answer.completed_by(answer_of_class(project, cls))
    status_names = (*status.keywords, *status.attributes) if status else ()
    reason_name = _reason_name(project, cls, status_names[0] if status_names else "", answer)
    convention = Convention(name_in_ledger(project, cls), status=status)
    if reason_name and reason_name not in status_names:
        reason = replace(signature.slot(reason_name), by_name=_sends_name(project, cls, reason_name))
        convention = replace(convention, reason=reason, generic=_catch_all(project, cls, reason, is_base=is_base))
    elif answer.sends_class_name:
        generic = (cls.short_name,) if is_base else ()
        convention = replace(convention, reason=Slot(class_name=True), generic=generic)
    elif payload := _payload_name(project, cls, answer):
        convention = replace(convention, reason=replace(signature.slot(payload), keys=("*",)))
    elif answer.fixed_code:
        generic = (answer.fixed_code,) if is_base else ()
        convention = replace(convention, reason=Slot(fixed=answer.fixed_code), generic=generic)
    convention = _with_message(convention, signature, answer)
    field = next((name for name in _NAMES_OF_A_FIELD if name in signature.keywords), None)
    return replace(convention, field=replace(signature.slot(field), attributes=()) if field else None)


def _fields(project: Project, cls: Definition) -> list[str]:
    """The fields of a dataclass, in the order of its generated `__init__`."""
    names = []
    for base in reversed(classes.own_lineage(project, cls)):
        header = base.statement
        if any(name.rpartition(".")[2] in idiom("makes-init") for name in header.decorator_names()):
            project.depend_on(header.source, f"{header.qualified_name}.*")
            lines = [statement for statement in header.block() if _may_be_field(statement)]
            names += [name_of(node.target) for line in lines for node in line.parents if type(node) is cst.AnnAssign]
    return list(dict.fromkeys(names))


def _may_be_field(statement: Statement) -> bool:
    words = statement.words()
    is_not_given = "ClassVar" in words or "KW_ONLY" in words or ("init", "False") in pairwise(words)
    return not (statement.is_header or statement.keyword == "@" or is_not_given)


def _reason_name(project: Project, cls: Definition, status: str, answer: Answer) -> str:
    """The name that the handler sends. Where the handler does not show, a name that is usual for a Reason."""
    if answer.status_key and (answer.status_key in answer.reason_attributes or answer.hands_on_error):
        return answer.status_key
    for name in answer.reason_attributes:
        if (
            name != status
            and not _NEVER_A_REASON.search(name)
            and guesses.by_name(name) != TEXT
            and not _is_prose(project, cls, name)
        ):
            return name
    if not answer.hands_on_error or answer.sends_class_name:
        return ""
    usual = (name for name in _NAMES_OF_A_REASON if name != status and has(project, cls, name))
    return next((name for name in usual if not _is_left_out(project, cls, name, answer)), "")


def _is_left_out(project: Project, cls: Definition, name: str, answer: Answer) -> bool:
    """Whether a handler sends what a method such as `to_dict` gives, and no method of the class reads an attribute."""
    methods = _methods(project, cls)
    if name in answer.attributes or {method.name for method in methods}.isdisjoint(answer.attributes):
        return False
    return not any(method.source.offsets(word, method) for method in methods for word in (name, *_READ_EVERYTHING))


def _payload_name(project: Project, cls: Definition, answer: Answer) -> str:
    """The `payload` of `Refused("Too long", payload={"code": "too_long"})`, if a method that is sent reads it."""
    sent = [method for method in _methods(project, cls) if method.name in answer.attributes]
    given = (name for name in _NAMES_OF_A_PAYLOAD if name in signature_of(project, cls).keywords)
    return next((name for name in given if any(method.source.offsets(name, method) for method in sent)), "")


def _methods(project: Project, cls: Definition) -> list[Statement]:
    """A class's methods, its own and inherited, apart from `__init__`."""
    found = []
    for base in classes.own_lineage(project, cls):
        project.depend_on(base.statement.source, f"{base.statement.qualified_name}.*")
        found += [each for each in base.statement.block() if each.keyword == "def" and each.name != "__init__"]
    return found


def _is_prose(project: Project, cls: Definition, name: str) -> bool:
    """True for the `error` of `{"error": exc.error}`, if it is the first thing that the class is given."""
    signature = signature_of(project, cls)
    is_alone = signature.positional[:1] == [signature.attributes.get(name)] and len(signature.positional) == 1
    has_other_text = any(guesses.by_name(attribute) == TEXT for attribute in signature.attributes if attribute != name)
    return is_alone and name in _NAMES_OF_A_MESSAGE and not has_other_text


def _sends_name(project: Project, cls: Definition, attribute: str) -> bool:
    """True for `self.code = Code.Name(code)` and `self.code = code.name`."""
    for _, value in _assigned_in_init(project, cls, attribute):
        if name_of(value.func if type(value) is cst.Call else value).lower() == "name":
            return True
    return False


def _catch_all(project: Project, cls: Definition, reason: Slot, *, is_base: bool) -> tuple[str, ...]:
    """The code that an error has when no one chooses one: the parameter's default, or the base class's attribute."""
    default: Values = ()
    if is_base or reason.is_argument or codes.is_generic(cls.short_name, DEFAULT_GENERIC):
        default = attributes.first_class_attribute(project, cls, reason.attributes)
    if init := classes.initializer(project, cls):
        for parameter in parameters(parameters_of(init)):
            if parameter.name.value in reason.keywords and parameter.default:
                default = not_empty(Place(project, init).value_of(parameter.default)) or default
    if not not_empty(default) and _falls_back_on_name(project, cls, reason):
        return (cls.short_name,)
    return tuple(spellings(not_empty(default))[-1:] if reason.by_name else spellings(not_empty(default))[:1])


def _falls_back_on_name(project: Project, cls: Definition, reason: Slot) -> bool:
    """True for `self.code = code or type(self).__name__`."""
    places = (place for name in reason.attributes for place, _ in _assigned_in_init(project, cls, name))
    return any(place.statement.has_word("__name__") for place in places)


def _assigned_in_init(project: Project, cls: Definition, attribute: str) -> Iterator[tuple[Place, cst.BaseExpression]]:
    """The place and the value of each `self.attribute = value` in a class's own `__init__`."""
    if init := classes.initializer(project, cls):
        yield from attributes.set_on_self(Place(project, init), attribute)


def _with_message(convention: Convention, signature: Signature, answer: Answer) -> Convention:
    taken = {name for slot in (convention.status, convention.reason) if slot for name in slot.keywords}
    free = [name for name in signature.keywords if name not in taken]
    bodies = [signature.attributes[name] for name in answer.body_attributes if signature.attributes.get(name) in free]
    bodies = [name for name in bodies if guesses.by_name(name) == UNKNOWN]
    if bodies and not convention.reason:
        return replace(convention, body="json", message=replace(signature.slot(bodies[0]), attributes=()))
    texts = [name for name in free if guesses.by_name(name) != UNKNOWN or name in _NAMES_OF_A_MESSAGE]
    if not texts and not free:
        return replace(convention, message=tables.usual_message(convention))
    name = (texts or free)[0]
    body: Body = "errors" if name.endswith("errors") and not convention.reason else "text"
    return replace(convention, body=body, message=replace(signature.slot(name), attributes=()))
