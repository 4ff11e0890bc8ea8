"""One module for each format. A module has `check(result)`, `audit(result)` or both, and each returns the text."""

from collections.abc import Callable
from importlib import import_module
from typing import Any, Literal

FORMATS = {
    "check": ("text", "json", "github", "sarif", "gitlab"),
    "audit": ("text", "json", "markdown", "html", "csv"),
}


def renderer(command: Literal["check", "audit"], name: str) -> Callable[[Any], str]:
    render: Callable[[Any], str] = getattr(import_module(f"{__name__}.{name}"), command)
    return render
