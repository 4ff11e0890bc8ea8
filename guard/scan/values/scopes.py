"""What one function, class or module holds under a name."""

from __future__ import annotations

from typing import NamedTuple

import libcst as cst

from guard.scan.filters.narrow import Narrowing, in_order
from guard.scan.limits import MOST_BINDINGS
from guard.scan.syntax.bindings import Binding, bound_by, leaves, parameters, reaching
from guard.scan.syntax.source import Source, Statement
from guard.scan.values import additions, removals, strings
from guard.scan.values.model import (
    NONE,
    UNKNOWN,
    Collection,
    Constant,
    EmptyBranch,
    Symbol,
    Text,
    Values,
    all_are,
    any_is,
    from_outside,
    named,
    not_empty,
    union,
)
from guard.scan.values.project import Place, Project


class Variable(NamedTuple):
    source: Source
    scope: Statement | None
    """The function or class. None for the module."""
    name: str

    @property
    def is_local(self) -> bool:
        return self.scope is not None and self.scope.keyword == "def"


def bindings_of(project: Project, variable: Variable) -> list[Binding]:
    """Each binding of a variable, in source order."""
    source, scope, name = variable
    if scope is None:
        project.depend_on(source, name)
    elif scope.keyword == "class":
        project.depend_on(source, f"{scope.qualified_name}.{name}")
    known = project.bindings_in(source)
    if (scope, name) not in known:
        known[scope, name] = _bindings(project.narrowing(source), variable)
    return known[scope, name]


def global_value(project: Project, source: Source, name: str, depth: int, use: Statement | None = None) -> Values:
    """What a module holds under a name, as its functions and classes see it, and other modules."""

    def work_out() -> Values:
        values = from_outside(value_in(project, Variable(source, None, name), depth, use))
        if name.isupper() and any_is(values, Constant):
            return named(values, Symbol(name))
        return values

    return project.remember(("global", source, name, use, depth), work_out, ())


def value_in(project: Project, variable: Variable, depth: int, use: Statement | None = None) -> Values:
    """What a variable holds at `use`, or else at the end of its scope. Empty if nothing binds it."""
    bindings = bindings_of(project, variable)
    if not bindings:
        return ()
    narrowing = project.narrowing(variable.source)
    if (use or variable.is_local) and narrowing.is_crowded(variable.name, variable.scope):
        return _summary(project, variable, depth)
    assigned, added, since = _reaching_values(project, variable, depth, use)
    if not assigned:
        return UNKNOWN if variable.is_local else ()
    if added and any_is(assigned + added, Text) and not any_is(assigned + added, Collection):
        return (Text(strings.shape_of(assigned) + "{}"),)  # `message += more`
    if not any_is(assigned, *additions.FILLABLE):
        return assigned
    between = range(since, _last_to_run_before(variable.source, use, since))
    filled = _filled(project, variable, depth, assigned, added, between)
    for keys in _removed(project, variable, depth, use, between):
        filled = removals.without(filled, keys)
    return filled


def _reaching_values(
    project: Project, variable: Variable, depth: int, use: Statement | None
) -> tuple[Values, Values, int]:
    """What `=` and the like may have given it, what `+=` may have added, and the index of the earliest of those."""
    assigned: list[Values] = []
    added: list[Values] = []
    since = 0
    for binding, surely_ran in reaching(bindings_of(project, variable), use):
        values = project.evaluator.bound_value(project, binding, variable.name, depth)
        if not surely_ran and values == (NONE,) and not _is_tested(use, variable.name):
            values = (EmptyBranch(),)
        if binding.how == "added":
            added.append(additions.added_by_operator(values, binding.statement))
        else:
            assigned.append(values)
        since = binding.statement.index
        if (surely_ran and values) or (variable.scope and len(assigned) == MOST_BINDINGS):
            break
    found = union(reversed(assigned))
    if variable.scope is None and not all_are(not_empty(found), Text, Constant):  # as for an import that may fail
        found = union((NONE,) if value == EmptyBranch() else (value,) for value in found)
    return found, union(added), since


def _is_tested(use: Statement | None, name: str) -> bool:
    """Whether the use stands under a header that names the variable, as in `if code is not None:`."""
    return use is not None and any(header.has_word(name) for header in use.ancestors())


def _last_to_run_before(source: Source, use: Statement | None, since: int) -> int:
    """The index after the last statement that may run before `use`. In a loop, that is the loop's last."""
    if use is None:
        return len(source)
    loops = [header for header in use.ancestors() if header.keyword in ("for", "while") and header.index > since]
    return max((loop.stop for loop in loops), default=use.index)


def _filled(project: Project, variable: Variable, depth: int, start: Values, added: Values, between: range) -> Values:
    """A variable's collections, with all that the statements in `between` put into them."""
    found = [Collection(spread=added)] if added else []
    for statement in project.narrowing(variable.source).fillers(variable.name, variable.scope):
        if statement.index in between:
            found += additions.added_by(Place(project, statement, depth), variable.name)
    return additions.with_additions(start, found)


def _removed(
    project: Project, variable: Variable, depth: int, use: Statement | None, between: range
) -> list[removals.Keys]:
    """The entries that the statements in `between` may take out of a variable's dict, and do not put back."""
    found: list[removals.Keys] = []
    for statement in project.narrowing(variable.source).fillers(variable.name, variable.scope):
        if statement.index not in between:
            continue
        if found:
            for addition in additions.added_by(Place(project, statement, depth), variable.name):
                found = [keys for keys in found if not not_empty(addition.keyed.get(keys[-1], ()))]
        block = statement.parent
        if block is None or (use and block.holds(use)) or not leaves(block):
            found += removals.removed_by(statement, variable.name)
    return found


def _summary(project: Project, variable: Variable, depth: int) -> Values:
    """The sorts of things that a crowded variable holds anywhere in its scope."""

    def work_out() -> Values:
        bindings = bindings_of(project, variable)
        values = union(project.evaluator.bound_value(project, binding, variable.name, depth) for binding in bindings)
        if not any_is(values, *additions.FILLABLE):
            return union(map(additions.sort_of, values))
        everywhere = range(len(variable.source))
        return additions.summary(_filled(project, variable, depth, (Collection(),), values, everywhere))

    return project.remember(("summary", variable, depth), work_out, UNKNOWN)


def _bindings(narrowing: Narrowing, variable: Variable) -> list[Binding]:
    _, scope, name = variable
    statements = narrowing.binders(name, scope)
    if scope is None and narrowing.star_imports:
        statements = in_order({*statements, *narrowing.star_imports})
    found: list[Binding] = []
    for statement in statements:
        if statement is not scope:
            part = narrowing.import_of(statement, name) if statement.keyword == "from" else None
            found += [binding for binding in bound_by(statement, part) if binding.name in (name, "*")]
        elif variable.is_local:
            header = cst.ensure_type(narrowing.header_with(statement, name), cst.FunctionDef)
            named = [each for each in parameters(header.params) if each.name.value == name]
            found += [Binding(name, statement, "parameter", each.default, each.annotation) for each in named]
    if scope and any(binding.how == "outer" for binding in found):  # `global name`
        return []
    return found
