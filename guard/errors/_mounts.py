"""Finding the Starlette and FastAPI apps that are mounted on another."""

from __future__ import annotations

import inspect
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from types import FunctionType, MethodType
from typing import Any

_MAX_WRAPPERS = 12


def mounted_apps(router: Any) -> Iterator[Any]:
    """The apps mounted on `router` or on its routers, however they are wrapped in middleware."""
    from starlette.applications import Starlette
    from starlette.routing import Host, Mount, Router

    stack = [(router, 0)]
    seen: dict[int, object] = {}  # holds each one, so that its id is not used again
    while stack:
        node, depth = stack.pop()
        if id(node) in seen or depth > _MAX_WRAPPERS:
            continue
        seen[id(node)] = node
        if isinstance(node, Starlette):
            yield node
        elif isinstance(node, Router):
            for route in node.routes:
                if isinstance(route, Mount | Host):
                    stack.append((route.app, 0))
                elif hasattr(route, "original_router"):  # FastAPI's record of `include_router`
                    stack.append((route.original_router, 0))
        else:
            stack += [(inner, depth + 1) for inner in _held_by(node) if _may_be_asgi_app(inner)]


def _held_by(middleware: Any) -> list[object]:
    """What a middleware refers to: an object's attributes, a function's outer names or a partial's arguments."""
    if isinstance(middleware, partial):
        return [middleware.func, *middleware.args, *middleware.keywords.values()]
    if inspect.ismethod(middleware):
        return _held_by(middleware.__self__)
    if inspect.isfunction(middleware):
        with suppress(ValueError):  # a name that is not bound yet
            names = inspect.getclosurevars(middleware)
            return [*names.nonlocals.values(), *names.globals.values()]
    return [getattr(middleware, "app", None), *getattr(middleware, "__dict__", {}).values()]


def _may_be_asgi_app(value: object) -> bool:
    """True for what can be awaited when called. It looks at types alone, so a lazy proxy is not woken."""
    if type(value) is partial:
        return True
    if type(value) in (FunctionType, MethodType):
        return inspect.iscoroutinefunction(value)
    return inspect.iscoroutinefunction(type(value).__call__)
