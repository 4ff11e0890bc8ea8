"""Probes in a file's syntax tree, which tell the current exchange when a site runs and what it raises.

    raise ValidationError("Too long.", code="too_long")

is compiled as if it were

    with __guard_wire__.Statement((7,)):
        raise __guard_wire__.hit(7) or ValidationError("Too long.", code="too_long")

A probe adds no frame and keeps every line number, so tracebacks and coverage are unchanged. It costs nothing until its
site runs, which a tracer could not promise.
"""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from importlib.util import decode_source
from typing import TypeVar

from guard.scan.model import Site
from guard.wire import exchange

GLOBAL_NAME = "__guard_wire__"
"""The name of this module among the globals of a probed one."""

_Node = TypeVar("_Node", bound=ast.AST)
_Position = tuple[int, int]
"""A line, and an offset in its UTF-8 bytes."""

_SITE_EXPRESSIONS = (ast.Call, ast.Dict, ast.List, ast.Tuple, ast.Name, ast.Attribute)
_SIMPLE_STATEMENTS = (ast.Raise, ast.Return, ast.Expr, ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Assert)
_NEVER_RUN = ("annotation", "returns", "pattern", "type_params")
"""Fields of a node that are no ordinary expressions. An annotation may be kept as text, which a probe would change."""


def hit(site: int) -> None:
    """Called by probed code just before a site runs."""
    if current := exchange.current():
        current.events.append(exchange.Hit(site, sys.exception()))


class Statement:
    """Entered by probed code around a statement with sites, to learn what it raises."""

    def __init__(self, sites: tuple[int, ...]) -> None:
        self._sites = sites

    def __enter__(self) -> None:
        self._exchange = exchange.current()
        self._events_before = len(self._exchange.events) if self._exchange else 0

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if self._exchange is None:
            return
        for event in self._exchange.events[self._events_before :]:
            if isinstance(event, exchange.Hit) and event.site in self._sites:
                event.raised = error


def add_probes(tree: ast.Module, source: bytes, sites: Mapping[int, Site]) -> set[int]:
    """Give a probe to each site in a function, and return those sites. The others run once, on import."""
    lines = decode_source(source).split("\n")

    def position(line: int, column: int) -> _Position:
        return line, len(lines[line - 1][: column - 1].encode())

    spans = [
        _Span(number, position(site.line, site.column), position(site.end_line, site.end_column))
        for number, site in sites.items()
        if site.end_line <= len(lines)
    ]
    probed: set[int] = set()
    _probe_children(tree, spans, probed, in_function=False)
    return probed


@dataclass(frozen=True, slots=True)
class _Span:
    site: int
    start: _Position
    end: _Position

    def is_within(self, node: ast.AST) -> bool:
        if not isinstance(node, ast.stmt | ast.expr):  # such as a `case`, which has no position of its own
            return True
        start, end = (node.lineno, node.col_offset), (node.end_lineno or 0, node.end_col_offset or 0)
        return start <= self.start and self.end <= end


def _probe_children(node: ast.AST, spans: list[_Span], probed: set[int], *, in_function: bool) -> None:
    for name, value in _fields(node):
        inside = in_function
        if name == "body" and isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
            inside = True
        if isinstance(value, ast.AST):
            setattr(node, name, _probed(value, spans, probed, in_function=inside))
        elif isinstance(value, list):
            for index, item in enumerate(value):
                if isinstance(item, ast.AST):
                    value[index] = _probed(item, spans, probed, in_function=inside)


def _fields(node: ast.AST) -> Iterator[tuple[str, object]]:
    for name, value in ast.iter_fields(node):
        if name not in _NEVER_RUN:
            yield name, value


def _probed(node: ast.AST, spans: list[_Span], probed: set[int], *, in_function: bool) -> ast.AST:
    """A node with its probes. Each site's goes on the smallest expression or statement that holds the site."""
    spans = [span for span in spans if span.is_within(node)]
    if not spans:
        return node
    _probe_children(node, spans, probed, in_function=in_function)
    if not in_function:
        return node
    waiting = [span.site for span in spans if span.site not in probed]
    if isinstance(node, _SITE_EXPRESSIONS) and isinstance(getattr(node, "ctx", ast.Load()), ast.Load) and waiting:
        probed.update(waiting)
        return _placed(ast.BoolOp(ast.Or(), [*_hits(waiting), node]), node)
    if isinstance(node, _SIMPLE_STATEMENTS):
        probed.update(waiting)
        return _watched(node, waiting, tuple(span.site for span in spans))
    return node


def _watched(statement: ast.stmt, own_sites: list[int], all_sites: tuple[int, ...]) -> ast.With:
    """A statement under `with`. It may be a site itself, as `assert` and `response.status_code = 400` are."""
    body = [statement]
    if own_sites and isinstance(statement, ast.Assert):
        statement.test = _placed(ast.BoolOp(ast.Or(), [statement.test, *_hits(own_sites)]), statement.test)
    else:
        body = [*map(ast.Expr, _hits(own_sites)), statement]
    return _placed(ast.With([ast.withitem(_call("Statement", all_sites))], body), statement)


def _hits(sites: list[int]) -> list[ast.expr]:
    return [_call("hit", site) for site in sites]


def _call(name: str, argument: int | tuple[int, ...]) -> ast.expr:
    function = ast.Attribute(ast.Name(GLOBAL_NAME, ast.Load()), name, ast.Load())
    return ast.Call(function, [ast.Constant(argument)], [])  # type: ignore[arg-type]


def _placed(new: _Node, original: ast.AST) -> _Node:
    return ast.fix_missing_locations(ast.copy_location(new, original))
