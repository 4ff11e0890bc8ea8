"""The evaluator: from a libcst expression to the values that it can have.

project = open_project(tree, config)
Place(project, statement).value_of(node)
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import libcst as cst

from guard.scan.model import Config
from guard.scan.tree import Tree
from guard.scan.values import calls, containers, members, names, operators, strings
from guard.scan.values.model import UNKNOWN, Collection, Constant, Text, Values, all_are, anonymous
from guard.scan.values.project import Evaluator, Place, Project

_LONGEST_NUMBER = 20


def _string(place: Place, node: strings.String) -> Values:
    return (strings.text_of(node),)


def _integer(place: Place, node: cst.Integer) -> Values:
    return (Constant(int(node.value, 0)),) if len(node.value) < _LONGEST_NUMBER else UNKNOWN


def _comprehension(place: Place, node: cst.BaseSimpleComp) -> Values:
    return (Collection(place.value_of(node.elt)),)


def _lambda(place: Place, node: cst.Lambda) -> Values:
    """A lambda that gives text stands for that text, since calling text gives the same text."""
    body = place.value_of(node.body)
    return anonymous(body) if all_are(body, Text) else UNKNOWN


_RULES: dict[type, Callable[[Place, Any], Values]] = {
    cst.Name: names.value_of_name,
    cst.Attribute: members.value_of_attribute,
    cst.Call: calls.result_of,
    cst.SimpleString: _string,
    cst.FormattedString: operators.formatted,
    cst.ConcatenatedString: _string,
    cst.TemplatedString: _string,
    cst.Integer: _integer,
    cst.Dict: containers.dictionary,
    cst.List: containers.sequence,
    cst.Tuple: containers.sequence,
    cst.Set: containers.sequence,
    cst.ListComp: _comprehension,
    cst.SetComp: _comprehension,
    cst.GeneratorExp: _comprehension,
    cst.DictComp: lambda place, node: (Collection(place.value_of(node.value)),),
    cst.IfExp: operators.conditional,
    cst.BooleanOperation: operators.boolean,
    cst.BinaryOperation: operators.binary,
    cst.UnaryOperation: operators.unary,
    cst.Subscript: operators.subscript,
    cst.Lambda: _lambda,
    cst.NamedExpr: lambda place, node: place.value_of(node.value),
    cst.Await: lambda place, node: place.value_of(node.expression),
}


def value_of(place: Place, node: cst.BaseExpression) -> Values:
    rule = _RULES.get(type(node))
    return rule(place, node) if rule else UNKNOWN


EVALUATOR = Evaluator(value_of, names.bound_value, members.member)


def open_project(tree: Tree, config: Config) -> Project:
    return Project(tree, config, EVALUATOR)
