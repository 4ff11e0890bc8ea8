"""Edits that follow the style of the code around them."""

import re
from collections.abc import Sequence
from functools import lru_cache

import libcst as cst

from guard.fix.model import Edit
from guard.scan.face import File, Node

_COMMENT = re.compile(r"#.*")
_INDENT = re.compile(r"[ \t]*")
_PLAIN_STRING = re.compile(r"""(?:^|[\s(\[{,=])[fFrRuU]?(["'])[^"'\n]*\1(?=[\s)\]},:.%]|$)""")
"""A string with no quote inside it, which could as well have been written with the other kind."""


def replaced(node: Node, text: str) -> list[Edit]:
    return [Edit(node.start, node.end, text)]


def surrounded(node: Node, before: str, after: str) -> list[Edit]:
    return [Edit(node.start, node.start, before), Edit(node.end, node.end, after)]


def quoted(text: str, near: Node) -> str:
    """A literal in the quotes of the node's first string, or else of most strings in the file."""
    first = _PLAIN_STRING.search(near.text)
    quote = first[1] if first else _usual_quote(near.file)
    return quote + text.encode("unicode_escape").decode().replace(quote, f"\\{quote}") + quote


@lru_cache(maxsize=1)
def _usual_quote(file: File) -> str:
    quotes = _PLAIN_STRING.findall(file.text)
    return "'" if quotes.count("'") > quotes.count('"') else '"'


def indent_at(text: str, offset: int) -> str:
    """The indentation of the line that holds an offset."""
    found = _INDENT.match(text, text.rfind("\n", 0, offset) + 1)
    return found[0] if found else ""


def indent_step(indent: str) -> str:
    return "\t" if "\t" in indent else "    "


def starts_its_line(node: Node) -> bool:
    text = node.file.text
    return not text[text.rfind("\n", 0, node.start) + 1 : node.start].strip()


def is_blank(node: Node) -> bool:
    """Whether a node is `None` or an empty string."""
    return isinstance(node.syntax, cst.Name | cst.SimpleString) and node.text.strip("'\" ") in ("", "None")


def is_plain_string(node: Node) -> bool:
    """Whether an expression surely gives a `str`, as against an exception or a lazy translation."""
    match node.assigned_value().syntax:
        case cst.SimpleString() | cst.FormattedString() | cst.ConcatenatedString() | cst.Call(cst.Name("str")):
            return True
        case cst.BinaryOperation(cst.SimpleString()) | cst.Call(cst.Attribute(cst.SimpleString())):
            return True
    return False


def as_text(message: Node) -> str:
    """The source of a message, for a place that takes only a `str`."""
    return message.text if is_plain_string(message) else f"str({message.text})"


def appended(holder: Node, *items: str) -> list[Edit]:
    """More arguments for a call, or entries for a dict. Each gets a line of its own if the last one has."""
    if not isinstance(holder.syntax, cst.Call | cst.Dict):  # the class in `raise Refused`
        return [Edit(holder.end, holder.end, f"({', '.join(items)})")]
    opening, closing = holder.brackets
    parts = holder.parts()
    if not parts:
        return [Edit(opening + 1, opening + 1, ", ".join(items))]
    text, last = holder.file.text, parts[-1]
    end = last.value.end
    previous_end = parts[-2].value.end if len(parts) > 1 else opening
    starts_a_line = "\n" in text[previous_end : last.whole.start]
    rest_of_line, line_break, later_lines = _COMMENT.sub("", text[end:closing]).partition("\n")
    if not starts_a_line or not line_break or "," in later_lines:
        return [*parenthesised_generator(last.value), Edit(end, end, "".join(f", {item}" for item in items))]
    line_end = text.index("\n", end)
    lines = ",".join(f"\n{indent_at(text, last.whole.start)}{item}" for item in items)
    if "," in rest_of_line:
        return [Edit(line_end, line_end, f"{lines},")]
    return [*parenthesised_generator(last.value), Edit(end, end, ","), Edit(line_end, line_end, f"{lines},")]


def parenthesised_generator(argument: Node) -> list[Edit]:
    """The generator in `f(x for x in y)` needs parentheses once it is not the only argument."""
    if isinstance(argument.syntax, cst.GeneratorExp) and not argument.syntax.lpar:
        return surrounded(argument, "(", ")")
    return []


def call_in_place_of(node: Node, function: str, arguments: Sequence[str]) -> list[Edit]:
    """Replace a node with a call. Comments that were inside it, and arguments of several lines, keep their lines."""
    comments = [comment for comment in node.comments() if not any(comment in argument for argument in arguments)]
    lines = [", ".join(arguments)]
    if "\n" in lines[0]:
        lines = [f"{argument}," for argument in arguments]
    elif not comments:
        return replaced(node, f"{function}({lines[0]})")
    indent = indent_at(node.file.text, node.start)
    inside = "".join(f"\n{indent}{indent_step(indent)}{line}" for line in (*comments, *lines))
    return replaced(node, f"{function}({inside}\n{indent})")
