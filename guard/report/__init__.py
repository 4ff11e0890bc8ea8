"""One module for each format. It has a function for each kind of result that it can show, which returns the text."""

from collections.abc import Callable
from importlib import import_module
from typing import Any, Literal

FORMATS = {
    "check": ("text", "json", "github", "sarif", "gitlab"),
    "audit": ("text", "json", "markdown", "html", "csv"),
    "codes": ("text", "json", "markdown"),
}


def renderer(result: Literal["check", "audit", "codes", "codes_change"], format_name: str) -> Callable[[Any], str]:
    render: Callable[[Any], str] = getattr(import_module(f"{__name__}.{format_name}"), result)
    return render
