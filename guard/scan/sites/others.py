"""Every other error that a file raises or builds. It shows what a site that is lost has become."""

from __future__ import annotations

import re

import libcst as cst

from guard.conventions import Convention
from guard.scan.model import Site
from guard.scan.sites import verdicts
from guard.scan.sites.describe import site_of
from guard.scan.sites.model import BuiltError, Found
from guard.scan.syntax.nodes import name_of
from guard.scan.syntax.source import Source
from guard.scan.values import classes
from guard.scan.values.model import Error, any_is, union
from guard.scan.values.project import Place, Project

_NAME_OF_AN_ERROR = re.compile(r"\w*(?:Error|Exception|Response)|abort")
_OTHER = Convention("other", kind="other", form="value-error")


def other_errors(project: Project, source: Source) -> list[Site]:
    sites = []
    for index in range(len(source)):
        place = Place(project, source[index])
        if not any(word == "raise" or _NAME_OF_AN_ERROR.fullmatch(word) for word in place.statement.words()):
            continue
        for node, above in place.statement.parents.items():
            name = _name_of_error(node, is_raised=type(above) is cst.Raise and node is above.exc)
            if name and isinstance(node, cst.BaseExpression) and not _is_validation_error(place, node):
                given = union(place.value_of(argument.value) for argument in getattr(node, "args", ()))
                error = BuiltError(_OTHER, name, given)
                sites.append(site_of(place, Found(node, error), verdicts.judge(error)))
    return sites


def _name_of_error(node: cst.CSTNode, *, is_raised: bool) -> str:
    """Empty unless the node is raised, or is a call with a name like an error's."""
    if type(node) is cst.Call:
        name = name_of(node.func)
        return name if is_raised or _NAME_OF_AN_ERROR.fullmatch(name) else ""
    name = name_of(node)
    return name if is_raised and name[:1].isupper() else ""


def _is_validation_error(place: Place, node: cst.BaseExpression) -> bool:
    """Whether it is one whatever its status: a site, an aggregate, or what a factory returns."""
    for callee in place.value_of(getattr(node, "func", node)):
        convention = classes.inherited_convention(place.project, callee)
        if convention and convention.status is not None:
            return False
    return any_is(place.value_of(node), Error)
