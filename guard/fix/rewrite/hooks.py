"""The hook without which a `violate` in a command would be a traceback: `guard.errors.cli.install`."""

from __future__ import annotations

import libcst as cst

from guard.conventions.builtin import idiom
from guard.fix.model import Edit, Unfixable
from guard.fix.rewrite.layout import surrounded
from guard.fix.rewrite.request import Request
from guard.fix.rewrite.violations import from_library
from guard.scan.face import Node


def adapter_edits(request: Request, adapter: str) -> list[Edit]:
    """Nothing if the project has the adapter. The hook of a program whose top is in the site's own file is added."""
    surroundings = request.surroundings
    if surroundings.has_adapter(adapter):
        return []
    tops = _tops(request) if adapter == "cli" else []
    if not tops:
        what = "top-level command, or `main`," if adapter == "cli" else "application"
        install = f"{surroundings.library}.{adapter}"
        raise Unfixable(f"it would become a `violate`, which needs an adapter; first give the {what} to {install}")
    install = from_library(request, "install", ".cli")
    edits = []
    for top in tops:
        if top.statement_text.startswith(("@", "def ")):
            edits.append(Edit(top.statement_span[0], top.statement_span[0], f"@{install}\n"))
        else:
            edits += surrounded(top, f"{install}(", ")")
    return edits


def _tops(request: Request) -> list[Node]:
    """The file's `@click.group()` and `typer.Typer()`, or else its `def main`. None if another file may be above."""
    path = request.call.site.path
    inspector = request.surroundings.inspector
    for word in idiom("adds-command"):
        if set(request.surroundings.files_with(word)) - {path}:
            return []
    makers = idiom("makes-program")
    tops = []
    for word in {maker.rpartition(".")[2] for maker in makers}:
        for name in inspector.names(path, word):
            callee = name.parent if name.parent and isinstance(name.parent.syntax, cst.Attribute) else name
            call = callee.parent
            if call and _is_at_top(name) and any(symbol.qualified_name in makers for symbol in callee.symbols()):
                tops.append(call)
    if tops:
        return tops
    mains = [name for name in inspector.names(path, "main") if name.statement_text.startswith("def main")]
    is_decorated = any(symbol.decorator_names() for symbol in request.call.node.look_up("main"))
    return [main for main in mains if _is_at_top(main) and not is_decorated]


def _is_at_top(node: Node) -> bool:
    start = node.statement_span[0]
    return node.file.text[start - 1 : start] in ("", "\n")
