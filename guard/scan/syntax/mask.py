"""Blank a file's strings and comments, keeping every offset, so that the rest can be searched as code."""

import re
from importlib.util import decode_source
from itertools import accumulate, count
from operator import add

from guard.scan.limits import Unreadable

# In these two, Q stands for one kind of quote and O for the other.
_PLAIN = r"Q(?:QQ(?:[^Q\\]++|\\.|Q(?!QQ))*+QQQ|(?!QQ)(?:[^Q\\\n]++|\\.)*+Q)"
_SIMPLY_FORMATTED = r"Q(?!QQ)(?:[^Q\\\n{]++|\\[^{]|\{\{|\{(?:[^{}QO#\\\n]++|O[^{}QO\\\n]*+O)*+\})*+Q"


def _in_either_quote(pattern: str) -> str:
    return "|".join(pattern.translate(str.maketrans("QO", quotes)) for quotes in ("\"'", "'\""))


_TOKEN = re.compile(rf"""\#[^\n]*+|{_in_either_quote(_PLAIN)}|["']""", re.DOTALL)
_EASY_STRING = rf"(?<![fFtT])(?<![fFtT][rR])(?:{_in_either_quote(_PLAIN)})|{_in_either_quote(_SIMPLY_FORMATTED)}"
_EASY_RUN = re.compile(rf"""([^#'"]*+)(?:(\#[^\n]*+)|({_EASY_STRING})|.*)""", re.DOTALL)
"""Code, and the comment or string after it. At a string that takes more care, it passes over the rest of the file."""
_FORMAT_PREFIX = re.compile(r"(?<=\b[fFtT])|(?<=\b[rR][fFtT])|(?<=\b[fFtT][rR])")
_SIMPLE_FIELDS = re.compile(r"""(?:[^{}]*+\{[^{}'"#]*+\})*+[^{}]*+""")
_IN_TEXT = re.compile(r"""\\[^{}]|[{}'"\n]""")
_IN_FIELD = re.compile(r"""[()\[\]{}:'"#]""")
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]")
_LEADING_BACKSLASH = re.compile(r"^([ \t]*+)((?:\\\n[ \t]*+)++)", re.MULTILINE)


def decode(data: bytes) -> str:
    """The text that Python would read."""
    if b"\0" in data:
        raise Unreadable("it holds NUL bytes, as a file saved in UTF-16 does; save it as UTF-8")
    try:
        return decode_source(data)
    except (SyntaxError, UnicodeError, LookupError) as error:
        raise Unreadable(f"it is not text in the encoding that it declares (UTF-8 if none): {error}") from error


def line_starts(text: str) -> list[int]:
    """The offset of each line, and of the one that would follow the last."""
    return list(map(add, accumulate(map(len, text.split("\n")), initial=0), count()))


def syntax_error(text: str, offset: int, cause: str) -> Unreadable:
    line = text.count("\n", 0, offset) + 1
    return Unreadable(f"syntax error on line {line}: {cause}")


def mask(text: str) -> str:
    """Each string becomes a run of `"`. Comments and the line breaks after a backslash become spaces."""
    parts: list[str] = []
    done = 0
    while done < len(text):
        runs = _EASY_RUN.findall(text, done)
        parts.append("".join([code + (" " * len(note) if note else '"' * len(string)) for code, note, string in runs]))
        done += len(parts[-1])
        if token := _TOKEN.match(text, done):
            parts.append('"' * (_string_end(text, *token.span()) - done))
            done += len(parts[-1])
    masked = "".join(parts)
    for found in () if masked.isascii() else _BEYOND_ASCII.finditer(masked):
        if not f"_{found[0]}".isidentifier():  # a no-break space or a curly quote, pasted from a page
            raise syntax_error(text, found.start(), f"U+{ord(found[0]):04X} cannot stand outside a string or comment")
    if "\\" in masked:
        masked = _LEADING_BACKSLASH.sub(_keep_indent, masked).replace("\\\n", "  ")
    return masked


def _keep_indent(match: re.Match[str]) -> str:
    """A line that starts with a backslash has that indentation. A form feed resets the count."""
    return (match[1] or match[2].rpartition("\n")[2]).rjust(len(match[0]), "\f")


def _string_end(text: str, start: int, end: int) -> int:
    """Where a string really ends, given where it would if it had no fields."""
    closed = end - start > 1
    if _FORMAT_PREFIX.match(text, start) and not (closed and _SIMPLE_FIELDS.fullmatch(text, start, end)):
        quote = text[start] * (3 if text.startswith(text[start] * 3, start) else 1)
        return _text_end(text, start + len(quote), quote, start)
    if not closed:
        raise syntax_error(text, start, "a string is not closed")
    return end


def _text_end(text: str, at: int, quote: str, opened: int, *, spec: bool = False) -> int:
    """Pass over the literal part of an f-string, or over a format specification."""
    while found := _IN_TEXT.search(text, at):
        at = found.end()
        if found[0] == "{":
            at = at + 1 if not spec and text.startswith("{", at) else _field_end(text, at, quote, opened)
        elif spec and found[0] == "}":
            return at
        elif text.startswith(quote, found.start()):
            if spec:
                break
            return found.start() + len(quote)
        elif found[0] == "\n" and len(quote) == 1 and not spec:
            break
    raise syntax_error(text, opened, "an f-string is not closed")


def _field_end(text: str, at: int, quote: str, opened: int) -> int:
    """Pass over one field, which since Python 3.12 may hold any quote, and comments."""
    depth = 0
    while found := _IN_FIELD.search(text, at):
        char, at = found[0], found.end()
        if char in "'\"#" and (token := _TOKEN.match(text, found.start())):
            at = token.end() if char == "#" else _string_end(text, *token.span())
        elif char in "([{":
            depth += 1
        elif depth:
            depth -= char != ":"
        elif char == "}":
            return at
        elif char == ":":
            return _text_end(text, at, quote, opened, spec=True)
    raise syntax_error(text, opened, "an f-string is not closed")
