"""What a name holds where it is used, by Python's rules of scope."""

from __future__ import annotations

import builtins
import re
from collections.abc import Iterator

import libcst as cst

from guard.grouping import grouped
from guard.scan.limits import MOST_BINDINGS
from guard.scan.meaning import additions, calls, evaluate, imports, lineages
from guard.scan.meaning.project import Place, Project
from guard.scan.meaning.values import (
    OPAQUE,
    TEXT,
    Constant,
    Definition,
    EmptyArm,
    Error,
    External,
    Foreign,
    Group,
    Instance,
    Opaque,
    Parameter,
    Text,
    Values,
    distant,
    elements,
    leaves,
    union,
)
from guard.scan.syntax.bindings import Binding, assigned, bound_by, parameters, parameters_of, reaching
from guard.scan.syntax.narrow import in_order
from guard.scan.syntax.nodes import name_of
from guard.scan.syntax.source import Source, Statement

_NAMES_TEXT = re.compile(r"(?:.*_)?(?:messages?|msgs?|text|template|description)", re.IGNORECASE)
_COMPREHENSIONS = (cst.ListComp, cst.SetComp, cst.DictComp, cst.GeneratorExp)
_COLLECTIONS = frozenset(
    ["list", "List", "dict", "Dict", "set", "Set", "tuple", "Tuple", "Sequence", "Iterable", "Mapping"]
)


def by_name(name: str) -> Values:
    """What something seems to hold when its name is all that is known of it."""
    if name == "reason":  # given as a message it is text, and given as a code it is one
        return (Text(prose=False),)
    return TEXT if _NAMES_TEXT.fullmatch(name) else OPAQUE


def lookup(place: Place, node: cst.Name) -> Values:
    project, statement = place
    name = node.value
    if (inner := _in_expression(place, node)) is not None:
        return inner
    scope: Statement | None = statement.owner
    use: Statement | None = statement
    while True:
        if scope is None or scope.keyword == "def" or scope is statement.owner:
            if scope is None and statement.owner:
                found = from_afar(project, statement.source, name, use)
            else:
                found = in_scope(project, statement.source, scope, name, use)
            if found:
                return found
        if scope is None:
            break
        use = scope if use and scope.keyword == "class" else None  # a function's body runs later
        scope = scope.owner
    if hasattr(builtins, name):
        return (External(f"builtins.{name}"),)
    return imports.guess_from_star(project, statement.source, name) or by_name(name)


def from_afar(project: Project, source: Source, name: str, use: Statement | None = None) -> Values:
    """What a module holds under a name, as its functions and classes see it, and other modules."""
    key = "from afar", source, name, use, project.depth
    return project.remember(key, lambda: distant(in_scope(project, source, None, name, use)), ())


def in_scope(project: Project, source: Source, scope: Statement | None, name: str, use: Statement | None) -> Values:
    """What a function, class or module holds under a name, at `use` or at its end. Empty if it holds nothing."""
    bindings = bindings_of(project, source, scope, name)
    if bindings and (use or (scope and scope.keyword == "def")) and project.narrow(source).is_crowded(name, scope):
        return additions.in_outline(project, source, scope, name, bindings)
    found: list[Values] = []
    added: list[Values] = []
    since = 0
    for binding, sure in reaching(bindings, use):
        values = imports.through_star(project, binding, name) if binding.how == "star" else held(project, binding)
        if not sure and values == (Constant(None),) and scope and not _tested(use, name):
            values = (EmptyArm(),)
        (added if binding.how == "added" else found).append(values)
        since = binding.statement.index
        if (sure and values) or (scope and len(found) == MOST_BINDINGS):
            break
    values = union(reversed(found))
    if not values:
        return OPAQUE if bindings and scope and scope.keyword == "def" else ()
    if added and any(isinstance(value, Text) for value in union([values, *added])):
        if not any(isinstance(value, Group) for value in union([values, *added])):
            return (Text(evaluate.shape_of(values) + "{}"),)
    if not any(isinstance(value, additions.Fillable) for value in values):
        return values
    loops = (
        [block.stop for block in use.ancestors() if block.keyword in ("for", "while") and block.index > since]
        if use
        else []
    )
    between = range(since, max(loops, default=use.index) if use else len(source))
    return additions.with_additions(project, source, scope, name, values, union(added), between)


def _tested(use: Statement | None, name: str) -> bool:
    return use is not None and any(
        any(at < block.end for at in block.source.offsets(name, block)[:1]) for block in use.ancestors()
    )


def held(project: Project, binding: Binding) -> Values:
    def work_out() -> Values:
        place = Place(project, binding.statement)
        if binding.origin:
            return imports.imported(project, binding.statement.source.path, binding.origin)
        if binding.how == "defined":
            return (Definition(binding.statement),)
        if binding.how == "parameter":
            return _parameter(place, binding)
        if binding.how == "caught":
            return _caught(place, binding.value)
        if binding.value is None or binding.how == "other":
            return by_name(binding.name)
        values = evaluate.value_of(place, binding.value)
        values = elements(values) if binding.how == "iterated" else values
        if evaluate.is_opaque(values) and binding.how != "added":
            told = annotated(place, binding.annotation) or by_name(binding.name)
            return values if all(isinstance(value, Opaque) for value in leaves(told)) else told
        return values

    return project.remember((binding, project.depth), work_out, ())


def annotated(place: Place, node: cst.Annotation | cst.BaseExpression | None) -> Values:
    """What an annotation says that something holds."""
    match node:
        case cst.Annotation():
            return annotated(place, node.annotation)
        case cst.BinaryOperation():
            sides = [annotated(place, side) for side in (node.left, node.right) if name_of(side) != "None"]
            return union(sides) if all(sides) else ()
        case cst.Subscript():
            inside = [element.slice.value for element in node.slice if isinstance(element.slice, cst.Index)]
            outer = name_of(node.value)
            if outer in _COLLECTIONS and inside:
                held_inside = annotated(place, inside[-1 if outer.lower() in ("dict", "mapping") else 0])
                return (Group(held_inside or OPAQUE),)
            return annotated(place, inside[0]) if outer in ("Optional", "Annotated", "Final") and inside else ()
        case cst.Name("dict" | "list"):
            return (Group(OPAQUE),)
        case cst.Name("str"):
            return (Text(prose=False),)
        case cst.Name() | cst.Attribute() if place.project.depth >= calls.DEEPEST:
            return calls.errors_of_class(place, node)
        case cst.Name() | cst.Attribute():
            return union(lineages.instance_of(place.project, cls) for cls in evaluate.value_of(place, node))
    return ()


def bindings_of(project: Project, source: Source, scope: Statement | None, name: str) -> list[Binding]:
    """Each binding of a name in a function, class or module, in source order."""
    return project.remember((source, scope, name), lambda: _bindings(project, source, scope, name), [])


def _bindings(project: Project, source: Source, scope: Statement | None, name: str) -> list[Binding]:
    narrowing = project.narrow(source)
    statements = narrowing.binders(name, scope)
    if scope is None and (stars := narrowing.star_imports):
        statements = in_order({*statements, *stars})
    found = []
    for statement in statements:
        if statement is not scope:
            found += _bound_to(project, statement, name)
        elif scope.keyword == "def":
            params = (param for param in parameters(parameters_of(scope)) if param.name.value == name)
            found += [Binding(name, scope, "parameter", param.default, param.annotation) for param in params]
    return [] if scope and any(binding.how == "outer" for binding in found) else found


def _bound_to(project: Project, statement: Statement, name: str) -> list[Binding]:
    """One import can bind thousands of names."""
    bound: dict[str, list[Binding]] = {}
    bound = project.remember(("bound", statement), lambda: grouped(bound_by(statement), lambda b: b.name), bound)
    return [*bound.get(name, ()), *bound.get("*", ())]


def _parameter(place: Place, binding: Binding) -> Values:
    function = binding.statement
    if function.owner and takes_self(function):
        if parameters(parameters_of(function))[0].name.value == binding.name:
            owner = Definition(function.owner)
            return (owner,) if binding.name == "cls" else (Instance(owner),)
    default = evaluate.value_of(place, binding.value) if binding.value else ()
    named = by_name(binding.name)
    guess = annotated(place, binding.annotation)
    if not guess or (named == TEXT and guess == (Text(prose=False),)):
        guess = tuple(Text(prose=value.prose) for value in default if isinstance(value, Text)) or named
    return (Parameter(function, binding.name, guess, default),)


def takes_self(function: Statement) -> bool:
    in_class = function.owner is not None and function.owner.keyword == "class"
    return in_class and not any(decorator.code.split() == ["@staticmethod"] for decorator in function.decorators())


def _caught(place: Place, node: cst.BaseExpression | None) -> Values:
    caught = []
    for cls in classes_caught(place, node):
        kind = lineages.error_kind(place.project, cls)
        caught.append((Error(kind, caught=True) if kind else Foreign(),))
    return union(caught) or (Foreign(),)


def classes_caught(place: Place, node: cst.BaseExpression | None) -> Values:
    """The classes that an `except` clause names."""
    if node is None:
        return (External("builtins.BaseException"),)
    values = evaluate.value_of(place, node)
    return union(value.members if isinstance(value, Group) else (value,) for value in values)


def _in_expression(place: Place, node: cst.Name) -> Values | None:
    """A name that a comprehension or lambda around it binds."""
    statement = place.statement
    if not place.narrowing.has_inner_scope(statement):
        return None
    for above, inner in _enclosing(statement, node):
        if isinstance(above, cst.Lambda) and inner is above.body:
            if any(param.name.value == node.value for param in parameters(above.params)):
                return by_name(node.value)
        elif isinstance(above, _COMPREHENSIONS) and inner is not above.for_in:
            loop: cst.CompFor | None = above.for_in
            while loop:
                for binding in assigned(statement, loop.target, "iterated", loop.iter):
                    if binding.name == node.value:
                        return held(place.project, binding) or OPAQUE
                loop = loop.inner_for_in
    return None


def _enclosing(statement: Statement, node: cst.CSTNode) -> Iterator[tuple[cst.CSTNode, cst.CSTNode]]:
    while (above := statement.parents.get(node)) is not None:
        yield above, node
        node = above
