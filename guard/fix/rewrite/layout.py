"""Add to a call or dict in the style that it is written in."""

import re
from functools import lru_cache

import libcst as cst

from guard.fix.model import Edit
from guard.fix.pieces import Piece
from guard.scan.syntax.source import Source

_STRING = re.compile(r'"+')
_INDENT = re.compile(r"[ \t]*")


def quoted(text: str, near: Piece) -> str:
    """A literal in the quotes of the site's own first string, or else of most strings in the file."""
    quote = next(iter(_free_quotes(near.source, near.start, near.end)), None) or _usual_quote(near.source)
    return quote + text.encode("unicode_escape").decode().replace(quote, f"\\{quote}") + quote


def _free_quotes(source: Source, start: int, end: int) -> list[str]:
    """The quote of each string that could as well have had the other one."""
    strings = (source.text[found.start() : found.end()] for found in _STRING.finditer(source.masked, start, end))
    return [string[0] for string in strings if not {'"', "'"} & set(string[1:-1])]


@lru_cache(maxsize=1)
def _usual_quote(source: Source) -> str:
    quotes = _free_quotes(source, 0, len(source.text))
    return "'" if quotes.count("'") > quotes.count('"') else '"'


def indent_at(source: Source, offset: int) -> str:
    """That of the line that an offset stands in."""
    found = _INDENT.match(source.text, source.text.rfind("\n", 0, offset) + 1)
    return found[0] if found else ""


def appended(holder: Piece, *items: str) -> list[Edit]:
    """Further arguments for a call, or entries for a dict: each on a line of its own if the last one is."""
    if not isinstance(holder.node, cst.Call | cst.Dict):  # the class in `raise Cls`
        return [Edit(holder.end, holder.end, f"({', '.join(items)})")]
    masked = holder.source.masked
    opening, closing = holder.brackets
    parts = holder.parts()
    if not parts:
        return [Edit(opening + 1, opening + 1, ", ".join(items))]
    end = parts[-1].end
    before = parts[-2].end if len(parts) > 1 else opening + 1
    start = closing - len(masked[before:closing].lstrip(", \t\n\f"))
    line_end = masked.find("\n", end, closing)
    if line_end < 0 or "\n" not in masked[before:start] or "," in masked[line_end:closing]:
        return [Edit(end, end, "".join(f", {item}" for item in items))]
    lines = ",".join(f"\n{indent_at(holder.source, start)}{item}" for item in items)
    if "," in masked[end:line_end]:
        return [Edit(line_end, line_end, f"{lines},")]
    return [Edit(end, end, ","), Edit(line_end, line_end, lines)]


def rewritten(call: Piece, function: str, arguments: str) -> list[Edit]:
    """Another call in the place of this one, with its comments."""
    source = call.source
    comments, at = [], call.start
    while (at := source.text.find("#", at, call.end)) >= 0:
        end = at + 1 if source.masked[at] == '"' else source.text.index("\n", at)
        comments += [source.text[at:end]] if source.masked[at] != '"' else []
        at = end
    if not comments:
        return call.replaced(f"{function}({arguments})")
    indent = indent_at(source, call.start)
    inner = indent + ("\t" if "\t" in indent else "    ")
    return call.replaced(
        "".join([f"{function}(", *(f"\n{inner}{line}" for line in (*comments, arguments)), f"\n{indent})"])
    )
