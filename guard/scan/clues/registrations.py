"""The handlers that a file registers with its framework.

@app.exception_handler(Refused)                 app.add_error_handler(Refused, answer)
Flask(handlers={Refused: answer})               app.add_error_handler(Refused)
app.add_exception_handler(Refused, lambda request, error: ...)
app.add_exception_handler(Refused, make_handler(400))
for cls in (Late, SoldOut): app.add_exception_handler(cls, answer)
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

import libcst as cst

from guard.conventions.builtin import idiom
from guard.scan.clues.handlers import Handler, body_of
from guard.scan.clues.parts import Part
from guard.scan.syntax.bindings import parameters, parameters_of, positional_names
from guard.scan.syntax.nodes import name_of
from guard.scan.syntax.source import Source, Statement
from guard.scan.values import attributes, instances, scopes
from guard.scan.values.model import Definition, Values, is_function
from guard.scan.values.project import Place, Project

_NAME_OF_NO_ERROR = re.compile(r"_*(?:req|resp|ctx|conn)\w*|_")

Given = Mapping[str, Part]
"""What a loop or a call has put into some names."""


def words() -> tuple[str, ...]:
    return (*idiom("registers-handler"), *idiom("decorates-handler"))


def registered_in(project: Project, source: Source, found: frozenset[str]) -> Iterator[Handler]:
    """The handlers of a file. `found` are the words in it."""
    for word in sorted(found.intersection(words())):
        for statement in project.narrowing(source).mentions(word):
            if statement.defines or statement.keyword in ("from", "import"):
                continue
            place = Place(project, statement)
            for given in _rounds_of_loop(place):
                yield from _Registration(place, given).handlers(word)


class _Registration:
    """One statement that registers handlers, in one round of the loop around it."""

    def __init__(self, place: Place, given: Given) -> None:
        self._place = place
        self._given = given

    def handlers(self, word: str) -> Iterator[Handler]:
        for node in self._place.statement.parents:
            if type(node) is cst.DictElement:
                yield from self._given_as(node.value, node.key)
            elif type(node) is cst.Call and name_of(node.func) == word and node.args:
                yield from self._by_call(node)

    def _by_call(self, call: cst.Call) -> Iterator[Handler]:
        statement, named = self._place.statement, call.args[0].value
        above = statement.parents[call]
        if statement.keyword == "@":
            function = next(after for after in statement.following() if after.keyword != "@")
            for argument in call.args:
                yield from self._defined_by((Definition(function),), argument.value, self._given)
        elif type(above) is cst.Call and above.func is call and above.args:
            yield from self._given_as(above.args[0].value, named)
        elif len(call.args) > 1:
            yield from self._given_as(call.args[1].value, named)
        else:  # Falcon then calls the class's own `handle`
            for cls in self._classes(named):
                if isinstance(cls, Definition) and cls.statement.keyword == "class":
                    yield from self._defined_by(
                        attributes.class_attribute(self._place.project, cls, "handle"), named, {}
                    )

    def _given_as(self, handler: cst.BaseExpression, named: cst.BaseExpression) -> Iterator[Handler]:
        """The handler that an expression stands for."""
        part = _resolved(self._place, handler, self._given)
        node = part.expression
        if type(node) is cst.Lambda:
            yield self._lambda(part.place, node, named, self._given)
        elif type(node) is cst.Name or type(node) is cst.Attribute:
            yield from self._defined_by(part.place.value_of(node), named, self._given)
        elif type(node) is cst.Call and name_of(node.func) == "partial" and node.args:
            for function in _functions(part.place.value_of(node.args[0].value)):
                given = self._arguments(part.place, function, node.args[1:])
                yield from self._defined_by((Definition(function),), named, given)
        elif type(node) is cst.Call:
            for factory in _functions(part.place.value_of(node.func)):
                yield from self._made_by(factory, named, self._arguments(part.place, factory, node.args))

    def _made_by(self, factory: Statement, named: cst.BaseExpression, given: Given) -> Iterator[Handler]:
        """The handler that a factory returns."""
        for statement in factory.block():
            if statement.keyword != "return":
                continue
            place = self._place.at(statement)
            returned = next(node.value for node in statement.parents if type(node) is cst.Return)
            if type(returned) is cst.Lambda:
                yield self._lambda(place, returned, named, given)
            elif type(returned) is cst.Name:
                yield from self._defined_by(place.value_of(returned), named, given)

    def _defined_by(self, values: Values, named: cst.BaseExpression, given: Given) -> Iterator[Handler]:
        for function in _functions(values):
            error = _error_among([name for name in positional_names(function) if name not in given])
            parts = body_of(self._place.project, function, error, self._classes(named))
            yield Handler("registered", self._place, self._classes(named), parts, error, given=given)

    def _lambda(self, place: Place, node: cst.Lambda, named: cst.BaseExpression, given: Given) -> Handler:
        plain = [each.name.value for each in node.params.params if each.default is None]
        defaults = {
            each.name.value: _resolved(place, each.default, given) for each in parameters(node.params) if each.default
        }
        error = plain[-1] if len(plain) == 2 else _error_among(plain)  # `lambda r, e:`
        parts = (Part(place, node.body),)
        return Handler("registered", self._place, self._classes(named), parts, error, given={**given, **defaults})

    def _classes(self, named: cst.BaseExpression) -> Values:
        part = _resolved(self._place, named, self._given)
        return instances.classes_caught(part.place, part.expression)

    def _arguments(self, place: Place, function: Statement, arguments: Sequence[cst.Arg]) -> Given:
        """What a call gives to each parameter of a function, or else its default."""
        declared = parameters(parameters_of(function))
        given = {each.name.value: Part(place.at(function), each.default) for each in declared if each.default}
        by_position = dict(enumerate(positional_names(function)))
        for position, argument in enumerate(arguments):
            name = name_of(argument.keyword) or by_position.get(position)
            if name and not argument.star:
                given[name] = _resolved(place, argument.value, self._given)
        return given


def _resolved(place: Place, node: cst.BaseExpression, given: Given) -> Part:
    if type(node) is cst.Name and node.value in given:
        return given[node.value]
    return Part(place, node)


def _functions(values: Values) -> list[Statement]:
    return [value.statement for value in values if isinstance(value, Definition) and is_function(value)]


def _error_among(names: list[str]) -> str:
    """The parameter of a handler that takes the exception."""
    errors = [name for name in names if not _NAME_OF_NO_ERROR.fullmatch(name)]
    return next((name for name in errors if len(name) > 1 or name == "e"), errors[-1] if errors else "")


def _rounds_of_loop(place: Place) -> list[Given]:
    """What each round of the loop around a statement gives to its names. Without a loop, one round gives nothing."""
    header = next((each for each in place.statement.ancestors() if each.keyword == "for"), None)
    if header is None:
        return [{}]
    loop = cst.ensure_type(header.node, cst.For)
    rounds: list[Given] = []
    for written_at, row in _rows(place.at(header), loop.iter):
        targets: list[cst.BaseExpression] = [loop.target]
        if type(loop.target) is cst.Tuple:
            targets = [element.value for element in loop.target.elements]
            if len(row) == 1 and type(row[0]) is cst.Tuple:
                row = [element.value for element in row[0].elements]
        rounds.append({name_of(target): Part(written_at, value) for target, value in zip(targets, row, strict=False)})
    return rounds or [{}]


def _rows(place: Place, iterated: cst.BaseExpression) -> Iterator[tuple[Place, list[cst.BaseExpression]]]:
    """Each element of a list, or each key and value of a dict, that is written out in the same file."""
    if type(iterated) is cst.Call and type(iterated.func) is cst.Attribute and name_of(iterated.func) == "items":
        iterated = iterated.func.value
    written = Part(place, iterated)
    if type(iterated) is cst.Name:
        for scope in (None, place.statement.owner):
            variable = scopes.Variable(place.statement.source, scope, iterated.value)
            for binding in scopes.bindings_of(place.project, variable):
                if binding.how == "assigned":
                    written = Part(place.at(binding.statement), binding.value)
    for element in getattr(written.expression, "elements", ()):
        if type(element) is cst.DictElement:
            yield written.place, [element.key, element.value]
        elif type(element) is cst.Element:
            yield written.place, [element.value]
