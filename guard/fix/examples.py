"""How the project's sites write the codes that they already have."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import libcst as cst

from guard.conventions import Convention, library
from guard.scan.face import Call, Inspector, Node, SiteNotFound, Symbol, Unreadable, name_of
from guard.scan.model import Site


@dataclass(frozen=True, slots=True)
class EnumUse:
    enum: Symbol
    suffix: str = ""
    """`.value`, where the code is written as `Code.TOO_LONG.value`."""


@dataclass(frozen=True, slots=True)
class Example:
    path: str
    convention: Convention
    code: str | None
    """None for one whose value the source does not give."""
    use: EnumUse | None = None
    is_text: bool | None = False
    """It is plain text, as against a number, a member or some other object. None if the site does not show it."""


def examples_in(inspector: Inspector, sites: Sequence[Site]) -> list[Example]:
    """One example for each code of each error in each file."""
    distinct = {(site.path, site.error, site.reasons): site for site in sites if site.verdict != "bare"}
    examples: list[Example] = []
    for site in distinct.values():
        try:
            call = inspector.call_at(site)
            if call.convention.form != "method" or call.convention.reason is None or not call.convention.framework:
                examples += _examples_at(call)  # the codes of `field.fail(key)` are keys of some table
        except (SiteNotFound, Unreadable):  # one example fewer
            continue
    return examples


def may_be_enum(symbol: Symbol) -> bool:
    return symbol.is_class or symbol.qualified_name == library.REASON_ENUM


def _examples_at(call: Call) -> Iterator[Example]:
    site = call.site
    nodes = _nodes_that_may_be_the_code(call)
    for code in site.reasons:
        giving = [node for node in nodes if code in node.contents().literals[:1]]
        if not giving:  # its class gives the code, or clients get the name of a constant
            yield Example(site.path, call.convention, code if call.convention.framework else None, is_text=None)
            continue
        use = next(filter(None, map(_enum_use, giving)), None)
        is_text = use is None and any(node.contents().is_only("text") for node in giving)
        yield Example(site.path, call.convention, code, use, is_text)
    if not site.reasons and call.reason and not site.indirect:
        yield Example(site.path, call.convention, None, is_text=call.reason.contents().is_only("text"))


def _nodes_that_may_be_the_code(call: Call) -> list[Node]:
    nodes = [argument.value for argument in call.arguments]
    for node in nodes[:]:
        nodes += [part.value for part in node.parts()]
    return nodes


def _enum_use(node: Node) -> EnumUse | None:
    """The `Code` of `Code.TOO_LONG` or `Code.TOO_LONG.value`."""
    syntax, suffix = node.syntax, ""
    if isinstance(syntax, cst.Attribute) and name_of(syntax) == "value":
        syntax, suffix = syntax.value, ".value"
    if isinstance(syntax, cst.Attribute):
        for enum in filter(may_be_enum, node.at(syntax.value).symbols()):
            return EnumUse(enum, suffix)
    return None
