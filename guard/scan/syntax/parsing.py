"""Parse one statement with libcst."""

from functools import lru_cache
from typing import Any

import libcst as cst

_SHORT = 300
_NOTHING = cst.Pass()


class CannotParse(Exception):
    """Its text says why."""


def parse(text: str, keyword: str) -> cst.CSTNode:
    """`keyword` is that of a header or `@`, and empty for a simple statement."""
    try:
        if len(text) < _SHORT:
            return _parse_short(text, keyword)
        return _parse(text, keyword)
    except cst.ParserSyntaxError as error:
        cause = error.message.rpartition(": ")[2]
        raise CannotParse(cause if len(cause) < 40 else "invalid syntax") from error
    except Exception as error:  # libcst fails in many ways, and each means the same
        raise CannotParse(f"libcst cannot parse it ({type(error).__name__})") from error


def _parse(text: str, keyword: str) -> cst.CSTNode:
    """Parse a statement alone. A header is given the least that makes it whole."""
    if keyword in ("else", "try", "finally") and text[len(keyword) :].strip() == ":":
        return _NOTHING
    node: Any
    match keyword:
        case "":
            node = cst.parse_statement(text)
        case "elif":
            node = cst.parse_statement(f"{text[2:]} pass")
        case "except":
            node = cst.parse_statement(f"try: pass\n{text} pass")
            node = node.handlers[0]
        case "match":
            node = cst.parse_statement(f"{text}\n case _: pass")
        case "case":
            node = cst.ensure_type(cst.parse_statement(f"match 0:\n {text} pass"), cst.Match).cases[0]
        case "@":
            node = cst.ensure_type(cst.parse_statement(f"{text}\ndef _(): pass"), cst.FunctionDef).decorators[0]
        case _:
            node = cst.parse_statement(f"{text} pass")
    assert isinstance(node, cst.CSTNode)
    return node


_parse_short = lru_cache(maxsize=1024)(_parse)  # the same imports and errors recur from file to file
